import {ANARIObject, defineSubtype, type ObjectOwner, type ObjectType} from './object.ts';
import {
  describe,
  type Inputs,
  isList,
  ParameterFault,
  parameterKind,
  readInteger,
  readReference,
  text
} from './parameter.ts';

export type TypedArray =
  | Float64Array
  | Float32Array
  | Uint32Array
  | Int32Array
  | Uint16Array
  | Int16Array
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array;

export type PlainNumbers = TypedArray | readonly number[] | readonly (readonly number[])[];
type ArrayData = PlainNumbers | readonly boolean[] | readonly ANARIObject[];

/** Numbers as an application passes them: flat, nested one level, or in an array object. */
export type NumericInput = PlainNumbers | ANARIArray;

/** A view of the application's numbers. Whoever keeps them past the commit copies them. */
export interface NumericData {
  data: TypedArray;
  /** Numbers an element, where the application said so. */
  components?: number;
  /** Whether the numbers are sRGB-encoded, where the application said. */
  srgb?: boolean;
  dimensions?: readonly number[];
}

interface ArrayState extends Omit<NumericData, 'data'> {
  data: ArrayData;
  /** What the numbers of a plain list are stored as, where the element type says. */
  Stored?: new (
    numbers: TypedArray
  ) => TypedArray;
}

const contents = parameterKind<ArrayData, ArrayData>('array', input => {
  if (isList(input)) return input as ArrayData;
  throw new ParameterFault(`must be a typed array or a list, not ${describe(input)}`);
});

export const extent = parameterKind<ArrayLike<number>, readonly number[]>(
  'integer[]',
  (input, options) => {
    if (!isList(input)) throw new ParameterFault(`must be a list, not ${describe(input)}`);
    return Array.from(input, size => readInteger(size, options));
  }
);

function componentsOf(elementType: string): number | undefined {
  const count = /(?:x|vec)([234])/i.exec(elementType)?.[1];
  return count ? Number(count) : /rgba?(?<!srgb)/i.exec(elementType)?.[0].length;
}

/** The element types whose numbers run past 1 for full intensity. */
function storageOf(elementType: string): ArrayState['Stored'] {
  const bits = /u(?:norm|fixed|int)(8|16)/i.exec(elementType)?.[1];
  return bits ? (bits === '8' ? Uint8Array : Uint16Array) : undefined;
}

export const arraySubtype = defineSubtype({
  description: 'Numbers or objects. Committing it again updates every object that uses it.',
  parameters: {
    data: contents({description: 'A typed array or a list. It is not copied.', required: true}),
    elementType: text({
      description: 'Such as `float32x3` or `unorm8x4-srgb`. Unset, it follows from the use.'
    }),
    dimensions: extent({description: 'Width and height of an image.', minimum: 1})
  },
  finalize: ({data, elementType, dimensions}): ArrayState => ({
    data,
    dimensions,
    components: elementType ? componentsOf(elementType) : undefined,
    srgb: elementType ? /srgb/i.test(elementType) : undefined,
    Stored: elementType ? storageOf(elementType) : undefined
  })
});

export type ArrayParameters = Inputs<typeof arraySubtype.parameters>;

export class ANARIArray extends ANARIObject<ArrayParameters, ArrayState> {}

function flatten(list: unknown): NumericData {
  if (!isList(list)) throw new ParameterFault(`must be an array of numbers, not ${describe(list)}`);
  if (list instanceof BigInt64Array || list instanceof BigUint64Array) {
    throw new ParameterFault('must not hold BigInts; use a Uint32Array or a Float64Array');
  }
  if (!Array.isArray(list)) return {data: list as TypedArray};

  const components = isList(list[0]) ? list[0].length : undefined;
  const rows: readonly ArrayLike<unknown>[] = components ? list : [list];
  const rowLength = components || list.length;
  const data = new Float64Array(rows.length * rowLength);
  for (let row = 0; row < rows.length; row++) {
    if (!isList(rows[row]) || rows[row].length !== rowLength) {
      throw new ParameterFault(`must have ${components} numbers in every row, as in its first`);
    }
    for (let at = 0; at < rowLength; at++) {
      const value = rows[row][at];
      if (typeof value !== 'number') {
        throw new ParameterFault(`must hold only numbers, not ${describe(value)}`);
      }
      data[row * rowLength + at] = value;
    }
  }
  return {data, components};
}

export function readNumericData(input: unknown, owner: ObjectOwner): NumericData {
  if (!(input instanceof ANARIArray)) return flatten(input);
  const {state} = readReference<ANARIArray>(input, 'array', owner);
  const {Stored, ...described} = state;
  const {data, components} = flatten(state.data);
  const stored = Stored && Array.isArray(state.data) ? new Stored(data) : data;
  if (stored !== data && !equalContents(stored, data)) {
    throw new ParameterFault(
      `must hold whole numbers from 0 to ${unitOf(stored)}, as its "elementType" says`
    );
  }
  return {...described, data: stored, components: state.components ?? components};
}

/** Reads numbers that lie inside another parameter, where an array object's commits would go unseen. */
export function readNested(input: unknown, parameter: string): NumericData {
  try {
    return flatten(input);
  } catch (error) {
    throw error instanceof ParameterFault ? new ParameterFault(error.message, parameter) : error;
  }
}

export function numericArray(elementType: string) {
  return parameterKind<NumericInput, NumericData>(`${elementType}[]`, (input, _, owner) =>
    readNumericData(input, owner)
  );
}

/** Thousands of instances may name one group, and then share a list. */
const listsOfOne = new WeakMap<ANARIObject, readonly ANARIObject[]>();

function listOfOne<Target extends ANARIObject>(target: Target): readonly Target[] {
  const known = listsOfOne.get(target) as Target[] | undefined;
  if (known) return known;
  const list = [target];
  listsOfOne.set(target, list);
  return list;
}

/** A list of objects; a single one stands for a list of one. */
export function referenceList<Target extends ANARIObject>(type: ObjectType) {
  return parameterKind<Target | readonly Target[] | ANARIArray, readonly Target[]>(
    `${type}[]`,
    (input, _, owner) => {
      const list = input instanceof ANARIArray ? input.state.data : input;
      if (Array.isArray(list) && list.length !== 1)
        return Array.from(list).map(item => readReference<Target>(item, type, owner));
      return listOfOne(readReference<Target>(Array.isArray(list) ? list[0] : list, type, owner));
    }
  );
}

/** The stored value that means 1 where an array holds colours or other normalised values. */
export function unitOf(data: TypedArray): number {
  if (data instanceof Uint8Array || data instanceof Uint8ClampedArray) return 0xff;
  if (data instanceof Uint16Array) return 0xffff;
  if (data instanceof Uint32Array) return 0xffffffff;
  if (data instanceof Int8Array) return 0x7f;
  return data instanceof Int16Array ? 0x7fff : 1;
}

export function equalContents(a: ArrayLike<unknown> = [], b: ArrayLike<unknown> = []): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) {
    if (a[i] !== b[i] && !Object.is(a[i], b[i])) return false;
  }
  return true;
}
