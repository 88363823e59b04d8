// Writes a mesh's pages again with fixed widths for all that a pose changes, so that kernels can
// rewrite them in place, and with the streams that lead back to the source.

import type {DecodedCluster, PlacedRecord} from '../../clusters/decode.ts';
import {
  type ClusterMesh,
  INDEX_BITS,
  RECORD,
  STREAM_OFFSET_SHIFT,
  STREAMS,
  streamIndexOf
} from '../../clusters/format.ts';
import {snap} from '../../clusters/grid.ts';
import {roundUp, Words} from '../../clusters/layout.ts';
import {encodeOctahedral, OCTAHEDRAL_UNIT} from '../../clusters/octahedral.ts';
import {mapInSteps, type Steps} from '../../clusters/steps.ts';
import {packWidths, sumOfWidths} from '../../clusters/widths.ts';
import {isCluster, type OutlineEntry} from './outline.ts';

/** Holds a whole mesh on its finest grid. */
export const WIDE_POSITION_BITS = 28;
/** A normal or tangent is one word: two octahedral coordinates of this many bits, then the handedness. */
export const DIRECTION_BITS = 15;
/** A stream after those of files: for each triangle, the corners of the list of primitives that it has. */
export const CORNERS = {name: 'corners', components: 3} as const;

const NORMAL = streamIndexOf('normal');
const TANGENT = streamIndexOf('tangent');
const VERTEX_ID = streamIndexOf('vertexId');
const PRIMITIVE_ID = streamIndexOf('primitiveId');

/** What a cluster is to hold. Streams that are not named here are kept as they are. */
export interface WideCluster {
  decoded: DecodedCluster;
  vertexIds?: Uint32Array;
  /** From `packDirections`. */
  normals?: Uint32Array;
  tangents?: Uint32Array;
  corners?: Uint32Array;
}

/** Where a record is in its page, and for a cluster its positions and directions. 0 for what it lacks. */
export interface Places {
  home: number;
  positions: number;
  normals: number;
  tangents: number;
}

/** A stream's widths as its directory word has them, and its words. */
interface Stream {
  widths: number;
  words: Uint32Array;
}

const wordsFor = (bits: number) => Math.ceil(bits / 32);

/** A word for each vector of `size` numbers. */
export function packDirections(vectors: Float32Array, size: 3 | 4): Uint32Array {
  const packed = new Uint32Array(vectors.length / size);
  const encoded = new Int32Array(2);
  for (let index = 0; index < packed.length; index++) {
    encodeOctahedral(vectors, index * size, encoded, 0);
    const isMirrored = size === 4 && vectors[index * 4 + 3] < 0;
    packed[index] =
      (encoded[0] + OCTAHEDRAL_UNIT) |
      ((encoded[1] + OCTAHEDRAL_UNIT) << DIRECTION_BITS) |
      (Number(isMirrored) << (2 * DIRECTION_BITS));
  }
  return packed;
}

/** Each value is stored as its distance from its component's least. */
function packBits(
  values: Int32Array | Uint32Array,
  least: ArrayLike<number>,
  width: number
): Uint32Array {
  const words = new Uint32Array(wordsFor(values.length * width));
  for (let index = 0, bit = 0; index < values.length; index++, bit += width) {
    const value = values[index] - least[index % least.length];
    words[bit >> 5] |= value << (bit & 31);
    if ((bit & 31) + width > 32) words[(bit >> 5) + 1] |= value >>> (32 - (bit & 31));
  }
  return words;
}

function streamOf(step: number, least: number[], widths: number[], elements: Uint32Array): Stream {
  const words = new Words(1 + least.length + elements.length);
  words.f32[0] = step;
  words.i32.set(least, 1);
  words.u32.set(elements, 1 + least.length);
  return {widths: packWidths(widths), words: words.u32};
}

function idStream(ids: Uint32Array, components: number): Stream {
  let [min, max] = [ids[0], ids[0]];
  for (let at = 1; at < ids.length; at++) {
    if (ids[at] < min) min = ids[at];
    if (ids[at] > max) max = ids[at];
  }
  const least = Array(components).fill(min);
  const width = 32 - Math.clz32(max - min);
  return streamOf(1, least, Array(components).fill(width), packBits(ids, least, width));
}

function directionStream(packed: Uint32Array, isTangent: boolean): Stream {
  const least = [-OCTAHEDRAL_UNIT, -OCTAHEDRAL_UNIT];
  const widths = isTangent
    ? [DIRECTION_BITS, DIRECTION_BITS, 32 - 2 * DIRECTION_BITS]
    : [DIRECTION_BITS, 32 - DIRECTION_BITS];
  return streamOf(1 / OCTAHEDRAL_UNIT, isTangent ? [...least, 0] : least, widths, packed);
}

