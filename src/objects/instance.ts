import {ANARIArray, type NumericInput, readNumericData, referenceList} from './array.ts';
import {
  type Bounds,
  boundsOrNull,
  emptyBounds,
  includeTransformed,
  unionOfBounds
} from './bounds.ts';
import type {ANARIGroup} from './group.ts';
import {
  type InstanceAttributes,
  instanceAttributeParameters,
  readInstanceAttributes
} from './instance-attributes.ts';
import {checkMatrices, IDENTITY} from './matrices.ts';
import {ANARIObject, defineSubtype, type Finalization} from './object.ts';
import {type Inputs, isList, ParameterFault, parameterKind, readInteger} from './parameter.ts';
import {NO_ID} from './surface.ts';

/** Where an instance puts its groups. */
export interface Placements {
  count: number;
  /** `count` affine column-major matrices. */
  transforms: ArrayLike<number>;
  /** One flag for all placements, or one each. */
  visible: ArrayLike<number>;
  /** One id for all placements, or one each. */
  ids: ArrayLike<number> | undefined;
  visibleCount: number;
  attributes?: InstanceAttributes;
}

export interface InstanceState extends Placements {
  groups: readonly ANARIGroup[];
}

/** Reads a list that has either one value for all placements or one for each. */
export function valueAt(values: ArrayLike<number>, placement: number): number {
  return values[values.length === 1 ? 0 : placement];
}

export function matrixOf(
  {transforms}: Pick<Placements, 'transforms'>,
  placement: number
): number[] {
  return IDENTITY.map((_, at) => transforms[placement * 16 + at]);
}

const [HIDDEN, SHOWN] = [[0], [1]];

const flags = parameterKind<boolean | 0 | 1 | readonly boolean[] | NumericInput, ArrayLike<number>>(
  'boolean | boolean[]',
  (input, _, owner) => {
    if (typeof input === 'boolean' || input === 0 || input === 1) return input ? SHOWN : HIDDEN;
    const toNumber = (flag: unknown) => (typeof flag === 'boolean' ? Number(flag) : flag);
    const list = input instanceof ANARIArray ? input.state.data : input;
    const {data} = readNumericData(Array.isArray(list) ? list.map(toNumber) : list, owner);
    const bits = new Uint8Array(data.length);
    for (let at = 0; at < bits.length; at++) bits[at] = data[at] ? 1 : 0;
    return bits;
  }
);

const ids = parameterKind<number | NumericInput, ArrayLike<number>>(
  'integer | integer[]',
  (input, options, owner) => {
    if (typeof input === 'number') return [readInteger(input, options)];
    const {data} = readNumericData(input, owner);
    return new Uint32Array(data.length).map((_, index) => readInteger(data[index], options));
  }
);

/** Holds doubles from the start, as its copies then do. */
const BLANK_MATRIX = IDENTITY.map(() => Number.NaN);

/** A plain array is much cheaper to allocate than a typed one, which counts when thousands of instances move. */
function copyOfMatrix(input: unknown): number[] | undefined {
  if (!isList(input) || input.length !== 16) return undefined;
  const copy = BLANK_MATRIX.slice();
  for (let at = 0; at < 16; at++) {
    const element = input[at];
    if (typeof element !== 'number') return undefined;
    copy[at] = element;
  }
  return copy;
}

const matrices = parameterKind<NumericInput, Pick<Placements, 'transforms'>>(
  'mat4[]',
  (input, _, owner) => {
    const transforms = copyOfMatrix(input) ?? readNumericData(input, owner).data.slice();
    checkMatrices(transforms, 'placement', 'transform');
    return {transforms};
  }
);

function checkLength(list: ArrayLike<number> | undefined, count: number, parameter: string): void {
  if (!list || list.length === 1 || list.length === count) return;
  throw new ParameterFault(
    `must have one value, or one for each of ${count} placements, not ${list.length}`,
    parameter
  );
}

export const instanceSubtype = defineSubtype({
  description: 'Places groups in a world, once or many times.',
  parameters: {
    group: referenceList<ANARIGroup>('group')({description: 'What is placed.', required: true}),
    transform: matrices({
      description: '16 column-major numbers a placement. A Float64Array keeps its precision.',
      default: IDENTITY
    }),
    visible: flags({description: 'One flag, or one a placement.', default: true}),
    id: ids({
      description:
        'What the `instanceId` channel reports: one id, or one a placement. ' +
        "Unset, the placement's index in world order.",
      minimum: 0,
      maximum: NO_ID
    }),
    ...instanceAttributeParameters
  },
  readsByName: true,
  finalize(values, {previous}: Finalization<InstanceState>): InstanceState {
    const {group, transform, visible, id} = values;
    const {transforms} = transform;
    const count = transforms.length / 16;
    checkLength(visible, count, 'visible');
    checkLength(id, count, 'id');
    let visibleCount = 0;
    for (let index = 0; index < count; index++) visibleCount += valueAt(visible, index);
    const attributes = readInstanceAttributes(values, count, previous);
    return {groups: group, count, transforms, visible, ids: id, visibleCount, attributes};
  }
});

export type InstanceParameters = Inputs<typeof instanceSubtype.parameters>;

export class ANARIInstance extends ANARIObject<InstanceParameters, InstanceState> {
  /** The box around the visible placements as committed, or null if there are none. */
  get bounds(): Bounds | null {
    return boundsOfInstances([this]);
  }
}

export function boundsOfInstances(instances: readonly ANARIInstance[]): Bounds | null {
  const bounds = emptyBounds();
  const contents = new Map<InstanceState['groups'], Bounds | null>();
  for (const {state} of instances) {
    const {groups, count, transforms, visible} = state;
    if (!contents.has(groups))
      contents.set(groups, unionOfBounds(groups.map(group => group.bounds)));
    const content = contents.get(groups);
    for (let index = 0; content && index < count; index++) {
      if (valueAt(visible, index)) includeTransformed(bounds, content, transforms, index * 16);
    }
  }
  return boundsOrNull(bounds);
}
