// The first division. Every grid position has a home chunk, and a triangle goes where most of its
// corners live. So a position is shared only if some triangle has it away from home, and borders
// are known without welding the whole mesh.

import {CHUNK_TRIANGLES, type ChunkContents, chunkCountOf, type Division} from './chunk.ts';
import {type Grid, snap} from './grid.ts';
import type {SourcePart} from './quantize.ts';
import {ATTRIBUTES, pickRows, type SourceMesh} from './source-mesh.ts';
import {inSpans, type Steps} from './steps.ts';
import {TriangleRuns} from './triangle-runs.ts';
import {findHomes, type VertexHomes} from './vertex-homes.ts';

/** Numbers the triangles' vertices: first all that live in the chunk, then its guests as they come. */
function renumber(
  source: Uint32Array,
  triangles: Uint32Array,
  {places, starts}: VertexHomes,
  chunk: number,
  guests: Map<number, number>
): Uint32Array {
  const first = starts[chunk];
  const residentCount = starts[chunk + 1] - first;
  const indices = new Uint32Array(triangles.length * 3);
  for (let index = 0; index < triangles.length; index++) {
    const from = triangles[index] * 3;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = source[from + corner];
      let local = places[vertex] - first;
      if (local < 0 || local >= residentCount) {
        local = guests.get(vertex) ?? residentCount + guests.size;
        guests.set(vertex, local);
      }
      indices[index * 3 + corner] = local;
    }
  }
  return indices;
}

class SourceDivision implements Division {
  readonly count: number;
  readonly #mesh: SourceMesh;
  readonly #grid: Grid;
  readonly #homes: VertexHomes;
  /** For each chunk, the vertices that live in it and that another uses. */
  readonly #lent: number[][];
  readonly #isLent: Uint8Array;
  readonly #runs: TriangleRuns;

  constructor(mesh: SourceMesh, grid: Grid, homes: VertexHomes, count: number) {
    this.count = count;
    this.#mesh = mesh;
    this.#grid = grid;
    this.#homes = homes;
    this.#lent = Array.from({length: count}, () => []);
    this.#isLent = new Uint8Array(homes.chunks.length);
    this.#runs = new TriangleRuns(mesh.indices.length / 3, count);
  }

  *sortTriangles(): Steps {
    yield* inSpans(this.#mesh.indices.length / 3, (start, end) => this.#assign(start, end));
    yield* this.#runs.sort();
  }

  *gather(chunk: number): Steps<ChunkContents> {
    const mesh = this.#mesh;
    const {residents, starts} = this.#homes;
    const triangles = this.#runs.trianglesOf(chunk);
    const guestNumbers = new Map<number, number>();
    const indices = renumber(mesh.indices, triangles, this.#homes, chunk, guestNumbers);
    const guests = [...guestNumbers.keys()];
    yield;

    const own = residents.subarray(starts[chunk], starts[chunk + 1]);
    const vertexIds = new Uint32Array(own.length + guests.length);
    vertexIds.set(own);
    vertexIds.set(guests, own.length);
    const primitiveIds = mesh.primitiveIds ? pickRows(mesh.primitiveIds, 1, triangles) : triangles;
    const positions = pickRows(mesh.positions, 3, vertexIds);
    const geometry: SourcePart = {positions, indices, primitiveIds, vertexIds};
    for (const [name, size] of ATTRIBUTES) {
      if (!mesh[name]) continue;
      yield;
      geometry[name] = pickRows(mesh[name], size, vertexIds);
    }
    const border = this.count > 1 ? this.#snapped(this.#lent[chunk].concat(guests)) : undefined;
    return {geometry, border};
  }

  #snapped(vertices: readonly number[]): Int32Array {
    const positions = new Int32Array(vertices.length * 3);
    for (const [index, vertex] of vertices.entries()) {
      snap(this.#grid, this.#mesh.positions, vertex, positions, index * 3);
    }
    return positions;
  }

  #assign(start: number, end: number): void {
    const {indices} = this.#mesh;
    const homes = this.#homes.chunks;
    const runs = this.#runs;
    for (let triangle = start; triangle < end; triangle++) {
      const a = homes[indices[triangle * 3]];
      const b = homes[indices[triangle * 3 + 1]];
      const c = homes[indices[triangle * 3 + 2]];
      const chunk = b === c ? b : a;
      if (a !== b || b !== c) this.#lendCorners(triangle, chunk);
      runs.add(triangle, chunk);
    }
  }

  #lendCorners(triangle: number, chunk: number): void {
    const {indices} = this.#mesh;
    const homes = this.#homes.chunks;
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const vertex = indices[corner];
      if (homes[vertex] === chunk || this.#isLent[vertex]) continue;
      this.#isLent[vertex] = 1;
      this.#lent[homes[vertex]].push(vertex);
    }
  }
}

export function* divideSource(mesh: SourceMesh, isUsed: Uint8Array, grid: Grid): Steps<Division> {
  const count = chunkCountOf(mesh.indices.length / 3, CHUNK_TRIANGLES);
  const homes = yield* findHomes(mesh, isUsed, grid, count);
  const division = new SourceDivision(mesh, grid, homes, count);
  yield* division.sortTriangles();
  return division;
}
