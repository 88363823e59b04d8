import {equalContents, type NumericData, type NumericInput, readNumericData} from './array.ts';
import {ATTRIBUTE_NAMES, type AttributeName, readElements} from './geometry/attributes.ts';
import {parameterKind} from './parameter.ts';

/** The attributes that an instance gives to surfaces whose geometries lack them. */
export interface InstanceAttributes {
  /** Bit i is set if it has `ATTRIBUTE_NAMES[i]`. */
  mask: number;
  /** Rows of four numbers for each attribute that it has: one for all placements, or one each. */
  values: Float32Array;
  rowLength: number;
}

/** Whether the values of one could be written over those of the other. */
export function haveSameShape(a: InstanceAttributes, b: InstanceAttributes): boolean {
  return a.mask === b.mask && a.values.length === b.values.length;
}

export function haveSameRow(
  a: InstanceAttributes | undefined,
  b: InstanceAttributes | undefined,
  placement: number
): boolean {
  if (a === b) return true;
  if (!a || !b || !haveSameShape(a, b)) return false;
  const first = a.values.length > a.rowLength ? placement * a.rowLength : 0;
  for (let at = first; at < first + a.rowLength; at++) {
    if (a.values[at] !== b.values[at]) return false;
  }
  return true;
}

const perPlacement = parameterKind<number | NumericInput, NumericData>(
  'vec4 | vec4[]',
  (input, _, owner) => readNumericData(typeof input === 'number' ? [input] : input, owner)
);

const attribute = perPlacement({
  description: 'For geometries that have none: one value, or one to four numbers a placement.'
});

export const instanceAttributeParameters = {
  color: perPlacement({
    description: 'For geometries that have none: one colour, or one a placement.'
  }),
  attribute0: attribute,
  attribute1: attribute,
  attribute2: attribute,
  attribute3: attribute
};

/** Three or four numbers are one colour. Those of another attribute are one a placement if they can be. */
function isOneValue({data, components}: NumericData, name: AttributeName, count: number): boolean {
  if (components) return data.length === components;
  if (name === 'color' && (data.length === 3 || data.length === 4)) return true;
  return data.length <= 4 && data.length !== count;
}

export function readInstanceAttributes(
  values: Record<AttributeName, NumericData | undefined>,
  placementCount: number,
  previousState: {attributes?: InstanceAttributes} | undefined
): InstanceAttributes | undefined {
  const {color, attribute0, attribute1, attribute2, attribute3} = values;
  if (!(color ?? attribute0 ?? attribute1 ?? attribute2 ?? attribute3)) return undefined;
  const columns: Float32Array[] = [];
  let mask = 0;
  for (let bit = 0; bit < ATTRIBUTE_NAMES.length; bit++) {
    const parameter = ATTRIBUTE_NAMES[bit];
    const array = values[parameter];
    if (!array || placementCount === 0) continue;
    const count = isOneValue(array, parameter, placementCount) ? 1 : placementCount;
    const format = {allowed: [1, 2, 3, 4], size: 4};
    columns.push(readElements(array, format, {count, elements: 'placements', parameter}).values);
    mask |= 1 << bit;
  }
  if (mask === 0) return undefined;

  const rowLength = columns.length * 4;
  const rowCount = columns.some(({length}) => length > 4) ? placementCount : 1;
  const rows = new Float32Array(rowCount * rowLength);
  for (const [index, column] of columns.entries()) {
    const wrap = column.length > 4 ? -1 : 3;
    for (let at = 0; at < rowCount * 4; at++) {
      rows[(at >> 2) * rowLength + index * 4 + (at & 3)] = column[at & wrap];
    }
  }
  const previous = previousState?.attributes;
  const isSame = previous?.mask === mask && equalContents(previous.values, rows);
  return isSame ? previous : {mask, values: rows, rowLength};
}
