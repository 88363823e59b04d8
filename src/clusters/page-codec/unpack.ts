// Takes a cluster of a page apart into plain integers: the inverse of `encodeCluster`.

import {INDEX_BITS, RECORD, STREAM_OFFSET_SHIFT} from '../format.ts';
import type {Words} from '../layout.ts';
import {packWidths, sumOfWidths, widthOf} from '../widths.ts';
import {type PageVertices, PRIMITIVE_ID_BIT, vertexStreamsOf} from './page-vertices.ts';
import {getField} from './records.ts';

const INDEX_WIDTHS = packWidths([INDEX_BITS, INDEX_BITS, INDEX_BITS]);

/** A bit stream of a page. */
interface Packed {
  start: number;
  count: number;
  components: number;
  widths: number;
  /** Where the components' least values are; unset if they are 0. */
  leastAt?: number;
}

function endOf({start, count, components, widths}: Packed): number {
  return start + Math.ceil((count * sumOfWidths(widths, components)) / 32);
}

function unpack(words: Int32Array, packed: Packed, target: Int32Array, at: number, stride: number) {
  const {start, count, components, widths, leastAt} = packed;
  const bitStride = sumOfWidths(widths, components);
  for (let component = 0; component < components; component++) {
    const width = widthOf(widths, component);
    const mask = ~(-1 << width);
    const least = leastAt === undefined ? 0 : words[leastAt + component];
    let bit = start * 32 + sumOfWidths(widths, component);
    for (let index = 0; index < count; index++, bit += bitStride) {
      const shift = bit & 31;
      const high = (words[(bit >> 5) + 1] << 1) << (31 - shift);
      target[at + index * stride + component] =
        least + (((words[bit >> 5] >>> shift) | high) & mask);
    }
  }
}

export class PackedCluster {
  readonly mask: number;
  readonly #page: Words;
  readonly #indices: Packed;
  readonly #positions: Packed;

  /** @param page Has a word to spare after its last cluster. */
  constructor(page: Words, record: number) {
    const {u32} = page;
    this.#page = page;
    this.mask = getField(u32, record, 'streams');
    this.#indices = {
      start: record + u32[record + RECORD.offsets.offset],
      count: getField(u32, record, 'count'),
      components: 3,
      widths: INDEX_WIDTHS,
      leastAt: undefined
    };
    this.#positions = {
      start: endOf(this.#indices),
      count: getField(u32, record, 'vertexCount'),
      components: 3,
      widths: getField(u32, record, 'positionWidths'),
      leastAt: record + RECORD.offsets.boxMin
    };
  }

  get positionBits(): number {
    return sumOfWidths(this.#positions.widths, 3);
  }

  /** The bits of each vertex stream's step. */
  get steps(): number[] {
    return vertexStreamsOf(this.mask).map((_, index) => this.#page.i32[this.#streamAt(index)]);
  }

  unpack(vertices: PageVertices, indices: Int32Array, primitives: Int32Array): void {
    const {i32} = this.#page;
    const {data, stride, first, streams} = vertices;
    unpack(i32, this.#indices, indices, 0, 3);
    unpack(i32, this.#positions, data, first * stride, stride);
    for (const [index, {components, column}] of streams.entries()) {
      const stream = this.#stream(index, components, this.#positions.count);
      unpack(i32, stream, data, first * stride + column, stride);
    }
    if (this.mask & PRIMITIVE_ID_BIT) {
      unpack(i32, this.#stream(streams.length, 1, this.#indices.count), primitives, 0, 1);
    }
  }

  #entryOf(stream: number): number {
    return this.#page.u32[endOf(this.#positions) + stream];
  }

  #streamAt(stream: number): number {
    return this.#indices.start + (this.#entryOf(stream) >>> STREAM_OFFSET_SHIFT);
  }

  #stream(stream: number, components: number, count: number): Packed {
    const leastAt = this.#streamAt(stream) + 1;
    return {start: leastAt + components, count, components, widths: this.#entryOf(stream), leastAt};
  }
}
