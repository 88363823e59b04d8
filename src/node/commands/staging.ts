// Chooses the camera, lights and exposure for a picture of a model.

import {Vector3} from '@math.gl/core';
import type {ANARICamera, ANARIDevice, ANARILight, MappedChannel} from '../../index.ts';
import {upAcross} from '../../scene/framing.ts';
import {frameBounds, type Scene} from '../../scene/index.ts';
import {UsageError} from './reporting.ts';

export interface ViewOptions {
  size: number[];
  camera?: string;
  position?: number[];
  lookAt?: number[];
  direction?: number[];
  up?: number[];
  /** In radians. */
  fov?: number;
}

export const BACKGROUND = [0.06, 0.063, 0.07];
export const STUDIO_AMBIENT_RADIANCE = 0.22;

/** Where each comes from, along the camera's right, up and forward. */
const STUDIO_LIGHTS = [
  {name: 'key', from: [-0.65, 0.65, -0.5], color: [1, 0.96, 0.9], irradiance: 2.6},
  {name: 'fill', from: [0.8, -0.05, -0.45], color: [0.8, 0.88, 1], irradiance: 0.5},
  {name: 'rim', from: [0.5, 0.6, 0.7], color: [1, 1, 1], irradiance: 1.4}
];

/** The share of the model's pixels that metering keeps below `METERED_RADIANCE`. */
const METERED_SHARE = 0.9;
const METERED_RADIANCE = 0.6;

/** A flat model, such as a sign or a terrain, is seen from its broad side. */
const FLAT_RATIO = 0.02;

function fileCamera({cameras}: Scene, wanted: string): ANARICamera {
  const names = cameras.map(camera => camera.getParameter('name'));
  const camera = cameras[names.includes(wanted) ? names.indexOf(wanted) : Number(wanted)];
  if (camera) return camera;
  const choices = ['auto', ...names.map((name, index) => (name ? `${index} (${name})` : index))];
  throw new UsageError(`The model has no camera "${wanted}"; use one of ${choices.join(', ')}.`);
}

function broadsideDirection({bounds}: Scene): number[] | undefined {
  if (!bounds) return undefined;
  const sides = new Vector3(bounds.max).subtract(bounds.min);
  const thinnest = sides.indexOf(Math.min(...sides));
  if (sides[thinnest] >= FLAT_RATIO * Math.max(...sides)) return undefined;
  return [0, 1, 2].map(axis => (axis === thinnest ? -1 : 0));
}

function aimedCamera(anari: ANARIDevice, scene: Scene, options: ViewOptions): ANARICamera {
  const {size, position, lookAt, up = [0, 1, 0], fov: fovy} = options;
  const {min, max} = scene.bounds ?? {min: [0, 0, 0], max: [0, 0, 0]};
  const center = new Vector3(min).add(max).scale(0.5);
  const target = new Vector3(lookAt ?? center);
  if (position) {
    const direction = options.direction ?? target.subtract(position);
    if (direction.every(component => component === 0)) {
      throw new UsageError('The camera is at the point that it looks at; set --look-at elsewhere.');
    }
    return anari.newCamera('perspective', {position, direction, up: upAcross(direction, up), fovy});
  }
  const direction = options.direction ?? broadsideDirection(scene);
  const framing = frameBounds(scene.bounds, {direction, up, fovy, aspect: size[0] / size[1]});
  const shifted = target.subtract(center).add(framing.position);
  return anari.newCamera('perspective', {...framing, position: shifted});
}

/** The file's first camera, unless the options choose or aim another. */
export function chooseCamera(anari: ANARIDevice, scene: Scene, options: ViewOptions): ANARICamera {
  const {position, lookAt, direction, up, fov} = options;
  const isAimed = Boolean(position || lookAt || direction || up || fov);
  const wanted = options.camera ?? (isAimed || scene.cameras.length === 0 ? 'auto' : '0');
  if (wanted === 'auto') return aimedCamera(anari, scene, options);
  if (!isAimed) return fileCamera(scene, wanted);
  throw new UsageError("Either choose one of the file's cameras with --camera, or aim one.");
}

/** Three lights that follow the camera, so that every view is modelled alike. */
export function studioLights(anari: ANARIDevice, camera: ANARICamera): ANARILight[] {
  const {right, up, forward} = camera.state;
  return STUDIO_LIGHTS.map(({from, ...light}) => {
    const direction = [0, 1, 2].map(
      axis => -(from[0] * right[axis] + from[1] * up[axis] + from[2] * forward[axis])
    );
    return anari.newLight('directional', {...light, direction});
  });
}

/** Exporters disagree about the units of lights by a factor of hundreds, so it is measured. */
export function meterExposure(
  radiance: MappedChannel<'radiance'>,
  depth: MappedChannel<'depth'>
): number {
  const lit = depth.data
    .map((distance, pixel) =>
      distance < Infinity ? Math.max(...radiance.data.subarray(pixel * 4, pixel * 4 + 3)) : 0
    )
    .filter(brightness => brightness > 0 && brightness < Infinity)
    .sort();
  return lit.length > 0 ? METERED_RADIANCE / lit[Math.floor(lit.length * METERED_SHARE)] : 1;
}
