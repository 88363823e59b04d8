// Chooses the lights and the exposure for a picture.

import {Matrix4, Vector3} from '@math.gl/core';
import type {
  ANARICamera,
  ANARIDevice,
  ANARIFrame,
  ANARILight,
  ANARIWorld,
  MappedChannel
} from '../../../index.ts';
import {isDescribedScene, loadEnvironment, type Scene} from '../../../scene/index.ts';
import type {Job, Settings} from './options.ts';

const BACKGROUND = [0.06, 0.063, 0.07];
const STUDIO_AMBIENT_RADIANCE = 0.22;

/** Where each comes from, along the camera's right, up and forward. */
const STUDIO_LIGHTS = [
  {name: 'key', from: [-0.65, 0.65, -0.5], color: [1, 0.96, 0.9], irradiance: 2.6},
  {name: 'fill', from: [0.8, -0.05, -0.45], color: [0.8, 0.88, 1], irradiance: 0.5},
  {name: 'rim', from: [0.5, 0.6, 0.7], color: [1, 1, 1], irradiance: 1.4}
];

/** The share of the model's pixels that metering keeps below `METERED_RADIANCE`. */
const METERED_SHARE = 0.9;
const METERED_RADIANCE = 0.6;

/** Three lights that follow the camera, so that every view is modelled alike. */
function studioLights(anari: ANARIDevice, camera: ANARICamera): ANARILight[] {
  const {right, up, forward} = camera.state;
  return STUDIO_LIGHTS.map(({from, ...light}) => {
    const direction = [0, 1, 2].map(
      axis => -(from[0] * right[axis] + from[1] * up[axis] + from[2] * forward[axis])
    );
    return anari.newLight('directional', {...light, direction});
  });
}

/** Exporters disagree about the units of lights by a factor of hundreds, so it is measured. */
function meterExposure(radiance: MappedChannel<'radiance'>, depth: MappedChannel<'depth'>): number {
  const lit = depth.data
    .map((distance, pixel) =>
      distance < Infinity ? Math.max(...radiance.data.subarray(pixel * 4, pixel * 4 + 3)) : 0
    )
    .filter(brightness => brightness > 0 && brightness < Infinity)
    .sort();
  return lit.length > 0 ? METERED_RADIANCE / lit[Math.floor(lit.length * METERED_SHARE)] : 1;
}

export async function loadSky(anari: ANARIDevice, job: Job): Promise<ANARILight | undefined> {
  const {environment, environmentScale: scale, environmentRotation = 0, up = [0, 1, 0]} = job;
  if (environment === undefined) return undefined;
  const radiance = await loadEnvironment(anari, environment, {signal: job.signal});
  // At no rotation, the image's centre is along x, or along y where x is up.
  const axis = new Vector3(up).normalize();
  const start = Math.abs(axis.x) > Math.SQRT1_2 ? [0, 1, 0] : [1, 0, 0];
  const turn = new Matrix4().rotateAxis((environmentRotation * Math.PI) / 180, axis);
  const direction = turn.transformAsVector(start);
  return anari.newLight('hdri', {radiance, scale, up, direction, visible: !job.hideEnvironment});
}

function removeLights(world: ANARIWorld, isRemoved: (light: ANARILight) => boolean): void {
  const groups = new Set(world.state.instance.flatMap(({state}) => state.groups));
  for (const holder of [world, ...groups] as Pick<ANARIWorld, 'state' | 'setParameters'>[]) {
    const light = holder.state.light.filter(one => !isRemoved(one));
    if (light.length < holder.state.light.length) holder.setParameters({light}).commitParameters();
  }
}

/** Lights the frame's world, and gives the renderer parameters that go with that. */
export async function light(
  anari: ANARIDevice,
  frame: ANARIFrame,
  {scene, sky}: {scene: Scene; sky: ANARILight | undefined},
  job: Job
): Promise<Settings> {
  const {world, camera} = frame.state;
  const isReplaced = ({subtype}: ANARILight) =>
    job.lights !== 'auto' || (sky !== undefined && subtype === 'hdri');
  const hasOwnLights = !scene.lights.every(isReplaced);
  // A scene that names its renderer has been staged by its author.
  const isLit = hasOwnLights || sky !== undefined || scene.renderer !== undefined;
  const isStudio = job.lights === 'studio' || (job.lights === 'auto' && !isLit);
  const added = [...(isStudio ? studioLights(anari, camera) : []), ...(sky ? [sky] : [])];
  removeLights(world, isReplaced);
  world.setParameter('light', [...world.state.light, ...added]).commitParameters();

  const backdrop = scene.renderer ? {} : {background: BACKGROUND};
  if (isStudio && !sky) return {...backdrop, ambientRadiance: STUDIO_AMBIENT_RADIANCE};
  if (!hasOwnLights || isDescribedScene(scene) || job.set?.exposure !== undefined) return backdrop;
  await frame.settle({signal: job.signal});
  const exposure = meterExposure(await frame.map('radiance'), await frame.map('depth'));
  return {exposure, background: BACKGROUND.map(value => value / exposure)};
}
