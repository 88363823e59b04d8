import type {ANARIObject, ObjectOwner, ObjectType} from './object.ts';

/** What introspection tells about one parameter. */
export interface ParameterInfo {
  type: string;
  description: string;
  required?: boolean;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  /** The only values allowed, where the parameter is a choice. */
  values?: readonly (string | number)[];
  /** Another spelling that works, with a warning, where the name itself is unset. */
  alias?: string;
}

/** One row of a parameter table: `Input` is what users pass, `Value` what runtimes get. */
export interface Parameter<Input = unknown, Value = unknown> extends ParameterInfo {
  /** Validates and copies an input. Throws a `ParameterFault` for a bad one. */
  read(input: Input, owner: ObjectOwner): Value;
}

export type ParameterTable = Readonly<Record<string, Parameter>>;

/** The parameters of a table as an application writes them. */
export type Inputs<Table extends ParameterTable> = {
  -readonly [Name in keyof Table]?: Parameters<Table[Name]['read']>[0];
};

/** The parameters of a table after validation, with defaults filled in. */
export type Values<Table extends ParameterTable> = {
  readonly [Name in keyof Table]: ReturnType<Table[Name]['read']>;
};

/** Why a value was refused, as a phrase that follows the parameter's name. */
export class ParameterFault extends Error {
  parameter: string | undefined;

  constructor(phrase: string, parameter?: string) {
    super(phrase);
    this.parameter = parameter;
  }
}

export type Vector3 = readonly [number, number, number];
export type Vector4 = readonly [number, number, number, number];

export type ParameterOptions = Omit<ParameterInfo, 'type' | 'values'>;

/** A parameter with neither a default nor `required` may stay undefined. */
type Resolved<Value, Options> = Options extends {default: unknown} | {required: true}
  ? Value
  : Value | undefined;

/** Names a refused value briefly, for error messages. */
export function describe(input: unknown): string {
  if (typeof input === 'string') return `"${input}"`;
  if (Array.isArray(input) && input.length <= 4) return `[${input.map(describe).join(', ')}]`;
  if (isList(input)) return `a list of ${input.length}`;
  if (typeof input === 'function') return 'a function';
  const text = typeof input === 'object' && input && !input.toString ? '[object' : String(input);
  return text.startsWith('[object') ? 'an object' : text;
}

export function isList(input: unknown): input is ArrayLike<unknown> {
  return Array.isArray(input) || (ArrayBuffer.isView(input) && !(input instanceof DataView));
}

/** Of 32 bits, as the GPU has them. */
export const LARGEST_FLOAT = 2 ** 128 - 2 ** 104;
const TOO_LARGE = 'beyond the 3.4e38 that a 32-bit float holds';

/** For numbers that each fit a float, but which the GPU gets multiplied together. */
export function checkProduct(products: readonly number[], name: string, factor: string): void {
  const product = products.find(value => !(Math.abs(value) <= LARGEST_FLOAT));
  if (product === undefined) return;
  throw new ParameterFault(`times ${factor} is ${product}, ${TOO_LARGE}; lower one of them`, name);
}

export function readNumber(input: unknown, {minimum, maximum}: ParameterOptions): number {
  if (typeof input !== 'number' || !Number.isFinite(input)) {
    throw new ParameterFault(`must be a finite number, not ${describe(input)}`);
  }
  if (minimum !== undefined && input < minimum) {
    throw new ParameterFault(`must be at least ${minimum}, not ${input}`);
  }
  if (maximum !== undefined && input > maximum) {
    throw new ParameterFault(`must be at most ${maximum}, not ${input}`);
  }
  if (!Number.isFinite(Math.fround(input))) throw new ParameterFault(`is ${input}, ${TOO_LARGE}`);
  return input;
}

export function readInteger(input: unknown, options: ParameterOptions): number {
  const value = readNumber(input, options);
  if (!Number.isInteger(value)) throw new ParameterFault(`must be a whole number, not ${value}`);
  return value;
}

export function readNumbers(
  input: unknown,
  lengths: number[],
  options: ParameterOptions
): number[] {
  if (!isList(input) || !lengths.includes(input.length)) {
    throw new ParameterFault(`must be ${lengths.join(' or ')} numbers, not ${describe(input)}`);
  }
  return Array.from(input).map(component => readNumber(component, options));
}

