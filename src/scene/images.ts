import type {Status} from 'lumanari';
import * as platform from '#platform/images';
import {asSentence, messageOf, quote} from './errors.ts';
import type {ModelImage} from './model.ts';

/** Whether a material's parameter takes colours, whose bytes are sRGB, and not other data. */
export function isColorMap(parameter: string): boolean {
  return /color|emissive/i.test(parameter);
}

const isKtx2 = (bytes: Uint8Array) => String.fromCharCode(...bytes.subarray(1, 7)) === 'KTX 20';
const importKtx2 = () => import('./ktx2.ts');

export async function measureImage(bytes: Uint8Array): Promise<Omit<platform.Texels, 'data'>> {
  return isKtx2(bytes) ? (await importKtx2()).measureKtx2(bytes) : platform.measureImage(bytes);
}

export async function decodeTexels(bytes: Uint8Array): Promise<platform.Texels> {
  return isKtx2(bytes) ? (await importKtx2()).decodeKtx2(bytes) : platform.decodeTexels(bytes);
}

/** In whichever form gets to the GPU fastest. */
export function decodeImage(bytes: Uint8Array): Promise<platform.Texels | ImageBitmap> {
  return isKtx2(bytes) ? decodeTexels(bytes) : platform.decodeImage(bytes);
}

/** Undefined, after a warning, for an image that is damaged or of an unknown format. */
export async function decodeOrReport<Decoded>(
  {name, bytes}: ModelImage,
  decode: (bytes: Uint8Array) => Promise<Decoded>,
  report: (status: Status) => void
): Promise<Decoded | undefined> {
  try {
    return await decode(bytes);
  } catch (error) {
    const message = `The texture ${quote(name)} is left out: ${asSentence(messageOf(error))}`;
    report({severity: 'warning', message});
    return undefined;
  }
}
