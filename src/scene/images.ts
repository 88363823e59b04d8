import type {Status} from 'lumanari';
import {decodeImage} from '#platform/images';
import {asSentence, messageOf, quote} from './errors.ts';
import type {ModelImage} from './model.ts';

/** Undefined, after a warning, for an image that is damaged or of an unknown format. */
export async function decodeOrReport({name, bytes}: ModelImage, report: (status: Status) => void) {
  try {
    return await decodeImage(bytes);
  } catch (error) {
    const message = `The texture ${quote(name)} is left out: ${asSentence(messageOf(error))}`;
    report({severity: 'warning', message});
    return undefined;
  }
}
