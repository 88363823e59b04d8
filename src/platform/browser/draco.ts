import {packageFileUrl} from './package-files.ts';

export async function createDracoDecoder(): Promise<unknown> {
  // @ts-expect-error: only the package's entry has types, and that brings the encoder along.
  const {default: create} = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
  const {href} = packageFileUrl(new URL('draco3dgltf/draco_decoder_gltf.wasm', import.meta.url));
  return create({locateFile: () => href});
}
