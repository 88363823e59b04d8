import {MeshoptClusterizer} from 'meshoptimizer/clusterizer';
import type {Cluster} from './cluster.ts';
import {MAX_CLUSTER_TRIANGLES, MAX_CLUSTER_VERTICES} from './format.ts';
import {type Patch, PatchCutter} from './patch.ts';
import {splitSpatially} from './spatial-split.ts';
import type {VertexTable} from './vertex-table.ts';
import {boxOfRows} from './volumes.ts';

/** Median cuts down to this size are far quicker than meshoptimizer's, and cost little tightness. */
const PIECE_TRIANGLES = 8 * MAX_CLUSTER_TRIANGLES;
const MIN_CLUSTER_TRIANGLES = 96;
/** How much full clusters count against tight boxes. */
const FILL_WEIGHT = 0.75;

/** meshoptimizer reorders and rotates triangles without saying how, so they are found again. */
class PrimitiveFinder {
  readonly #patch: Patch;
  readonly #mask: number;
  readonly #firstInBucket: Int32Array;
  readonly #nextInBucket: Int32Array;
  readonly #primitiveAtVertex: Uint32Array;

  constructor(patch: Patch) {
    const {indices, primitives, vertices} = patch;
    this.#patch = patch;
    this.#mask = 2 ** (32 - Math.clz32(primitives.length)) - 1;
    this.#firstInBucket = new Int32Array(this.#mask + 1).fill(-1);
    this.#nextInBucket = new Int32Array(primitives.length);
    this.#primitiveAtVertex = new Uint32Array(vertices.length);
    for (let triangle = primitives.length - 1; triangle >= 0; triangle--) {
      const a = indices[triangle * 3];
      const b = indices[triangle * 3 + 1];
      const c = indices[triangle * 3 + 2];
      const bucket = this.#bucketOf(a, b, c);
      this.#nextInBucket[triangle] = this.#firstInBucket[bucket];
      this.#firstInBucket[bucket] = triangle;
      this.#primitiveAtVertex[a] = primitives[triangle];
      this.#primitiveAtVertex[b] = primitives[triangle];
      this.#primitiveAtVertex[c] = primitives[triangle];
    }
  }

  /** The primitive of this very triangle, each duplicate in turn, or else of one that touches it. */
  take(a: number, b: number, c: number): number {
    const {indices, primitives} = this.#patch;
    const next = this.#nextInBucket;
    const bucket = this.#bucketOf(a, b, c);
    let previous = -1;
    for (let triangle = this.#firstInBucket[bucket]; triangle >= 0; triangle = next[triangle]) {
      const x = indices[triangle * 3];
      const y = indices[triangle * 3 + 1];
      const z = indices[triangle * 3 + 2];
      if (
        a === x ? b === y && c === z : a === y ? b === z && c === x : a === z && b === x && c === y
      ) {
        if (previous < 0) this.#firstInBucket[bucket] = next[triangle];
        else next[previous] = next[triangle];
        return primitives[triangle];
      }
      previous = triangle;
    }
    return this.#primitiveAtVertex[a];
  }

  #bucketOf(a: number, b: number, c: number): number {
    return (a * b + b * c + c * a + a + b + c) & this.#mask;
  }
}

/** Splits `indices`, which are the patch's own or a simplification of them, into clusters. */
export function splitPatch(patch: Patch, indices: Uint32Array, table: VertexTable): Cluster[] {
  const meshlets = MeshoptClusterizer.buildMeshletsSpatial(
    indices,
    patch.positions,
    3,
    MAX_CLUSTER_VERTICES,
    MIN_CLUSTER_TRIANGLES,
    MAX_CLUSTER_TRIANGLES,
    FILL_WEIGHT
  );
  const finder = new PrimitiveFinder(patch);
  const allPrimitives = new Uint32Array(indices.length / 3);
  let taken = 0;
  return Array.from({length: meshlets.meshletCount}, (_, index) => {
    const {vertices, triangles} = MeshoptClusterizer.extractMeshlet(meshlets, index);
    const first = taken;
    for (let at = 0; at < triangles.length; at += 3) {
      allPrimitives[taken++] = finder.take(
        vertices[triangles[at]],
        vertices[triangles[at + 1]],
        vertices[triangles[at + 2]]
      );
    }
    for (let at = 0; at < vertices.length; at++) vertices[at] = patch.vertices[vertices[at]];
    const box = boxOfRows(table.data, table.stride, vertices);
    return {vertices, triangles, primitives: allPrimitives.subarray(first, taken), box};
  });
}

/** Splits triangles over a table's vertices into full-detail clusters. */
export function splitMesh(
  mesh: Pick<Patch, 'indices' | 'primitives'>,
  table: VertexTable
): Cluster[] {
  const {data, stride} = table;
  const cutter = new PatchCutter(table);
  const centers = new Float32Array(mesh.indices.length);
  for (let at = 0; at < centers.length; at += 3) {
    const a = mesh.indices[at] * stride;
    const b = mesh.indices[at + 1] * stride;
    const c = mesh.indices[at + 2] * stride;
    for (let axis = 0; axis < 3; axis++) {
      centers[at + axis] = data[a + axis] + data[b + axis] + data[c + axis];
    }
  }
  return splitSpatially(centers, PIECE_TRIANGLES, MAX_CLUSTER_TRIANGLES).flatMap(triangles => {
    const patch = cutter.ofTriangles(mesh, triangles);
    return splitPatch(patch, patch.indices, table);
  });
}
