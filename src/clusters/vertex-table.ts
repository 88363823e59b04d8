import type {StreamName} from './format.ts';

export interface VertexStream {
  name: StreamName;
  /** The first of its columns in the table. */
  column: number;
  components: number;
  /** What one integer unit is worth. */
  step: number;
}

/** Quantised vertices, a row each: three grid coordinates, then the streams' components. */
export class VertexTable {
  data: Int32Array;
  count: number;
  readonly stride: number;
  readonly streams: readonly VertexStream[];

  static strideOf(streams: readonly VertexStream[]): number {
    return streams.reduce((sum, {components}) => sum + components, 3);
  }

  constructor(streams: readonly VertexStream[], count: number) {
    this.streams = streams;
    this.stride = VertexTable.strideOf(streams);
    this.count = count;
    this.data = new Int32Array(count * this.stride);
  }

  /** Appends a copy of a vertex at another position, and returns its index. */
  appendMoved(vertex: number, position: ArrayLike<number>): number {
    const end = this.count * this.stride;
    if (end === this.data.length) {
      const grown = new Int32Array((this.count + (this.count >> 3) + 256) * this.stride);
      grown.set(this.data);
      this.data = grown;
    }
    this.data.copyWithin(end, vertex * this.stride, (vertex + 1) * this.stride);
    for (let axis = 0; axis < 3; axis++) this.data[end + axis] = Math.round(position[axis]);
    return this.count++;
  }
}
