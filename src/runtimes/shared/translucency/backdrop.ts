import type {Texture, TextureView} from '@luma.gl/core';
import {
  blurBackdropWgsl,
  copyBackdropWgsl,
  stackWgsl
} from '../../../wgsl/translucency/backdrop.ts';
import {bind, combine, constantsWgsl, type Gpu, kernel, type Resources} from '../../gpu/index.ts';
import {type GBuffer, gBufferReadBindings, gBufferReadSource} from '../g-buffer/index.ts';
import {reprojectionSource, TextureHistory} from '../post/index.ts';
import {type ViewBuffer, viewBindings} from '../view/index.ts';
import {type Layers, layeringBindings} from './layers.ts';

const FORMAT = 'rgba32float';
const STACK_FORMAT = 'rgba32uint';
/** The last blurs with a deviation of about 40 pixels. */
const BLUR_LEVELS = 7;

/** The layers of its texture. Only a world with films has those after the first. */
const PICTURES = ['opaque', 'filmColor', 'filmPlace'] as const;

/** In pixels. */
export const MAX_REFRACTION_SHIFT = 384;
/** How many pixels away a refracted pixel may draw from. */
export const REFRACTION_REACH = MAX_REFRACTION_SHIFT + 2 ** BLUR_LEVELS;

export const backdropSource = [
  constantsWgsl('', {MAX_REFRACTION_SHIFT}),
  constantsWgsl('PICTURE', PICTURES),
  stackWgsl
];

const picturesToWrite = bind.storageTexture(FORMAT, '2d-array');

export const filmBindings = {backdrop: picturesToWrite, stacks: bind.texture('u32')};

export const backdropBindings = {
  backdrop: bind.layers('f32'),
  stacks: bind.texture('u32'),
  previousStacks: bind.texture('u32')
};

export function copyKernel(gpu: Gpu) {
  return kernel(gpu, 'copy backdrop', {
    bindings: {
      ...viewBindings,
      ...gBufferReadBindings,
      ...layeringBindings,
      keys: bind.read('array<u32>'),
      radiance: bind.texture('f32'),
      backdrop: picturesToWrite,
      stacks: bind.storageTexture(STACK_FORMAT)
    },
    source: [gBufferReadSource, reprojectionSource, backdropSource, copyBackdropWgsl]
  });
}

export function blurKernel(gpu: Gpu) {
  return kernel(gpu, 'blur backdrop', {
    bindings: {finer: bind.layers('f32'), coarser: picturesToWrite},
    source: blurBackdropWgsl
  });
}

/** The opaque picture and the films before it, at every blur that rough glass may give them. */
export class Backdrop {
  readonly hasFilms: boolean;
  readonly #gpu: Gpu;
  readonly #picture: Texture;
  readonly #stacks: TextureHistory;
  readonly #levels: TextureView[];

  constructor(gpu: Gpu, size: readonly [number, number], hasFilms: boolean) {
    const [width, height] = size;
    const mipLevels = Math.min(Math.floor(Math.log2(Math.max(width, height))) + 1, BLUR_LEVELS);
    this.hasFilms = hasFilms;
    this.#gpu = gpu;
    this.#picture = gpu.createStorageTexture({
      id: 'backdrop',
      dimension: '2d-array',
      width,
      height,
      depth: hasFilms ? PICTURES.length : 1,
      mipLevels,
      format: FORMAT
    });
    this.#stacks = new TextureHistory(gpu, 'layer stacks', STACK_FORMAT, size);
    this.#levels = gpu.createLevelViews(this.#picture);
  }

  get textures(): Resources<typeof backdropBindings> {
    const {latest, next} = this.#stacks;
    return {backdrop: this.#picture, stacks: latest, previousStacks: next};
  }

  get filmTextures(): Resources<typeof filmBindings> {
    return {backdrop: this.#levels[0], stacks: this.#stacks.latest};
  }

  /** Call it once for each drawing, before the rest. */
  advance(): void {
    this.#stacks.advance();
  }

  copy(pass: GPUComputePassEncoder, gBuffer: GBuffer, views: ViewBuffer, layers: Layers): void {
    const resources = combine(gBuffer.textures, {
      views: views.buffer,
      layering: layers.layering.buffer,
      keys: layers.keys,
      backdrop: this.#levels[0],
      stacks: this.#stacks.latest
    });
    copyKernel(this.#gpu).dispatchPixels(pass, resources, gBuffer.size);
  }

  blur(pass: GPUComputePassEncoder): void {
    const {width, height} = this.#picture;
    for (let level = 1; level < this.#levels.length; level++) {
      const resources = {finer: this.#levels[level - 1], coarser: this.#levels[level]};
      const size = [width, height].map(pixels => Math.max(pixels >> level, 1));
      blurKernel(this.#gpu).dispatchPixels(pass, resources, size);
    }
  }

  destroy(): void {
    for (const resource of [...this.#levels, this.#picture, this.#stacks]) resource.destroy();
  }
}
