import type {ObjectOwner} from './object.ts';
import {type Parameter, ParameterFault, type ParameterTable} from './parameter.ts';

interface Row {
  name: string;
  read: Parameter['read'];
}

/** A parameter table arranged so that a commit costs what is set, and not what could be. */
export interface TableIndex {
  /** By name, and by alias. */
  rows: ReadonlyMap<string, Row>;
  required: readonly string[];
  /** The value of each parameter while it is unset, which all objects share. */
  defaults: Readonly<Record<string, unknown>>;
}

const indices = new WeakMap<ParameterTable, TableIndex>();

/** As `row.read`, but a fault names the parameter. */
export function readRow({name, read}: Row, input: unknown, owner: ObjectOwner): unknown {
  try {
    return read(input, owner);
  } catch (error) {
    if (error instanceof ParameterFault) error.parameter ??= name;
    throw error;
  }
}

function buildIndex(table: ParameterTable, owner: ObjectOwner): TableIndex {
  const rows = new Map<string, Row>();
  const required: string[] = [];
  const defaults = Object.entries(table).map(([name, parameter]) => {
    const row = {name, read: parameter.read};
    rows.set(name, row);
    if (parameter.alias) rows.set(parameter.alias, row);
    if (parameter.default !== undefined) return [name, readRow(row, parameter.default, owner)];
    if (parameter.required) required.push(name);
    return [name, undefined];
  });
  return {rows, required, defaults: Object.fromEntries(defaults)};
}

export function indexOfTable(table: ParameterTable, owner: ObjectOwner): TableIndex {
  const known = indices.get(table);
  if (known) return known;
  const index = buildIndex(table, owner);
  indices.set(table, index);
  return index;
}
