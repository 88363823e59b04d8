import type {ANARIArray, ANARIDevice} from 'lumanari';
import {messageOf, whileReading} from '../errors.ts';
import {checkIsContent, headText} from '../formats.ts';
import {decodeTexels} from '../images.ts';
import {readRest} from '../input/byte-reader.ts';
import {withInput} from '../input/gzip.ts';
import {type AccessOptions, type FileSource, modelFile} from '../input/model-file.ts';
import {origins} from '../origins.ts';
import type {RadianceImage} from './radiance-image.ts';

const EXR_MAGIC = 'v/1\x01';

async function decode(bytes: Uint8Array<ArrayBuffer>): Promise<RadianceImage> {
  const head = headText(bytes);
  checkIsContent(head);
  if (head.startsWith('#?')) return (await import('./hdr.ts')).decodeHdr(bytes);
  if (head.startsWith(EXR_MAGIC)) return (await import('./exr/index.ts')).decodeExr(bytes);
  return decodeTexels(bytes).catch(cause => {
    throw new Error(`it is not HDR, EXR or another readable image (${messageOf(cause)})`, {cause});
  });
}

/**
 * Loads an equirectangular `.hdr` or `.exr` file, or an ordinary image, for the `radiance` of an
 * `hdri` light.
 *
 * @example
 * const sky = anari.newLight('hdri', {radiance: await loadEnvironment(anari, 'sunset.hdr')});
 */
export async function loadEnvironment(
  anari: ANARIDevice,
  source: FileSource,
  options: AccessOptions = {}
): Promise<ANARIArray> {
  const file = modelFile(source, options);
  const {name} = file;
  const {data, width, height, warning} = await whileReading(name, options.signal, async () =>
    decode(await withInput(await file.open(), readRest))
  );
  if (warning) anari.report({severity: 'warning', message: `${name}: ${warning}.`});
  const array = anari.newArray({name, data, dimensions: [width, height]});
  origins.set(array, {location: file.location});
  return array;
}
