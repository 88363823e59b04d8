// Glass, metal and lacquer under soft boxes.

import type {ANARIDevice, ANARIGeometry} from 'lumanari';
import {FINISHES, knotMesh} from '../scenes/knots.ts';
import {newMeshGeometry, parametricMesh, withSmoothNormals} from '../scenes/meshes.ts';
import {newPanorama, SKIES} from '../scenes/skies.ts';
import {aimed, place, pose, type Shot} from './shot.ts';

const GLASS = {roughness: 0, transmission: 1, thickness: 0.1};
const JADE = {
  ...GLASS,
  roughness: 0.18,
  attenuationColor: [0.5, 0.92, 0.75],
  attenuationDistance: 0.12
};
/** Where each stands, its radius and its finish. */
const MARBLES = [
  {x: -0.5, z: 0.52, radius: 0.075, finish: GLASS},
  {x: 0.56, z: 0.42, radius: 0.06, finish: {...FINISHES.coral, clearcoat: 1}},
  {
    x: 0.38,
    z: 0.6,
    radius: 0.035,
    finish: {baseColor: [0.95, 0.95, 0.95], metallic: 1, roughness: 0.05}
  },
  {x: -0.78, z: 0.25, radius: 0.045, finish: {...FINISHES.ivory, clearcoat: 1}},
  {
    x: -0.98,
    z: -0.55,
    radius: 0.27,
    finish: {baseColor: [0.55, 0.03, 0.02], roughness: 0.5, clearcoat: 1}
  }
];

/** A floor that curves up into a wall. */
function sweep() {
  const mesh = parametricMesh(1, 64, (u, v) => {
    const angle = (Math.PI / 2) * Math.min(Math.max(1.5 * v - 0.25, 0), 1);
    const [ahead, above] = [Math.max(1 - 6 * v, 0), Math.max(6 * v - 5, 0)];
    return [
      14 * u - 7,
      1.5 * (1 - Math.cos(angle)) + 2 * above,
      5 * ahead - 1.5 * Math.sin(angle) - 1.2
    ];
  });
  return withSmoothNormals(mesh);
}

export function stillLife(anari: ANARIDevice, dragon: ANARIGeometry): Shot {
  const ball = anari.newGeometry('sphere', {radius: 1});
  const instance = [
    place(
      anari,
      newMeshGeometry(anari, sweep()),
      {baseColor: [0.17, 0.165, 0.17], roughness: 0.18},
      pose([0, 0, 0])
    ),
    place(anari, dragon, JADE, pose([-0.05, 0, 0], 1.1, 0.25)),
    place(
      anari,
      newMeshGeometry(anari, knotMesh()),
      {...FINISHES.brass, roughness: 0.2},
      pose([0.92, 0, -0.4], 0.62, -0.5)
    ),
    ...MARBLES.map(({x, z, radius, finish}) =>
      place(anari, ball, finish, pose([x, radius, z], radius))
    )
  ];
  const light = [
    anari.newLight('hdri', {radiance: newPanorama(anari, SKIES.studio), scale: 0.35}),
    anari.newLight('quad', {
      position: [-2.2, 1.6, -0.6],
      edge1: [0, 0, 1.4],
      edge2: [0.8, 0.7, 0],
      color: [1, 0.9, 0.76],
      radiance: 24
    }),
    anari.newLight('quad', {
      position: [0.7, 2.1, -0.9],
      edge1: [0, 0.1, 0.6],
      edge2: [1.2, 0, 0],
      color: [0.7, 0.85, 1],
      radiance: 22
    })
  ];
  return {
    world: anari.newWorld({instance, light}),
    camera: aimed(anari, [0, 0.72, 2.9], [0, 0.33, 0.12], {fovy: 0.4, apertureRadius: 0.022}),
    renderer: {exposure: 0.9, maxBounces: 16, samplesPerPixel: 4, bloomIntensity: 0.05},
    frames: 256
  };
}
