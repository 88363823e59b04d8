// The first division. Every grid position has a home chunk, and a triangle goes where most of its
// corners live. So a position is shared only if some triangle has it away from home, and borders
// are known without welding the whole mesh.

import {
  CHUNK_TRIANGLES,
  type ChunkContents,
  chunkCountOf,
  type Division,
  turning
} from './chunk.ts';
import {type Grid, snap} from './grid.ts';
import {countingTo} from './point-order.ts';
import type {SourcePart} from './quantize.ts';
import {ATTRIBUTES, pickRows, type SourceMesh, sampledTriangle} from './source-mesh.ts';
import {partitionSpace, RegionFinder} from './spatial-split.ts';
import {inSpans, type Steps} from './steps.ts';
import {TriangleRuns} from './triangle-runs.ts';

const SAMPLES_PER_CHUNK = 256;
/** Keeps a wall from lying wholly in a dividing plane. */
const tilt = turning(1e-3);

/** Has room for the corners of any chunk but a lopsided one. */
const usedScratch = new Uint32Array(2 * 3 * CHUNK_TRIANGLES);

/**
 * Numbers the triangles' vertices in order of first use. Returns which each number stands for.
 *
 * @param locals Scratch space: a number for each of the mesh's vertices, which need not be 0.
 */
function renumber(
  source: Uint32Array,
  triangles: Uint32Array,
  locals: Uint32Array,
  indices: Uint32Array
): Uint32Array {
  const used = indices.length <= usedScratch.length ? usedScratch : new Uint32Array(indices.length);
  let count = 0;
  for (let index = 0; index < triangles.length; index++) {
    const first = triangles[index] * 3;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = source[first + corner];
      let local = locals[vertex];
      if (local >= count || used[local] !== vertex) {
        local = count++;
        locals[vertex] = local;
        used[local] = vertex;
      }
      indices[index * 3 + corner] = local;
    }
  }
  return used.slice(0, count);
}

function* partOf(mesh: SourceMesh, triangles: Uint32Array, locals: Uint32Array): Steps<SourcePart> {
  const indices = new Uint32Array(triangles.length * 3);
  const vertexIds = renumber(mesh.indices, triangles, locals, indices);
  yield;

  const ids = mesh.primitiveIds;
  const primitiveIds = ids ? pickRows(ids, 1, triangles) : triangles;
  const positions = pickRows(mesh.positions, 3, vertexIds);
  const part: SourcePart = {positions, indices, primitiveIds, vertexIds};
  for (const [name, size] of ATTRIBUTES) {
    yield;
    if (mesh[name]) part[name] = pickRows(mesh[name], size, vertexIds);
  }
  return part;
}

const point = new Float32Array(3);

function homeOf({positions}: SourceMesh, vertex: number, grid: Grid, finder: RegionFinder): number {
  snap(grid, positions, vertex, point, 0);
  tilt(point, 0);
  return finder.regionOf(point);
}

/** The home chunk of each vertex, by a k-d tree over a sample of the triangles. */
function* findHomes(mesh: SourceMesh, grid: Grid, chunkCount: number) {
  const {positions, indices} = mesh;
  const sampleCount = chunkCount * SAMPLES_PER_CHUNK;
  const samples = new Float32Array(sampleCount * 3);
  yield* inSpans(sampleCount, (start, end) => {
    for (let sample = start; sample < end; sample++) {
      const triangle = sampledTriangle(sample, sampleCount, indices.length / 3);
      snap(grid, positions, indices[triangle * 3 + (sample % 3)], samples, sample * 3);
      tilt(samples, sample * 3);
    }
  });
  const finder = new RegionFinder(yield* partitionSpace(samples, chunkCount));

  const homes = new Uint16Array(positions.length / 3);
  yield* inSpans(homes.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++)
      homes[vertex] = homeOf(mesh, vertex, grid, finder);
  });
  return homes;
}

function awayFromHome(vertices: Uint32Array, homes: Uint16Array, chunk: number): number[] {
  const away: number[] = [];
  for (let at = 0; at < vertices.length; at++) {
    if (homes[vertices[at]] !== chunk) away.push(vertices[at]);
  }
  return away;
}

class SourceDivision implements Division {
  readonly count: number;
  readonly #mesh: SourceMesh;
  readonly #grid: Grid;
  readonly #homes: Uint16Array;
  /** For each chunk, the vertices that live in it and that another uses. */
  readonly #lent: number[][];
  readonly #isLent: Uint8Array;
  readonly #runs: TriangleRuns;
  readonly #locals: Uint32Array;

  constructor(mesh: SourceMesh, grid: Grid, homes: Uint16Array, count: number) {
    this.count = count;
    this.#mesh = mesh;
    this.#grid = grid;
    this.#homes = homes;
    this.#lent = Array.from({length: count}, () => []);
    this.#isLent = new Uint8Array(homes.length);
    this.#runs = new TriangleRuns(mesh.indices.length / 3, count);
    this.#locals = new Uint32Array(homes.length);
  }

  *sortTriangles(): Steps {
    yield* inSpans(this.#mesh.indices.length / 3, (start, end) => this.#assign(start, end));
    yield* this.#runs.sort();
  }

  *gather(chunk: number): Steps<ChunkContents> {
    const triangles = this.#runs.trianglesOf(chunk);
    const geometry = yield* partOf(this.#mesh, triangles, this.#locals);
    return {geometry, border: this.#borderOf(chunk, geometry.vertexIds)};
  }

  #borderOf(chunk: number, vertexIds: Uint32Array): Int32Array {
    const shared = [...this.#lent[chunk], ...awayFromHome(vertexIds, this.#homes, chunk)];
    const border = new Int32Array(shared.length * 3);
    for (const [index, vertex] of shared.entries()) {
      snap(this.#grid, this.#mesh.positions, vertex, border, index * 3);
    }
    return border;
  }

  #assign(start: number, end: number): void {
    const {indices} = this.#mesh;
    const homes = this.#homes;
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
    const homes = this.#homes;
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const vertex = indices[corner];
      if (homes[vertex] === chunk || this.#isLent[vertex]) continue;
      this.#isLent[vertex] = 1;
      this.#lent[homes[vertex]].push(vertex);
    }
  }
}

function* gatherWhole(mesh: SourceMesh): Steps<ChunkContents> {
  const triangles = countingTo(mesh.indices.length / 3);
  const locals = new Uint32Array(mesh.positions.length / 3);
  return {geometry: yield* partOf(mesh, triangles, locals), border: undefined};
}

export function* divideSource(mesh: SourceMesh, grid: Grid): Steps<Division> {
  const count = chunkCountOf(mesh.indices.length / 3, CHUNK_TRIANGLES);
  if (count === 1) return {count, gather: () => gatherWhole(mesh)};
  const division = new SourceDivision(mesh, grid, yield* findHomes(mesh, grid, count), count);
  yield* division.sortTriangles();
  return division;
}
