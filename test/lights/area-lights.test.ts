import {expect, test} from 'vitest';
import {ggx, overHemisphere} from '../materials/reference-brdf.ts';
import {useDevice} from '../support/gpu.ts';
import {dot, unit} from '../support/numbers.ts';
import {frameOf, pixelOf} from '../support/scenes.ts';
import {differences, floorOf, floorView, lightFloor, POINTS, SIDE, UP, WHITE} from './floor.ts';
import {cosineTo, overCone, overQuad} from './reference.ts';

const context = useDevice({portable: true});
const light = (subtype, parameters) => context.anari.newLight(subtype, parameters);

const CEILING = {position: [-6, 7, -9], edge1: [0, 1, 6], edge2: [12, 0, 0]};
const UPRIGHT = {position: [-7, -3, -10.5], edge1: [1, 11, 0], edge2: [13, 0, 1], side: 'both'};
const SPHERE = {position: [1.5, 2, -19], radius: 3.5};
const SUN = {direction: unit([0, -1, 0.5]), angularDiameter: 0.5};

function overSphere({position, radius}, point, response) {
  const offset = position.map((part, axis) => part - point[axis]);
  return overCone(unit(offset), Math.asin(radius / Math.hypot(...offset)), response, 40);
}

/** Each has a radiance of 1, and a way to integrate over it. */
const SHAPES = {
  'a quad overhead': ['quad', CEILING, (point, response) => overQuad(CEILING, point, response, 60)],
  'a quad through the floor': [
    'quad',
    UPRIGHT,
    (point, response) => overQuad(UPRIGHT, point, response, 60)
  ],
  'a sphere through the floor': [
    'point',
    SPHERE,
    (point, response) => overSphere(SPHERE, point, response)
  ],
  'a wide sun': [
    'directional',
    SUN,
    (_, response) =>
      overCone(
        SUN.direction.map(part => -part),
        0.25,
        response,
        40
      )
  ]
};

/** Dark lights of the other kinds, so that every case has the same shader. */
const padding = () => [
  light('quad', {intensity: 0, visible: false}),
  light('directional', {irradiance: 0, angularDiameter: 0.1, visible: false})
];

async function compare(name, material, tilt, response) {
  const [subtype, shape, integrate] = SHAPES[name];
  const lights = [light(subtype, {...shape, radiance: 1, visible: false}), ...padding()];
  const radianceAt = await lightFloor(context.anari, material, lights, tilt);
  return differences(
    POINTS.map(radianceAt),
    POINTS.map(point => integrate(point, response))
  );
}

const METAL = {baseColor: [1, 1, 1], metallic: 1};

test.each(Object.keys(SHAPES))('%s gives a matte floor its irradiance', async name => {
  const {error} = await compare(name, WHITE, 0, toLight => cosineTo(UP)(toLight) / Math.PI);
  expect(error).toBeLessThan(0.004);
});

test.each(
  Object.keys(SHAPES).flatMap(name => [
    [name, 0.45, 0.7],
    [name, 0.3, 1.15],
    [name, 0.9, 0.4]
  ])
)('%s has the right highlight at roughness %f, seen at %f', async (name, roughness, tilt) => {
  const upright = ([x, y, z]) => [x, z, y];
  const view = upright(floorView(tilt).toView);
  const lobe = toLight => (toLight[2] > 0 ? ggx(view, toLight, roughness ** 2) : 0);
  const albedo = overHemisphere(lobe, 120, 256);
  const {bias, error} = await compare(
    name,
    {...METAL, roughness},
    tilt,
    toLight => lobe(upright(toLight)) / albedo
  );
  expect(Math.abs(bias)).toBeLessThan(0.03);
  expect(error).toBeLessThan(0.06);
});

test('a mirror shows a quad at its own radiance, with straight edges', async () => {
  const quad = {position: [-10.5, 3, -7.5], edge1: [0, 0, 12], edge2: [25, 0, 0], visible: false};
  const lights = [light('quad', {...quad, radiance: 7}), ...padding()];
  const radianceAt = await lightFloor(context.anari, {...METAL, roughness: 0}, lights);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const [x, z] = [(at % SIDE) - 16, Math.floor(at / SIDE) - 16];
    const isInside = x > -10.5 && x < 14.5 && z > -7.5 && z < 4.5;
    expect(radianceAt([x, 0, z])).toBeCloseTo(isInside ? 7 : 0, 1);
  }
});

test('the camera sees visible lights in front of surfaces, from their shining side', async () => {
  const {anari} = context;
  const facingUp = (x, y, more) =>
    light('quad', {
      position: [x - 1.5, y, -1.5],
      edge1: [3, 0, 0],
      edge2: [0, 0, 3],
      radiance: 5,
      ...more
    });
  const lights = [
    facingUp(-12, 1),
    facingUp(-6, 1, {side: 'back'}),
    facingUp(0, 1, {visible: false}),
    facingUp(6, -1),
    light('point', {position: [12, 4, 0], radius: 2, intensity: 8 * Math.PI}),
    ...padding()
  ];
  const world = anari.newWorld({
    surface: floorOf(anari, {...WHITE, baseColor: [0, 0, 0]}),
    light: lights
  });
  const radiance = await frameOf(anari, world, floorView().camera, {}, [SIDE, SIDE]).map(
    'radiance'
  );
  const seen = [-12, -6, 0, 6, 12, 15].map(x => pixelOf(radiance, 16 + x, 16)[0]);
  expect(seen).toEqual([5, 0, 0, 0, 2, 0].map(value => expect.closeTo(value, 3)));
});

test('a visible sun is a disc before the background', async () => {
  const {anari} = context;
  const sun = light('directional', {direction: [0, 0, 1], angularDiameter: 0.4, radiance: 9});
  const world = anari.newWorld({surface: floorOf(anari, WHITE), light: [sun, ...padding()]});
  const camera = {position: [0, 1e3, 0], fovy: 2 * Math.atan(0.33)};
  const frame = frameOf(anari, world, camera, {background: [1, 0, 0, 0.5]}, [SIDE, SIDE]);
  const radiance = await frame.map('radiance');
  for (let x = 0; x < SIDE; x++) {
    const isOnDisc = dot(unit([(x - 16) * 0.02, 0, 1]), [0, 0, 1]) > Math.cos(0.2);
    const expected = isOnDisc ? [10, 9, 9, 1] : [1, 0, 0, 0.5];
    expect(pixelOf(radiance, x, 16)).toEqual(expected.map(value => expect.closeTo(value, 2)));
  }
});
