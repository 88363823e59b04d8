// Copies an image into its cell of an atlas: wrapped, with a gutter, and enlarged if need be.

import {clamp} from '@math.gl/core';
import type {Texels} from '#platform/images';
import {nextTask} from '#platform/workers';
import type {ModelSampler} from '../model.ts';
import type {AtlasCell, CellAxis} from './atlas-layout.ts';

/** Painted before the thread is handed back. */
const SLICE_TEXELS = 1 << 20;

/** For each column or row of a cell, the two of the image that it blends. */
interface Taps {
  first: Uint32Array;
  second: Uint32Array;
  /** Of the second. */
  shares: Float32Array;
}

function wrap(texel: number, size: number, mode: ModelSampler['wrapMode1']): number {
  const modulo = (period: number) => texel - period * Math.floor(texel / period);
  if (mode === 'repeat') return modulo(size);
  if (mode === 'mirrorRepeat') return Math.min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
  return clamp(texel, 0, size - 1);
}

function tapsOf(
  {length, period, origin, low, high}: CellAxis,
  size: number,
  mode: ModelSampler['wrapMode1'],
  isNearest: boolean
): Taps {
  const taps = {
    first: new Uint32Array(length),
    second: new Uint32Array(length),
    shares: new Float32Array(length)
  };
  const scale = size / period;
  const [least, greatest] = [Math.floor(low * scale), Math.ceil(high * scale) - 1];
  for (let at = 0; at < length; at++) {
    const exact = clamp((origin + at + 0.5) * scale - 0.5, least, greatest);
    const position = isNearest ? Math.round(exact) : exact;
    taps.first[at] = wrap(Math.floor(position), size, mode);
    taps.second[at] = wrap(Math.ceil(position), size, mode);
    taps.shares[at] = position - Math.floor(position);
  }
  return taps;
}

function wordsOf({buffer, byteOffset, length}: Uint8Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, length / 4);
}

function copyRow(row: Uint8Array, columns: Uint32Array, target: Uint8Array): void {
  const [from, to] = [wordsOf(row), wordsOf(target)];
  for (let x = 0; x < columns.length; x++) to[x] = from[columns[x]];
}

function blendRows(
  [upper, lower]: Uint8Array[],
  lowerShare: number,
  {first, second, shares}: Taps,
  target: Uint8Array
): void {
  for (let at = 0; at < target.length; at++) {
    const left = first[at >> 2] * 4 + (at & 3);
    const right = second[at >> 2] * 4 + (at & 3);
    const above = upper[left] + (upper[right] - upper[left]) * shares[at >> 2];
    const below = lower[left] + (lower[right] - lower[left]) * shares[at >> 2];
    target[at] = above + (below - above) * lowerShare + 0.5;
  }
}

export function fillTexels(count: number, color: readonly number[]): Uint8Array {
  const texels = new Uint8Array(count * 4);
  wordsOf(texels).fill(wordsOf(Uint8Array.from(color))[0]);
  return texels;
}

export async function paintCell(
  [across, down]: AtlasCell['axes'],
  {filter, wrapMode1, wrapMode2}: ModelSampler,
  {width, height, data}: Texels
): Promise<Uint8Array> {
  const columns = tapsOf(across, width, wrapMode1, filter === 'nearest');
  const rows = tapsOf(down, height, wrapMode2, filter === 'nearest');
  const isCopy = [columns, rows].every(({shares}) => shares.every(share => share === 0));
  const texels = new Uint8Array(across.length * down.length * 4);
  const rowOf = (bytes: Uint8Array, length: number, y: number) =>
    bytes.subarray(y * length * 4, (y + 1) * length * 4);
  const sliceRows = Math.ceil(SLICE_TEXELS / across.length);
  for (let y = 0; y < down.length; y++) {
    if (y % sliceRows === sliceRows - 1) await nextTask();
    const sources = [rows.first[y], rows.second[y]].map(row => rowOf(data, width, row));
    const target = rowOf(texels, across.length, y);
    if (isCopy) copyRow(sources[0], columns.first, target);
    else blendRows(sources, rows.shares[y], columns, target);
  }
  return texels;
}
