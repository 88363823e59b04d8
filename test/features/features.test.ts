// Every feature through every renderer. They share one world, so that its shaders are compiled once.

import {Matrix4} from '@math.gl/core';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, pixelOf} from '../support/scenes.ts';
import {placed} from '../support/shapes.ts';
import {BACKGROUND, EXHIBITS, matte, SQUARE, SUN} from './exhibits.ts';
import {SETTINGS, STAGE_PIXEL, STRENGTHS} from './settings.ts';

const RASTER = {temporalAntialiasing: false};
/**
 * `frames` are drawn for each picture, with `pathCount` paths a pixel in all. A renderer that
 * `showsInstead` something of a surface's normal and distance is not asked for light.
 */
const RENDERERS = {
  nanite: {parameters: {...RASTER, pixelError: 0}},
  lumen: {parameters: {...RASTER, pixelError: 0}},
  default: {parameters: RASTER},
  deferred: {parameters: RASTER},
  raytrace: {
    parameters: {maxBounces: 3, denoise: false, samplesPerPixel: 4},
    frames: 8,
    pathCount: 32
  },
  debugNormals: {showsInstead: expectNormalAsColor},
  debugDepth: {showsInstead: expectDistanceAsGrey}
};

/** Exhibits stand in a column, across the way that the sun casts shadows. */
const SPACING = 4;
const CELL_PIXELS = 16;
const CAMERA_HEIGHT = 10;
const STAGE = {material: matte([1, 1, 1])};
/** Each setting's square is far from all else that could shade it. */
const stageY = index => 20 * (index + 1);

const context = useDevice({portable: true});

function place(anari, object, y) {
  const {subtype = 'triangle', geometry: shape = SQUARE, material: look} = object;
  const geometry = anari.newGeometry(subtype, shape);
  const material = anari.newMaterial('physicallyBased', look.call ? look(anari) : look);
  const surface = anari.newSurface({geometry, material, ...object.surface});
  const inCell = (transform = placed()) => [
    ...new Matrix4().translate([0, y, 0]).multiplyRight(transform)
  ];
  const group = anari.newGroup({surface: [surface]});
  const transform = inCell(object.transform);
  const instance = anari.newInstance({group, transform, ...object.instance});
  const apply = edit => {
    geometry.setParameters(edit.geometry ?? {}).commitParameters();
    surface.setParameters(edit.surface ?? {}).commitParameters();
    if (edit.transform)
      instance.setParameter('transform', inCell(edit.transform)).commitParameters();
  };
  return {instance, apply};
}

/** Its lights are in the world from the start, turned off. */
function newStage(anari, {lights = () => [], objects = []}, y) {
  const specifications = lights(anari);
  const light = specifications.map(([subtype, parameters]) => anari.newLight(subtype, parameters));
  const turn = isOn => {
    for (const [at, [subtype, parameters]] of specifications.entries()) {
      const strength = STRENGTHS[subtype];
      light[at].setParameter(strength, isOn * parameters[strength]).commitParameters();
    }
  };
  turn(false);
  const instances = [
    ...[STAGE, ...objects].map(object => place(anari, object, y).instance),
    anari.newInstance({group: anari.newGroup({light}), transform: placed({at: [0, y, 0]})})
  ];
  return {instances, turn};
}

function newGallery(anari) {
  const cells = EXHIBITS.map(({objects}, row) =>
    objects.map(object => place(anari, object, -row * SPACING))
  );
  const stages = SETTINGS.map((setting, index) => newStage(anari, setting, stageY(index)));
  const instance = [
    ...cells.flat().map(({instance}) => instance),
    ...stages.flatMap(({instances}) => instances)
  ];
  const sun = anari.newLight('directional', SUN);
  const edit = () => {
    for (const [row, exhibit] of EXHIBITS.entries()) cells[row][0].apply(exhibit.edit ?? {});
  };
  return {world: anari.newWorld({instance, light: [sun]}), sun, stages, edit};
}

/** The mean of the four by four pixels in the middle of a cell. */
function middleOf(channel, row) {
  const first = CELL_PIXELS / 2 - 2;
  const pixels = Array.from({length: 16}, (_, at) =>
    pixelOf(channel, first + (at % 4), row * CELL_PIXELS + first + (at >> 2))
  );
  return pixels[0].map((_, part) => pixels.reduce((sum, pixel) => sum + pixel[part], 0) / 16);
}

const largestGap = (actual, expected) =>
  Math.max(...expected.map((value, part) => Math.abs(actual[part] - value)));

function expectNear(actual, expected, what, share = 0.03, noise = 0) {
  const allowed = noise + share * Math.max(...expected.map(Math.abs), 0.1);
  expect
    .soft(largestGap(actual, expected), `${what}: ${actual} for ${expected}`)
    .toBeLessThan(allowed);
}

