// Reads pages on the host, as src/wgsl/common/cluster.ts does on the GPU.

import {
  type ClusterMesh,
  INDEX_BITS,
  RECORD,
  type RecordValues,
  ROOT_PAGE,
  STREAM_OFFSET_SHIFT,
  STREAMS,
  type StreamName
} from './format.ts';
import {Words} from './layout.ts';
import {decodeOctahedral} from './octahedral.ts';
import {widthOf} from './widths.ts';

/** A record, with the page and the word that it stands at. */
export interface PlacedRecord extends RecordValues {
  home: {page: number; offset: number};
}

export interface DecodedCluster {
  /** In object space. */
  positions: Float64Array;
  indices: Uint8Array;
  normals?: Float32Array;
  tangents?: Float32Array;
  uv0?: Float32Array;
  uv1?: Float32Array;
  colors?: Float32Array;
  vertexIds?: Uint32Array;
  primitiveIds?: Uint32Array;
}

function readRecords(
  mesh: ClusterMesh,
  page: number,
  first: number,
  count: number
): PlacedRecord[] {
  const words = new Words(mesh.pages[page]);
  return Array.from({length: count}, (_, index) => {
    const offset = first + index * RECORD.words;
    return {...RECORD.read(words, offset), home: {page, offset}};
  });
}

/** The coarsest cluster, and the branch above all others, which has no children if there are none. */
export function readRoot(mesh: ClusterMesh): {root: PlacedRecord; top: PlacedRecord} {
  const [root, top] = readRecords(mesh, ROOT_PAGE, 0, 2);
  return {root, top};
}

export function readChildren(mesh: ClusterMesh, branch: RecordValues): PlacedRecord[] {
  return readRecords(mesh, branch.page, branch.offset, branch.count);
}

/**
 * The clusters of one watertight level of detail.
 *
 * @param isTooCoarse Must not hold for a record unless it holds for all with a larger error,
 * sphere and level, as `record => record.error > tolerance` does.
 */
export function selectCut(
  mesh: ClusterMesh,
  isTooCoarse: (record: RecordValues) => boolean
): PlacedRecord[] {
  if (mesh.pages.length === 0) return [];
  const refines = (record: RecordValues) => record.level > 0 && isTooCoarse(record);
  const open = (branch: RecordValues): PlacedRecord[] =>
    readChildren(mesh, branch).flatMap(child => {
      if (child.vertexCount > 0) return refines(child) ? [] : [child];
      return refines(child) ? open(child) : [];
    });
  const {root, top} = readRoot(mesh);
  return refines(root) ? open(top) : [root];
}

function unpackWidths(packed: number, components: number): number[] {
  return Array.from({length: components}, (_, component) => widthOf(packed, component));
}

function readBits(
  words: Uint32Array,
  start: number,
  count: number,
  widths: number[],
  least: ArrayLike<number>
): {values: Int32Array; end: number} {
  const values = new Int32Array(count * widths.length);
  let bit = 0;
  for (let first = 0; first < values.length; first += widths.length) {
    for (let component = 0; component < widths.length; component++) {
      const width = widths[component];
      const at = start + (bit >> 5);
      const shift = bit & 31;
      const high = shift + width > 32 ? words[at + 1] << (32 - shift) : 0;
      values[first + component] =
        least[component] + (((words[at] >>> shift) | high) & ~(-1 << width));
      bit += width;
    }
  }
  return {values, end: start + Math.ceil(bit / 32)};
}

function unitVectors(values: Int32Array, stride: number): Float32Array {
  const vectors = new Float32Array((values.length / stride) * (stride + 1));
  for (let index = 0; index < values.length / stride; index++) {
    decodeOctahedral(values, index * stride, vectors, index * (stride + 1));
    if (stride === 3) vectors[index * 4 + 3] = values[index * 3 + 2] ? -1 : 1;
  }
  return vectors;
}

function scaled(values: Int32Array, step: number): Float32Array {
  const floats = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) floats[at] = values[at] * step;
  return floats;
}

function positionsOf(grid: Int32Array, {origin, step}: ClusterMesh): Float64Array {
  const positions = new Float64Array(grid.length);
  for (let at = 0; at < grid.length; at++) positions[at] = origin[at % 3] + grid[at] * step;
  return positions;
}

function decodeStream(name: StreamName, values: Int32Array, step: number): Partial<DecodedCluster> {
  switch (name) {
    case 'normal':
      return {normals: unitVectors(values, 2)};
    case 'tangent':
      return {tangents: unitVectors(values, 3)};
    case 'color':
      return {colors: scaled(values, step).map(root => root * root)};
    case 'vertexId':
      return {vertexIds: new Uint32Array(values)};
    case 'primitiveId':
      return {primitiveIds: new Uint32Array(values)};
    default:
      return {[name]: scaled(values, step)};
  }
}

export function decodeCluster(mesh: ClusterMesh, record: PlacedRecord): DecodedCluster {
  const {u32, i32, f32} = new Words(mesh.pages[record.home.page]);
  const start = record.home.offset + record.offset;
  const indices = readBits(u32, start, record.count, Array(3).fill(INDEX_BITS), [0, 0, 0]);
  const widths = unpackWidths(record.positionWidths, 3);
  const grid = readBits(u32, indices.end, record.vertexCount, widths, record.boxMin);
  const cluster: DecodedCluster = {
    indices: new Uint8Array(indices.values),
    positions: positionsOf(grid.values, mesh)
  };

  const present = STREAMS.filter((_, bit) => record.streams & (1 << bit));
  for (const [index, {name, components}] of present.entries()) {
    const entry = u32[grid.end + index];
    const at = start + (entry >>> STREAM_OFFSET_SHIFT);
    const count = name === 'primitiveId' ? record.count : record.vertexCount;
    const least = i32.subarray(at + 1);
    const {values} = readBits(
      u32,
      at + 1 + components,
      count,
      unpackWidths(entry, components),
      least
    );
    Object.assign(cluster, decodeStream(name, values, f32[at]));
  }
  return cluster;
}
