import {inSpans, type Steps} from './steps.ts';

/**
 * Which chunk each of a mesh's triangles is in. Neighbours in a file are mostly neighbours in
 * space, so runs of them take far less sorting, and touch far less memory, than single ones.
 */
export class TriangleRuns {
  /** Each run's first triangle, and then the end of the last. */
  readonly #starts: Uint32Array;
  readonly #chunks: Uint16Array;
  #count = 0;
  #lastChunk = -1;
  /** The runs by chunk. */
  #order = new Uint32Array(0);
  /** By chunk: how many runs it has, and after `sort`, where they end in `#order`. */
  readonly #ends: Uint32Array;

  constructor(triangleCount: number, chunkCount: number) {
    this.#starts = new Uint32Array(triangleCount + 1);
    this.#chunks = new Uint16Array(triangleCount);
    this.#ends = new Uint32Array(chunkCount);
  }

  /** Call it for every triangle in turn, and then `sort`. */
  add(triangle: number, chunk: number): void {
    if (chunk === this.#lastChunk) return;
    this.#lastChunk = chunk;
    this.#starts[this.#count] = triangle;
    this.#chunks[this.#count++] = chunk;
    this.#ends[chunk]++;
  }

  /** A counting sort. */
  *sort(): Steps {
    const chunks = this.#chunks;
    const cursors = this.#ends;
    const order = new Uint32Array(this.#count);
    this.#order = order;
    this.#starts[this.#count] = chunks.length;
    let first = 0;
    for (const [chunk, size] of cursors.entries()) {
      cursors[chunk] = first;
      first += size;
    }
    yield* inSpans(order.length, (start, end) => {
      for (let run = start; run < end; run++) order[cursors[chunks[run]]++] = run;
    });
  }

  trianglesOf(chunk: number): Uint32Array {
    const starts = this.#starts;
    const runs = this.#order.subarray(this.#ends[chunk - 1] ?? 0, this.#ends[chunk]);
    const count = runs.reduce((sum, run) => sum + starts[run + 1] - starts[run], 0);
    const triangles = new Uint32Array(count);
    for (let at = 0, index = 0; index < runs.length; index++) {
      const end = starts[runs[index] + 1];
      for (let triangle = starts[runs[index]]; triangle < end; triangle++)
        triangles[at++] = triangle;
    }
    return triangles;
  }
}
