// Clusters that touch repeat the vertices of their common border, one walking it each way, and the
// two sides of a seam repeat its positions. Such runs are stored as a reference to the first copy.

import {MAX_CLUSTER_VERTICES} from '../format.ts';
import {type Channel, malformed} from './channels.ts';
import {type PageVertices, ROW_CAPACITY} from './page-vertices.ts';

export const NO_ROW = 0;

const BUCKET_BITS = 14;
/** Rows looked at in search of one that matches whole. */
const LONGEST_SEARCH = 8;

interface Run {
  row: number;
  source: number;
  length: number;
  isWhole: boolean;
}

/** Which vertices of the current cluster repeat earlier rows. */
export class SharedVertices {
  /** By vertex, the row that has its position, and the one that has its streams; or `NO_ROW`. */
  readonly positionSources = new Uint16Array(MAX_CLUSTER_VERTICES);
  readonly streamSources = new Uint16Array(MAX_CLUSTER_VERTICES);
  readonly #vertices: PageVertices;
  readonly #lastInBucket = new Uint16Array(1 << BUCKET_BITS);
  readonly #earlierInBucket = new Uint16Array(ROW_CAPACITY);

  constructor(vertices: PageVertices) {
    this.#vertices = vertices;
  }

  /** @param shortestSeam Shorter runs of positions alone cost more than they save. */
  write(channel: Channel, shortestSeam: number): void {
    const {first, count} = this.#vertices;
    this.#clear();
    if (first === 1) this.#lastInBucket.fill(NO_ROW);
    for (let row = first; row < count; row++) {
      const bucket = this.#bucketOf(row);
      this.#earlierInBucket[row] = this.#lastInBucket[bucket];
      this.#lastInBucket[bucket] = row;
      const run = this.positionSources[row - first] === NO_ROW && this.#findRun(row);
      if (!run || run.length < (run.isWhole ? 1 : shortestSeam)) continue;
      channel.unsigned(run.length * 2 + Number(run.isWhole));
      channel.unsigned(run.row - first);
      channel.unsigned(run.row - run.source);
      this.#apply(run);
    }
    channel.unsigned(0);
  }

  read(channel: Channel): void {
    this.#clear();
    for (let lead = channel.unsigned(0); lead !== 0; lead = channel.unsigned(0)) {
      const row = this.#vertices.first + channel.unsigned(0);
      const source = row - channel.unsigned(0);
      this.#apply({row, source, length: lead >>> 1, isWhole: (lead & 1) === 1});
    }
  }

  #clear(): void {
    this.positionSources.fill(NO_ROW);
    this.streamSources.fill(NO_ROW);
  }

  #apply({row, source, length, isWhole}: Run): void {
    const {first, count, next, previous} = this.#vertices;
    if (length > count - first) malformed('a run longer than its cluster');
    for (let step = 0; step < length; step++) {
      if (row >= count || source <= NO_ROW || source >= row) malformed('a run that leads nowhere');
      this.positionSources[row - first] = source;
      this.streamSources[row - first] = isWhole ? source : NO_ROW;
      row = next[row];
      source = previous[source];
    }
  }

  #bucketOf(row: number): number {
    const {data, stride} = this.#vertices;
    const at = row * stride;
    const x = Math.imul(data[at], 0x9e3779b1);
    const y = Math.imul(data[at + 1], 0x85ebca6b);
    return Math.imul(x ^ (x >>> 15) ^ (y + data[at + 2]), 0xc2b2ae35) >>> (32 - BUCKET_BITS);
  }

  #areEqual(row: number, other: number, columns: number): boolean {
    const {data, stride} = this.#vertices;
    for (let column = 0; column < columns; column++) {
      if (data[row * stride + column] !== data[other * stride + column]) return false;
    }
    return true;
  }

  #findRun(row: number): Run | undefined {
    let best: Run | undefined;
    let source = this.#earlierInBucket[row];
    for (let step = 0; step < LONGEST_SEARCH && source !== NO_ROW; step++) {
      if (this.#areEqual(row, source, 3)) {
        const run = this.#grow(row, source, this.#areEqual(row, source, this.#vertices.stride));
        const isBetter = best?.isWhole === run.isWhole ? run.length > best.length : run.isWhole;
        if (!best || isBetter) best = run;
      }
      source = this.#earlierInBucket[source];
    }
    return best;
  }

  /** The longest run through a pair of equal rows. */
  #grow(row: number, source: number, isWhole: boolean): Run {
    const {first, count, stride, next, previous} = this.#vertices;
    const continues = (own: number, other: number) =>
      other < own &&
      this.positionSources[own - first] === NO_ROW &&
      this.#areEqual(own, other, isWhole ? stride : 3);

    const run = {row, source, length: 1, isWhole};
    // Links do not always lead back the way they came, and may go round in a ring.
    while (run.length < count - first) {
      const own = previous[run.row];
      const other = next[run.source];
      const leadsBack = next[own] === run.row && previous[other] === run.source;
      if (own === row || !leadsBack || !continues(own, other)) break;
      run.row = own;
      run.source = other;
      run.length++;
    }
    let own = next[row];
    let other = previous[source];
    while (run.length < count - first && own !== run.row && continues(own, other)) {
      run.length++;
      own = next[own];
      other = previous[other];
    }
    return run;
  }
}
