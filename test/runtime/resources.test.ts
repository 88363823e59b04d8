import {areAlike, combine} from 'lumanari/runtime';
import {expect, test} from 'vitest';

const [first, second, third] = [{}, {}, {}];

test('the same resources combine into the same frozen object', () => {
  const base = combine({scene: first}, {views: second});
  expect(combine({scene: first}, undefined, {views: second})).toBe(base);
  expect(combine(base, {rays: third})).toBe(combine(base, {rays: third}));
  expect(Object.isFrozen(base)).toBe(true);
});

test('a combination tells names apart, and later parts take precedence', () => {
  const base = combine({history: first, next: second});
  expect(combine({next: first, history: second}).history).toBe(second);
  expect(Object.keys(combine({other: first}))).toEqual(['other']);
  expect(combine(base, {history: third}).history).toBe(third);
  expect(combine({history: third}, base).history).toBe(first);
});

test('a part that has changed gives another combination', () => {
  const part = {buffer: first};
  const before = combine(part);
  part.buffer = second;
  expect(combine(part).buffer).toBe(second);
  expect(before.buffer).toBe(first);
});

test('arrays are alike by their contents, and objects only with themselves', () => {
  expect(areAlike([first, [0, Number.NaN]], [first, [-0, Number.NaN]])).toBe(true);
  expect(areAlike([first], [second])).toBe(false);
  expect(areAlike([[1], 2], [[1, 2]])).toBe(false);
});
