import type {Texture} from '@luma.gl/core';
import {gBufferReadWgsl, gBufferWgsl, gBufferWriteWgsl} from '../../../wgsl/common/g-buffer.ts';
import {loadLobesWgsl, storeLobesWgsl} from '../../../wgsl/materials/g-buffer-lobes.ts';
import {
  bind,
  constantsWgsl,
  type Features,
  type Gpu,
  roundUp,
  type Source
} from '../../gpu/index.ts';
import {bsdfSource, shadingStructSource} from '../materials/source.ts';

const FORMAT = 'rgba32uint';
const RADIANCE_FORMAT = 'rgba32float';
const TEXEL_BYTES = 16;
const ROW_ALIGNMENT = 256;

/** Of `materialTexture`, since a shader may write only four textures. */
const LAYERS = ['material', 'motion', 'coats', 'finish'] as const;

function layerCountFor(features: Features): number {
  if (features.HAS_IRIDESCENCE || features.HAS_ANISOTROPY) return LAYERS.indexOf('finish') + 1;
  return LAYERS.indexOf(features.HAS_CLEARCOAT || features.HAS_SHEEN ? 'coats' : 'motion') + 1;
}

export const gBufferWriteBindings = {
  materialTexture: bind.storageTexture(FORMAT, '2d-array'),
  geometryTexture: bind.storageTexture(FORMAT),
  idTexture: bind.storageTexture(FORMAT)
};

export const gBufferReadBindings = {
  materialTexture: bind.layers('u32'),
  geometryTexture: bind.texture('u32'),
  idTexture: bind.texture('u32')
};

export const radianceWriteBindings = {radiance: bind.storageTexture(RADIANCE_FORMAT)};

export const gBufferSource: Source = [
  shadingStructSource,
  constantsWgsl('LAYER', LAYERS),
  gBufferWgsl
];
export const gBufferReadSource: Source = [gBufferSource, gBufferReadWgsl];
export const gBufferWriteSource: Source = [gBufferSource, gBufferWriteWgsl];

/** These two carry every lobe. They need a world's features, and a G-buffer fitted to them. */
export const gBufferShadingSource: Source = [gBufferReadSource, bsdfSource, loadLobesWgsl];
export const gBufferLobeWriteSource: Source = [gBufferWriteSource, storeLobesWgsl];

/** WebGPU may clear a new texture from a buffer as large as it, which fails past the limit on those. */
function checkSize(gpu: Gpu, [width, height]: readonly [number, number]): void {
  const mostRows = Math.floor(
    gpu.handle.limits.maxBufferSize / roundUp(width * TEXEL_BYTES, ROW_ALIGNMENT)
  );
  if (height > mostRows) {
    throw new Error(
      `A frame of ${width} × ${height} is more than the ${width * mostRows} pixels that this ` +
        'device allows; render it in parts with frame.exportTiles.'
    );
  }
}

/** What each pixel shows, and its radiance. Every channel is read from these. */
export class GBuffer {
  readonly size: readonly [number, number];
  readonly textures: Record<keyof typeof gBufferWriteBindings | 'radiance', Texture>;
  readonly #gpu: Gpu;

  constructor(gpu: Gpu, size: readonly [number, number]) {
    checkSize(gpu, size);
    const [width, height] = size;
    this.size = size;
    this.#gpu = gpu;
    this.textures = {
      materialTexture: this.#createLayers(layerCountFor({})),
      geometryTexture: gpu.createStorageTexture({
        id: 'G-buffer geometry',
        width,
        height,
        format: FORMAT
      }),
      idTexture: gpu.createStorageTexture({id: 'G-buffer ids', width, height, format: FORMAT}),
      radiance: gpu.createStorageTexture({id: 'radiance', width, height, format: RADIANCE_FORMAT})
    };
  }

  /** Keeps room for the lobes that a world has, and no more. May replace `materialTexture`. */
  fit(features: Features): void {
    const count = layerCountFor(features);
    if (count === this.textures.materialTexture.depth) return;
    this.#gpu.retire(this.textures.materialTexture);
    this.textures.materialTexture = this.#createLayers(count);
  }

  destroy(): void {
    for (const texture of Object.values(this.textures)) texture.destroy();
  }

  #createLayers(depth: number): Texture {
    const [width, height] = this.size;
    const id = 'G-buffer materials';
    return this.#gpu.createStorageTexture({
      id,
      dimension: '2d-array',
      width,
      height,
      depth,
      format: FORMAT
    });
  }
}
