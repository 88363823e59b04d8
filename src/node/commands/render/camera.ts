// Chooses the camera for a picture.

import {Vector3} from '@math.gl/core';
import type {ANARICamera, ANARIDevice, Bounds} from '../../../index.ts';
import {upAcross} from '../../../scene/framing.ts';
import {type Clip, frameBounds, type Scene} from '../../../scene/index.ts';
import {pick} from '../arguments.ts';
import {UsageError} from '../reporting.ts';
import type {ViewOptions} from './options.ts';

/** A flat model, such as a sign or a terrain, is seen from its broad side. */
const FLAT_RATIO = 0.02;
const SWEEP_SAMPLES = 16;

/** Holds the scene throughout a clip, and is the same whichever of its frames are rendered. */
function sweptBounds({world, bounds}: Scene, clip: Clip | undefined): Bounds | null {
  if (!clip || !bounds) return bounds;
  const swept = structuredClone(bounds);
  for (let sample = 0; sample <= SWEEP_SAMPLES; sample++) {
    clip.setTime((clip.duration * sample) / SWEEP_SAMPLES);
    const {min, max} = world.bounds ?? bounds;
    for (const axis of [0, 1, 2]) {
      swept.min[axis] = Math.min(swept.min[axis], min[axis]);
      swept.max[axis] = Math.max(swept.max[axis], max[axis]);
    }
  }
  return swept;
}

function broadsideDirection(bounds: Bounds | null): number[] | undefined {
  if (!bounds) return undefined;
  const sides = new Vector3(bounds.max).subtract(bounds.min);
  const thinnest = sides.indexOf(Math.min(...sides));
  if (sides[thinnest] >= FLAT_RATIO * Math.max(...sides)) return undefined;
  return [0, 1, 2].map(axis => (axis === thinnest ? -1 : 0));
}

/** The parameters of a perspective camera, and how far it is from what it looks at. */
function aim(bounds: Bounds | null, options: ViewOptions) {
  const {size, position, lookAt, up = [0, 1, 0], fov: fovy} = options;
  const {min, max} = bounds ?? {min: [0, 0, 0], max: [0, 0, 0]};
  const center = new Vector3(min).add(max).scale(0.5);
  const target = new Vector3(lookAt ?? center);
  if (position) {
    const direction = options.direction ?? target.clone().subtract(position);
    if (direction.every(component => component === 0)) {
      throw new UsageError('The camera is at the point that it looks at; set --look-at elsewhere.');
    }
    const view = {position, direction, up: upAcross(direction, up), fovy: fovy ?? Math.PI / 3};
    return {view, distance: target.distance(position)};
  }
  const direction = options.direction ?? broadsideDirection(bounds);
  const framing = frameBounds(bounds, {direction, up, fovy, aspect: size[0] / size[1]});
  const view = {...framing, position: target.subtract(center).add(framing.position)};
  return {view, distance: center.distance(framing.position)};
}

function aimedCamera(anari: ANARIDevice, bounds: Bounds | null, options: ViewOptions): ANARICamera {
  const {view, distance} = aim(bounds, options);
  const {fovy, ...pose} = view;
  const focusDistance = distance || 1;
  if (!options.orthographic) return anari.newCamera('perspective', {...view, focusDistance});
  return anari.newCamera('orthographic', {...pose, height: 2 * focusDistance * Math.tan(fovy / 2)});
}

/** The file's first camera, unless the options choose or aim another. It may move the `clip`. */
export function chooseCamera(
  anari: ANARIDevice,
  scene: Scene,
  clip: Clip | undefined,
  options: ViewOptions
): ANARICamera {
  const {position, lookAt, direction, up, fov, orthographic} = options;
  const isAimed = Boolean(position || lookAt || direction || up || fov || orthographic);
  const wanted = options.camera ?? (isAimed || scene.cameras.length === 0 ? 'auto' : '0');
  if (wanted === 'auto') return aimedCamera(anari, sweptBounds(scene, clip), options);
  const named = scene.cameras.map(camera => ({name: camera.getParameter('name'), camera}));
  if (!isAimed) return pick('camera', named, wanted).camera;
  throw new UsageError("Either choose one of the file's cameras with --camera, or aim one.");
}
