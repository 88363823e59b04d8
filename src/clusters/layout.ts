// One declaration of a struct serves the host, through this file, and WGSL, which is generated from it.

const FIELD_TYPES = {
  u32: {scalar: 'u32', words: 1, alignment: 1},
  i32: {scalar: 'i32', words: 1, alignment: 1},
  f32: {scalar: 'f32', words: 1, alignment: 1},
  vec2u: {scalar: 'u32', words: 2, alignment: 2},
  vec2f: {scalar: 'f32', words: 2, alignment: 2},
  vec3u: {scalar: 'u32', words: 3, alignment: 4},
  vec3i: {scalar: 'i32', words: 3, alignment: 4},
  vec3f: {scalar: 'f32', words: 3, alignment: 4},
  vec4u: {scalar: 'u32', words: 4, alignment: 4},
  vec4f: {scalar: 'f32', words: 4, alignment: 4},
  mat4x4f: {scalar: 'f32', words: 16, alignment: 4}
} as const;

export type FieldType = keyof typeof FIELD_TYPES;

/** A field is a WGSL type or, as a number, that many bits of a word shared with its neighbours. */
export type Fields = Readonly<Record<string, FieldType | number>>;

export type FieldValues<Declared extends Fields> = {
  [Name in keyof Declared]: Declared[Name] extends number | 'u32' | 'i32' | 'f32'
    ? number
    : ArrayLike<number>;
};

export interface Field {
  name: string;
  type: FieldType;
  scalar: 'u32' | 'i32' | 'f32';
  /** In words. */
  offset: number;
  words: number;
  bits?: {first: number; count: number};
}

/** Memory in 32-bit words, seen as each kind of scalar. */
export class Words {
  readonly u32: Uint32Array;
  readonly i32: Int32Array;
  readonly f32: Float32Array;

  constructor(source: number | Uint32Array) {
    this.u32 = typeof source === 'number' ? new Uint32Array(source) : source;
    const {buffer, byteOffset, length} = this.u32;
    this.i32 = new Int32Array(buffer, byteOffset, length);
    this.f32 = new Float32Array(buffer, byteOffset, length);
  }

  /** These words if they are that many; otherwise a copy that is cut short or filled with zeros. */
  resized(length: number): Words {
    if (length === this.u32.length) return this;
    const words = new Words(length);
    words.u32.set(this.u32.subarray(0, length));
    return words;
  }
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** Places fields by WGSL's alignment rules, in a whole number of 16-byte rows. */
export class Layout<const Declared extends Fields = Fields> {
  readonly name: string;
  readonly declared: Declared;
  readonly fields: Field[] = [];
  readonly words: number;
  /** In words, for loops too hot for `write`. */
  readonly offsets = {} as Record<keyof Declared, number>;

  constructor(name: string, declared: Declared) {
    this.name = name;
    this.declared = declared;
    let end = 0;
    for (const [fieldName, declaration] of Object.entries(declared)) {
      const type = typeof declaration === 'number' ? 'u32' : declaration;
      const {scalar, words, alignment} = FIELD_TYPES[type];
      const field: Field = {name: fieldName, type, scalar, words, offset: roundUp(end, alignment)};
      if (typeof declaration === 'number') {
        const last = this.fields.at(-1);
        const used = last?.bits ? last.bits.first + last.bits.count : 32;
        const fits = used + declaration <= 32;
        field.bits = {first: fits ? used : 0, count: declaration};
        if (fits) field.offset = end - 1;
      }
      end = field.offset + words;
      this.fields.push(field);
      this.offsets[fieldName as keyof Declared] = field.offset;
    }
    this.words = roundUp(end, 4);
  }

  write({u32, f32}: Words, at: number, values: FieldValues<Declared>): void {
    const {fields} = this;
    for (let index = 0; index < fields.length; index++) {
      const {name, scalar, offset, words, bits} = fields[index];
      const value = values[name] as number | ArrayLike<number>;
      const first = at + offset;
      // Each line sees few kinds of array, or it would be several times slower. Integers wrap.
      if (typeof value === 'number') {
        if (scalar === 'f32') f32[first] = value;
        else u32[first] = bits?.first ? u32[first] | (value << bits.first) : value;
      } else if (scalar !== 'f32') {
        for (let word = 0; word < words; word++) u32[first + word] = value[word];
      } else if (Array.isArray(value)) {
        for (let word = 0; word < words; word++) f32[first + word] = value[word];
      } else for (let word = 0; word < words; word++) f32[first + word] = value[word];
    }
  }

  /** Writes a list of values one after another. */
  pack(list: readonly FieldValues<Declared>[]): Uint32Array {
    if (list.length === 0) return new Uint32Array(0);
    const target = new Words(list.length * this.words);
    for (let index = 0; index < list.length; index++) {
      this.write(target, index * this.words, list[index]);
    }
    return target.u32;
  }

  read(source: Words, at: number): FieldValues<Declared> {
    const entries = this.fields.map(({name, scalar, offset, words, bits}) => {
      const value = source[scalar].subarray(at + offset, at + offset + words);
      if (bits) return [name, (value[0] >>> bits.first) % 2 ** bits.count];
      return [name, words === 1 ? value[0] : Array.from(value)];
    });
    return Object.fromEntries(entries);
  }
}
