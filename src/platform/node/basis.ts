import {createRequire} from 'node:module';
import {pathToFileURL} from 'node:url';

/** Of the transcoder's script and of its WebAssembly. */
export function basisUrls(): URL[] {
  const {resolve} = createRequire(import.meta.url);
  return ['js', 'wasm'].map(extension =>
    pathToFileURL(resolve(`three/examples/jsm/libs/basis/basis_transcoder.${extension}`))
  );
}
