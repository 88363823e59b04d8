// Every feature through every renderer. They share one world, so that its shaders are compiled once.

import {Matrix4} from '@math.gl/core';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {change, pixelOf} from '../support/scenes.ts';
import {placed} from '../support/shapes.ts';
import {BACKGROUND, EXHIBITS, SQUARE, SUN} from './exhibits.ts';
import {SETTINGS, STAGE_PIXEL} from './settings.ts';

const RASTER = {temporalAntialiasing: false};
const RENDERERS = {
  nanite: {parameters: {...RASTER, pixelError: 0}},
  default: {parameters: RASTER},
  deferred: {parameters: RASTER},
  raytrace: {parameters: {maxBounces: 3, denoise: false, samplesPerPixel: 4}, frames: 8},
  debugNormals: {isUnlit: true},
  debugDepth: {isUnlit: true}
};

/** Exhibits stand in a column, across the way that the sun casts shadows. */
const SPACING = 4;
const CELL_PIXELS = 16;
const CAMERA_HEIGHT = 10;
const STAGE = {material: {baseColor: [1, 1, 1], metallic: 0, specular: 0}};
/** Lights are tried on a square far from all that could shade it. */
const STAGE_Y = -1000;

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

function newGallery(anari) {
  const cells = EXHIBITS.map(({objects}, row) =>
    objects.map(object => place(anari, object, -row * SPACING))
  );
  const lamps = SETTINGS.map(({light}) => {
    if (!light) return undefined;
    const [subtype, parameters, strength] = light(anari);
    const lamp = anari.newLight(subtype, {...parameters, [strength]: 0});
    const turn = isOn =>
      lamp.setParameter(strength, isOn * parameters[strength]).commitParameters();
    return {lamp, turn};
  });
  const light = lamps.filter(Boolean).map(({lamp}) => lamp);
  const transform = placed({at: [0, STAGE_Y, 0]});
  const instance = [
    ...cells.flat().map(({instance}) => instance),
    place(anari, STAGE, STAGE_Y).instance,
    anari.newInstance({group: anari.newGroup({light}), transform})
  ];
  const sun = anari.newLight('directional', SUN);
  const edit = () => {
    for (const [row, exhibit] of EXHIBITS.entries()) cells[row][0].apply(exhibit.edit ?? {});
  };
  return {world: anari.newWorld({instance, light: [sun]}), sun, lamps, edit};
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

/** By exhibit, what the first renderer showed where there is no closed form. */
const agreed = new Map();

test.each(Object.entries(RENDERERS))(
  '%s draws every feature',
  {timeout: 1_200_000},
  async (subtype, setup) => {
    const {anari} = context;
    const {parameters, frames, isUnlit} = setup;
    const pathCount = 16 * (parameters?.samplesPerPixel ?? 0) * (frames ?? 1);
    const {world, sun, lamps, edit} = newGallery(anari);
    const count = EXHIBITS.length;
    const frame = anari.newFrame({
      world,
      camera: anari.newCamera('orthographic', {
        position: [0, (-(count - 1) * SPACING) / 2, CAMERA_HEIGHT],
        height: count * SPACING
      }),
      renderer: anari.newRenderer(subtype, {background: BACKGROUND, ...parameters}),
      size: [CELL_PIXELS, count * CELL_PIXELS]
    });
    await frame.settle();
    edit();
    await frame.settle({frames});

    const [radiance, depth, normal] = await Promise.all(
      ['radiance', 'depth', 'normal'].map(channel => frame.map(channel))
    );
    for (const [row, exhibit] of EXHIBITS.entries()) {
      const {name, height = 0, tolerance, differsFrom, coinToss = 0} = exhibit;
      const shown = middleOf(radiance, row).slice(0, 3);
      expectNear(
        [CAMERA_HEIGHT - middleOf(depth, row)[0] + 1],
        [height + 1],
        `depth of ${name}`,
        tolerance
      );
      expectNear(
        middleOf(normal, row),
        exhibit.normal ?? [0, 0, 1],
        `normal of ${name}`,
        tolerance
      );
      if (isUnlit) continue;
      if (differsFrom) {
        expect.soft(largestGap(shown, differsFrom), name).toBeGreaterThan(0.05);
        agreed.set(name, agreed.get(name) ?? shown);
      }
      // Four standard errors of a fair coin.
      const noise = pathCount ? (2 * coinToss) / Math.sqrt(pathCount) : 0;
      expectNear(shown, exhibit.radiance ?? agreed.get(name), name, tolerance, noise);
    }
    if (isUnlit) return;

    sun.setParameter('irradiance', 0).commitParameters();
    frame.setParameter('size', [CELL_PIXELS, CELL_PIXELS]).commitParameters();
    for (const [index, setting] of SETTINGS.entries()) {
      const {name, renderer, raster, cameraX = 0, radiance} = setting;
      change(frame, 'camera', {
        position: [cameraX, STAGE_Y, CAMERA_HEIGHT],
        height: CELL_PIXELS * STAGE_PIXEL
      });
      lamps[index]?.turn(true);
      const own = subtype === 'raytrace' ? {} : raster;
      change(frame, 'renderer', {
        ...parameters,
        ambientRadiance: 0,
        fogDensity: 0,
        ...renderer,
        ...own
      });
      await frame.settle({frames: setting.frames ?? frames});
      expectNear(middleOf(await frame.map('radiance'), 0), radiance, name);
      lamps[index]?.turn(false);
    }
    expect(context.statuses.filter(({severity}) => severity !== 'info')).toEqual([]);
  }
);
