// A track changes one key of one entry, which then gives its object's parameters as any entry does.

import type {ParameterInfo} from 'lumanari';
import type {Keyframes} from '../../animation/keyframes.ts';
import {lookUp, type Path, SceneError} from '../errors.ts';
import type {TargetType, TrackEntry} from '../format/animation.ts';
import type {Entry, Numbers} from '../format/values.ts';
import {kindsOf, type Table} from '../tables.ts';

/** Gives the numbers of a list or of an array's id, flat. */
export type NumberReader = (numbers: Numbers, path: Path) => ArrayLike<number>;

export interface Track {
  /** Of its entry in the description. */
  path: Path;
  keyframes: Keyframes;
  /** The key that it changes. */
  key: string;
  write(entry: Entry, value: number[]): void;
}

type Channel = Pick<ParameterInfo, 'type' | 'default' | 'minimum' | 'maximum'>;

export const CAMERA_POSITION = [0, 4, 12];

const INTERPOLATIONS = {LINEAR: 'linear', STEP: 'step', CUBICSPLINE: 'cubicSpline'} as const;
const NUMERIC_KIND = /^(float|integer|boolean|color|vec|mat)/;
const SCALAR_KINDS = ['float', 'integer', 'boolean'];

const list = (fallback?: number[]): Channel => ({type: 'float[]', default: fallback});
const fixed = (fallback: number[]): Channel => ({
  type: `float[${fallback.length}]`,
  default: fallback
});

/** The keys that can move, beside an object's parameters. */
const OWN_CHANNELS: Partial<Record<TargetType, Record<string, Channel>>> = {
  node: {
    translation: fixed([0, 0, 0]),
    rotation: fixed([0, 0, 0, 1]),
    scale: fixed([1, 1, 1]),
    weights: list()
  },
  instance: {
    position: list([0, 0, 0]),
    translation: list([0, 0, 0]),
    rotation: list([0, 0, 0]),
    scale: {...list([1, 1, 1]), type: 'float | float[]'},
    matrix: list()
  },
  sampler: {offset: fixed([0, 0]), rotation: {type: 'float'}, scale: fixed([1, 1])},
  camera: {position: fixed(CAMERA_POSITION), target: fixed([0, 0, 0])}
};

/** The key of an entry that a track's `path` stands for. */
export function keyOf({type, path}: TrackEntry['target']): string {
  return type === 'instance' && path === 'translation' ? 'position' : path;
}

function channelOf({target}: TrackEntry, table: Table | undefined, path: Path): Channel {
  const parameters = [...(table ?? [])].filter(([, {type}]) => NUMERIC_KIND.test(type));
  const channels = new Map([...parameters, ...Object.entries(OWN_CHANNELS[target.type] ?? {})]);
  return lookUp<Channel>(channels, 'key that can move called', target.path, [
    ...path,
    'target',
    'path'
  ]);
}

function keyframesOf(track: TrackEntry, read: NumberReader, path: Path) {
  const times = read(track.times, [...path, 'times']);
  const values = read(track.values, [...path, 'values']);
  const interpolation = INTERPOLATIONS[track.interpolation ?? 'LINEAR'];
  if (times.length === 0) throw new SceneError([...path, 'times'], 'it must not be empty');
  for (let key = 1; key < times.length; key++) {
    if (times[key] > times[key - 1]) continue;
    throw new SceneError([...path, 'times', key], 'each time must be later than the one before');
  }
  const count = times.length * (interpolation === 'cubicSpline' ? 3 : 1);
  const size = values.length / count;
  const isNested = Array.isArray(track.values[0]);
  if (size === 0 || !Number.isInteger(size) || (isNested && track.values.length !== count)) {
    throw new SceneError([...path, 'values'], `it must have ${count} values of the same length`);
  }
  return {times, values, interpolation, size};
}

/** The numbers in a value, where they are always as many. */
function sizeOf({type}: Channel): number | undefined {
  const length = /^(?:float\[(\d+)\]|vec(3))$/.exec(type);
  if (length) return Number(length[1] ?? length[2]);
  return !type.includes('[]') && SCALAR_KINDS.includes(type.split(' ')[0]) ? 1 : undefined;
}

/** Keeps a value in its range, which a spline may overshoot, and gives it the parameter's form. */
function valueFor(channel: Channel, numbers: number[]): unknown {
  const [kind] = kindsOf(channel as ParameterInfo);
  const {minimum = kind === 'color' ? 0 : -Infinity, maximum = Infinity} = channel;
  const values = numbers.map(number => {
    if (kind === 'boolean') return number >= 0.5;
    return Math.min(Math.max(kind === 'integer' ? Math.round(number) : number, minimum), maximum);
  });
  return values.length === 1 && SCALAR_KINDS.includes(kind) ? values[0] : values;
}

/** @param table Of the target's subtype. A node has none. */
export function readTrack(
  track: TrackEntry,
  target: {entry: Entry; table: Table | undefined},
  read: NumberReader,
  path: Path
): Track {
  const {type, component} = track.target;
  const key = keyOf(track.target);
  const channel = channelOf(track, target.table, path);
  const {size, ...keyframes} = keyframesOf(track, read, path);
  const {baseTransform} = track;
  const restOf = (entry: Entry) => [entry[key] ?? channel.default].flat() as number[];

  const expected = component === undefined ? (sizeOf(channel) ?? size) : 1;
  if (size !== expected) {
    throw new SceneError([...path, 'values'], `each must be of length ${expected}, not ${size}`);
  }
  if (component !== undefined && typeof restOf(target.entry)[component] !== 'number') {
    throw new SceneError([...path, 'target', 'component'], `"${key}" has no such number`);
  }
  if (['position', 'translation', 'rotation', 'scale'].includes(key) && 'matrix' in target.entry) {
    throw new SceneError(
      [...path, 'target'],
      `the ${type} has a "matrix", so "${key}" cannot move`
    );
  }
  return {
    path,
    key,
    keyframes: {...keyframes, isRotation: key === 'rotation' && size === 4},
    write(entry, value) {
      for (const [name, base] of Object.entries(baseTransform ?? {})) entry[name] ??= base;
      const numbers = component === undefined ? value : restOf(entry).with(component, value[0]);
      entry[key] = valueFor(channel, numbers);
    }
  };
}
