import {expect, test} from 'vitest';
import {builderReady, StagedBuild} from '../../src/clusters/build.ts';
import {divideClusters, divideGroups} from '../../src/clusters/divide-clusters.ts';
import {PointOrder} from '../../src/clusters/point-order.ts';
import {reduceChunk} from '../../src/clusters/reduce-chunk.ts';
import {withoutPauses} from '../../src/clusters/steps.ts';
import {torus} from './meshes.ts';

await builderReady;
const build = withoutPauses(StagedBuild.begin(torus(300, 170), {}));
const clusters = Array.from(
  {length: build.chunkCount},
  (_, chunk) => reduceChunk(withoutPauses(build.gather(chunk))).remainder
).flat();

function positionsOf(rows) {
  return Array.from({length: rows.length / 3}, (_, at) => rows.subarray(3 * at, 3 * at + 3).join());
}

test.each([
  ['through space', () => divideClusters(clusters, {stride: 3, stage: 1, chunkSize: 25})],
  ['by groups', () => divideGroups(clusters, [])]
])('chunks divided %s have each cluster once, and lock all that they share', (_, divide) => {
  const division = withoutPauses(divide());
  const chunks = Array.from({length: division.count}, (_, at) =>
    withoutPauses(division.gather(at))
  );
  expect(chunks.length).toBeGreaterThan(2);
  const dealt = chunks.flatMap(({geometry}) => geometry.map(cluster => clusters.indexOf(cluster)));
  expect(dealt.sort((a, b) => a - b)).toEqual([...clusters.keys()]);

  const used = chunks.map(({geometry}) => new Set(geometry.flatMap(({rows}) => positionsOf(rows))));
  for (const [chunk, own] of used.entries()) {
    const shared = [...own].filter(point => used.some(other => other !== own && other.has(point)));
    expect(new Set(positionsOf(chunks[chunk].border))).toEqual(new Set(shared));
  }
});

test.each([
  ['scattered about zero', at => 1000 * Math.sin(at * at)],
  ['falling', at => -at],
  ['of three values', at => (at % 3) - 1],
  ['all equal', () => 7]
])('a cut of coordinates that are %s agrees with a sort', (_, coordinateAt) => {
  const xs = Float32Array.from({length: 300}, (_, at) => coordinateAt(at));
  const sorted = xs.toSorted();
  for (const middle of [0, 1, 40, 150, 299]) {
    const order = new PointOrder(Float32Array.from([...xs].flatMap(x => [x, 0, 0])));
    expect(order.cut(0, middle, xs.length)).toBe(0);
    const cut = Float32Array.from(order.indices, index => xs[index]);
    expect(cut[middle]).toBe(sorted[middle]);
    expect(cut.slice(0, middle).sort()).toEqual(sorted.slice(0, middle));
    expect(new Set(order.indices).size).toBe(xs.length);
  }
});
