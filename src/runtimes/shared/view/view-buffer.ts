import type {Buffer} from '@luma.gl/core';
import {mat4} from '@math.gl/core';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {viewWgsl} from '../../../wgsl/common/view.ts';
import {fogWgsl} from '../../../wgsl/post/fog.ts';
import {
  areAlike,
  bind,
  type Gpu,
  Layout,
  merge,
  SizedBuffer,
  type Source,
  structWgsl
} from '../../gpu/index.ts';
import type {View} from './view.ts';

export const VIEW = new Layout('View', {
  pixelFromWorld: 'mat4x4f',
  /** Where last frame's view saw what is now at a point. */
  previousPixelFromWorld: 'mat4x4f',
  originHigh: 'vec3f',
  pixelsPerUnit: 'f32',
  originLow: 'vec3f',
  farDepth: 'f32',
  forward: 'vec3f',
  /** 1 or 0. */
  perspective: 'f32',
  imageCorner: 'vec3f',
  near: 'f32',
  imagePerX: 'vec3f',
  far: 'f32',
  imagePerY: 'vec3f',
  apertureRadius: 'f32',
  size: 'vec2u',
  targetOffset: 'vec2u',
  imageOffset: 'vec2u',
  jitter: 'vec2f',
  previousJitter: 'vec2f',
  /** Where last frame's origin lies. */
  previousOrigin: 'vec3f',
  focusDistance: 'f32',
  previousForward: 'vec3f',
  fog: 'vec4f'
});

/** Shaders may assume that there are no infinities. */
const LARGEST_FLOAT = 3.4e38;

export const viewBindings = {views: bind.read('array<View>')};
export const viewSource: Source = [structWgsl(VIEW), mathWgsl, viewWgsl, fogWgsl];

/** What single precision loses of each coordinate. */
export function lowParts(point: readonly number[]): number[] {
  const [x, y, z] = point;
  return [x - Math.fround(x), y - Math.fround(y), z - Math.fround(z)];
}

function pixelsOf({size, targetOffset}: View) {
  return [size, targetOffset];
}

/** The views of one target, with those of the frame before. */
export class ViewBuffer {
  views: readonly View[] = [];
  /** Whether the frame before had views of the same pixels. */
  hasPrevious = false;
  buffer!: Buffer;
  readonly #gpu: Gpu;
  readonly #storage: SizedBuffer;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#storage = new SizedBuffer(gpu, 'views');
  }

  /** Call it once a frame, between passes. */
  update(views: readonly View[]): void {
    this.hasPrevious = areAlike(views.map(pixelsOf), this.views.map(pixelsOf));
    const words = VIEW.pack(
      views.map((view, index) => {
        const previous = this.hasPrevious ? this.views[index] : view;
        const moved = view.origin.map((value, axis) => value - previous.origin[axis]);
        return merge(view, {
          previousPixelFromWorld: mat4.translate([], previous.pixelFromWorld, moved),
          previousForward: previous.forward,
          previousJitter: previous.jitter,
          previousOrigin: moved.map(part => -part),
          far: Math.min(view.far, LARGEST_FLOAT),
          originHigh: view.origin,
          originLow: lowParts(view.origin),
          perspective: Number(view.perspective)
        });
      })
    );
    this.views = views;
    this.buffer = this.#storage.fit(words.byteLength);
    this.#gpu.uploads.write(this.buffer, 0, words);
  }

  destroy(): void {
    this.#storage.destroy();
  }
}
