import {
  Accessor,
  type Document,
  GLB_BUFFER,
  type JSONDocument,
  PlatformIO
} from '@gltf-transform/core';
import {ALL_EXTENSIONS} from '@gltf-transform/extensions';
import {createDracoDecoder} from '#platform/draco';
import {messageOf, quote} from '../errors.ts';
import {type ModelFile, readWhole} from '../input/model-file.ts';
import {missingTextureMessage} from '../input/named-files.ts';
import type {Warn} from '../model.ts';

/** The extensions that are drawn, or that need nothing drawn. */
const HANDLED_EXTENSIONS = new RegExp(
  `^(KHR|EXT)_(${[
    'draco_mesh_compression|meshopt_compression|mesh_quantization|mesh_gpu_instancing',
    'lights_punctual|node_visibility|xmp_json_ld|texture_(transform|webp|avif|basisu)',
    'materials_(unlit|emissive_strength|ior|specular|pbrSpecularGlossiness)',
    'materials_(transmission|volume|clearcoat|sheen|iridescence|anisotropy)'
  ].join('|')})$`
);

/** An accessor with no data of its own costs memory that the file's size does not bound. */
const MOST_IMPLIED_ELEMENTS = 1 << 28;

/** Gives the library the one file, and leaves what that names to `readResources`. */
class SingleFileIO extends PlatformIO {
  readonly #bytes: Uint8Array<ArrayBuffer>;

  constructor(bytes: Uint8Array<ArrayBuffer>) {
    super();
    this.#bytes = bytes;
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    return uri === '' ? this.#bytes : new Uint8Array(0);
  }

  protected resolve(_base: string, path: string): string {
    return path;
  }

  protected dirname(): string {
    return '';
  }
}

async function readResources({json, resources}: JSONDocument, file: ModelFile, warn: Warn) {
  const externalUris = (list: {uri?: string}[] = []) =>
    new Set(list.flatMap(({uri}) => (uri && resources[uri]?.length === 0 ? [uri] : [])));
  const read = async (uri: string) => {
    resources[uri] = await readWhole(await file.resolve(uri));
  };
  const buffers = Array.from(externalUris(json.buffers), uri =>
    read(uri).catch(error => {
      throw new Error(`its buffer ${quote(uri)} cannot be read: ${messageOf(error)}`);
    })
  );
  const images = Array.from(externalUris(json.images), uri =>
    read(uri).catch(error => warn(missingTextureMessage(uri, error)))
  );
  await Promise.all([...buffers, ...images]);
}

/** The library would read past the end of a view, or make a shorter array, without a word. */
function checkRanges({json, resources}: JSONDocument): void {
  const {buffers = [], bufferViews = [], accessors = []} = json;
  for (const [index, view] of bufferViews.entries()) {
    const packed = Object.entries(view.extensions ?? {}).find(([name]) => name.includes('meshopt'));
    const {buffer, byteOffset = 0, byteLength} = (packed?.[1] as typeof view) ?? view;
    const uri = buffers[buffer]?.uri;
    const size = resources[uri ?? GLB_BUFFER]?.length ?? 0;
    if (byteOffset >= 0 && byteOffset + byteLength <= size) continue;
    const name = uri && !uri.startsWith('__') ? quote(uri) : buffer;
    throw new Error(`buffer ${name} is cut short: view ${index} ends past its ${size} bytes`);
  }
  for (const [index, accessor] of accessors.entries()) {
    const {bufferView, byteOffset = 0, count, type, componentType} = accessor;
    const view = bufferView === undefined ? undefined : bufferViews[bufferView];
    const bytes = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const end = byteOffset + (count - 1) * (view?.byteStride || bytes) + bytes;
    const fits = view ? end <= view.byteLength : count <= MOST_IMPLIED_ELEMENTS;
    if (fits && count >= 0 && byteOffset >= 0 && (view || bufferView === undefined)) continue;
    throw new Error(`accessor ${index} claims ${count} elements, more than the file holds for it`);
  }
}

async function decodersFor(extensions: string[]): Promise<Record<string, unknown>> {
  const decoders: Record<string, unknown> = {};
  if (extensions.includes('KHR_draco_mesh_compression')) {
    decoders['draco3d.decoder'] = await createDracoDecoder();
  }
  if (extensions.some(name => name.endsWith('_meshopt_compression'))) {
    const {MeshoptDecoder} = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    decoders['meshopt.decoder'] = MeshoptDecoder;
  }
  return decoders;
}

function checkBinaryHeader(bytes: Uint8Array): void {
  if (new TextDecoder().decode(bytes.subarray(0, 4)) !== 'glTF') return;
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 20 || header.getUint32(8, true) > bytes.length) {
    throw new Error(`the file is cut short, at ${bytes.length} bytes`);
  }
  const version = header.getUint32(4, true);
  if (version !== 2) throw new Error(`it is glTF ${version}; save it as glTF 2`);
}

export async function readDocument(
  bytes: Uint8Array<ArrayBuffer>,
  file: ModelFile,
  warn: Warn
): Promise<Document> {
  checkBinaryHeader(bytes);
  const ignore = () => {};
  const io = new SingleFileIO(bytes)
    .setLogger({debug: ignore, info: ignore, warn: ignore, error: warn})
    .registerExtensions(ALL_EXTENSIONS);
  const source = await io.readAsJSON('');
  const {asset, extensionsUsed = []} = source.json;
  if (!asset?.version) throw new Error('it is JSON, but not glTF: it has no "asset" version');
  await readResources(source, file, warn);
  checkRanges(source);
  for (const name of extensionsUsed) {
    if (!HANDLED_EXTENSIONS.test(name)) warn(`the extension ${quote(name)} is skipped`);
  }
  return io.registerDependencies(await decodersFor(extensionsUsed)).readJSON(source);
}
