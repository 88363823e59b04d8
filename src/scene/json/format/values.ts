// The pieces of the format. Each both validates a value and gives its JSON Schema.

import type {ANARIDevice, ObjectType, ParameterInfo} from 'lumanari';
import * as v from 'valibot';
import {unknownName} from '../errors.ts';
import {kindsOf, referredType, type Tables, takesArray} from '../tables.ts';

/** An object's parameters by name, beside the keys that the format adds. */
export interface Entry {
  '@@type'?: string;
  name?: string;
  [parameter: string]: unknown;
}

type Schema<Value = unknown> = v.GenericSchema<Value>;
export type Fields<Entries extends v.ObjectEntries> = v.InferOutput<
  v.StrictObjectSchema<Entries, undefined>
>;

export const number = v.pipe(v.number(), v.finite());
export const positive = v.pipe(number, v.gtValue(0));
export const text = v.pipe(v.string(), v.nonEmpty());
/** Accents that are stored apart from their letters look the same, and so name the same. */
export const id = v.pipe(text, v.normalize());
export const ids = v.array(id);
export const vector = (length: number) => v.pipe(v.array(number), v.length(length));

export function whole(least: number, most = Number.MAX_SAFE_INTEGER) {
  return v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
}

/** Stopping at the first fault matters here, where a list may hold millions. */
export const checkedNumbers = v.config(
  v.union(
    [v.array(number), v.array(v.array(number)), id],
    'it must be a list of numbers, a list of such lists, or the id of an array'
  ),
  {abortEarly: true}
);

function isFiniteList(input: unknown): input is number[] {
  if (!Array.isArray(input)) return false;
  for (let at = 0; at < input.length; at++) if (!Number.isFinite(input[at])) return false;
  return true;
}

const copiedList = v.pipe(
  v.any(),
  v.transform((list: number[]) => list.slice())
);

/** A schema for each item is slow, and only needed to name one that is at fault. */
export const numbers = v.lazy(input => (isFiniteList(input) ? copiedList : checkedNumbers));
export type Numbers = v.InferOutput<typeof numbers>;

export function choice<const Choice extends string | number>(choices: readonly Choice[]) {
  return v.picklist(choices, ({input}) =>
    typeof choices[0] === 'string'
      ? unknownName('choice', input, choices as readonly string[])
      : `it must be one of ${choices.join(', ')}`
  );
}

export function required<Value>(schema: Schema<Value>, description: string): Schema<Value> {
  return v.pipe(schema, v.description(description));
}

export function optional<Value>(schema: Schema<Value>, description: string) {
  return v.optional(required(schema, description));
}

/** An object with these keys and no others. */
export function fields<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, ({expected, input}) => {
    if (expected === 'never') return unknownName('key', input, Object.keys(entries));
    return expected === 'Object' ? 'it must be an object' : 'it is required';
  });
}

/** Objects whose `@@type` says which keys they have. */
export function oneOf<Options extends v.VariantOptions<'@@type'>>(
  names: readonly string[],
  options: Options
) {
  return v.variant('@@type', options, ({expected, input}) => {
    if (expected === 'Object') return 'it must be an object';
    if (input === undefined) return `it is required, and must be one of ${names.join(', ')}`;
    return unknownName('subtype', input, names);
  });
}

type Subtypes<Table extends Record<string, v.ObjectEntries>> = {
  [Name in keyof Table]: {'@@type': Name} & Fields<Table[Name]>;
}[keyof Table];

/** `oneOf`, from the keys of each `@@type`. */
export function subtypes<Table extends Record<string, v.ObjectEntries>>(table: Table) {
  const options = Object.entries(table).map(([name, entries]) =>
    fields({'@@type': v.literal(name), ...entries})
  );
  return oneOf(Object.keys(table), options) as Schema as Schema<Subtypes<Table>>;
}

function within(schema: Schema<number>, {minimum, maximum}: ParameterInfo): Schema<number> {
  const above = minimum === undefined ? schema : v.pipe(schema, v.minValue(minimum));
  return maximum === undefined ? above : v.pipe(above, v.maxValue(maximum));
}

