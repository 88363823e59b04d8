import {scatterWgsl} from '../../../wgsl/common/scatter.ts';
import {bind, constantsWgsl, type Gpu, type Heap, kernel, SizedBuffer} from '../../gpu/index.ts';

const SCATTER_THREADS = 64;
const MOST_WORKGROUPS = 4096;
/** Shaders see the tables in rows of four words. */
const ROW_WORDS = 4;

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

  /**
   * Replaces what is to be written at the next `flush`.
   *
   * @param words Items of one length, one after another, for each of the addresses.
   */
  set(addresses: readonly number[], words: Uint32Array): void {
    const header = [addresses.length, words.length / addresses.length / ROW_WORDS];
    this.#words = new Uint32Array(header.length + addresses.length + words.length);
    this.#words.set(header);
    this.#words.set(addresses, header.length);
    this.#words.set(words, header.length + addresses.length);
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
