// A vaulted walk that the sun reaches only through its arches. All else is lit by what bounces.

import type {ANARIDevice, ANARIGeometry} from 'lumanari';
import type {Point} from '../scenes/field.ts';
import {FINISHES, knotMesh} from '../scenes/knots.ts';
import {newMeshGeometry, parametricMesh} from '../scenes/meshes.ts';
import {newPanorama, SKIES} from '../scenes/skies.ts';
import {aimed, place, pose, type Shot} from './shot.ts';

const BAYS = 7;
const BAY = 2.6;
const LENGTH = BAYS * BAY;
const HALF_WIDTH = 2.2;
const WALL = 0.4;
/** The heights at which the arches and the vault spring. */
const IMPOST = 2.1;
const CORNICE = 3.4;

const PLASTER = {baseColor: [0.76, 0.74, 0.7], roughness: 0.9};
const TEAL = {baseColor: [0.05, 0.36, 0.44], roughness: 0.8};
const CLAY = {baseColor: [0.55, 0.17, 0.07], roughness: 0.35};
const SEA = {baseColor: [0.01, 0.09, 0.14], roughness: 0.3};
const SAND = {baseColor: [0.62, 0.54, 0.42], roughness: 0.35};

/** A block from -1 to 1 along x and from 0 to `top`, one unit deep, less a half cylinder. */
function arch(radius: number, top: number) {
  const segments = 48;
  return parametricMesh(4, segments + 4, (u, v): Point => {
    // The first and last two rows make its feet and close its ends.
    const row = Math.round(v * (segments + 4));
    const angle = (Math.PI * Math.min(Math.max(row - 2, 0), segments)) / segments;
    const isFoot = row < 2 || row > segments + 2;
    const x = (isFoot ? 1 : radius) * Math.cos(angle);
    const corner = Math.round(4 * u) % 4;
    const isTop = corner >= 2 && row > 0 && row < segments + 4;
    return [x, isTop ? top : radius * Math.sin(angle), corner === 1 || corner === 2 ? 0.5 : -0.5];
  });
}

/** From -0.5 to 0.5 across, and from 0 to 1 up. */
function block() {
  return parametricMesh(4, 3, (u, v): Point => {
    const reach = v === 0 || v === 1 ? 0 : Math.SQRT1_2;
    const angle = 2 * Math.PI * ((u % 1) + 1 / 8);
    return [reach * Math.sin(angle), Math.round(v), reach * Math.cos(angle)];
  });
}

function tiles(parity: number): number[] {
  const side = (2 * HALF_WIDTH + 2 * WALL) / 8;
  return Array.from({length: 8 * Math.ceil(LENGTH / side)}, (_, tile) => [tile % 8, tile >> 3])
    .filter(([across, along]) => (across + along) % 2 === parity)
    .flatMap(([across, along]) =>
      pose([(across - 3.5) * side, -0.2, -(along + 0.5) * side], [side, 0.2, side])
    );
}

export function arcade(anari: ANARIDevice, dragon: ANARIGeometry): Shot {
  const [box, knot] = [block(), knotMesh()].map(mesh => newMeshGeometry(anari, mesh));
  const each = (count: number, poseAt: (z: number) => number[], offset = 0) =>
    Array.from({length: count}, (_, bay) => poseAt(-(bay + offset) * BAY)).flat();
  const side = HALF_WIDTH + WALL / 2;
  const outer = HALF_WIDTH + WALL;
  const span = BAY / 2;
  const stonework = [
    each(BAYS + 1, z => pose([side, 0, z], [WALL, IMPOST, 0.18 * BAY])),
    each(BAYS + 1, z => pose([side, IMPOST - 0.14, z], [WALL + 0.12, 0.14, 0.18 * BAY + 0.12])),
    each(BAYS + 1, z => pose([-HALF_WIDTH, 0, z], [0.3, CORNICE, 0.45])),
    pose([-HALF_WIDTH, CORNICE - 0.16, -LENGTH / 2], [0.42, 0.16, LENGTH]),
    pose([0, 0, -LENGTH], [2 * outer, CORNICE + outer, WALL]),
    pose([0, 0, 0], [2 * outer, CORNICE + outer, WALL]),
    pose([-0.55, 0, -6.3], [1.9, 0.45, 1.1], 0.35),
    each(4, z => pose([-1.7, 0, z], [0.5, 0.9, 0.5]), 3.5)
  ];
  const archOf = (radius: number, top: number) => newMeshGeometry(anari, arch(radius, top));
  const instance = [
    place(anari, box, PLASTER, stonework.flat()),
    place(
      anari,
      archOf(0.82, (CORNICE - IMPOST) / span),
      PLASTER,
      each(BAYS, z => pose([side, IMPOST, z], [span, span, WALL], Math.PI / 2), 0.5)
    ),
    place(
      anari,
      archOf(HALF_WIDTH / outer, 1),
      PLASTER,
      each(BAYS, z => pose([0, CORNICE, z], [outer, outer, BAY]), 0.5)
    ),
    place(
      anari,
      archOf(0.78, 0.95),
      PLASTER,
      each(BAYS, z => pose([0, CORNICE, z], [outer, outer, 0.45]), 1)
    ),
    place(anari, box, TEAL, pose([-side, 0, -LENGTH / 2], [WALL, CORNICE, LENGTH])),
    place(anari, box, CLAY, tiles(0)),
    place(anari, box, SAND, tiles(1)),
    place(anari, box, SEA, pose([0, -1.5, -LENGTH / 2], [120, 0.3, 120])),
    place(
      anari,
      dragon,
      {...FINISHES.brass, roughness: 0.28},
      pose([-0.55, 0.45, -6.3], 1.9, 0.35)
    ),
    place(
      anari,
      knot,
      FINISHES.coral,
      each(4, z => pose([-1.7, 0.9, z], 0.7, 0.9), 3.5)
    )
  ];
  const light = [
    anari.newLight('hdri', {radiance: newPanorama(anari, SKIES.daylight)}),
    anari.newLight('directional', {
      direction: [-1, -0.85, -0.3],
      color: [1, 0.92, 0.8],
      irradiance: 7,
      angularDiameter: 0.015
    })
  ];
  return {
    world: anari.newWorld({instance, light}),
    camera: aimed(anari, [0.35, 1.5, -1.5], [0.05, 1.5, -8], {fovy: 0.85}),
    renderer: {exposure: 1.2, bloomIntensity: 0.06},
    frames: 256
  };
}
