import {type Document, type JSONDocument, PlatformIO} from '@gltf-transform/core';
import {ALL_EXTENSIONS} from '@gltf-transform/extensions';
import {createDracoDecoder} from '#platform/draco';
import {messageOf, quote} from '../errors.ts';
import {type ModelFile, readWhole} from '../input/model-file.ts';
import {missingTextureMessage} from '../input/named-files.ts';
import type {Warn} from '../model.ts';
import {checkBinaryHeader, checkClaims} from './claims.ts';
import {repairMaterialNumbers, repairNodeNumbers} from './numbers.ts';
import {checkReferences} from './references.ts';

/** The extensions that are drawn, or that need nothing drawn. */
const HANDLED_EXTENSIONS = new RegExp(
  `^(KHR|EXT)_(${[
    'draco_mesh_compression|meshopt_compression|mesh_quantization|mesh_gpu_instancing',
    'lights_punctual|node_visibility|xmp_json_ld|texture_(transform|webp|avif|basisu)',
    'materials_(variants|unlit|emissive_strength|ior|specular|pbrSpecularGlossiness)',
    'materials_(transmission|volume|clearcoat|sheen|iridescence|anisotropy)'
  ].join('|')})$`
);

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
  if (typeof asset?.version !== 'string')
    throw new Error('it is JSON, but not glTF: it has no "asset" version');
  checkReferences(source.json, warn);
  await readResources(source, file, warn);
  checkClaims(source);
  repairMaterialNumbers(source.json, warn);
  repairNodeNumbers(source.json, warn);
  for (const name of extensionsUsed) {
    if (!HANDLED_EXTENSIONS.test(name)) warn(`the extension ${quote(name)} is skipped`);
  }
  return io.registerDependencies(await decodersFor(extensionsUsed)).readJSON(source);
}
