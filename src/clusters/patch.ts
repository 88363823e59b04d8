import {type Cluster, triangleCountOf} from './cluster.ts';
import {MAX_CLUSTER_VERTICES} from './format.ts';
import type {VertexTable} from './vertex-table.ts';

/** A few thousand triangles over their own vertices: meshoptimizer copies all it is given. */
export interface Patch {
  /** Rows of the vertex table. */
  vertices: Uint32Array;
  /** Relative to the first vertex, to keep the grid's precision in single floats. */
  positions: Float32Array;
  indices: Uint32Array;
  primitives: Uint32Array;
}

const patchVertexOf = new Uint32Array(MAX_CLUSTER_VERTICES);

/** Cuts patches out of a mesh, with scratch space for renumbering its vertices. */
export class PatchCutter {
  readonly #table: VertexTable;
  readonly #localPlusOne: Int32Array;
  /** The first `#count` are those of the patch being cut. */
  readonly #vertices: Uint32Array;
  #count = 0;

  constructor(table: VertexTable) {
    this.#table = table;
    this.#localPlusOne = new Int32Array(table.count);
    this.#vertices = new Uint32Array(table.count);
  }

  ofClusters(clusters: readonly Cluster[]): Patch {
    const primitives = new Uint32Array(triangleCountOf(clusters));
    const indices = new Uint32Array(primitives.length * 3);
    let first = 0;
    for (const cluster of clusters) {
      primitives.set(cluster.primitives, first);
      this.#addCluster(cluster, indices, first * 3);
      first += cluster.primitives.length;
    }
    return this.#finish(indices, primitives);
  }

  #addCluster({vertices, triangles}: Cluster, indices: Uint32Array, start: number): void {
    for (let at = 0; at < vertices.length; at++) patchVertexOf[at] = this.#localOf(vertices[at]);
    for (let at = 0; at < triangles.length; at++)
      indices[start + at] = patchVertexOf[triangles[at]];
  }

  #localOf(vertex: number): number {
    const localPlusOne = this.#localPlusOne[vertex];
    if (localPlusOne > 0) return localPlusOne - 1;
    this.#vertices[this.#count] = vertex;
    this.#localPlusOne[vertex] = this.#count + 1;
    return this.#count++;
  }

  #finish(indices: Uint32Array, primitives: Uint32Array): Patch {
    const {data, stride} = this.#table;
    const vertices = this.#vertices.slice(0, this.#count);
    const positions = new Float32Array(vertices.length * 3);
    const [x, y, z] = data.subarray(vertices[0] * stride);
    for (let local = 0; local < vertices.length; local++) {
      const row = vertices[local] * stride;
      positions[local * 3] = data[row] - x;
      positions[local * 3 + 1] = data[row + 1] - y;
      positions[local * 3 + 2] = data[row + 2] - z;
      this.#localPlusOne[vertices[local]] = 0;
    }
    this.#count = 0;
    return {vertices, positions, indices, primitives};
  }
}
