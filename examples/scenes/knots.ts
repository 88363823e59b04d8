// A scene that needs no file: a field of finely ribbed knots in a few materials.

import {Vector3} from '@math.gl/core';
import type {ANARIDevice} from 'lumanari';
import {fieldTransforms, groundSide, type Point, type Scene} from './field.ts';
import {newMeshGeometry, parametricMesh, standOnOrigin, withSmoothNormals} from './meshes.ts';

const FINISHES = [
  {baseColor: [0.85, 0.25, 0.08], metallic: 0, roughness: 0.35},
  {baseColor: [0.03, 0.4, 0.45], metallic: 0, roughness: 0.3},
  {baseColor: [0.95, 0.68, 0.25], metallic: 0.8, roughness: 0.45},
  {baseColor: [0.8, 0.78, 0.72], metallic: 0, roughness: 0.5},
  {baseColor: [0.1, 0.16, 0.55], metallic: 0, roughness: 0.3}
];

export const KNOTS_SKY = {
  ambientColor: [0.7, 0.8, 1],
  ambientRadiance: 0.25,
  background: [0.03, 0.036, 0.05, 1]
};

function trefoil(angle: number): Vector3 {
  const radius = 2 + Math.cos(3 * angle);
  return new Vector3(
    radius * Math.sin(2 * angle),
    radius * Math.cos(2 * angle),
    Math.sin(3 * angle)
  );
}

/** A rope of twisted strands along the knot. Both seams wrap exactly, so they weld. */
function ropePoint(u: number, v: number): Point {
  const [around, along] = [u, v].map(fraction => 2 * Math.PI * (fraction % 1));
  const center = trefoil(along);
  const tangent = trefoil(along + 1e-4)
    .subtract(center)
    .normalize();
  const side = tangent.clone().cross([0, 0, 1]).normalize();
  const up = tangent.cross(side);
  const radius = 0.48 + 0.12 * Math.abs(Math.sin(3 * around + 36 * along));
  center.addScaledVector(side, radius * Math.cos(around));
  center.addScaledVector(up, radius * Math.sin(around));
  return [center.x, center.y, center.z];
}

/** `size` by `size` knots, with one at the origin if `size` is odd. */
export function newKnots(anari: ANARIDevice, size: number): Scene {
  const knot = withSmoothNormals(standOnOrigin(parametricMesh(72, 900, ropePoint)));
  const geometry = newMeshGeometry(anari, knot);
  const transforms = fieldTransforms(size);
  const finishOf = (placement: number) =>
    (2 * Math.floor(placement / size) + (placement % size)) % FINISHES.length;
  const instances = FINISHES.map((finish, index) => {
    const material = anari.newMaterial('physicallyBased', finish);
    const surface = anari.newSurface({name: 'knot', geometry, material});
    const transform = transforms.filter((_, element) => finishOf(element >> 4) === index);
    return anari.newInstance({group: anari.newGroup({surface: [surface]}), transform});
  });
  const ground = anari.newSurface({
    name: 'ground',
    geometry: anari.newGeometry('quad', {width: groundSide(size)}),
    material: anari.newMaterial('matte', {color: [0.06, 0.065, 0.08]})
  });
  const light = [
    {direction: [-1, -1.6, -1.2], color: [1, 0.93, 0.82], irradiance: 3},
    {direction: [1.2, -0.5, 1], color: [0.5, 0.7, 1], irradiance: 1.5}
  ].map(parameters => anari.newLight('directional', parameters));
  return {
    world: anari.newWorld({surface: [ground], instance: instances, light}),
    viewpoint: {position: [1.7, 1.9, 2.9], direction: [-1.7, -1.15, -2.9]}
  };
}
