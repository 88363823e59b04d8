import type {Texture} from '@luma.gl/core';
import {gBufferReadWgsl, gBufferWgsl} from '../../../wgsl/common/g-buffer.ts';
import {bind, type Gpu, type Source} from '../../gpu/index.ts';
import {bsdfSource} from '../materials/source.ts';

const FORMAT = 'rgba32uint';
const RADIANCE_FORMAT = 'rgba32float';

export const gBufferWriteBindings = {
  materialTexture: bind.storageTexture(FORMAT),
  geometryTexture: bind.storageTexture(FORMAT),
  idTexture: bind.storageTexture(FORMAT)
};

export const gBufferReadBindings = {
  materialTexture: bind.texture('u32'),
  geometryTexture: bind.texture('u32'),
  idTexture: bind.texture('u32')
};

export const radianceWriteBindings = {radiance: bind.storageTexture(RADIANCE_FORMAT)};

export const gBufferSource: Source = [bsdfSource, gBufferWgsl];
export const gBufferReadSource: Source = [gBufferSource, gBufferReadWgsl];

/** What each pixel shows, and its radiance. Every channel is read from these. */
export class GBuffer {
  readonly size: readonly [number, number];
  readonly textures: Record<keyof typeof gBufferWriteBindings | 'radiance', Texture>;

  constructor(gpu: Gpu, size: readonly [number, number]) {
    const [width, height] = size;
    this.size = size;
    this.textures = {
      materialTexture: gpu.createStorageTexture({
        id: 'G-buffer materials',
        width,
        height,
        format: FORMAT
      }),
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

  destroy(): void {
    for (const texture of Object.values(this.textures)) texture.destroy();
  }
}
