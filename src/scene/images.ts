import type {Status} from 'lumanari';
import {asSentence, messageOf, quote} from './errors.ts';
import type {ModelImage} from './model.ts';

/** Whether a material's parameter takes colours, whose bytes are sRGB, and not other data. */
export function isColorMap(parameter: string): boolean {
  return /color|emissive/i.test(parameter);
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
