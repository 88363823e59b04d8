import type {ANARIArray, ANARIDevice} from 'lumanari';
import {decodeTexels} from '#platform/images';
import {withInput} from './input/byte-reader.ts';
import {type AccessOptions, type FileSource, modelFile} from './input/model-file.ts';

/**
 * Loads an equirectangular image, for the `radiance` of an `hdri` light.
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
  const {data, width, height} = await withInput(await file.open(), options, async ({reader}) =>
    decodeTexels(await reader.peek(Number.POSITIVE_INFINITY))
  );
  return anari.newArray({name: file.name, data, dimensions: [width, height]});
}
