// Moves whole images: into the pool with their levels, and out of what only the GPU can read.

import {Buffer, Texture} from '@luma.gl/core';
import type {Bitmap} from '../../../clusters/image-filter.ts';
import type {MipLevel} from '../../../clusters/image-tiles.ts';
import type {SamplerImage} from '../../../device/index.ts';
import {readTexelsWgsl, storeTilesWgsl} from '../../../wgsl/common/store-tiles.ts';
import {
  bind,
  type Gpu,
  kernel,
  Layout,
  nativeTexture,
  readBufferApart,
  WORD_BYTES
} from '../../gpu/index.ts';
import {ENCODINGS, type Encoding, tileSource} from './tile-layout.ts';
import type {TilePool} from './tile-pool.ts';

/** An image of which all texels are at hand. */
export type WholeImage = Exclude<SamplerImage, {tiles: unknown}>;

type OpaqueImage = Exclude<WholeImage, {texels: unknown}>;

const LEVEL = new Layout('Level', {size: 'vec2u', firstTile: 'u32', tailX: 'u32', encoding: 'u32'});
const REGION = new Layout('Region', {origin: 'vec2u', size: 'vec2u', encoding: 'u32'});
/** The side of the squares that an image is read back in. */
const REGION_SIZE = 1024;
const FORMATS = {srgb: 'rgba8unorm-srgb', unorm: 'rgba8unorm', float: 'rgba32float'} as const;

/** Whether the application has destroyed or closed it. */
export function isGone(image: SamplerImage): boolean {
  return 'texture' in image ? image.texture.destroyed : 'bitmap' in image && !image.bitmap.width;
}

/** The image as a texture that reads as linear values. A new one has no commands to be ordered with. */
function textureOf(gpu: Gpu, image: WholeImage, encoding: Encoding): Texture {
  if ('texture' in image) return image.texture;
  const {width, height} = image;
  const format = FORMATS[encoding];
  const usage = Texture.SAMPLE | Texture.COPY_DST | ('bitmap' in image ? Texture.RENDER : 0);
  const texture = gpu.memory.createTexture({id: 'image', width, height, format, usage});
  gpu.memory.use(() => {
    if ('bitmap' in image) texture.copyExternalImage({image: image.bitmap});
    else {
      const target = {texture: nativeTexture(texture)};
      const layout = {bytesPerRow: image.texels.byteLength / height};
      gpu.handle.queue.writeTexture(target, image.texels, layout, [width, height]);
    }
  });
  return texture;
}

export interface StoredImage {
  image: WholeImage;
  encoding: Encoding;
  levels: readonly Omit<MipLevel, 'tilesAcross' | 'tilesDown'>[];
  /** A `TILE_ENTRY` for each tile. */
  entries: Uint32Array;
}

/** Records the making of an image's mip levels into its tiles' slots. */
export function storeImage(gpu: Gpu, pool: TilePool, stored: StoredImage): void {
  const {image, encoding, levels} = stored;
  const storeTiles = kernel(gpu, 'store tiles', {
    bindings: {
      level: bind.uniform(LEVEL),
      entries: bind.read('array<u32>'),
      source: bind.texture('f32'),
      next: bind.storageTexture('rgba16float'),
      tiles: bind.storageTexture('rgba8unorm', '2d-array')
    },
    source: [tileSource, storeTilesWgsl]
  });
  const original = textureOf(gpu, image, encoding);
  const entries = gpu.memory.createBuffer({data: stored.entries.slice(), usage: Buffer.STORAGE});
  gpu.retire(entries, 'texture' in image ? undefined : original);

  const pass = gpu.encoder.beginComputePass({label: 'store image'});
  let source = original;
  for (const [index, {width, height, ...place}] of levels.entries()) {
    const data = LEVEL.pack([
      {...place, size: [width, height], encoding: ENCODINGS.indexOf(encoding)}
    ]);
    const level = gpu.memory.createBuffer({data, usage: Buffer.UNIFORM});
    // The second level is filtered from the original too, so the first needs no copy.
    const size = index === 0 ? {width: 1, height: 1} : {width, height};
    const next = gpu.createStorageTexture({...size, format: 'rgba16float'});
    const resources = {level, entries, source, next, tiles: pool.view};
    storeTiles.dispatchPixels(pass, resources, [width, height]);
    if (index > 0) source = next;
    gpu.retire(level, next);
  }
  pass.end();
}

/** A canvas would multiply a bitmap's colours by alpha, and so lose those of clear texels. */
async function readRegion(
  gpu: Gpu,
  image: OpaqueImage,
  encoding: Encoding,
  [x, y, width, height]: number[]
): Promise<ArrayBuffer> {
  if (isGone(image)) throw new Error('it was destroyed while in use');
  let source: Texture;
  if ('bitmap' in image) {
    const options = {premultiplyAlpha: 'none', colorSpaceConversion: 'none'} as const;
    const bitmap = await createImageBitmap(image.bitmap, x, y, width, height, options);
    source = textureOf(gpu, {...image, width, height, bitmap}, encoding);
    bitmap.close();
  } else source = image.texture;

  const readTexels = kernel(gpu, 'read texels', {
    bindings: {
      region: bind.uniform(REGION),
      source: bind.texture('f32'),
      output: bind.write('array<u32>')
    },
    source: [tileSource, readTexelsWgsl]
  });
  const size = [width, height];
  const origin = 'bitmap' in image ? [0, 0] : [x, y];
  const data = REGION.pack([{origin, size, encoding: ENCODINGS.indexOf(encoding)}]);
  const region = gpu.memory.createBuffer({data, usage: Buffer.UNIFORM});
  const texelBytes = (encoding === 'float' ? 4 : 1) * WORD_BYTES;
  const output = gpu.createBuffer('texels', width * height * texelBytes);
  try {
    return await readBufferApart(gpu, output, pass =>
      readTexels.dispatchPixels(pass, {region, source, output}, size)
    );
  } finally {
    for (const scratch of [region, output, ...('bitmap' in image ? [source] : [])])
      scratch.destroy();
  }
}

/** Reads a bitmap or a texture of any size into memory, a part at a time. */
export async function readImage(gpu: Gpu, image: OpaqueImage, encoding: Encoding): Promise<Bitmap> {
  const {width, height} = image;
  const Kind = encoding === 'float' ? Float32Array : Uint8Array;
  const texels = new Kind(width * height * 4);
  for (let top = 0; top < height; top += REGION_SIZE) {
    for (let left = 0; left < width; left += REGION_SIZE) {
      const size = [Math.min(width - left, REGION_SIZE), Math.min(height - top, REGION_SIZE)];
      const part = new Kind(await readRegion(gpu, image, encoding, [left, top, ...size]));
      for (let row = 0, stride = size[0] * 4; row < size[1]; row++) {
        texels.set(
          part.subarray(row * stride, (row + 1) * stride),
          ((top + row) * width + left) * 4
        );
      }
    }
  }
  return {width, height, texels};
}
