import type {Texture} from '@luma.gl/core';
import {lastLightWgsl} from '../../../wgsl/lumen/last-light.ts';
import {buildPyramidWgsl, nearnessWgsl} from '../../../wgsl/lumen/rays/depth-pyramid.ts';
import {traceScreenWgsl} from '../../../wgsl/lumen/rays/trace-screen.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  kernel,
  type Passes,
  roundUp,
  type Source
} from '../../gpu/index.ts';
import {
  gBufferReadBindings,
  gBufferReadSource,
  type PaintJob,
  reprojectionSource,
  viewBindings,
  viewSource
} from '../../shared/index.ts';
import {textureBytes} from '../memory.ts';
import type {LumenState} from '../parameters.ts';

const PYRAMID_LEVELS = 5;
const COARSEST_SQUARE = 2 ** PYRAMID_LEVELS;
export const LAST_LIGHT_FORMAT = 'rg32uint';

export const pyramidSource: Source = [
  viewSource,
  gBufferReadSource,
  constantsWgsl('', {PYRAMID_LEVELS}),
  nearnessWgsl
];

export const lastLightBindings = {...gBufferReadBindings, lastLight: bind.texture('u32')};
export const lastLightSource: Source = [gBufferReadSource, reprojectionSource, lastLightWgsl];

export const screenBindings = {...lastLightBindings, depthPyramid: bind.texture('f32')};
/** Defines `traceScreen`. */
export const screenSource: Source = [pyramidSource, lastLightSource, traceScreenWgsl];

/** The screen as rays see it: the nearest depths of this frame, and the light of the last. */
export class Screen {
  readonly #gpu: Gpu;
  readonly #kernel;
  #textures: {depthPyramid: Texture; lastLight: Texture} | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#kernel = kernel(gpu, 'nearest depths', {
      bindings: {
        ...viewBindings,
        ...gBufferReadBindings,
        depthPyramid: bind.storageTexture('r32float')
      },
      source: [pyramidSource, buildPyramidWgsl]
    });
  }

  /** Read it after `update`. Shading writes `lastLight`. */
  get resources(): {depthPyramid: Texture; lastLight: Texture} {
    if (!this.#textures) throw new Error('The screen has not been updated.');
    return this.#textures;
  }

  get bytes(): number {
    return textureBytes(Object.values(this.#textures ?? {}));
  }

  update(passes: Passes, {gBuffer, views}: PaintJob<LumenState>): void {
    const [across, down] = gBuffer.size.map(side => roundUp(side, COARSEST_SQUARE));
    const [width, height] = gBuffer.size;
    const old = this.#textures;
    if (old?.lastLight.width !== width || old.lastLight.height !== height) {
      const gpu = this.#gpu;
      gpu.retire(old?.depthPyramid, old?.lastLight);
      this.#textures = {
        depthPyramid: gpu.createStorageTexture({
          id: 'nearest depths',
          width: (across * 3) / 4,
          height: down / 2,
          format: 'r32float'
        }),
        lastLight: gpu.createStorageTexture({
          id: 'last light',
          width,
          height,
          format: LAST_LIGHT_FORMAT
        })
      };
    }
    const resources = combine(gBuffer.textures, this.resources, {views: views.buffer});
    passes.compute('screenTraces', pass =>
      this.#kernel.dispatch(pass, resources, across / COARSEST_SQUARE, down / COARSEST_SQUARE)
    );
  }

  destroy(): void {
    for (const texture of Object.values(this.#textures ?? {})) texture.destroy();
  }
}
