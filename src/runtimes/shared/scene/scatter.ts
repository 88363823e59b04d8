import {countOf, type Span} from '../../../device/index.ts';
import {scatterWgsl} from '../../../wgsl/common/scatter.ts';
import {
  bind,
  constantsWgsl,
  type Gpu,
  type Heap,
  kernel,
  SizedBuffer,
  Words
} from '../../gpu/index.ts';

const SCATTER_THREADS = 64;
const MOST_WORKGROUPS = 4096;
/** Shaders see the tables in rows of four words. */
const ROW_WORDS = 4;
const HEADER_WORDS = 2;

const bindings = {source: bind.read('array<u32>'), tables: bind.write('array<vec4u>')};

/** Writes many small runs of the tables with one upload, where each would otherwise cost a copy. */
export class Scatter {
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #source: SizedBuffer;
  #words: Uint32Array | undefined;

  constructor(gpu: Gpu, heap: Heap) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#source = new SizedBuffer(gpu, 'scattered rows');
  }

  /** Replaces what is to be written at the next `flush`, and returns the room for those items of a table. */
  begin(tableAddress: number, itemWords: number, spans: readonly Span[]): Words {
    const itemCount = countOf(spans);
    const words = new Uint32Array(HEADER_WORDS + itemCount * (1 + itemWords));
    words.set([itemCount, itemWords / ROW_WORDS]);
    let at = HEADER_WORDS;
    for (const {first, count} of spans) {
      for (let item = first; item < first + count; item++)
        words[at++] = tableAddress + item * itemWords;
    }
    this.#words = words;
    return new Words(words.subarray(at));
  }

  clear(): void {
    this.#words = undefined;
  }

  /** Call it between passes, after the heap's own. */
  flush(): void {
    const words = this.#words;
    if (!words) return;
    this.clear();
    const source = this.#source.fit(words.byteLength);
    this.#gpu.uploads.write(source, 0, words);
    const program = kernel(this.#gpu, 'scatter', {
      bindings,
      source: [constantsWgsl('', {SCATTER_THREADS}), scatterWgsl]
    });
    const workgroups = Math.min(
      Math.ceil((words[0] * words[1]) / SCATTER_THREADS),
      MOST_WORKGROUPS
    );
    const pass = this.#gpu.encoder.beginComputePass({label: 'scatter'});
    program.dispatch(pass, {source, tables: this.#heap.buffer}, workgroups);
    pass.end();
  }

  destroy(): void {
    this.#source.destroy();
  }
}
