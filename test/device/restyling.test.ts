import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {countWhere, frameOf, lookingAt} from '../support/scenes.ts';
import {placed, seededRandom} from '../support/shapes.ts';

const context = useDevice({portable: true});
const ROUNDS = 80;

test('surfaces that are restyled, hidden and moved in place look as they do laid out afresh', async () => {
  const {anari} = context;
  const random = seededRandom(5);
  const several = (length, make) => Array.from({length}, make);
  const oneOf = list => list[Math.floor(random() * list.length)];
  const someOf = list => list.filter(() => random() < 0.6);
  const placements = () =>
    several(2, () => placed({at: several(3, () => 8 * random() - 4)})).flat();
  const image = () =>
    anari.newArray({data: Uint8Array.from(several(4, () => random() * 255)), dimensions: [1, 1]});

  // No two surfaces coincide, since either might then be shown.
  const geometry = () =>
    random() < 0.5
      ? anari.newGeometry('cone', {segments: 4, radius: 0.5 + random(), height: 1 + 2 * random()})
      : anari.newGeometry('sphere', {
          segments: 6,
          'vertex.position': several(6, () => 3 * random())
        });
  const samplers = several(3, () => anari.newSampler('image2D', {image: image()}));
  const materials = several(12, () => anari.newMaterial('matte', {color: several(3, random)}));
  const surfaces = several(6, () =>
    anari.newSurface({geometry: geometry(), material: oneOf(materials)})
  );
  const groups = several(3, () => anari.newGroup({surface: someOf(surfaces)}));
  const instances = groups.map(group => anari.newInstance({group, transform: placements()}));
  const world = anari.newWorld({instance: instances});
  const edits = [
    () => oneOf(surfaces).setParameter('material', oneOf(materials)),
    () => oneOf(surfaces).setParameters({material: oneOf(materials), id: oneOf([undefined, 50])}),
    () => oneOf(surfaces).setParameter('visible', random() < 0.6),
    () => oneOf(materials).setParameter('baseColorTexture', oneOf([undefined, ...samplers])),
    () => oneOf(samplers).setParameter('image', image()),
    () => oneOf(instances).setParameter('transform', placements()),
    () => oneOf(groups).setParameter('surface', someOf(surfaces)),
    () => world.setParameter('instance', instances.slice(0, oneOf([2, 3])))
  ];

  const [edited, fresh] = several(2, () =>
    frameOf(anari, world, lookingAt([0, 3, 12]), {}, [32, 32])
  );
  const outcomeOf = async frame => {
    const {surfaceCount, instanceCount, triangleCount} = await frame.settle();
    const channels = await Promise.all(
      ['albedo', 'objectId', 'instanceId'].map(name => frame.map(name))
    );
    return {surfaceCount, instanceCount, triangleCount, channels};
  };
  let covered = 0;
  for (let round = 0; round < ROUNDS; round++) {
    for (let edit = oneOf([1, 1, 2, 6]); edit > 0; edit--) {
      oneOf(edits)().commitParameters();
      if (random() < 0.2) edited.render();
    }
    fresh.setParameter('world', anari.newWorld(world.getParameters())).commitParameters();
    expect(await outcomeOf(edited)).toEqual(await outcomeOf(fresh));
    covered += countWhere((await edited.map('depth')).data, Number.isFinite);
  }
  expect(covered).toBeGreaterThan(ROUNDS * 20);
});