export function readColor(input: unknown, options: ParameterOptions): Vector4 {
  const [red, green, blue, alpha = 1] = readNumbers(input, [3, 4], {minimum: 0, ...options});
  return [red, green, blue, alpha];
}

export function readReference<Target extends ANARIObject>(
  input: unknown,
  type: ObjectType,
  owner: ObjectOwner
): Target {
  const target = input as Target | null;
  if (target?.type !== type || !target.device) {
    throw new ParameterFault(`must be an ANARI ${type}, not ${describe(input)}`);
  }
  if (target.device !== owner) {
    throw new ParameterFault(`is ${target} of another device; create it on this one`);
  }
  return target;
}

/** Makes a kind of parameter, such as `float`, from its type name and its reader. */
export function parameterKind<Input, Value>(
  type: string,
  read: (input: unknown, options: ParameterOptions, owner: ObjectOwner) => Value
) {
  return <const Options extends ParameterOptions>(
    options: Options
  ): Parameter<Input, Resolved<Value, Options>> => ({
    type,
    ...options,
    read: (input, owner) => read(input, options, owner) as Resolved<Value, Options>
  });
}

export const float = parameterKind<number, number>('float', readNumber);

export const integer = parameterKind<number, number>('integer', readInteger);

export function readPositive(input: unknown, options: ParameterOptions): number {
  const value = readNumber(input, options);
  if (value <= 0) throw new ParameterFault(`must be greater than 0, not ${value}`);
  if (Math.fround(value) === 0)
    throw new ParameterFault(`is ${value}, which is 0 as a 32-bit float`);
  return value;
}

export const positive = parameterKind<number, number>('float', readPositive);

/** Lets a number such as `Number.MAX_VALUE` stand for the largest float. */
export function saturated(input: unknown): unknown {
  return Number.isFinite(input) ? Math.min(input as number, LARGEST_FLOAT) : input;
}

/** A float that limits something, and so may be as large as one likes. */
export const limit = parameterKind<number, number>('float', (input, options) =>
  readNumber(saturated(input), options)
);

export const boolean = parameterKind<boolean, boolean>('boolean', input => {
  if (typeof input === 'boolean') return input;
  throw new ParameterFault(`must be true or false, not ${describe(input)}`);
});

export const text = parameterKind<string, string>('string', input => {
  if (typeof input === 'string') return input;
  throw new ParameterFault(`must be a string, not ${describe(input)}`);
});

export const vector3 = parameterKind<ArrayLike<number>, Vector3>('vec3', (input, options) => {
  const [x, y, z] = readNumbers(input, [3], options);
  return [x, y, z];
});

/** A vector that is normalised on commit. */
export const direction = parameterKind<ArrayLike<number>, Vector3>('vec3', (input, options) => {
  const [x, y, z] = readNumbers(input, [3], options);
  const length = Math.hypot(x, y, z);
  if (length === 0) throw new ParameterFault('must not be zero; give it a direction');
  return [x / length, y / length, z / length];
});

/** Linear RGB with optional alpha. */
export const color = parameterKind<ArrayLike<number>, Vector4>('color', readColor);

export function numbers(length: number) {
  return parameterKind<ArrayLike<number>, readonly number[]>(`float[${length}]`, (input, options) =>
    readNumbers(input, [length], options)
  );
}

export function choice<
  const Choice extends string | number,
  const Options extends ParameterOptions
>(values: readonly Choice[], options: Options): Parameter<Choice, Resolved<Choice, Options>> {
  const kind = parameterKind<Choice, Choice>('choice', input => {
    if (values.includes(input as Choice)) return input as Choice;
    const allowed = values.map(describe).join(', ');
    throw new ParameterFault(`must be one of ${allowed}, not ${describe(input)}`);
  });
  return {...kind(options), values};
}

export function reference<Target extends ANARIObject>(type: ObjectType) {
  return parameterKind<Target, Target>(type, (input, _, owner) =>
    readReference<Target>(input, type, owner)
  );
}
