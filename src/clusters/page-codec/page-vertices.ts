import {MAX_CLUSTER_VERTICES, STREAMS, streamIndexOf} from '../format.ts';
import type {VertexStream} from '../vertex-table.ts';
import {malformed} from './channels.ts';
import type {Frontier} from './frontier.ts';

/** Over twice what fits in a page when each vertex of a cluster is used and is different. */
export const ROW_CAPACITY = 1 << 16;

export const PRIMITIVE_ID_BIT = 1 << streamIndexOf('primitiveId');

/**
 * The vertices of a page's clusters so far, a row each: a position, then the streams. Row 0 is all
 * zeros, so that the first vertex has something before it.
 */
export class PageVertices {
  data = new Int32Array(0);
  stride = 3;
  streams: VertexStream[] = [];
  /** The streams' bits as in a record, or -1 before the first cluster. */
  mask = -1;
  /** The rows of the current cluster. */
  first = 1;
  count = 1;
  /** By row, its neighbours along its cluster's border. */
  readonly next = new Uint16Array(ROW_CAPACITY);
  readonly previous = new Uint16Array(ROW_CAPACITY);

  /** Forgets all rows. `steps` has one for each vertex stream in `mask`. */
  setLayout(mask: number, steps: readonly number[]): void {
    this.mask = mask;
    this.stride = 3;
    this.streams = vertexStreamsOf(mask).map(({name, components}, index) => {
      const column = this.stride;
      this.stride += components;
      return {name, components, column, step: steps[index]};
    });
    const length = ROW_CAPACITY * this.stride;
    if (this.data.length < length) this.data = new Int32Array(length);
    this.data.fill(0, 0, this.stride);
    this.first = 1;
    this.count = 1;
  }

  addCluster(vertexCount: number): void {
    if (vertexCount > MAX_CLUSTER_VERTICES || this.count + vertexCount > ROW_CAPACITY) {
      malformed('too many vertices');
    }
    this.first = this.count;
    this.count += vertexCount;
  }

  keepBorder({next, previous}: Frontier): void {
    const {first, count} = this;
    for (let row = first; row < count; row++) {
      this.next[row] = first + next[row - first];
      this.previous[row] = first + previous[row - first];
    }
  }
}

export function vertexStreamsOf(mask: number) {
  return STREAMS.filter((_, bit) => mask & ~PRIMITIVE_ID_BIT & (1 << bit));
}
