import type {Buffer} from '@luma.gl/core';
import {
  type Binding,
  bind,
  type Fields,
  type FieldValues,
  type Gpu,
  type Layout,
  SizedBuffer,
  structWgsl,
  Words
} from '../../gpu/index.ts';

const HEAD_WORDS = 4;

export function jobBinding(layout: Layout, access: 'read' | 'write'): Binding {
  const source = `${structWgsl(layout)}
struct Jobs {
  @size(16) count: u32,
  list: array<${layout.name}>,
}`;
  return bind[access]('Jobs', source);
}

/** What one dispatch has to do, a struct each. */
export class JobList<Declared extends Fields> {
  count = 0;
  buffer!: Buffer;
  readonly #gpu: Gpu;
  readonly #layout: Layout<Declared>;
  readonly #storage: SizedBuffer;

  constructor(gpu: Gpu, layout: Layout<Declared>) {
    this.#gpu = gpu;
    this.#layout = layout;
    this.#storage = new SizedBuffer(gpu, `${layout.name} jobs`);
  }

  /** Call it between passes. */
  write(jobs: readonly FieldValues<Declared>[]): void {
    const layout = this.#layout;
    const words = new Words(HEAD_WORDS + jobs.length * layout.words);
    words.u32[0] = jobs.length;
    for (const [index, job] of jobs.entries()) {
      layout.write(words, HEAD_WORDS + index * layout.words, job);
    }
    this.count = jobs.length;
    this.buffer = this.#storage.fit(words.u32.byteLength);
    this.#gpu.uploads.write(this.buffer, 0, words.u32);
  }

  destroy(): void {
    this.#storage.destroy();
  }
}
