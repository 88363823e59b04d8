import {buildClustersNow} from '../../clusters/build.ts';
import {
  type DecodedCluster,
  decodeCluster,
  type PlacedRecord,
  selectCut
} from '../../clusters/decode.ts';
import type {ClusterMesh} from '../../clusters/format.ts';

const MOST_TRIANGLES = 12_000;

function finestSmallCut(mesh: ClusterMesh): PlacedRecord[] {
  let cut = selectCut(mesh, () => false);
  for (let level = mesh.levelCount - 2; level >= 0; level--) {
    const finer = selectCut(mesh, record => record.level > level);
    if (finer.reduce((sum, {count}) => sum + count, 0) > MOST_TRIANGLES) break;
    cut = finer;
  }
  return cut;
}

/** A small mesh of a large one's coarse levels, which can be rigged at once while the whole is. */
export function previewOf(mesh: ClusterMesh): ClusterMesh {
  const clusters = finestSmallCut(mesh).map(record => decodeCluster(mesh, record));
  const joined = (name: keyof DecodedCluster) =>
    clusters.flatMap(cluster => Array.from(cluster[name] ?? []));
  const optional = (name: keyof DecodedCluster) =>
    clusters[0][name] && Float32Array.from(joined(name));
  let first = 0;
  const indices = clusters.flatMap(({indices, positions}) => {
    const shifted = Array.from(indices, index => first + index);
    first += positions.length / 3;
    return shifted;
  });
  const source = {
    positions: Float64Array.from(joined('positions')),
    indices: Uint32Array.from(indices),
    primitiveIds: Uint32Array.from(joined('primitiveIds')),
    normals: optional('normals'),
    tangents: optional('tangents'),
    uv0: optional('uv0'),
    uv1: optional('uv1'),
    colors: optional('colors')
  };
  return buildClustersNow(source, {positionPrecision: mesh.step, keepCoverage: false});
}
