import alea from 'alea';
import {expect, test} from 'vitest';
import {ggx} from '../materials/reference-brdf.ts';
import {useDevice} from '../support/gpu.ts';
import {dot, unit} from '../support/numbers.ts';
import {frameOf, lookingAt, worldOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';
import {cellsOf, differences, floorOf, floorView, lightFloor, POINTS, WHITE} from './floor.ts';

const context = useDevice({portable: true});

function scatter(count, shapeOf = _ => ({})) {
  const random = alea('many');
  return Array.from({length: count}, () => ({
    position: [40 * random() - 20, 0.5 + 2 * random(), 40 * random() - 20],
    intensity: 0.2 + random(),
    ...shapeOf(random)
  }));
}

const newLights = lamps =>
  lamps.map(lamp => context.anari.newLight(lamp.direction ? 'spot' : 'point', lamp));
const lambert = toLight => toLight[1] / Math.PI;

/** Every lamp by itself. */
function radianceUnder(lamps, point, response = lambert) {
  return lamps.reduce((sum, {position, intensity, direction, openingAngle}) => {
    const offset = position.map((part, axis) => part - point[axis]);
    const toLight = unit(offset);
    if (direction && -dot(toLight, unit(direction)) < Math.cos(openingAngle / 2)) return sum;
    return sum + (intensity * response(toLight)) / dot(offset, offset);
  }, 0);
}

const spot = direction => ({direction, openingAngle: 2, falloffAngle: 0});

test.each([
  ['500 points', scatter(500), 0.01],
  ['2000 points', scatter(2000), 0.01],
  ['300 points in one place', scatter(300, () => ({position: [1, 2, 3]})), 0.001],
  ['500 spots that point down', scatter(500, () => spot([0, -1, 0])), 0.02],
  [
    '500 spots that point anywhere',
    scatter(500, random => spot([random() - 0.5, -random(), random() - 0.5])),
    0.04
  ]
])('%s add up, though the far ones are gathered', async (_, lamps, tolerance) => {
  const radianceAt = await lightFloor(context.anari, WHITE, newLights(lamps));
  const {bias, error} = differences(
    POINTS.map(radianceAt),
    POINTS.map(point => radianceUnder(lamps, point))
  );
  expect(Math.abs(bias)).toBeLessThan(tolerance / 2);
  expect(error).toBeLessThan(tolerance);
});

test('a glossy floor reflects each of 500 lights in its own place', async () => {
  const [lamps, roughness, tilt] = [scatter(500), 0.25, 1.2];
  const metal = {baseColor: [1, 1, 1], metallic: 1, roughness};
  const radianceAt = await lightFloor(context.anari, metal, newLights(lamps), tilt);
  const [, up, back] = floorView(tilt).toView;
  const lobe = ([x, y, z]) => ggx([0, back, up], [x, z, y], roughness ** 2);
  const {bias, error} = differences(
    POINTS.map(radianceAt),
    POINTS.map(point => radianceUnder(lamps, point, lobe))
  );
  expect(Math.abs(bias)).toBeLessThan(0.03);
  expect(error).toBeLessThan(0.06);
});

test('in perspective, the picture is the same in millimetres at Earth-centred coordinates', async () => {
  const {anari} = context;
  const lamps = scatter(200);
  const draw = async (scale, origin) => {
    const place = point => point.map((part, axis) => origin[axis] + scale * part);
    const transform = Float64Array.of(scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, ...origin, 1);
    const light = newLights(lamps.map(lamp => ({...lamp, intensity: lamp.intensity * scale ** 2})));
    const group = anari.newGroup({surface: floorOf(anari, WHITE), light});
    const world = anari.newWorld({instance: anari.newInstance({group, transform})});
    const camera = lookingAt(place([0, 4, 22]), origin);
    const {data} = await frameOf(anari, world, camera, {}, [48, 32]).map('radiance');
    return data.filter((_, at) => at % 4 === 0);
  };
  const {error} = differences(await draw(1e-3, [4e6, 3e6, -4e6]), await draw(1, [0, 0, 0]));
  expect(error).toBeLessThan(0.002);
});

const FROM_ABOVE = {position: [0, 9, 0], direction: [0, -1, 0], up: [0, 0, -1], height: 32};

test.each([false, true])(
  '300 lights among boxes have the shadows of traced rays (averaging: %s)',
  async temporalAntialiasing => {
    const {anari} = context;
    const boxes = Array.from({length: 16}, (_, at) =>
      placed({at: [8 * (at % 4) - 12, 1, 8 * (at >> 2) - 12], scale: [1.5, 1, 1.5]})
    );
    const transforms = [placed({at: [0, -1, 0], scale: [20, 1, 20]}), ...boxes];
    const world = worldOf(anari, [{mesh: cube(), transforms}], newLights(scatter(300)));
    const frame = frameOf(
      anari,
      world,
      FROM_ABOVE,
      {shadows: true, temporalAntialiasing},
      [128, 128]
    );
    await frame.settle({frames: temporalAntialiasing ? 8 : 1});
    const ours = await cellsOf(frame, 16);

    const renderer = anari.newRenderer('raytrace', {maxBounces: 0, denoise: false});
    await frame
      .setParameters({renderer, size: [64, 64]})
      .commitParameters()
      .settle({frames: 16});
    const {bias, error} = differences(ours, await cellsOf(frame, 16));
    expect(Math.abs(bias)).toBeLessThan(0.03);
    expect(error).toBeLessThan(0.06);
  }
);
