import {statSync} from 'node:fs';
import {basename} from 'node:path';
import {type Command, InvalidArgumentError} from 'commander';
import {UsageError} from './reporting.ts';

/** What follows a picture's name in that of the folder of its tiles. */
export const TILES_SUFFIX = '.tiles';

function numbersIn(text: string): number[] {
  return text.split(',').map(part => (part.trim() === '' ? Number.NaN : Number(part)));
}

export function parsePositive(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('It must be a number above 0.');
}

export function parseNumber(text: string): number {
  const [value, ...others] = numbersIn(text);
  if (Number.isFinite(value) && others.length === 0) return value;
  throw new InvalidArgumentError('It must be a number.');
}

/** Whole numbers from `first` to `last`, both included. */
export interface Range {
  first: number;
  last: number;
  step: number;
}

/** The `share`th of `shareCount` equal parts, counted from 1. */
export interface Share {
  share: number;
  shareCount: number;
}

function rangeIn(text: string): Range | undefined {
  const [, first, last = first, step = '1'] = /^(\d+)(?:-(\d+)(?::(\d+))?)?$/.exec(text) ?? [];
  const range = {first: Number(first), last: Number(last), step: Number(step)};
  const isValid = range.first <= range.last && Number.isSafeInteger(range.last) && range.step > 0;
  return isValid ? range : undefined;
}

/** Which of some frames or tiles a command renders. */
export function parseSelection(text: string): Range | Share {
  const [, share, shareCount] =
    /^(\d+)\/(\d+)$/.exec(text === 'all' ? '1/1' : text)?.map(Number) ?? [];
  const selection = share > 0 && share <= shareCount ? {share, shareCount} : rangeIn(text);
  if (selection) return selection;
  throw new InvalidArgumentError(
    'It must be a number, a range such as 0-23 or 0-23:2, a share such as 3/8, or "all".'
  );
}

/** A share takes every `shareCount`th of `count` items, since neighbours cost about the same. */
export function rangeOf(selection: Range | Share, count: number): Range {
  if ('first' in selection) return selection;
  return {first: selection.share - 1, last: count - 1, step: selection.shareCount};
}

export function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

export function parseSize(text: string): number[] {
  const size = /^(\d+)\s*[x×]\s*(\d+)$/i.exec(text)?.slice(1).map(Number);
  if (size?.every(side => side > 0)) return size;
  throw new InvalidArgumentError('It must be a width and a height, such as 1920x1080.');
}

export function parseVector(text: string): number[] {
  const numbers = numbersIn(text);
  if (numbers.length === 3 && numbers.every(Number.isFinite)) return numbers;
  throw new InvalidArgumentError('It must be three numbers, such as 0,1.5,-2.');
}

export function parseDirection(text: string): number[] {
  const vector = parseVector(text);
  if (vector.some(component => component !== 0)) return vector;
  throw new InvalidArgumentError('It must not be zero.');
}

/** Degrees, as radians. */
export function parseViewAngle(text: string): number {
  const degrees = Number(text);
  if (degrees > 0 && degrees < 180) return (degrees * Math.PI) / 180;
  throw new InvalidArgumentError('It must be in degrees, above 0 and below 180.');
}

const BYTES_PER_UNIT: Record<string, number> = {
  '': 1,
  k: 1e3,
  m: 1e6,
  g: 1e9,
  ki: 2 ** 10,
  mi: 2 ** 20,
  gi: 2 ** 30
};

export function parseBytes(text: string): number {
  const [, count, unit = ''] = /^([\d.]+) ?([kmg]i?)?b?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.floor(Number(count) * BYTES_PER_UNIT[unit]);
  if (bytes >= BYTES_PER_UNIT.ki) return bytes;
  throw new InvalidArgumentError('It must be a size of 1KiB or more, such as 100MB or 25MiB.');
}

export function parseQuality(text: string): number {
  if (/^([1-9]\d?|100)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 100.');
}

export function parseValue(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  const numbers = numbersIn(text.replace(/^\[(.*)\]$/, '$1'));
  if (numbers.some(Number.isNaN)) return text;
  return numbers.length === 1 ? numbers[0] : numbers;
}

export function collectSetting(text: string, earlier: object = {}): Record<string, unknown> {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (name) return {...earlier, [name]: parseValue(value)};
  throw new InvalidArgumentError('It must be a name and a value, such as pixelError=2.');
}

export function addReadingOptions(command: Command): Command {
  return command
    .option('--smooth-normals', 'shade meshes that have no normals smoothly, as suits scans')
    .option('--allow-outside-folder', 'let the file name others outside its folder')
    .option('--allow-network', 'let the file name others on the network');
}

export function addReportingOptions(command: Command): Command {
  return command
    .option('--json', 'print only the statistics, as JSON')
    .option('--progress', 'show progress in a log too, and not only on a terminal');
}

export function checkOutputPath(path: string): void {
  if (statSync(path, {throwIfNoEntry: false})?.isFile() === false) {
    throw new UsageError(`--out must name a file, and ${path} is not one.`);
  }
}

/** `dragon` for `models/dragon.ply.gz`. */
export function stemOf(file: string): string {
  const path = /^https?:/i.test(file) ? new URL(file).pathname : file;
  return basename(path).replace(/\.\w+(\.gz)?$/i, '') || 'model';
}

/** The item that an option names, by its name or else its index. */
export function pick<Item extends {name?: string}>(
  kind: string,
  items: Item[],
  wanted: string
): Item {
  const item =
    items.find(({name}) => name?.normalize() === wanted.normalize()) ??
    items[/^\d+$/.test(wanted) ? Number(wanted) : -1];
  if (item) return item;
  const choices = items.map(({name}, index) => (name ? `${index} (${name})` : index));
  const remedy = items.length > 0 ? `; use one of ${choices.join(', ')}` : '';
  throw new UsageError(`The file has no ${kind} "${wanted}"${remedy}.`);
}
