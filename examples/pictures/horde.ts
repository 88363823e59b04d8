// Dragons to the horizon, at dusk.

import type {ANARIDevice, ANARIGeometry} from 'lumanari';
import {groundSide} from '../scenes/field.ts';
import {fieldByFinish} from '../scenes/knots.ts';
import {newPanorama, SKIES} from '../scenes/skies.ts';
import {aimed, place, pose, type Shot} from './shot.ts';

const SIDE = 301;

export function horde(anari: ANARIDevice, dragon: ANARIGeometry): Shot {
  const ground = anari.newGeometry('quad', {width: groundSide(SIDE)});
  const instance = [
    ...fieldByFinish(SIDE).map(({finish, transform}) => place(anari, dragon, finish, transform)),
    place(anari, ground, {baseColor: [0.22, 0.19, 0.17], roughness: 0.8}, pose([0, 0, 0]))
  ];
  const light = [
    anari.newLight('hdri', {radiance: newPanorama(anari, SKIES.dusk), scale: 1.3}),
    anari.newLight('directional', {
      direction: [0.8, -0.42, -0.35],
      color: [1, 0.8, 0.58],
      irradiance: 5,
      angularDiameter: 0.03
    })
  ];
  return {
    world: anari.newWorld({instance, light}),
    camera: aimed(anari, [0.5, 1.55, 3.05], [-0.1, 0.6, 0], {fovy: 0.75}),
    renderer: {fogColor: [0.8, 0.47, 0.35], fogDensity: 0.012, bloomIntensity: 0.1},
    frames: 64,
    debug: {view: 'clusters', placementCount: SIDE * SIDE}
  };
}
