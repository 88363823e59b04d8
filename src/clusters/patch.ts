import type {Cluster} from './cluster.ts';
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

/** Cuts patches out of a mesh, with scratch space for renumbering its vertices. */
export class PatchCutter {
  readonly #table: VertexTable;
  readonly #localPlusOne: Uint32Array;

  constructor(table: VertexTable) {
    this.#table = table;
    this.#localPlusOne = new Uint32Array(table.count);
  }

  ofClusters(clusters: readonly Cluster[]): Patch {
    const count = clusters.reduce((sum, cluster) => sum + cluster.primitives.length, 0);
    const indices = new Uint32Array(count * 3);
    const primitives = new Uint32Array(count);
    let at = 0;
    for (const {vertices, triangles, primitives: own} of clusters) {
      primitives.set(own, at / 3);
      for (let corner = 0; corner < triangles.length; corner++) {
        indices[at++] = vertices[triangles[corner]];
      }
    }
    return this.#renumber(indices, primitives);
  }

  ofTriangles(mesh: Pick<Patch, 'indices' | 'primitives'>, triangles: Uint32Array): Patch {
    const indices = new Uint32Array(triangles.length * 3);
    const primitives = new Uint32Array(triangles.length);
    for (let index = 0; index < triangles.length; index++) {
      primitives[index] = mesh.primitives[triangles[index]];
      for (let corner = 0; corner < 3; corner++) {
        indices[index * 3 + corner] = mesh.indices[triangles[index] * 3 + corner];
      }
    }
    return this.#renumber(indices, primitives);
  }

  #renumber(indices: Uint32Array, primitives: Uint32Array): Patch {
    const localPlusOne = this.#localPlusOne;
    const vertices = new Uint32Array(indices.length);
    let count = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const vertex = indices[corner];
      if (localPlusOne[vertex] === 0) {
        vertices[count] = vertex;
        localPlusOne[vertex] = ++count;
      }
      indices[corner] = localPlusOne[vertex] - 1;
    }

    const {data, stride} = this.#table;
    const positions = new Float32Array(count * 3);
    for (let local = 0; local < count; local++) {
      localPlusOne[vertices[local]] = 0;
      for (let axis = 0; axis < 3; axis++) {
        positions[local * 3 + axis] =
          data[vertices[local] * stride + axis] - data[vertices[0] * stride + axis];
      }
    }
    return {vertices: vertices.subarray(0, count), positions, indices, primitives};
  }
}
