import {Texture} from '@luma.gl/core';
import {
  ANARIArray,
  type NumericData,
  type NumericInput,
  readNumericData,
  unitOf
} from '../array.ts';
import type {ObjectOwner} from '../object.ts';
import {describe, LARGEST_FLOAT, ParameterFault, parameterKind} from '../parameter.ts';

interface ImageBase {
  width: number;
  height: number;
  /** Whether texels are sRGB-encoded. Unset, they are in colour maps and are not in others. */
  srgb: boolean | undefined;
}

/** A `TiledImage` of `lumanari/clusters`, which objects may not import. */
export interface TiledImage extends ImageBase {
  srgb: boolean;
  meanColor: readonly number[];
  readTile(tile: number, signal?: AbortSignal): Promise<Uint8Array>;
}

/** Past this, a 32-bit texture coordinate no longer tells places within a texel apart. */
const MAX_TILED_SIDE = 1 << 18;

/** An image as committed. Samplers that share their `image` share one of these. */
export type SamplerImage = ImageBase &
  (
    | {/** RGBA. */ texels: Uint8Array | Float32Array}
    | {bitmap: ImageBitmap}
    | {texture: Texture}
    | {tiles: TiledImage}
  );

type ImageInput = ANARIArray | ImageBitmap | Texture | TiledImage;

function toRgba({data}: NumericData, components: number): Uint8Array | Float32Array {
  const unit = unitOf(data);
  const isBytes = unit === 0xff;
  if (isBytes && components === 4) return new Uint8Array(data);
  const count = data.length / components;
  const texels = isBytes ? new Uint8Array(count * 4) : new Float32Array(count * 4);
  const scale = isBytes ? 1 : 1 / unit;
  for (let texel = 0; texel < count; texel++) {
    texels[texel * 4 + 3] = isBytes ? 0xff : 1;
    for (let component = 0; component < components; component++) {
      const value = data[texel * components + component] * scale;
      texels[texel * 4 + component] = Math.max(-LARGEST_FLOAT, Math.min(value, LARGEST_FLOAT));
    }
  }
  return texels;
}

function imageOfArray(array: NumericData): SamplerImage {
  if (array.dimensions?.length !== 2) {
    throw new ParameterFault('must be an array with "dimensions" of [width, height]');
  }
  const [width, height] = array.dimensions;
  const components = array.data.length / (width * height);
  if (![1, 2, 3, 4].includes(components) || components !== (array.components ?? components)) {
    throw new ParameterFault(
      `must have ${array.components ?? '1 to 4'} numbers for each of its ${width} × ${height} ` +
        `texels, but has ${array.data.length} in all`
    );
  }
  const texels = toRgba(array, components);
  return {width, height, texels, srgb: array.srgb ?? (texels instanceof Uint8Array && undefined)};
}

function imageOfTiles(tiles: TiledImage): SamplerImage {
  const {width, height, srgb, meanColor} = tiles;
  if (
    ![width, height].every(side => Number.isInteger(side) && side > 0 && side <= MAX_TILED_SIDE)
  ) {
    throw new ParameterFault(
      `must be 1 to ${MAX_TILED_SIDE} texels a side, not ${describe(width)} × ${describe(height)}`
    );
  }
  if (typeof srgb !== 'boolean' || meanColor?.length !== 4 || !meanColor.every(Number.isFinite)) {
    throw new ParameterFault('must have "srgb", true or false, and a "meanColor" of four bytes');
  }
  return {width, height, srgb, tiles};
}

/** Keyed by an array's committed state, a bitmap or a tiled image, none of which changes. */
const sharedImages = new WeakMap<object, SamplerImage>();

function shared(key: object, read: () => SamplerImage, images = sharedImages): SamplerImage {
  const image = images.get(key) ?? read();
  images.set(key, image);
  return image;
}

export const image2D = parameterKind<ImageInput, SamplerImage>('image', (input, _, owner) => {
  if (input instanceof ANARIArray) {
    const array = readNumericData(input, owner);
    return shared(input.state, () => imageOfArray(array));
  }
  if (input instanceof Texture) {
    if (input.destroyed || input.dimension !== '2d' || !(input.props.usage & Texture.SAMPLE)) {
      throw new ParameterFault('must be a live 2D texture with SAMPLE usage');
    }
    if (/int|depth|stencil/.test(input.format) || input.samples > 1) {
      throw new ParameterFault(
        `must have one sample of a normalised or float colour format, not ${input.samples} of ${input.format}`
      );
    }
    // Sampling decodes an sRGB format by itself. The contents may have changed since the last commit.
    return {width: input.width, height: input.height, texture: input, srgb: false};
  }
  if (globalThis.ImageBitmap && input instanceof ImageBitmap) {
    const {width, height} = input;
    if (width === 0) throw new ParameterFault('is a closed ImageBitmap; keep it open while in use');
    return shared(input, () => ({width, height, bitmap: input, srgb: undefined}));
  }
  const tiles = input as TiledImage | null;
  if (typeof tiles?.readTile === 'function') return shared(tiles, () => imageOfTiles(tiles));
  throw new ParameterFault(
    `must be an ANARI array, an ImageBitmap, a TiledImage or a luma.gl Texture, not ${describe(input)}`
  );
});

/** A list of colours or values, as an image of one row. */
function rowOf(input: unknown, owner: ObjectOwner): SamplerImage {
  const array = readNumericData(input, owner);
  const {data, components, dimensions = components ? [data.length / components] : []} = array;
  if (dimensions.length !== 1) {
    throw new ParameterFault(
      'must be a list of lists, or an array with an "elementType" or with "dimensions" of [length]'
    );
  }
  const [length] = dimensions;
  if (!Number.isInteger(length) || length === 0) {
    throw new ParameterFault(
      `must have one or more elements of ${components} numbers, but has ${data.length} numbers`
    );
  }
  return imageOfArray({...array, dimensions: [length, 1]});
}

/** An image and a row of the same array differ, so they are shared apart. */
const sharedRows = new WeakMap<object, SamplerImage>();

export const image1D = parameterKind<NumericInput, SamplerImage>('color[]', (input, _, owner) =>
  input instanceof ANARIArray
    ? shared(input.state, () => rowOf(input, owner), sharedRows)
    : rowOf(input, owner)
);
