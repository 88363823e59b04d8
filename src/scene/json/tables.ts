// The device's parameter tables, as introspection gives them.

import type {ANARIDevice, ObjectType, ParameterInfo} from 'lumanari';
import {respell} from '../../common/respellings.ts';
import {memoize} from '../memoize.ts';

export type Table = ReadonlyMap<string, ParameterInfo>;

/** Gives the table of a subtype. */
export type Tables = (type: ObjectType, subtype?: string) => Table;

/** The types of object that a description names by id, each with the key that holds them. */
export const SECTIONS = {
  geometry: 'geometries',
  sampler: 'textures',
  material: 'materials',
  surface: 'surfaces',
  group: 'groups',
  instance: 'instances',
  light: 'lights'
} as const;

/** As keys they would reach an object's prototype, so no entry may have them as its id. */
export const RESERVED_IDS = ['__proto__', 'prototype', 'constructor'];

export type NamedType = keyof typeof SECTIONS;

/** Each is read once, so renderers that are registered later need new tables. */
export function tablesOf(anari: ANARIDevice): Tables {
  const tablesOfType = memoize((type: ObjectType) =>
    memoize((subtype: string): Table => {
      const {parameters = []} = anari.getObjectInfo(type, subtype);
      const infoOf = (name: string) => anari.getParameterInfo(type, subtype, name) as ParameterInfo;
      return new Map(parameters.map(name => [name, infoOf(name)]));
    })
  );
  return (type, subtype = 'default') => tablesOfType(type)(subtype);
}

/** What a material's value may name in place of a texture. */
export function attributeNames(tables: Tables): string[] {
  return tables('sampler', 'transform').get('inAttribute')?.values as string[];
}

/** The forms that a parameter takes, such as `float`, `sampler` and `attribute`. */
export function kindsOf({type}: ParameterInfo): string[] {
  return type.split(' | ');
}

/** The type of object that a kind refers to, alone or in a list. */
export function referredType(kind: string): NamedType | undefined {
  const type = kind.replace('[]', '');
  return Object.hasOwn(SECTIONS, type) ? (type as NamedType) : undefined;
}

/** Whether a kind takes an array object. */
export function takesArray(kind: string): boolean {
  return kind === 'image' || (kind.endsWith('[]') && !referredType(kind));
}

/** The parameter for which `name` is an alias. */
export function aliased(table: Table, name: string): string | undefined {
  return [...table].find(([, {alias}]) => alias === name)?.[0];
}

/** The parameter that `name` stands for, if it is another library's spelling of one. */
export function respelled(table: Table, name: string): string | undefined {
  return table.has(name) ? undefined : (aliased(table, name) ?? respell(name, [...table.keys()]));
}
