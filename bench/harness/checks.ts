import {Vector3} from '@math.gl/core';
import {type ANARIFrame, NO_ID} from 'lumanari';
import {type ClusterMesh, decodeCluster, selectCut} from 'lumanari/clusters';
import {FOVY, GROUND_ID, groundSide, type Viewpoint} from '../../examples/scenes/field.ts';
import type {Check} from './case.ts';

/** 0.7 (0.5 + 3 cos θ / π), with cos θ = 2 / √6. */
export const LIT_GROUND_RADIANCE = 0.896;
const RADIANCE_TOLERANCE = 0.005;
/** Rays that meet the ground this near to its edge may go either way. */
const GROUND_INTERIOR = 0.99;
const LEAST_KEPT_SHARE = 0.95;

export function srgbByte(linear: number): number {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
}

export function linearOf(byte: number): number {
  const encoded = byte / 255;
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

export function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** A stage that did not run, or has another name, would otherwise seem to meet its bar. */
export function checkTimed(milliseconds: number): Check {
  return {passed: milliseconds > 0, description: 'the stage was timed'};
}

/** The pixels whose rays, at the height `y`, are inside the square of `side` about the y axis. */
export function pixelsOverSquare(
  {position, direction}: Viewpoint,
  [width, height]: readonly number[],
  {side, y}: {side: number; y: number}
): number[] {
  const forward = new Vector3(direction).normalize();
  const right = forward.clone().cross([0, 1, 0]).normalize();
  const up = right.clone().cross(forward);
  const pixelSize = (2 * Math.tan(FOVY / 2)) / height;
  const reach = (GROUND_INTERIOR * side) / 2;
  const pixels = [];
  for (let row = 0; row < height; row++) {
    // The camera does not roll, so a row's rays all reach that height at once.
    const middle = up
      .clone()
      .scale((height / 2 - row - 0.5) * pixelSize)
      .add(forward);
    const distance = (y - position[1]) / middle[1];
    const [x, , z] = middle.scale(distance).add(position);
    const [stepX, , stepZ] = right.clone().scale(distance * pixelSize);
    for (let column = 0; distance > 0 && column < width; column++) {
      const across = column + 0.5 - width / 2;
      if (Math.abs(x + across * stepX) < reach && Math.abs(z + across * stepZ) < reach)
        pixels.push(row * width + column);
    }
  }
  return pixels;
}

/** Checks the last frame of a field of `size` against what is known of it in closed form. */
export async function checkField(
  frame: ANARIFrame,
  viewpoint: Viewpoint,
  size: number
): Promise<Check[]> {
  const {data: ids} = await frame.map('objectId');
  const {data: radiance} = await frame.map('radiance');
  const overGround = pixelsOverSquare(viewpoint, frame.size, {side: groundSide(size), y: 0});
  const holes = overGround.filter(pixel => ids[pixel] === NO_ID).length;
  const ground = overGround.filter(pixel => ids[pixel] === GROUND_ID);
  const brightest = ground.reduce((most, pixel) => Math.max(most, radiance[pixel * 4]), 0);
  const hidden = 1 - (ground.length + holes) / overGround.length;
  return [
    {
      passed: Math.abs(brightest - LIT_GROUND_RADIANCE) < RADIANCE_TOLERANCE,
      description: `lit ground ${brightest.toFixed(3)}`
    },
    {passed: holes === 0, description: `${holes} holes`},
    {passed: hidden > 0, description: `objects hide ${percent(hidden)} of it`}
  ];
}

/** The pixels of the last frame that show a surface. */
export async function coveredPixels(frame: ANARIFrame): Promise<number> {
  const {data} = await frame.map('depth');
  return data.filter(Number.isFinite).length;
}

/** Decodes the finest level. A scan loses the few triangles that have no area on the grid. */
export function checkFinestLevel(mesh: ClusterMesh, sourceCount: number): Check {
  const count = selectCut(mesh, () => true).reduce(
    (sum, cluster) => sum + decodeCluster(mesh, cluster).indices.length / 3,
    0
  );
  return {
    passed: count === mesh.triangleCount && count > LEAST_KEPT_SHARE * sourceCount,
    description: `finest level has ${count} of ${sourceCount} triangles`
  };
}
