import {expect, test} from 'vitest';
import {sampleKeyframes} from '../../src/scene/animation/keyframes.ts';
import {closeTo} from '../support/close-to.ts';

const aboutZ = angle => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

test('steps and lines hold their ends, and jump where two keys share a time', () => {
  const keys = {times: [1, 3, 3, 4], values: [0, 8, 100, 104]};
  const samples = interpolation =>
    [0, 1, 2.5, 3, 3.5, 9].flatMap(time => sampleKeyframes({...keys, interpolation}, time));
  expect(samples('step')).toEqual([0, 0, 0, 100, 100, 104]);
  expect(samples('linear')).toEqual([0, 0, 6, 100, 102, 104]);
});

test('a rotation turns the short way at a steady rate', () => {
  const values = [...aboutZ(0), ...aboutZ(2).map(component => -component)];
  const keyframes = {times: [0, 1], values, interpolation: 'linear', isRotation: true} as const;
  expect(sampleKeyframes(keyframes, 0.25)).toEqual(closeTo(aboutZ(0.5), 6));
});

test('a spline through the values and slopes of a cubic is that cubic', () => {
  const cubic = t => t ** 3 - 2 * t;
  const slope = t => 3 * t ** 2 - 2;
  const times = [-1, 0.5, 3];
  const values = times.flatMap(t => [slope(t), cubic(t), slope(t)]);
  const between = [-1, -0.3, 0.5, 1, 2.9, 3];
  expect(
    between.flatMap(t => sampleKeyframes({times, values, interpolation: 'cubicSpline'}, t))
  ).toEqual(closeTo(between.map(cubic), 6));
});
