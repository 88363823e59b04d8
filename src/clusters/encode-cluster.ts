import type {Cluster} from './cluster.ts';
import {
  INDEX_BITS,
  MAX_CLUSTER_TRIANGLES,
  MAX_CLUSTER_VERTICES,
  RECORD,
  STREAM_OFFSET_SHIFT,
  streamIndexOf
} from './format.ts';
import type {Words} from './layout.ts';
import {countingTo} from './point-order.ts';
import type {VertexTable} from './vertex-table.ts';
import type {Box} from './volumes.ts';
import {packWidths} from './widths.ts';

/** Some columns of some rows of a table of integers. */
interface Selection {
  data: Int32Array;
  stride: number;
  column: number;
  components: number;
  rows: Uint32Array;
}

/** Each component is stored as its distance from the least, in as many bits as the greatest needs. */
interface Packing {
  least: number[];
  widths: number[];
}

export interface EncodedCluster {
  /** The word after the last one written. */
  end: number;
  positionWidths: number;
  streams: number;
}

const TRIANGLE_ROWS = countingTo(MAX_CLUSTER_TRIANGLES);
const INDEX_PACKING: Packing = {least: [0], widths: [3 * INDEX_BITS]};

/** A number for each triangle of the cluster being written. */
const perTriangle = new Int32Array(MAX_CLUSTER_TRIANGLES);

function packingOf({data, stride, column, components, rows}: Selection): Packing {
  const packing: Packing = {least: [], widths: []};
  for (let component = column; component < column + components; component++) {
    let min = data[rows[0] * stride + component];
    let max = min;
    for (let index = 1; index < rows.length; index++) {
      const value = data[rows[index] * stride + component];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    packing.least.push(min);
    packing.widths.push(32 - Math.clz32(max - min));
  }
  return packing;
}

function packingOfBox(box: Box): Packing {
  const packing: Packing = {least: [], widths: []};
  for (let axis = 0; axis < 3; axis++) {
    packing.least.push(box[axis] | 0);
    packing.widths.push(32 - Math.clz32(box[axis + 3] - box[axis]));
  }
  return packing;
}

/** Writes a bit stream, lowest bit first, and returns the word after it. */
function writeBits(target: Int32Array, start: number, selection: Selection, packing: Packing) {
  const {data, stride, column, components, rows} = selection;
  const {least, widths} = packing;
  let at = start;
  let word = 0;
  let used = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = (rows[index] * stride + column) | 0;
    for (let component = 0; component < components; component++) {
      const value = (data[row + component] - least[component]) | 0;
      const width = widths[component];
      word |= value << used;
      used += width;
      if (used < 32) continue;
      target[at++] = word;
      used -= 32;
      word = value >> (width - used);
    }
  }
  if (used > 0) target[at++] = word;
  return at;
}

function joinIndices(triangles: Uint8Array, joined: Int32Array): void {
  for (let at = 0, triangle = 0; at < triangles.length; at += 3, triangle++) {
    joined[triangle] =
      triangles[at] | (triangles[at + 1] << INDEX_BITS) | (triangles[at + 2] << (2 * INDEX_BITS));
  }
}

/** Writes a cluster's triangles, positions, stream directory and streams from word `start`. */
export function encodeCluster(
  {vertices, triangles, primitives, box}: Cluster,
  {data, stride, streams: vertexStreams}: Pick<VertexTable, 'data' | 'stride' | 'streams'>,
  withPrimitiveIds: boolean,
  target: Words,
  start: number
): EncodedCluster {
  const rows = TRIANGLE_ROWS.subarray(0, primitives.length);
  const byTriangle = {column: 0, rows, data: perTriangle, stride: 1, components: 1};
  joinIndices(triangles, perTriangle);
  let end = writeBits(target.i32, start, byTriangle, INDEX_PACKING);

  const positions = {column: 0, rows: vertices, data, stride, components: 3};
  const positionPacking = packingOfBox(box);
  end = writeBits(target.i32, end, positions, positionPacking);

  const streams = vertexStreams.map(({name, step, column, components}) => {
    const selection: Selection = {column, rows: vertices, data, stride, components};
    return {name, step, selection};
  });
  if (withPrimitiveIds) {
    perTriangle.set(primitives);
    streams.push({name: 'primitiveId', step: 1, selection: byTriangle});
  }
  const directory = end;
  end += streams.length;
  for (const [index, {step, selection}] of streams.entries()) {
    const packing = packingOf(selection);
    target.u32[directory + index] =
      packWidths(packing.widths) | ((end - start) << STREAM_OFFSET_SHIFT);
    target.f32[end] = step;
    target.i32.set(packing.least, end + 1);
    end = writeBits(target.i32, end + 1 + selection.components, selection, packing);
  }
  return {
    end,
    positionWidths: packWidths(positionPacking.widths),
    streams: streams.reduce((mask, {name}) => mask | (1 << streamIndexOf(name)), 0)
  };
}

/** The most words that a cluster of these vertices can take, its record included. */
export function largestClusterWords({data, stride, count, streams}: VertexTable): number {
  const rows = countingTo(count);
  const {widths} = packingOf({column: 0, rows, data, stride, components: stride});
  const vertexBits = widths.reduce((sum, width) => sum + width);
  const triangleBits = 3 * INDEX_BITS + 32;
  const bits = vertexBits * MAX_CLUSTER_VERTICES + triangleBits * MAX_CLUSTER_TRIANGLES;
  const headerWords = 2 * (streams.length + 1) + stride;
  return RECORD.words + headerWords + bits / 32;
}
