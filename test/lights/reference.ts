// Independent answers: sums over many small parts of each light.

import {cross, dot, unit} from '../support/numbers.ts';

/** The integral of `response(toLight)` over the solid angle of a quad, from either side. */
export function overQuad({position, edge1, edge2}, point, response, steps = 120) {
  const area = cross(edge1, edge2);
  let sum = 0;
  for (let at = 0; at < steps * steps; at++) {
    const [u, v] = [at % steps, Math.floor(at / steps)].map(step => (step + 0.5) / steps);
    const offset = point.map((own, i) => position[i] + u * edge1[i] + v * edge2[i] - own);
    const toLight = unit(offset);
    sum += (response(toLight) * Math.abs(dot(area, toLight))) / dot(offset, offset);
  }
  return sum / steps ** 2;
}

/** The integral of `response(toLight)` over a cone. */
export function overCone(axis, halfAngle, response, steps = 120) {
  const across = unit(cross(axis, [0.3, 0.5, 0.7]));
  const other = cross(axis, across);
  let sum = 0;
  for (let at = 0; at < steps * steps; at++) {
    const angle = (halfAngle * (Math.floor(at / steps) + 0.5)) / steps;
    const turn = (2 * Math.PI * at) / steps;
    const [x, y] = [Math.cos(turn), Math.sin(turn)].map(part => part * Math.sin(angle));
    const toLight = axis.map((part, i) => part * Math.cos(angle) + x * across[i] + y * other[i]);
    sum += response(toLight) * Math.sin(angle);
  }
  return (sum * halfAngle * 2 * Math.PI) / steps ** 2;
}

/** Of a texel's centre under an hdri's default axes: +X in the middle, +Z to its right. */
export function texelDirection(x, y, [width, height]) {
  const [turn, tilt] = [2 * Math.PI * ((x + 0.5) / width - 0.5), (Math.PI * (y + 0.5)) / height];
  return [Math.sin(tilt) * Math.cos(turn), Math.cos(tilt), Math.sin(tilt) * Math.sin(turn)];
}

/** A grey panorama, and the integral of its product with `response(toLight)`. */
export function panorama(dimensions, radianceAt) {
  const [width, height] = dimensions;
  const texels = Array.from({length: width * height}, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const direction = texelDirection(x, y, dimensions);
    return {direction, radiance: radianceAt(direction, x, y)};
  });
  const step = (2 * Math.PI ** 2) / texels.length;
  return {
    array: {
      data: Float32Array.from(texels.flatMap(({radiance}) => Array(3).fill(radiance))),
      dimensions
    },
    integrate: response =>
      texels.reduce(
        (sum, {direction, radiance}) =>
          sum + radiance * response(direction) * Math.hypot(direction[0], direction[2]) * step,
        0
      )
  };
}

export const cosineTo = normal => toLight => Math.max(dot(normal, toLight), 0);
