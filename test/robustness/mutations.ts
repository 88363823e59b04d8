// Seeded damage to files, and what a reader may make of it.

import {expect} from 'vitest';
import {randomNumbers} from '../clusters/meshes.ts';

/** Raise it for a longer search, as in `FUZZ_SCALE=50`. */
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

const WORDS = [0, 1, 0x7f, 0x80, 0xff, 0xffff, 0x7fc00000, 0x7fffffff, 0x80000000, 0xffffffff];
const TOKENS = ['', '0', '-1', '1.5', '4294967296', '1e39', '1e999', 'nan', '.', '/', '\\', '\n'];
const VALUES = [
  ...[undefined, null, true, 0, -1, 0.5, 3, 1e39, 2 ** 32, '', 'x', '1', 'constructor'],
  ...[[], [0], [[]], [null], [0, 0, 0], [1e39, 1, 1], {}, {length: 4e9}]
];

/** Gives a whole number below its argument. */
type Below = (count: number) => number;

const anyOf = (items, below: Below) => items[below(items.length)];

/** Headers are short and decide the most, so early bytes are hit more often. */
export function damageBytes(sound: Uint8Array, below: Below): Uint8Array {
  const bytes = Buffer.from(sound);
  const at = below(below(bytes.length) + 1);
  const kind = below(8);
  if (kind === 0) return bytes.subarray(0, below(bytes.length));
  if (kind === 1) return Buffer.concat([bytes.subarray(0, at), bytes.subarray(below(at + 9))]);
  if (kind < 4 && at + 4 <= bytes.length) bytes.writeUInt32LE(anyOf(WORDS, below), at);
  else bytes[at] = kind < 6 ? below(256) : bytes[at] ^ (1 << below(8));
  return bytes;
}

/** Replaces a word with an odd one, or with another of the file's. */
export function damageText(sound: Uint8Array, below: Below): Uint8Array {
  if (below(3) === 0) return damageBytes(sound, below);
  const words = Buffer.from(sound)
    .toString('latin1')
    .split(/([\s/]+)/);
  words[below(words.length)] = anyOf(below(2) ? TOKENS : words, below);
  return Buffer.from(words.join(''), 'latin1');
}

function* placesIn(owner) {
  for (const [key, value] of Object.entries(owner)) {
    yield [owner, key];
    if (value && typeof value === 'object') yield* placesIn(value);
  }
}

/** Replaces a value with an odd one, or with another of the tree's. */
export function damageJson(sound: object, below: Below) {
  const copy = structuredClone(sound);
  // The items of long lists would take most of the turns.
  const places = [...placesIn(copy)].filter(([, key]) => !(Number(key) > 1));
  const [owner, key] = anyOf(places, below);
  const [other, otherKey] = anyOf(places, below);
  owner[key] = structuredClone(below(3) ? anyOf(VALUES, below) : other[otherKey]);
  return JSON.parse(JSON.stringify(copy));
}

const ENGINE_MESSAGE =
  /Cannot (read|set) properties|Cannot (convert|destructure|create)|is not (a function|iterable)|Invalid (typed )?array|outside the bounds|out of bounds|call stack|allocation failed|(?<!received )undefined|\[object/i;
/** A library's own words may follow ours, in brackets. */
const LIBRARY_DETAIL = /(not valid glTF|EXR that is not read) \(.*/s;

/** Whether an error is in the project's words, and not one of JavaScript's own. */
export function expectClear(error: Error): void {
  expect(['Error', 'SceneError', 'ClusterFileError'], error.stack).toContain(error.name);
  expect(error.message.replace(LIBRARY_DETAIL, '')).not.toMatch(ENGINE_MESSAGE);
}

/**
 * Reads `runs` copies of a sound input, each damaged once or twice. Each must be refused clearly, or
 * give a result that passes `check`.
 */
export async function fuzz<Input>({runs, sound, damage, read, check}: Fuzzing<Input>) {
  await check(await read(sound));
  const random = randomNumbers(1);
  const below = (count: number) => Math.floor(random() * count);
  let refusedCount = 0;
  for (let run = 0; run < runs * SCALE; run++) {
    const once = damage(sound, below);
    const input = below(3) ? once : damage(once, below);
    const [{value, reason}] = await Promise.allSettled([read(input)]);
    refusedCount += reason ? 1 : 0;
    try {
      await (reason ? expectClear(reason) : check(value));
    } catch (fault) {
      expect.soft(`run ${run}: ${fault.message} ${reason?.message ?? ''}`).toBe('');
    }
  }
  expect(refusedCount).toBeLessThan(runs * SCALE);
}

interface Fuzzing<Input> {
  runs: number;
  sound: Input;
  damage(input: Input, below: Below): Input;
  read(input: Input): Promise<unknown>;
  check(result): unknown;
}
