import {MeshoptSimplifier} from 'meshoptimizer/simplifier';
import {type Chunk, type LooseCluster, type ReducedChunk, tableOfLoose} from './chunk.ts';
import {type Cluster, triangleCountOf} from './cluster.ts';
import {restoreCoverage} from './coverage.ts';
import {DagBuilder} from './dag.ts';
import {encodeGroup, encodeRoot, maxGroupSizeOf} from './encode-group.ts';
import {quantize, type SourcePart} from './quantize.ts';
import {splitTriangles, type Triangles} from './split.ts';
import {type Topology, topologyOf} from './topology.ts';
import type {VertexTable} from './vertex-table.ts';
import {emptyBox} from './volumes.ts';

/** Resolves once meshoptimizer's WebAssembly has loaded. */
export const builderReady: Promise<unknown> = MeshoptSimplifier.ready;

/** Welds equal vertices, and drops the triangles that the grid has collapsed. */
function weldedTriangles(part: SourcePart, {sites, twins}: Topology): Triangles {
  const indices = new Uint32Array(part.indices.length);
  const primitives = new Uint32Array(part.primitiveIds.length);
  let kept = 0;
  for (let triangle = 0; triangle < primitives.length; triangle++) {
    const a = part.indices[triangle * 3];
    const b = part.indices[triangle * 3 + 1];
    const c = part.indices[triangle * 3 + 2];
    if (sites[a] === sites[b] || sites[b] === sites[c] || sites[c] === sites[a]) continue;
    indices[kept * 3] = twins[a];
    indices[kept * 3 + 1] = twins[b];
    indices[kept * 3 + 2] = twins[c];
    primitives[kept++] = part.primitiveIds[triangle];
  }
  return {vertices: twins, indices: indices.subarray(0, kept * 3), primitives};
}

function clustersOfLoose(clusters: LooseCluster[], {vertices, twins}: Topology): Cluster[] {
  let end = 0;
  return clusters.map(({rows, triangles, primitives, box, source}) => {
    const start = end;
    end += rows.length / vertices.stride;
    // A message turns a box into an array of another kind, for which V8 would compile anew.
    const ownBox = Object.assign(emptyBox(), box);
    return {vertices: twins.subarray(start, end), triangles, primitives, box: ownBox, source};
  });
}

/** Copies a cluster, so that it keeps nothing else of its chunk alive. */
function loosen(cluster: Cluster, {data, stride}: VertexTable): LooseCluster {
  const {vertices, triangles, primitives, box, source} = cluster;
  const rows = new Int32Array(vertices.length * stride);
  for (let local = 0; local < vertices.length; local++) {
    for (let column = 0; column < stride; column++) {
      rows[local * stride + column] = data[vertices[local] * stride + column];
    }
  }
  return {
    rows,
    triangles: triangles.slice(),
    primitives: primitives.slice(),
    box,
    source: source && {...source, clusters: [], parents: []}
  };
}

/**
 * Adds some levels to a chunk with its border locked, or all that are left to the last chunk, and
 * encodes the groups that this makes. `builderReady` must have resolved.
 */
export function reduceChunk(chunk: Chunk): ReducedChunk {
  const {geometry, border, groupSizes, encoding} = chunk;
  const {grid, streams} = encoding;
  const isLoose = Array.isArray(geometry);
  const table = isLoose ? tableOfLoose(geometry, streams) : quantize(geometry, grid, streams);
  const topology = topologyOf(table, border);
  const clusters = isLoose
    ? clustersOfLoose(geometry, topology)
    : splitTriangles(weldedTriangles(geometry, topology), table);
  if (clusters.length === 0) return {groups: [], remainder: [], triangleCount: 0};

  const builder = new DagBuilder(topology, maxGroupSizeOf(table), chunk);
  const result = (rest: Pick<ReducedChunk, 'remainder' | 'root'>) => ({
    groups: builder.groups.map(group => encodeGroup(group, table, encoding)),
    triangleCount: isLoose ? 0 : triangleCountOf(clusters),
    ...rest
  });
  if (border) {
    const coarsest = groupSizes
      ? builder.addLevel(groupSizes.map(size => clusters.splice(0, size)))
      : builder.addLevels(clusters);
    return result({remainder: coarsest.map(cluster => loosen(cluster, table))});
  }
  const dag = builder.complete(clusters);
  if (encoding.keepsCoverage) restoreCoverage(dag, table);
  return result({remainder: [], root: encodeRoot(dag.root, table, encoding)});
}