/** Four standard errors of a fair coin, over the pixels that are averaged. */
function noiseOf({coinToss = 0}, {pathCount}) {
  return pathCount ? (2 * coinToss) / Math.sqrt(16 * pathCount) : 0;
}

function expectNormalAsColor(shown, {name, normal = [0, 0, 1], tolerance}) {
  const expected = normal.map(part => 0.5 + 0.5 * part);
  expectNear(shown, expected, name, tolerance);
}

/** From white at the camera, which is inside the sphere around the scene, to 0.1 at its far side. */
function expectDistanceAsGrey([grey], {name, height = 0, tolerance}, {min, max}) {
  const radius = Math.hypot(...max.map((end, axis) => end - min[axis])) / 2;
  const farthest = CAMERA_HEIGHT - (min[2] + max[2]) / 2 + radius;
  const distance = ((1 - grey) / 0.9) * farthest;
  expectNear([CAMERA_HEIGHT - distance + 2], [height + 2], name, tolerance);
}

/** By exhibit, what the first renderer showed where there is no closed form. */
const agreed = new Map();

function expectLight(shown, exhibit, setup) {
  const {name, radiance, differsFrom, tolerance} = exhibit;
  if (differsFrom) {
    expect.soft(largestGap(shown, differsFrom), name).toBeGreaterThan(0.05);
    agreed.set(name, agreed.get(name) ?? shown);
  }
  expectNear(shown, radiance ?? agreed.get(name), name, tolerance, noiseOf(exhibit, setup));
}

async function expectExhibits(frame, setup) {
  const [radiance, depth, normal] = await Promise.all(
    ['radiance', 'depth', 'normal'].map(channel => frame.map(channel))
  );
  for (const [row, exhibit] of EXHIBITS.entries()) {
    const {name, height = 0, tolerance} = exhibit;
    const shownHeight = CAMERA_HEIGHT - middleOf(depth, row)[0];
    expectNear([shownHeight + 1], [height + 1], `depth of ${name}`, tolerance);
    expectNear(middleOf(normal, row), exhibit.normal ?? [0, 0, 1], `normal of ${name}`, tolerance);
    const shown = middleOf(radiance, row).slice(0, 3);
    if (setup.showsInstead) setup.showsInstead(shown, exhibit, frame.committedWorld.bounds);
    else expectLight(shown, exhibit, setup);
  }
}

async function expectSettings(frame, stages, subtype, setup) {
  frame.setParameter('size', [CELL_PIXELS, CELL_PIXELS]);
  for (const [index, setting] of SETTINGS.entries()) {
    const {name, renderer, raster, cameraX = 0, radiance, color} = setting;
    change(frame, 'camera', {
      position: [cameraX, stageY(index), CAMERA_HEIGHT],
      height: CELL_PIXELS * STAGE_PIXEL
    });
    const parameters = {
      ...setup.parameters,
      ambientRadiance: 0,
      ...renderer,
      ...(!setup.pathCount && raster)
    };
    frame
      .setParameter('renderer', context.anari.newRenderer(subtype, parameters))
      .commitParameters();
    stages[index].turn(true);
    await frame.settle({frames: setting.frames ?? setup.frames});
    const shown = middleOf(await frame.map(color ? 'color' : 'radiance'), 0);
    const shares = shown.map(value => value / (color ? 255 : 1));
    expectNear(shares, color ?? radiance, name, undefined, noiseOf(setting, setup));
    stages[index].turn(false);
  }
}

test.each(Object.entries(RENDERERS))(
  '%s draws every feature',
  async (subtype, setup) => {
    const {anari} = context;
    const {world, sun, stages, edit} = newGallery(anari);
    const count = EXHIBITS.length;
    const frame = anari.newFrame({
      world,
      camera: anari.newCamera('orthographic', {
        position: [0, (-(count - 1) * SPACING) / 2, CAMERA_HEIGHT],
        height: count * SPACING
      }),
      renderer: anari.newRenderer(subtype, {background: BACKGROUND, ...setup.parameters}),
      size: [CELL_PIXELS, count * CELL_PIXELS]
    });
    await frame.settle();
    edit();
    await frame.settle({frames: setup.frames});
    await expectExhibits(frame, setup);

    sun.setParameter('irradiance', 0).commitParameters();
    if (!setup.showsInstead) await expectSettings(frame, stages, subtype, setup);
    expect(context.statuses.filter(({severity}) => severity !== 'info')).toEqual([]);
  },
  // On one core of SwiftShader, `lumen` takes three quarters of an hour.
  5_400_000
);
