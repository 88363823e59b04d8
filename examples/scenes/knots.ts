// A scene that needs no file: a field of finely ribbed knots in a few materials.

import {Vector3} from '@math.gl/core';
import type {SourceMesh} from 'lumanari/clusters';
import {fieldTransforms, type Point} from './field.ts';
import {parametricMesh, standOnOrigin, withSmoothNormals} from './meshes.ts';

/** Parameters of `physicallyBased` materials. */
export const FINISHES = {
  coral: {baseColor: [0.85, 0.25, 0.08], metallic: 0, roughness: 0.35},
  teal: {baseColor: [0.03, 0.4, 0.45], metallic: 0, roughness: 0.3},
  brass: {baseColor: [0.95, 0.68, 0.25], metallic: 1, roughness: 0.35},
  ivory: {baseColor: [0.8, 0.78, 0.72], metallic: 0, roughness: 0.5},
  indigo: {baseColor: [0.1, 0.16, 0.55], metallic: 0, roughness: 0.3}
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

/** One unit across, standing on the origin. */
export function knotMesh(): SourceMesh {
  return withSmoothNormals(standOnOrigin(parametricMesh(72, 900, ropePoint)));
}

/** The matrices of a field of `size` by `size`, dealt out so that neighbours differ in finish. */
export function fieldByFinish(size: number) {
  const transforms = fieldTransforms(size);
  const finishes = Object.entries(FINISHES);
  const finishOf = (placement: number) =>
    (2 * Math.floor(placement / size) + (placement % size)) % finishes.length;
  return finishes.map(([name, finish], index) => ({
    name,
    finish,
    transform: transforms.filter((_, element) => finishOf(element >> 4) === index)
  }));
}
