import type {ANARIDevice, ANARIFrame} from 'lumanari';
import {type ImageTexels, tileImage} from 'lumanari/clusters';
import {type Scene, SUN} from '../../examples/scenes/field.ts';
import {newMeshGeometry, parametricMesh} from '../../examples/scenes/meshes.ts';
import type {Case, Check} from '../harness/case.ts';
import {percent, srgbByte} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import {timeFrames} from '../harness/timing.ts';

const MEBIBYTE = 1 << 20;
/** The bar. Smaller images get a budget that is smaller in proportion. */
const FULL_SIDE = 8192;
const FULL_BUDGET_BYTES = 256 * MEBIBYTE;
/** The ground is four by two unit squares about the origin, each with its own image. */
const PATCHES = [-2, -1, 0, 1].flatMap(x => [-1, 0].map(z => ({x, z})));
const QUADS = 64;
/** In bytes of sRGB. One level coarser, the grain alone is off by ten or so. */
const SHARP_ERROR = 1;

/** Paving in a hue of its own, with a grain that differs at every texel. */
function paving(side: number, seed: number): ImageTexels {
  const texels = new Uint8Array(side * side * 4);
  const tint = [0, 2, 4].map(phase => 0.75 + 0.25 * Math.sin(phase + 2.4 * seed));
  const scramble = (x: number, y: number) => {
    const bits = Math.imul(x + 1, 0x9e3779b1) ^ Math.imul(y + seed * side, 0x85ebca6b);
    return Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d) >>> 26;
  };
  for (let y = 0, at = 0; y < side; y++) {
    for (let x = 0; x < side; x++, at += 4) {
      const along = x + (y & 32);
      const isJoint = along % 64 < 3 || y % 32 < 3;
      const shade = (isJoint ? 30 : 125 + scramble(along >> 6, y >> 5)) + scramble(x, y);
      for (let channel = 0; channel < 3; channel++) texels[at + channel] = shade * tint[channel];
      texels[at + 3] = 0xff;
    }
  }
  return {width: side, height: side, texels, srgb: true};
}

function newGround(anari: ANARIDevice, images: ImageTexels[]): Scene {
  const surfaces = PATCHES.map((patch, index) => {
    const uvs: number[] = [];
    const mesh = parametricMesh(QUADS, QUADS, (v, u) => {
      const [x, z] = [patch.x + u, patch.z + v];
      uvs.push(u, v);
      return [x, 0.03 * Math.sin(3 * x) * Math.sin(4 * z), z];
    });
    const color = anari.newSampler('image2D', {image: tileImage(images[index])});
    const geometry = newMeshGeometry(anari, {...mesh, uv0: Float32Array.from(uvs)});
    return anari.newSurface({geometry, material: anari.newMaterial('matte', {color})});
  });
  return {
    world: anari.newWorld({surface: surfaces, light: [anari.newLight('directional', SUN)]}),
    viewpoint: {position: [-1.9, 0.1, 0], direction: [1, -0.45, 0]}
  };
}

/** Looks down, at a texel a pixel, on a corner where four images meet, and compares every pixel. */
async function checkSharpness(
  anari: ANARIDevice,
  frame: ANARIFrame,
  images: ImageTexels[],
  cornerX: number
): Promise<Check> {
  const side = images[0].width;
  const [width, height] = frame.size;
  const [left, top] = [cornerX * side - (width >> 1), -(height >> 1)];
  const camera = anari.newCamera('orthographic', {
    position: [(left + width / 2) / side, 1, (top + height / 2) / side],
    direction: [0, -1, 0],
    up: [0, 0, -1],
    height: height / side
  });
  await frame.setParameters({camera}).commitParameters().settle();
  const {data} = await frame.map('albedo');

  let [sum, count] = [0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [column, row] = [left + (pixel % width), top + Math.floor(pixel / width)];
    const [x, z] = [Math.floor(column / side), Math.floor(row / side)];
    const image = images[PATCHES.findIndex(patch => patch.x === x && patch.z === z)];
    if (!image) continue;
    const texel = (row - z * side) * side + column - x * side;
    sum += (srgbByte(data[pixel * 3 + 1]) - image.texels[texel * 4 + 1]) ** 2;
    count++;
  }
  const error = Math.sqrt(sum / count);
  return {
    passed: error < SHARP_ERROR,
    description: `${error.toFixed(2)} of 255 RMS from the texels`
  };
}

export const textures: Case = {
  description: 'Ground with eight large images, close up, in a texture budget of a tenth of them',
  async *run(session) {
    const side = session.options.textureSize;
    const textureBudgetBytes = Math.ceil(FULL_BUDGET_BYTES * (side / FULL_SIDE) ** 2);
    const images = PATCHES.map((_, seed) => paving(side, seed));
    const anari = await session.device();
    const scene = newGround(anari, images);
    const {frame, timed} = newTimedFrame(session, {anari, scene, parameters: {textureBudgetBytes}});
    const work = `Eight textures of ${side}`;
    try {
      const start = performance.now();
      await frame.settle();
      const settleMilliseconds = performance.now() - start;
      const times = await timeFrames(timed, scene.viewpoint, session.options);
      await frame.settle();
      const picture = await session.savePicture(work, await frame.map('color'));
      const checks = [
        await checkSharpness(anari, frame, images, -1),
        await checkSharpness(anari, frame, images, 1)
      ];
      await session.savePicture(`${work}, close up`, await frame.map('color'));

      const statistics = await frame.readStatistics();
      const share = statistics.textureBytes / textureBudgetBytes;
      checks.push({passed: share <= 1, description: `${percent(share)} of the budget`});
      const value = statistics.textureBytes / MEBIBYTE;
      const details = {...statistics, settleMilliseconds};
      yield {work, value, unit: 'MiB', bar: 'sharp in 256 MiB', times, checks, picture, details};
    } finally {
      frame.destroy();
    }
  }
};