function listOf(element: Schema<number>, least: number, most: number): Schema {
  const fault = `it must be a list of ${least === most ? least : `${least} to ${most}`} numbers`;
  return v.pipe(v.array(element, fault), v.minLength(least, fault), v.maxLength(most, fault));
}

/** Each form in which a kind of parameter may be written, with its name for messages. */
function formsOf(kind: string, info: ParameterInfo): [string, Schema][] {
  const element = within(number, info);
  const referred = referredType(kind);
  const length = Number(/^float\[(\d+)\]$/.exec(kind)?.[1]);
  if (referred) {
    const one: [string, Schema] = [`the id of a ${referred.replace('sampler', 'texture')}`, id];
    return referred === kind ? [one] : [one, ['a list of such ids', ids]];
  }
  if (length) return [['', listOf(element, length, length)]];
  const forms: Record<string, [string, Schema][]> = {
    float: [['a number', element]],
    integer: [['a whole number', within(v.pipe(v.number(), v.integer()), info)]],
    boolean: [['true or false', v.boolean()]],
    string: [['a string', v.string()]],
    choice: [['', choice(info.values ?? [])]],
    vec3: [['three numbers', listOf(element, 3, 3)]],
    vec4: [
      ['a number', element],
      ['up to four', listOf(element, 1, 4)]
    ],
    color: [['a list of 3 or 4 numbers', listOf(within(number, {minimum: 0, ...info}), 3, 4)]],
    attribute: [['the name of an attribute', id]],
    image: [['the id of an array', id]],
    'boolean[]': [
      ['a list of those', v.array(v.boolean())],
      ['numbers', numbers]
    ]
  };
  if (Object.hasOwn(forms, kind)) return forms[kind];
  // A runtime may define kinds of its own, which only it can check.
  return [takesArray(kind) ? ['a list of numbers or the id of an array', numbers] : ['', v.any()]];
}

function parameterSchema(info: ParameterInfo): Schema {
  const forms = kindsOf(info).flatMap(kind => formsOf(kind, info));
  const distinct = [...new Set(forms.map(([, schema]) => schema))];
  const fault = `it must be ${forms.map(([name]) => name).join(', or ')}`;
  const schema = distinct.length > 1 ? v.union(distinct, fault) : distinct[0];
  const hasDefault = info.default !== undefined && info.default !== Infinity;
  const described = v.pipe(
    schema,
    v.metadata({description: info.description, ...(hasDefault && {default: info.default})})
  );
  // Other parameters that the device requires may come from a key of the format's own.
  return info.required && referredType(info.type) === info.type ? described : v.optional(described);
}

/** Makes the schemas of entries from a device's tables. */
export class EntrySchemas {
  readonly #anari: ANARIDevice;
  readonly #tables: Tables;

  constructor(anari: ANARIDevice, tables: Tables) {
    this.#anari = anari;
    this.#tables = tables;
  }

  /** Of a type that has no subtypes. */
  plain<Added extends v.ObjectEntries>(type: ObjectType, added: Added) {
    const entries = {...this.#parameters(type, 'default'), ...added};
    return fields(entries) as Schema as Schema<Entry & Fields<Added>>;
  }

  /**
   * @param added Keys of all subtypes.
   * @param own Keys of single subtypes. One that is undefined takes a parameter away.
   */
  typed<Added extends v.ObjectEntries, Own extends v.ObjectEntries = Record<never, never>>(
    type: ObjectType,
    added: Added,
    own: Record<string, Partial<Own>> = {}
  ) {
    const names = this.#anari.getObjectSubtypes(type);
    const options = names.map(name => {
      const {description = '', open} = this.#anari.getObjectInfo(type, name);
      const all = {...this.#parameters(type, name), ...added, ...own[name]};
      const entries = {
        '@@type': required(v.literal(name), description),
        ...Object.fromEntries(Object.entries(all).filter(([, schema]) => schema))
      };
      return open ? v.looseObject(entries) : fields(entries);
    });
    return oneOf(names, options) as Schema as Schema<Entry & Fields<Added> & Partial<Fields<Own>>>;
  }

  #parameters(type: ObjectType, subtype: string): v.ObjectEntries {
    const rows = [...this.#tables(type, subtype)];
    return Object.fromEntries(rows.map(([name, info]) => [name, parameterSchema(info)]));
  }
}
