import {linearFromSrgb} from '../../common/srgb.ts';
import {equalContents, type NumericData, numericArray, unitOf} from '../array.ts';
import {color, ParameterFault, parameterKind, readNumbers, type Vector4} from '../parameter.ts';

/** What materials can read from geometries and instances, in the order that shaders number them. */
export const ATTRIBUTE_NAMES = [
  'attribute0',
  'attribute1',
  'attribute2',
  'attribute3',
  'color'
] as const;

export type AttributeName = (typeof ATTRIBUTE_NAMES)[number];

/** What an array has one value for, in order of priority. */
const SCOPES = ['faceVarying', 'vertex', 'primitive'] as const;

export type Scope = (typeof SCOPES)[number];

/** How many elements each scope has. */
export type ScopeCounts = Partial<Record<Scope, number>>;

export interface Attribute {
  scope: Scope | 'constant';
  /** Numbers an element. */
  size: number;
  values: Float32Array;
}

export type Attributes = Partial<Record<AttributeName, Attribute>>;

/** The numbers that an element may be given as, and that it is kept as if that is not the same. */
export interface ElementFormat {
  allowed: readonly number[];
  size?: number;
}

export const DIRECTION: ElementFormat = {allowed: [3]};
export const TANGENT: ElementFormat = {allowed: [3, 4], size: 4};
const ANY_SIZE = [1, 2, 3, 4];
const ELEMENTS = {faceVarying: 'corner', vertex: 'vertex', primitive: 'primitive'};
const PLURALS = {faceVarying: 'corners', vertex: 'vertices', primitive: 'primitives'};

/** `color` and `attribute0` to `attribute3` as arrays over one scope. */
export function attributeParameters<Name extends Scope>(scope: Name) {
  const each = `a ${ELEMENTS[scope]}`;
  const array = (description: string) => numericArray('float')({description});
  const rows = ATTRIBUTE_NAMES.map(name => [
    `${scope}.${name}`,
    name === 'color'
      ? numericArray('color')({description: `A colour ${each}. Integers are normalised.`})
      : array(`One to four numbers ${each}.`)
  ]);
  return Object.fromEntries(rows) as Record<`${Name}.${AttributeName}`, ReturnType<typeof array>>;
}

const constant = parameterKind<number | ArrayLike<number>, Vector4>('vec4', (input, options) => {
  const [x, y = 0, z = 0, w = 1] = readNumbers(
    typeof input === 'number' ? [input] : input,
    ANY_SIZE,
    options
  );
  return [x, y, z, w];
});

export const constantAttributeParameters = {
  color: color({description: "Multiplies the material's colour."}),
  attribute0: constant({
    description: 'The default texture coordinates, where no array gives them.'
  }),
  attribute1: constant({description: 'A second set.'}),
  attribute2: constant({description: 'For samplers and materials that name it.'}),
  attribute3: constant({description: 'For samplers and materials that name it.'})
};

/**
 * Copies `count` elements as floats, padded from (0, 0, 0, 1).
 *
 * @param elements What is counted, in the plural.
 */
export function readElements(
  {data, srgb, components: declared}: NumericData,
  {allowed, size: keptSize}: ElementFormat,
  {count, elements, parameter}: {count: number; elements: string; parameter: string}
): Omit<Attribute, 'scope'> {
  const components = count === 0 ? allowed[0] : data.length / count;
  const expected = declared && count > 0 && allowed.includes(declared) ? [declared] : allowed;
  if (!expected.includes(components)) {
    throw new ParameterFault(
      `must have ${expected.join(' or ')} numbers for each of the ${count} ` +
        `${elements}, but has ${data.length} in all`,
      parameter
    );
  }
  const size = keptSize ?? components;
  const values = new Float32Array(count * size);
  const scale = 1 / unitOf(data);
  for (let element = 0; element < count; element++) {
    if (size === 4) values[element * 4 + 3] = 1;
    for (let component = 0; component < components; component++) {
      const value = data[element * components + component] * scale;
      // Exporters write NaN for the normals and coordinates of degenerate faces.
      if (!Number.isFinite(Math.fround(value))) continue;
      values[element * size + component] = srgb && component < 3 ? linearFromSrgb(value) : value;
    }
  }
  return {size, values};
}

/** Reads the array of this name from the scope of highest priority that has one. */
export function readScoped(
  values: object,
  name: string,
  format: ElementFormat,
  counts: ScopeCounts
): Attribute | undefined {
  for (const scope of SCOPES) {
    const parameter = `${scope}.${name}`;
    const array = (values as Record<string, NumericData | undefined>)[parameter];
    if (!array) continue;
    const count = counts[scope] ?? 0;
    return {scope, ...readElements(array, format, {count, elements: PLURALS[scope], parameter})};
  }
  return undefined;
}

/** An attribute that equals its `previous` self stays that object, and so is not uploaded again. */
export function readAttributes(
  values: Record<AttributeName, Vector4 | undefined>,
  counts: ScopeCounts,
  previous: Attributes = {}
): Attributes {
  const attributes: Attributes = {};
  for (const name of ATTRIBUTE_NAMES) {
    const format = {allowed: ANY_SIZE, size: name === 'color' ? 4 : undefined};
    const constant = values[name];
    const attribute: Attribute | undefined =
      readScoped(values, name, format, counts) ??
      (constant && {scope: 'constant', size: 4, values: Float32Array.from(constant)});
    if (!attribute) continue;
    const last = previous[name];
    const isSame = last?.scope === attribute.scope && last.size === attribute.size;
    attributes[name] = isSame && equalContents(last.values, attribute.values) ? last : attribute;
  }
  return ATTRIBUTE_NAMES.every(name => attributes[name] === previous[name]) ? previous : attributes;
}

/** Copies elements of `size` numbers; `sourceOf` gives the element that goes to each place. */
export function gather<Numbers extends Float32Array | Float64Array | Uint32Array>(
  source: Numbers,
  size: number,
  count: number,
  sourceOf: (element: number) => number
): Numbers {
  const result = new (source.constructor as new (length: number) => Numbers)(count * size);
  for (let element = 0; element < count; element++) {
    const from = sourceOf(element) * size;
    for (let component = 0; component < size; component++) {
      result[element * size + component] = source[from + component];
    }
  }
  return result;
}