/** The streams that a cluster has, by their bits. */
function streamsOf(
  data: Uint32Array,
  directory: number,
  record: PlacedRecord
): (Stream | undefined)[] {
  let next = directory;
  return STREAMS.map(({components}, bit) => {
    if (!(record.streams & (1 << bit))) return undefined;
    const entry = data[next++];
    const start = entry >>> STREAM_OFFSET_SHIFT;
    const widths = entry % 2 ** STREAM_OFFSET_SHIFT;
    const count = bit === PRIMITIVE_ID ? record.count : record.vertexCount;
    return {
      widths,
      words: data.subarray(
        start,
        start + 1 + components + wordsFor(count * sumOfWidths(widths, components))
      )
    };
  });
}

function widenCluster(mesh: ClusterMesh, record: PlacedRecord, cluster: WideCluster) {
  const {decoded, vertexIds, normals, tangents, corners} = cluster;
  const {home, count, vertexCount} = record;
  const data = mesh.pages[home.page].subarray(home.offset + record.offset);
  const triangles = data.subarray(0, wordsFor(count * 3 * INDEX_BITS));
  const streams = streamsOf(
    data,
    triangles.length + wordsFor(vertexCount * sumOfWidths(record.positionWidths, 3)),
    record
  );
  if (normals) streams[NORMAL] = directionStream(normals, false);
  if (tangents) streams[TANGENT] = directionStream(tangents, true);
  if (vertexIds) streams[VERTEX_ID] = idStream(vertexIds, 1);
  if (corners) streams[STREAMS.length] = idStream(corners, CORNERS.components);

  const grid = new Int32Array(vertexCount * 3);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    snap(mesh, decoded.positions, vertex, grid, vertex * 3);
  }
  const positions = packBits(grid, record.boxMin, WIDE_POSITION_BITS);
  const present = streams.filter(stream => stream !== undefined);
  const firstStream = triangles.length + positions.length + present.length;
  let end = firstStream;
  const directory = Uint32Array.from(present, ({widths, words}) => {
    end += words.length;
    return widths | ((end - words.length) << STREAM_OFFSET_SHIFT);
  });
  // The directions are the first streams, and each ends with its elements.
  const normalsEnd = firstStream + (streams[NORMAL]?.words.length ?? 0);
  return {
    positions: triangles.length,
    normals: normals && normalsEnd - vertexCount,
    tangents: tangents && normalsEnd + (streams[TANGENT]?.words.length ?? 0) - vertexCount,
    parts: [triangles, positions, directory, ...present.map(({words}) => words)],
    length: end,
    streams: streams.reduce((mask, stream, bit) => mask | (stream ? 1 << bit : 0), 0)
  };
}

/**
 * Each page keeps what it held: first its records, then its clusters' data. It may now be longer
 * than `PAGE_WORDS`.
 */
export function* widenPages(
  mesh: ClusterMesh,
  entries: readonly OutlineEntry[],
  clusterOf: (entry: number) => WideCluster,
  errorOf: (entry: number) => number
): Steps<{pages: Uint32Array[]; places: Places[]}> {
  const lengths = mesh.pages.map(() => 0);
  // A branch's children follow one another among the entries, and so they do in their page.
  const homes = entries.map(({record: {home}}) => {
    lengths[home.page] += RECORD.words;
    return lengths[home.page] - RECORD.words;
  });
  lengths[0] = 2 * RECORD.words;
  const wide = yield* mapInSteps(entries, (entry, index) => {
    if (!isCluster(entry)) return undefined;
    const cluster = widenCluster(mesh, entry.record, clusterOf(index));
    const {page} = entry.record.home;
    lengths[page] += cluster.length;
    return {...cluster, start: lengths[page] - cluster.length};
  });

  const pages = lengths.map(length => new Words(roundUp(length, 4)));
  const positionWidths = packWidths(Array(3).fill(WIDE_POSITION_BITS));
  for (const [index, {record, children}] of entries.entries()) {
    const page = pages[record.home.page];
    const cluster = wide[index];
    const changes = cluster
      ? {offset: cluster.start - homes[index], streams: cluster.streams, positionWidths}
      : {offset: homes[children[0]]};
    RECORD.write(page, homes[index], {...record, ...changes, error: errorOf(index)});
    let at = cluster?.start ?? 0;
    for (const part of cluster?.parts ?? []) {
      page.u32.set(part, at);
      at += part.length;
    }
    yield;
  }
  const places = wide.map((cluster, index) => {
    const inPage = (at: number | undefined) => (cluster && at ? cluster.start + at : 0);
    return {
      home: homes[index],
      positions: inPage(cluster?.positions),
      normals: inPage(cluster?.normals),
      tangents: inPage(cluster?.tangents)
    };
  });
  return {pages: pages.map(({u32}) => u32), places};
}
