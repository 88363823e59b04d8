import type {Texture} from '@luma.gl/core';
import {
  findOcclusionWgsl,
  occlusionTexelWgsl,
  readOcclusionWgsl
} from '../../../wgsl/lighting/ambient-occlusion.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  lazyKernel,
  type Passes,
  type Resources,
  type Source
} from '../../gpu/index.ts';
import {gBufferReadBindings, gBufferReadSource} from '../g-buffer/g-buffer.ts';
import {viewBindings, viewSource} from '../view/view-buffer.ts';
import {LIGHTING} from './layouts.ts';

const PIXELS = {mostRadius: 192, blur: 2};

/** How far away, in pixels, a surface can darken another. */
export const AMBIENT_OCCLUSION_REACH = PIXELS.mostRadius + PIXELS.blur;

const commonSource: Source = [viewSource, constantsWgsl('OCCLUSION', PIXELS), occlusionTexelWgsl];

export const occlusionBindings = {occlusionTexture: bind.texture('u32')};
/** Defines `openSkyAt`. */
export const occlusionSource: Source = [commonSource, readOcclusionWgsl];

const inputBindings = {...viewBindings, ...gBufferReadBindings, lighting: bind.uniform(LIGHTING)};

/** Finds how much of the sky each pixel of a G-buffer sees. */
export class AmbientOcclusion {
  readonly #gpu: Gpu;
  readonly #kernel;
  #texture: Texture;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#kernel = lazyKernel(gpu, 'ambient occlusion', {
      bindings: {...inputBindings, occlusionTexture: bind.storageTexture('r32uint')},
      source: [commonSource, gBufferReadSource, findOcclusionWgsl]
    });
    this.#texture = this.#createTexture([1, 1]);
  }

  get resources(): Resources<typeof occlusionBindings> {
    return {occlusionTexture: this.#texture};
  }

  prepare(): void {
    this.#kernel();
  }

  render(passes: Passes, inputs: Resources<typeof inputBindings>, size: readonly number[]): void {
    this.#fit(size);
    passes.compute('ambient occlusion', pass =>
      this.#kernel().dispatchPixels(pass, combine(inputs, this.resources), size)
    );
  }

  /** Gives its memory back until the next `render`. */
  rest(): void {
    this.#fit([1, 1]);
  }

  destroy(): void {
    this.#texture.destroy();
  }

  #fit(size: readonly number[]): void {
    if (this.#texture.width === size[0] && this.#texture.height === size[1]) return;
    this.#gpu.retire(this.#texture);
    this.#texture = this.#createTexture(size);
  }

  #createTexture([width, height]: readonly number[]): Texture {
    return this.#gpu.createStorageTexture({id: 'occlusion', width, height, format: 'r32uint'});
  }
}
