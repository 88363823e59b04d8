import {Buffer, Texture} from '@luma.gl/core';
import type {SamplerImage} from '../../../device/index.ts';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {storeTilesWgsl} from '../../../wgsl/common/store-tiles.ts';
import {
  bind,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  nativeTexture,
  unpackerWgsl
} from '../../gpu/index.ts';
import {type Encoding, type MipLevel, TILE_ENTRY, TILE_SIZE} from './tile-layout.ts';
import type {TilePool} from './tile-pool.ts';

const LEVEL = new Layout('Level', {size: 'vec2u', firstEntry: 'u32', encodesSrgb: 'u32'});

function storeTilesKernel(gpu: Gpu, {format}: TilePool) {
  return kernel(gpu, `store ${format} tiles`, {
    bindings: {
      level: bind.uniform(LEVEL),
      entries: bind.read('array<u32>'),
      source: bind.texture('f32'),
      next: bind.storageTexture('rgba16float'),
      tiles: bind.storageTexture(format, '2d-array')
    },
    source: [constantsWgsl('', {TILE_SIZE}), unpackerWgsl(TILE_ENTRY), mathWgsl, storeTilesWgsl]
  });
}

/** The image as a texture that reads as linear values. A new one has no commands to be ordered with. */
function uploadImage(gpu: Gpu, image: SamplerImage, encoding: Encoding): Texture {
  if ('texture' in image) return image.texture;
  const {width, height} = image;
  const format = ({srgb: 'rgba8unorm-srgb', unorm: 'rgba8unorm', float: 'rgba32float'} as const)[
    encoding
  ];
  const usage = Texture.SAMPLE | Texture.COPY_DST | ('bitmap' in image ? Texture.RENDER : 0);
  const texture = gpu.graphics.createTexture({id: 'image', width, height, format, usage});
  if ('bitmap' in image) texture.copyExternalImage({image: image.bitmap});
  else if ('texels' in image) {
    const {texels} = image;
    const layout = {bytesPerRow: texels.byteLength / height};
    gpu.handle.queue.writeTexture({texture: nativeTexture(texture)}, texels, layout, [
      width,
      height
    ]);
  }
  return texture;
}

/** Records the making of an image's mip levels into the tiles that its table names. */
export function storeImage(
  gpu: Gpu,
  pool: TilePool,
  {
    image,
    encoding,
    levels,
    table
  }: {image: SamplerImage; encoding: Encoding; levels: MipLevel[]; table: Uint32Array}
): void {
  const original = uploadImage(gpu, image, encoding);
  const entries = gpu.graphics.createBuffer({data: table, usage: Buffer.STORAGE});
  const scratch: {destroy(): void}[] = 'texture' in image ? [entries] : [entries, original];

  const pass = gpu.encoder.beginComputePass({label: 'store image'});
  let source = original;
  for (const [index, {width, height, firstEntry}] of levels.entries()) {
    const data = LEVEL.pack([
      {size: [width, height], firstEntry, encodesSrgb: Number(encoding === 'srgb')}
    ]);
    const level = gpu.graphics.createBuffer({data, usage: Buffer.UNIFORM});
    // The second level is filtered from the original too, so the first needs no copy.
    const size = index === 0 ? {width: 1, height: 1} : {width, height};
    const next = gpu.createStorageTexture({...size, format: 'rgba16float'});
    const resources = {level, entries, source, next, tiles: pool.view};
    storeTilesKernel(gpu, pool).dispatchPixels(pass, resources, [width, height]);
    if (index > 0) source = next;
    scratch.push(level, next);
  }
  pass.end();
  gpu.retire(...scratch);
}
