import {expect, test} from 'vitest';
import {LightTree} from '../../src/runtimes/shared/lighting/light-tree.ts';
import {useDevice} from '../support/gpu.ts';
import {seededRandom} from '../support/shapes.ts';

const context = useDevice({portable: true});

test('a tree of lights that are edited is the one that they would be given anew', () => {
  const random = seededRandom(5);
  const below = end => Math.floor(random() * end);
  const newLight = (position = [below(9), below(3), random()]) =>
    context.anari.newLight(['point', 'spot', 'quad'][below(3)], {position, intensity: random()})
      .state;
  const edits = [
    lights => lights.with(below(lights.length), newLight()),
    lights => lights.map(light => (random() < 0.1 ? {...light, emission: [1, 2, 3]} : light)),
    lights => lights.toSpliced(below(lights.length), 0, newLight(lights[0].position)),
    lights => lights.toSpliced(below(lights.length), 1)
  ];
  let lights = Array.from({length: 40}, () => newLight());
  const tree = new LightTree();
  for (let round = 0; round < 100; round++) {
    lights = edits[below(edits.length)](lights);
    const first = round % 20 === 0 ? 2 : 0;
    const fresh = new LightTree();
    for (const each of [tree, fresh]) each.update(lights, first);
    expect([tree.leaves.join(), tree.nodes.u32.join()]).toEqual([
      fresh.leaves.join(),
      fresh.nodes.u32.join()
    ]);
  }
});
