// A small scene for every runtime. All worlds have a sun, a lamp and plain materials, so that they
// share their shaders.

import {instanceOf, lookingAt, surfaceOf} from '../../support/scenes.ts';
import {blob, cube, placed} from '../../support/shapes.ts';

/** At full detail, since a mesh that was deformed has other coarse levels than one built in that shape. */
const COMMON = {ambientRadiance: 0.3, pixelError: 0};
const RASTER = {...COMMON, temporalAntialiasing: false};
const LUMEN = {...RASTER, quality: 'low'};

/**
 * `tolerance` is the share of the light by which two settled pictures of one scene may differ. Paths
 * and lumen's caches have their own noise.
 */
export const RUNTIMES = [
  {name: 'nanite', subtype: 'nanite', parameters: RASTER, tolerance: 1e-4},
  {name: 'default', subtype: 'default', parameters: RASTER, tolerance: 1e-4},
  {
    name: 'raytrace',
    subtype: 'raytrace',
    parameters: {
      ...COMMON,
      denoise: false,
      adaptiveResolution: false,
      maxBounces: 1,
      samplesPerPixel: 32
    },
    tolerance: 0.02
  },
  {name: 'lumen with triangles', subtype: 'lumen', parameters: LUMEN, tolerance: 0.04},
  {
    name: 'lumen with distance fields',
    subtype: 'lumen',
    parameters: {...LUMEN, tracing: 'distanceField'},
    tolerance: 0.04
  }
];

/** With the runtime that shows no light. `deferred` shares `default`'s, and `debugDepth` all but a formula of this one. */
export const ALL_RUNTIMES = [
  ...RUNTIMES,
  {name: 'debugNormals', subtype: 'debugNormals', parameters: {}, tolerance: 1e-4}
];

/** With antialiasing and the denoiser on, as users get them. `lumen` has `nanite`'s antialiasing. */
export const HISTORY_RUNTIMES = ['nanite', 'default', 'deferred', 'raytrace'].map(subtype => ({
  subtype,
  parameters: COMMON,
  tolerance: 0.02
}));

export const SIZE = [16, 12];
export const FRONT = lookingAt([0.3, 2.5, 5], [0, 0.4, 0]);
export const SIDE = lookingAt([-5, 2, 0.7], [0, 0.4, 0]);

export const meshParameters = ({positions, indices}) => ({
  'vertex.position': positions,
  'primitive.index': indices
});

/** Two balls on a slab. */
export function newStage(anari, mesh = blob(3)) {
  const slab = instanceOf(anari, surfaceOf(anari, cube(), {color: [0.6, 0.6, 0.6]}), [
    placed({at: [0, -0.3, 0], scale: [3, 0.3, 3]})
  ]);
  const ball = surfaceOf(anari, mesh, {color: [0.7, 0.3, 0.2]});
  const balls = instanceOf(anari, ball, [placed({at: [-1.2, 1, 0]}), placed({at: [1.3, 1, -1]})]);
  const sun = anari.newLight('directional', {direction: [-1, -2, -1], irradiance: 2});
  const lamp = anari.newLight('point', {position: [0, 3, 2], intensity: 6});
  const world = anari.newWorld({instance: [slab, balls], light: [sun, lamp]});
  return {world, slab, ball, balls, sun, lamp};
}

export function rendererOf(anari, {subtype, parameters}, more = {}) {
  return anari.newRenderer(subtype, {...parameters, ...more});
}

export function newFrame(anari, runtime, world, view = FRONT, size = SIZE) {
  const camera = anari.newCamera('perspective', view);
  return anari.newFrame({world, camera, renderer: rendererOf(anari, runtime), size});
}
