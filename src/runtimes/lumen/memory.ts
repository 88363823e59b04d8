import {type Buffer, type Texture, textureFormatDecoder} from '@luma.gl/core';

export function textureBytes(textures: readonly Texture[]): number {
  return textures.reduce(
    (sum, {width, height, depth, format}) =>
      sum + width * height * depth * (textureFormatDecoder.getInfo(format).bytesPerPixel ?? 0),
    0
  );
}

export function bufferBytes(buffers: readonly Buffer[]): number {
  return buffers.reduce((sum, {byteLength}) => sum + byteLength, 0);
}
