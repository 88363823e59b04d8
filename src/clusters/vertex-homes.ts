import {turning} from './chunk.ts';
import {type Grid, snap} from './grid.ts';
import {type SourceMesh, sampledTriangle} from './source-mesh.ts';
import {partitionSpace, RegionFinder} from './spatial-split.ts';
import {inSpans, type Steps} from './steps.ts';

/** In which chunk each of the vertices that triangles use lives. Equal grid positions live together. */
export interface VertexHomes {
  /** By vertex. */
  chunks: Uint16Array;
  /** The vertices, chunk by chunk. */
  residents: Uint32Array;
  /** By vertex, its index among those. */
  places: Uint32Array;
  /** Where each chunk's residents start, and then where the last one's end. */
  starts: Uint32Array;
}

const SAMPLES_PER_CHUNK = 256;
/** Keeps a wall from lying wholly in a dividing plane. */
const tilt = turning(1e-3);

const point = new Float32Array(3);

/** A k-d tree over a sample of the triangles. */
function* regionsOf({positions, indices}: SourceMesh, grid: Grid, chunkCount: number) {
  const sampleCount = chunkCount * SAMPLES_PER_CHUNK;
  const samples = new Float32Array(sampleCount * 3);
  yield* inSpans(sampleCount, (start, end) => {
    for (let sample = start; sample < end; sample++) {
      const triangle = sampledTriangle(sample, sampleCount, indices.length / 3);
      snap(grid, positions, indices[triangle * 3 + (sample % 3)], samples, sample * 3);
      tilt(samples, sample * 3);
    }
  });
  return new RegionFinder(yield* partitionSpace(samples, chunkCount));
}

function locate(
  {chunks}: VertexHomes,
  {positions}: SourceMesh,
  grid: Grid,
  finder: RegionFinder,
  start: number,
  end: number
): void {
  for (let vertex = start; vertex < end; vertex++) {
    snap(grid, positions, vertex, point, 0);
    tilt(point, 0);
    chunks[vertex] = finder.regionOf(point);
  }
}

/** Leaves each place counted within its chunk, and each chunk's size at the start of the next. */
function count(
  {chunks, places, starts}: VertexHomes,
  isUsed: Uint8Array,
  start: number,
  end: number
) {
  for (let vertex = start; vertex < end; vertex++) {
    if (isUsed[vertex] > 0) places[vertex] = starts[chunks[vertex] + 1]++;
  }
}

function list(homes: VertexHomes, isUsed: Uint8Array, start: number, end: number): void {
  const {chunks, residents, places, starts} = homes;
  for (let vertex = start; vertex < end; vertex++) {
    if (isUsed[vertex] === 0) continue;
    places[vertex] += starts[chunks[vertex]];
    residents[places[vertex]] = vertex;
  }
}

export function* findHomes(
  mesh: SourceMesh,
  isUsed: Uint8Array,
  grid: Grid,
  chunkCount: number
): Steps<VertexHomes> {
  const {length} = isUsed;
  const homes = {
    chunks: new Uint16Array(length),
    residents: new Uint32Array(length),
    places: new Uint32Array(length),
    starts: new Uint32Array(chunkCount + 1)
  };
  if (chunkCount > 1) {
    const finder = yield* regionsOf(mesh, grid, chunkCount);
    yield* inSpans(length, (start, end) => locate(homes, mesh, grid, finder, start, end));
  }
  yield* inSpans(length, (start, end) => count(homes, isUsed, start, end));
  for (let chunk = 0; chunk < chunkCount; chunk++) homes.starts[chunk + 1] += homes.starts[chunk];
  yield* inSpans(length, (start, end) => list(homes, isUsed, start, end));
  return homes;
}
