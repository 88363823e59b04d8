export async function createDracoDecoder(): Promise<unknown> {
  const {default: draco} = await import('draco3dgltf');
  return draco.createDecoderModule();
}
