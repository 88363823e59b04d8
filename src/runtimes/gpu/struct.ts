// WGSL and uniform buffers from the layouts that the host writes with.

import type {Buffer} from '@luma.gl/core';
import {
  type Field,
  type Fields,
  type FieldValues,
  type Layout,
  Words
} from '../../clusters/layout.ts';
import {BufferUsage, type Gpu, WORD_BYTES} from './gpu.ts';

const LANES = 'xyzw';

/** The struct itself. With bit fields it is unpacked, and so only fit for `loaderWgsl`. */
export function structWgsl({name, fields, words}: Layout): string {
  const members = fields.map(({name, type, offset}, index) => {
    // The last member takes up the padding, so that arrays have the host's stride.
    const size = index === fields.length - 1 ? `@size(${(words - offset) * WORD_BYTES}) ` : '';
    return `  ${size}${name}: ${type},`;
  });
  return `struct ${name} {\n${members.join('\n')}\n}\nconst ${constantName(name)}_WORDS = ${words}u;`;
}

function constantName(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase();
}

function fieldFromRows({type, offset, words, bits}: Field): string {
  const row = offset >> 2;
  if (type === 'mat4x4f') {
    return `mat4x4f(${[0, 1, 2, 3].map(column => `bitcast<vec4f>(row${row + column})`).join(', ')})`;
  }
  const lanes = `row${row}.${LANES.slice(offset % 4, (offset % 4) + words)}`;
  if (!bits) return `bitcast<${type}>(${lanes})`;
  return `(${lanes} >> ${bits.first}u) & ${2 ** bits.count - 1}u`;
}

/** `unpackName(row0, row1, ...)`, which takes the struct's `vec4u` rows. */
export function unpackerWgsl(layout: Layout): string {
  const rows = Array.from({length: layout.words / 4}, (_, row) => `row${row}: vec4u`);
  return `${structWgsl(layout)}
fn unpack${layout.name}(${rows.join(', ')}) -> ${layout.name} {
  return ${layout.name}(\n    ${layout.fields.map(fieldFromRows).join(',\n    ')});
}`;
}

/**
 * `loadName(address)`, which reads the struct at a word address of an `array<vec4u>`.
 *
 * @param rowStride WGSL for the rows from one of its rows to the next.
 */
export function loaderWgsl(layout: Layout, buffer: string, rowStride = '1u'): string {
  const rows = Array.from(
    {length: layout.words / 4},
    (_, row) => `${buffer}[row + ${row}u * ${rowStride}]`
  );
  return `${unpackerWgsl(layout)}
fn load${layout.name}(address: u32) -> ${layout.name} {
  let row = address / 4u;
  return unpack${layout.name}(${rows.join(', ')});
}`;
}

function wordOfValue({fields}: Layout, word: number): string {
  const parts = fields
    .filter(({offset, words}) => offset <= word && word < offset + words)
    .map(({name, offset, words, bits}) => {
      if (bits) return `(value.${name} << ${bits.first}u)`;
      return `bitcast<u32>(value.${name}${words > 1 ? `[${word - offset}]` : ''})`;
    });
  return parts.join(' | ') || '0u';
}

function rowOfValue(layout: Layout, row: number): string {
  return `vec4u(${[0, 1, 2, 3].map(lane => wordOfValue(layout, 4 * row + lane)).join(', ')})`;
}

/** `packName(value)`, for a struct of one row. */
export function packerWgsl(layout: Layout): string {
  const {name} = layout;
  return `fn pack${name}(value: ${name}) -> vec4u {\n  return ${rowOfValue(layout, 0)};\n}`;
}

/** `storeName(address, value)`, the reverse of `loaderWgsl`, for a struct without matrices. */
export function storerWgsl(layout: Layout, buffer: string, rowStride = '1u'): string {
  const rows = Array.from(
    {length: layout.words / 4},
    (_, row) => `  ${buffer}[address / 4u + ${row}u * ${rowStride}] = ${rowOfValue(layout, row)};`
  );
  return `fn store${layout.name}(address: u32, value: ${layout.name}) {\n${rows.join('\n')}\n}`;
}

/** `const PREFIX_NAME = value;` for each entry, or for each name of a list with its index. */
export function constantsWgsl(
  prefix: string,
  values: Readonly<Record<string, number>> | readonly string[]
): string {
  const entries = Array.isArray(values)
    ? values.map((name, index) => [name, index])
    : Object.entries(values);
  return entries
    .map(([name, value]) => `const ${prefix && `${prefix}_`}${constantName(name)} = ${value}u;`)
    .join('\n');
}

/** A uniform buffer that holds one struct, and uploads it only when it differs. */
export class Uniform<Declared extends Fields> {
  readonly buffer: Buffer;
  readonly #gpu: Gpu;
  readonly #layout: Layout<Declared>;
  readonly #uploaded: Uint32Array;
  readonly #next: Words;

  constructor(gpu: Gpu, layout: Layout<Declared>) {
    this.buffer = gpu.createBuffer(layout.name, layout.words * WORD_BYTES, BufferUsage.uniform);
    this.#gpu = gpu;
    this.#layout = layout;
    this.#uploaded = new Uint32Array(layout.words);
    this.#next = new Words(layout.words);
  }

  /** Call it between passes. */
  write(values: FieldValues<Declared>): void {
    this.#layout.write(this.#next, 0, values);
    const next = this.#next.u32;
    const uploaded = this.#uploaded;
    let same = 0;
    while (same < next.length && next[same] === uploaded[same]) same++;
    if (same === next.length) return;
    uploaded.set(next);
    this.#gpu.uploads.write(this.buffer, 0, uploaded);
  }

  destroy(): void {
    this.buffer.destroy();
  }
}
