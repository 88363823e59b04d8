// Replaces the ids in entries with the objects and arrays that they name.

import type {ANARIArray, ANARIObject, ParameterInfo} from 'lumanari';
import type {NumberReader} from '../animation/tracks.ts';
import type {Parameters} from '../committed.ts';
import {lookUp, type Path, SceneError, unknownName} from '../errors.ts';
import type {Entry, Numbers} from '../format/values.ts';
import {kindsOf, type NamedType, referredType, type Table, takesArray} from '../tables.ts';

export class References {
  readonly #arrays: ReadonlyMap<string, ANARIArray>;
  readonly #attributeNames: readonly string[];
  readonly #objects = new Map<NamedType, Map<string, ANARIObject | undefined>>();

  constructor(arrays: ReadonlyMap<string, ANARIArray>, attributeNames: readonly string[]) {
    this.#arrays = arrays;
    this.#attributeNames = attributeNames;
  }

  /** By id. A texture whose file could not be read has an id and no object. */
  objectsOf(type: NamedType): Map<string, ANARIObject | undefined> {
    if (!this.#objects.has(type)) this.#objects.set(type, new Map());
    return this.#objects.get(type) as Map<string, ANARIObject | undefined>;
  }

  object(type: NamedType, id: string, path: Path): ANARIObject | undefined {
    return lookUp(this.objectsOf(type), type === 'sampler' ? 'texture' : type, id, path);
  }

  list(type: NamedType, ids: readonly string[] = [], path: Path = []) {
    return ids.map((id, index) => this.object(type, id, [...path, index]));
  }

  /** The list itself, or the contents of the array that an id names. */
  contents(numbers: Numbers, path: Path): ArrayLike<number> | number[][] {
    if (typeof numbers !== 'string') return numbers;
    return lookUp(this.#arrays, 'array', numbers, path).state.data as ArrayLike<number>;
  }

  readonly numbers: NumberReader = (numbers, path) => {
    const contents = this.contents(numbers, path);
    if (!Array.isArray(contents[0])) return contents as ArrayLike<number>;
    const rows = contents as number[][];
    const uneven = rows.findIndex(({length}) => length !== rows[0].length);
    if (uneven < 0) return rows.flat();
    throw new SceneError(
      [...path, uneven],
      `it must be ${rows[0].length} numbers, as the first is`
    );
  };

  /** The entry's keys that are in the table. */
  parameters(entry: Entry, table: Table, path: Path): Parameters {
    const parameters: Parameters = {};
    for (const [name, value] of Object.entries(entry)) {
      const info = table.get(name);
      if (info && value !== undefined) parameters[name] = this.#value(value, info, [...path, name]);
    }
    return parameters;
  }

  #value(value: unknown, info: ParameterInfo, path: Path): unknown {
    const kinds = kindsOf(info);
    const referred = kinds.map(referredType).find(Boolean);
    if (referred && kinds[0].endsWith('[]')) {
      return typeof value === 'string'
        ? [this.object(referred, value, path)]
        : this.list(referred, value as string[], path);
    }
    if (typeof value !== 'string') return value;
    if (kinds.some(takesArray)) return lookUp(this.#arrays, 'array', value, path);
    if (!referred) return value;
    if (!kinds.includes('attribute') || this.objectsOf(referred).has(value)) {
      return this.object(referred, value, path);
    }
    if (this.#attributeNames.includes(value)) return value;
    const known = [...this.objectsOf(referred).keys(), ...this.#attributeNames];
    throw new SceneError(path, unknownName('texture or attribute', value, known));
  }
}
