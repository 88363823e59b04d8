import {packageFileUrl} from './package-files.ts';

/** Of the transcoder's script and of its WebAssembly. */
export function basisUrls(): URL[] {
  return [
    new URL('three/examples/jsm/libs/basis/basis_transcoder.js', import.meta.url),
    new URL('three/examples/jsm/libs/basis/basis_transcoder.wasm', import.meta.url)
  ].map(packageFileUrl);
}
