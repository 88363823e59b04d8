import {Vector3} from '@math.gl/core';
import type {ANARIDevice} from 'lumanari';
import {loadScene} from 'lumanari/scene';
import {type Scene, SUN} from '../../examples/scenes/field.ts';

/** A scene whose camera goes round a vertical axis. */
export type Circled = Scene & {pivot?: number[]};

export interface Lighting {
  lamps: {position: number[]; intensity: number}[];
  sun?: {direction: number[]; irradiance: number};
}

export type Interior = Circled & {lighting: Lighting};

/** Places are shares of the model's bounds. */
interface Staging {
  camera: number[];
  pivot: number[];
  lamps: number[][];
  /** The distance at which a lamp gives an irradiance of 1, as a share of the model's height. */
  lampReach: number;
  sunDirection?: number[];
}

/** From eye height, with the sun in the window and two lamps below the ceiling. */
const ROOM: Staging = {
  camera: [0.8, 0.65, 0.45],
  pivot: [0.3, 0.35, 0.2],
  lamps: [
    [0.5, 0.7, 0.3],
    [0.7, 0.7, 0.75]
  ],
  lampReach: Math.SQRT1_2,
  sunDirection: [-1, -1.2, 1.5]
};

/** Along a hall, with lamps there and round its corners. */
const LEVEL: Staging = {
  camera: [0.83, 0.73, 0.25],
  pivot: [0.6, 0.7, 0.25],
  lamps: [
    [0.78, 0.74, 0.25],
    [0.8, 0.72, 0.19],
    [0.85, 0.77, 0.45],
    [0.5, 0.77, 0.5],
    [0.75, 0.77, 0.7],
    [0.25, 0.77, 0.3],
    [0.4, 0.77, 0.73],
    [0.17, 0.77, 0.7]
  ],
  lampReach: 0.15
};

async function loadInterior(anari: ANARIDevice, path: string, staging: Staging): Promise<Interior> {
  const {world, bounds} = await loadScene(anari, path);
  if (!bounds) throw new Error(`${path} has nothing to draw.`);
  const {min, max} = bounds;
  const at = (shares: number[]) =>
    shares.map((share, axis) => min[axis] + share * (max[axis] - min[axis]));
  const intensity = (staging.lampReach * (max[1] - min[1])) ** 2;
  const lamps = staging.lamps.map(lamp => ({position: at(lamp), intensity}));
  const sun = staging.sunDirection && {...SUN, direction: staging.sunDirection};
  const light = lamps.map(lamp => anari.newLight('point', lamp));
  if (sun) light.unshift(anari.newLight('directional', sun));
  world.setParameter('light', light).commitParameters();
  const [position, pivot] = [at(staging.camera), at(staging.pivot)];
  return {
    world,
    pivot,
    lighting: {lamps, sun},
    viewpoint: {position, direction: [...new Vector3(pivot).subtract(position)]}
  };
}

export function loadRoom(anari: ANARIDevice, path: string): Promise<Interior> {
  return loadInterior(anari, path, ROOM);
}

export function loadLevel(anari: ANARIDevice, path: string): Promise<Interior> {
  return loadInterior(anari, path, LEVEL);
}
