export async function createDracoDecoder(): Promise<unknown> {
  // @ts-expect-error: only the package's entry has types, and that brings the encoder along.
  const {default: create} = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
  // Bundlers see this form, and ship the file with the application.
  const binary = new URL('draco3dgltf/draco_decoder_gltf.wasm', import.meta.url);
  // Vite's development server takes it for a relative path instead. The package is beside this one.
  const href = binary.href.replace('/lumanari/dist/platform/browser/draco3dgltf/', '/draco3dgltf/');
  return create({locateFile: () => href});
}
