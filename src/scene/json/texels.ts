// Gets the texels back from each kind of image that a sampler takes.

import {Texture} from '@luma.gl/core';
import {ANARIArray, type ANARIDevice, type ArrayParameters} from 'lumanari';
import {TILE_SIZE, type TiledImage} from 'lumanari/clusters';

/** Read back at once: 64 MiB of floats, which is half of what a binding may hold by default. */
const STRIP_TEXELS = 2 ** 22;

/** A shader reads every format alike, and needs no `COPY_SRC` usage. */
const COPY_ROWS = /* wgsl */ `
override top: u32;
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> rows: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) texel: vec3u) {
  let width = textureDimensions(image).x;
  if (texel.x < width) {
    rows[texel.y * width + texel.x] = textureLoad(image, vec2u(texel.x, top + texel.y), 0);
  }
}`;

const unreadable = (reason: string) => new Error(`An image could not be read back: ${reason}`);

/** Rejects if WebGPU refuses any call that `work` makes, as what was then read would be zeros. */
async function unlessRefused<Result>(gpu: GPUDevice, work: () => Result): Promise<Result> {
  gpu.pushErrorScope('validation');
  gpu.pushErrorScope('out-of-memory');
  const result = (async () => work())();
  const [shortage, fault] = await Promise.all([gpu.popErrorScope(), gpu.popErrorScope(), result]);
  const cause = shortage ? 'the GPU has run out of memory.' : fault?.message;
  if (cause) throw unreadable(cause);
  return result;
}

async function readRows(gpu: GPUDevice, texture: GPUTexture, top: number, rowCount: number) {
  const size = texture.width * rowCount * 16;
  const {STORAGE, COPY_SRC, COPY_DST, MAP_READ} = GPUBufferUsage;
  const pipeline = await gpu.createComputePipelineAsync({
    layout: 'auto',
    compute: {module: gpu.createShaderModule({code: COPY_ROWS}), constants: {top}}
  });
  const buffers: GPUBuffer[] = [];
  try {
    await unlessRefused(gpu, () => {
      for (const usage of [MAP_READ | COPY_DST, STORAGE | COPY_SRC])
        buffers.push(gpu.createBuffer({size, usage}));
      const [readable, rows] = buffers;
      const entries = [
        {binding: 0, resource: texture.createView()},
        {binding: 1, resource: {buffer: rows}}
      ];
      const encoder = gpu.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, gpu.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries}));
      pass.dispatchWorkgroups(Math.ceil(texture.width / 64), rowCount);
      pass.end();
      encoder.copyBufferToBuffer(rows, 0, readable, 0, size);
      gpu.queue.submit([encoder.finish()]);
    });
    const [readable] = buffers;
    await readable.mapAsync(GPUMapMode.READ).catch(() => {
      throw unreadable('its graphics device is lost or destroyed.');
    });
    return new Float32Array(readable.getMappedRange().slice(0));
  } finally {
    for (const buffer of buffers) buffer.destroy();
  }
}

/** Textures of 8 linear bits stay bytes. Others become floats, with any sRGB decoded. */
async function readTexture(gpu: GPUDevice, texture: GPUTexture) {
  const {width, height, format} = texture;
  const isBytes = format.endsWith('8unorm');
  const data = new (isBytes ? Uint8Array : Float32Array)(width * height * 4);
  const stripRows = Math.floor(STRIP_TEXELS / width);
  for (let top = 0; top < height; top += stripRows) {
    const rows = await readRows(gpu, texture, top, Math.min(stripRows, height - top));
    data.set(isBytes ? rows.map(value => Math.round(value * 0xff)) : rows, top * width * 4);
  }
  return data;
}

/** Through the GPU, since a canvas loses the colour of nearly clear texels. */
async function readBitmap(gpu: GPUDevice, source: ImageBitmap) {
  const size = [source.width, source.height];
  const usage = Texture.SAMPLE | Texture.COPY_DST | Texture.RENDER;
  const texture = await unlessRefused(gpu, () =>
    gpu.createTexture({size, format: 'rgba8unorm', usage})
  );
  try {
    await unlessRefused(gpu, () => gpu.queue.copyExternalImageToTexture({source}, {texture}, size));
    return await readTexture(gpu, texture);
  } finally {
    texture.destroy();
  }
}

async function readFinestTiles(image: TiledImage): Promise<Uint8Array> {
  const {width, height} = image;
  const data = new Uint8Array(width * height * 4);
  let index = 0;
  for (let top = 0; top < height; top += TILE_SIZE) {
    for (let left = 0; left < width; left += TILE_SIZE) {
      const tile = await image.readTile(index++);
      const rowBytes = Math.min(TILE_SIZE, width - left) * 4;
      for (let row = 0; row < Math.min(TILE_SIZE, height - top); row++) {
        const start = row * TILE_SIZE * 4;
        data.set(tile.subarray(start, start + rowBytes), ((top + row) * width + left) * 4);
      }
    }
  }
  return data;
}

/** The parameters of an array that a sampler reads as it does `image`. */
export async function texelsOf(anari: ANARIDevice, image: object): Promise<ArrayParameters> {
  if (image instanceof ANARIArray) return image.getParameters();
  const {width, height} = image as TiledImage | Texture | ImageBitmap;
  const dimensions = [width, height];
  if (image instanceof Texture) {
    if (image.destroyed) throw unreadable('it is destroyed.');
    image.device.submit();
    const data = await readTexture(image.device.handle as GPUDevice, image.handle as GPUTexture);
    return {data, dimensions, elementType: data instanceof Uint8Array ? 'unorm8x4' : 'float32x4'};
  }
  if (!('readTile' in image))
    return {
      data: await readBitmap(anari.device.handle as GPUDevice, image as ImageBitmap),
      dimensions
    };
  const tiles = image as TiledImage;
  const elementType = tiles.srgb ? 'unorm8x4-srgb' : 'unorm8x4';
  return {data: await readFinestTiles(tiles), dimensions, elementType};
}
