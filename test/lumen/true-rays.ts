// Rays for tests of distance fields, and what they meet among the source triangles.

import {Matrix4, Vector3, vec3} from '@math.gl/core';
import {expect} from 'vitest';
import {intersect} from '../support/ray-cast.ts';
import {countWhere} from '../support/scenes.ts';
import {seededRandom} from '../support/shapes.ts';

function randomDirection(random) {
  const [z, angle] = [2 * random() - 1, 2 * Math.PI * random()];
  return [Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z];
}

export const pointIn = ([low, high], random) =>
  low.map((least, axis) => least + random() * (high[axis] - least));

/** From within one box, towards points in another or else in all directions. */
export function raysFrom(box, count, target = undefined) {
  const random = seededRandom(count);
  return Array.from({length: count}, () => {
    const origin = pointIn(box, random);
    const direction = target
      ? [...new Vector3(pointIn(target, random)).subtract(origin).normalize()]
      : randomDirection(random);
    return {origin, direction};
  });
}

/** The first hit of each ray among the objects that `worldOf` takes. */
export function trueHits(objects, rays) {
  const hits = rays.map(() => ({distance: Infinity, placement: -1, normal: [0, 0, 0]}));
  const placements = objects.flatMap(({mesh, transforms}) => transforms.map(at => [mesh, at]));
  for (const [placement, [{positions, indices}, transform]] of placements.entries()) {
    const matrix = new Matrix4(transform);
    for (let first = 0; first < indices.length; first += 3) {
      const corners = Array.from(indices.subarray(first, first + 3), vertex =>
        matrix.transformAsPoint([...positions.subarray(3 * vertex, 3 * vertex + 3)])
      );
      const [one, other] = [1, 2].map(at => new Vector3(corners[at]).subtract(corners[0]));
      const radius = Math.max(one.len(), other.len());
      const normal = [...one.cross(other).normalize()];
      for (let at = 0; at < rays.length; at++) {
        if (!passesNear(rays[at], corners[0], radius)) continue;
        const [distance] = intersect([rays[at].origin, rays[at].direction], corners);
        if (distance > 0 && distance < hits[at].distance) hits[at] = {distance, placement, normal};
      }
    }
  }
  return hits;
}

function passesNear({origin, direction}, point, radius) {
  const x = point[0] - origin[0];
  const y = point[1] - origin[1];
  const z = point[2] - origin[2];
  const along = x * direction[0] + y * direction[1] + z * direction[2];
  return x * x + y * y + z * z - along * along <= radius * radius;
}

/**
 * A field encloses its surface, so hardly a ray may pass one, and only those that graze an edge may
 * end early. `tolerance` is measured along the surface's normal.
 */
export function expectHits(rays, found, truth, {tolerance, early = 0.03, late = 0}) {
  const overshoots = found.map((hit, at) => {
    const {distance, normal} = truth[at];
    if (distance === Infinity) return hit.isMiss ? 0 : -Infinity;
    if (hit.isMiss) return Infinity;
    return (hit.distance - distance) * Math.abs(vec3.dot(normal, rays[at].direction));
  });
  const shareWhere = isCounted => countWhere(overshoots, isCounted) / rays.length;
  expect(shareWhere((_, at) => truth[at].distance < Infinity)).toBeGreaterThan(0.2);
  expect(shareWhere(overshoot => !(overshoot <= tolerance))).toBeLessThanOrEqual(late);
  expect(shareWhere(overshoot => overshoot < -tolerance)).toBeLessThanOrEqual(early);
}

/** Rays that go on from where others have hit, on the side that those came from. */
export function bouncesOf(rays, truth) {
  const random = seededRandom(7);
  return truth.flatMap(({distance, normal: either}, at) => {
    if (distance === Infinity) return [];
    const {origin, direction} = rays[at];
    const normal = vec3.scale([], either, -Math.sign(vec3.dot(either, direction)));
    return {
      origin: vec3.scaleAndAdd([], origin, direction, distance * (1 - 1e-6)),
      direction: vec3.normalize([], vec3.add([], normal, randomDirection(random))),
      normal
    };
  });
}
