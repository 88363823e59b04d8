import {sumOf} from '../support/numbers.ts';
import {frameOf, pixelOf} from '../support/scenes.ts';

export const SIDE = 33;
export const UP = [0, 1, 0];
export const WHITE = {baseColor: [1, 1, 1], metallic: 0, specular: 0};

/** Looks at the plane y = 0 from +z, so that the pixel (16 + x, 16 + z) shows the point (x, 0, z). */
export function floorView(tilt = 0) {
  const toView = [0, Math.cos(tilt), Math.sin(tilt)];
  const camera = {
    position: toView.map(part => 60 * part),
    direction: toView.map(part => -part),
    up: [0, 0, -1],
    height: SIDE * Math.cos(tilt),
    aspect: 1 / Math.cos(tilt)
  };
  return {toView, camera};
}

export function floorOf(anari, material) {
  return anari.newSurface({
    geometry: anari.newGeometry('quad', {width: 100}),
    material: anari.newMaterial('physicallyBased', material)
  });
}

/** Resolves to a function that gives the red radiance at a point of the floor. */
export async function lightFloor(anari, material, light, tilt = 0) {
  const world = anari.newWorld({surface: floorOf(anari, material), light});
  const frame = frameOf(anari, world, floorView(tilt).camera, {}, [SIDE, SIDE]);
  const radiance = await frame.map('radiance');
  return ([x, , z]) => pixelOf(radiance, 16 + x, 16 + z)[0];
}

/** Every third point of the floor. */
export const POINTS = Array.from({length: 121}, (_, at) => [
  3 * (at % 11) - 15,
  0,
  3 * Math.floor(at / 11) - 15
]);

/** The signed and the absolute difference, as shares of the expected total. */
export function differences(actual, expected) {
  const each = Array.from(expected, (value, at) => actual[at] - value);
  return {bias: sumOf(each) / sumOf(expected), error: sumOf(each.map(Math.abs)) / sumOf(expected)};
}

/** Mean red radiance over so many cells each way, in which noise and the sampling of edges cancel. */
export async function cellsOf(frame, count: number) {
  const {data, width} = await frame.map('radiance');
  const side = width / count;
  const cells = new Array(count ** 2).fill(0);
  for (let pixel = 0; pixel < width ** 2; pixel++) {
    const [x, y] = [pixel % width, pixel / width].map(at => Math.floor(at / side));
    cells[y * count + x] += data[4 * pixel] / side ** 2;
  }
  return cells;
}
