// Balls and boxes, whose shadows are known without triangles, and ways to look at what was drawn.

import {Matrix4, Vector3, vec3} from '@math.gl/core';
import {frameOf, lookingAt, worldOf} from '../support/scenes.ts';
import {blob, cube, placed} from '../support/shapes.ts';

export const SIZE = [96, 64];
export const CAMERA = lookingAt([1, 5, 5], [0, 0.2, 0]);
export const SUN = {direction: [-1, -1.5, -0.4]};

const MESHES = {ball: blob(12, 0), box: cube()};

export function shape(kind, pose, material) {
  return {kind, mesh: MESHES[kind], transforms: [placed(pose)], material};
}

export const floor = (side = 8) => shape('box', {at: [0, -side, 0], scale: [side, side, side]});

/** A ball in the air, a turned box that stands on the floor, and a wall far thinner than a pixel. */
export const shapes = () => [
  floor(),
  shape('ball', {at: [1.5, 1.3, 0], scale: [0.8, 0.8, 0.8]}),
  shape('box', {at: [-1.2, 0.6, -0.8], turn: [0, 0.5, 0], scale: [0.5, 0.6, 0.5]}),
  shape('box', {at: [0, 0.5, 1.8], scale: [0.002, 0.5, 0.8]}, {doubleSided: false})
];

/** Where a ray enters and leaves each kind of shape, in the shape's own space. */
const SPANS = {
  ball(origin, direction) {
    const [a, b] = [vec3.dot(direction, direction), vec3.dot(origin, direction)];
    const root = Math.sqrt(b * b - a * (vec3.dot(origin, origin) - 1));
    return [(-b - root) / a, (-b + root) / a];
  },
  box(origin, direction) {
    const ends = [0, 1, 2].map(axis =>
      [-1, 1].map(side => (side - origin[axis]) / direction[axis])
    );
    return [
      Math.max(...ends.map(pair => Math.min(...pair))),
      Math.min(...ends.map(pair => Math.max(...pair)))
    ];
  }
};

function wayToLight({direction, position}, point) {
  return position ? new Vector3(position).subtract(point) : new Vector3(direction).negate();
}

/** Whether the segment from a point to a light meets any shape but the one that the point is on. */
function blockerTest(objects, light) {
  const inverses = objects.map(({transforms}) => new Matrix4(transforms[0]).invert());
  const apply = (m, [x, y, z], w) =>
    [0, 1, 2].map(row => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w);
  return (point, own) => {
    const toLight = wayToLight(light, point);
    return objects.some(({kind}, index) => {
      if (index === own) return false;
      const [enters, leaves] = SPANS[kind](
        apply(inverses[index], point, 1),
        apply(inverses[index], toLight, 0)
      );
      return enters < leaves && leaves > 0 && (!light.position || enters < 1);
    });
  };
}

/** The point that each pixel shows, if any. */
export async function pointsOf(frame, {position, direction, height}) {
  const {data, width, height: rows} = await frame.map('depth');
  const forward = new Vector3(direction).normalize();
  const right = new Vector3(forward).cross([0, 1, 0]).normalize();
  const up = new Vector3(right).cross(forward);
  const perPixel = (height ?? 2 * Math.tan(Math.PI / 6)) / rows;
  return Array.from(data, (distance, pixel) => {
    if (distance === Infinity) return undefined;
    const across = new Vector3(right).scale(((pixel % width) + 0.5 - width / 2) * perPixel);
    across.addScaledVector(up, (rows / 2 - Math.floor(pixel / width) - 0.5) * perPixel);
    if (height) return across.addScaledVector(forward, distance).add(position);
    return across.add(forward).normalize().scale(distance).add(position);
  });
}

/** A frame with shadows, lit by its lights alone. */
export function shadowedFrame(
  anari,
  objects,
  lights,
  {camera = CAMERA, size = SIZE, ...renderer} = {}
) {
  const light = lights.map(([subtype, parameters]) => anari.newLight(subtype, parameters));
  const direct = {shadows: true, ambientRadiance: 0, ambientOcclusion: false, ...renderer};
  return frameOf(anari, worldOf(anari, objects, light), camera, direct, size);
}

/** For each pixel of the last render, RGB of the light that reaches it over all that could; NaN where none could. */
export async function litShares(anari, frame) {
  const {data} = await frame.map('radiance');
  const {world, camera, renderer} = frame.state;
  const {pixelError, lodLevel} = renderer.state;
  const unshadowed = frameOf(
    anari,
    world,
    CAMERA,
    {pixelError, lodLevel, ambientRadiance: 0, ambientOcclusion: false},
    frame.size
  );
  unshadowed.setParameter('camera', camera).commitParameters();
  await unshadowed.settle();
  const all = (await unshadowed.map('radiance')).data;
  unshadowed.destroy();
  return Array.from({length: data.length / 4}, (_, pixel) =>
    [0, 1, 2].map(channel => data[4 * pixel + channel] / all[4 * pixel + channel])
  );
}

/**
 * Compares a frame with rays to one light. A pixel counts only if rays from `reach` pixels to each
 * side of it, as the light sees it, agree.
 */
export async function compareWithRays(
  anari,
  frame,
  objects,
  light,
  {camera = CAMERA, reach = 2} = {}
) {
  const points = await pointsOf(frame, camera);
  const ids = (await frame.map('instanceId')).data;
  const normals = (await frame.map('normal')).data;
  const shares = await litShares(anari, frame);
  const isBlocked = blockerTest(objects, light);
  const counts = {shadowed: 0, acne: 0, leaks: 0};
  for (const [pixel, point] of points.entries()) {
    const [share] = shares[pixel];
    if (!point || Number.isNaN(share)) continue;
    const blocked = isBlocked(point, ids[pixel]);
    const isWrong = blocked ? share > 0.3 : share < 0.7;
    counts.shadowed += blocked && !isWrong;
    if (!isWrong) continue;

    const toLight = wayToLight(light, point).normalize();
    const facing = toLight.dot([...normals.subarray(3 * pixel, 3 * pixel + 3)]);
    const pixelSize =
      (camera.height ?? 2 * Math.tan(Math.PI / 6) * point.distance(camera.position)) /
      frame.size[1];
    const side = new Vector3(toLight).cross([0.1, 0.2, 1]).normalize();
    const sides = [side, new Vector3(side).cross(toLight)];
    const isAtEdge = Array.from({length: 8}, (_, at) =>
      new Vector3(point)
        .addScaledVector(sides[0], Math.cos((at * Math.PI) / 4) * reach * pixelSize)
        .addScaledVector(sides[1], Math.sin((at * Math.PI) / 4) * reach * pixelSize)
    ).some(near => isBlocked(near, ids[pixel]) !== blocked);
    // Where the light grazes a ball, its facets decide.
    if (!isAtEdge && (objects[ids[pixel]].kind === 'box' || facing > 0.2))
      counts[blocked ? 'leaks' : 'acne']++;
  }
  return counts;
}
