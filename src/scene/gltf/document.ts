// Opens a file and all that it names. The JSON is read as it stands: an editable graph of objects,
// as glTF libraries make, costs several times as much as all the rest.

import type {GLTF} from '@gltf-transform/core';
import pMap from 'p-map';
import {messageOf, quote} from '../errors.ts';
import {bytesOfBase64Url} from '../input/data-url.ts';
import {type ModelFile, oncePerFile, readWhole} from '../input/model-file.ts';
import {missingTextureMessage} from '../input/named-files.ts';
import {memoize} from '../memoize.ts';
import type {ModelImage, Warn} from '../model.ts';
import {Accessors} from './accessors.ts';
import {type Claim, checkClaims} from './claims.ts';
import {decodeDraco, loadMeshopt, meshoptOf} from './compression.ts';
import {openContainer} from './container.ts';
import {checkExtensions} from './extensions.ts';
import {repairMaterialNumbers, repairNodeNumbers} from './numbers.ts';
import {checkReferences} from './references.ts';

/** A file whose indices, numbers and sizes have been checked. */
export interface Document {
  json: GLTF.IGLTF;
  accessors: Accessors;
  /** Undefined for one that is missing. */
  imageAt(index: number): ModelImage | undefined;
  claim: Claim;
  warn: Warn;
}

/** Thousands at once would run out of descriptors. */
const FILES_AT_ONCE = 32;

const isEmbedded = (uri: string) => /^data:/i.test(uri);

/** By URI. */
async function readResources(json: GLTF.IGLTF, file: ModelFile, warn: Warn) {
  const urisOf = (list: {uri?: string}[] = []) => new Set(list.flatMap(({uri}) => uri || []));
  const buffers = urisOf(json.buffers);
  const readOnce = oncePerFile(readWhole);
  const read = async (uri: string) => {
    try {
      return [uri, bytesOfBase64Url(uri) ?? (await readOnce(await file.resolve(uri)))] as const;
    } catch (error) {
      if (buffers.has(uri)) {
        throw new Error(`its buffer ${quote(uri)} cannot be read: ${messageOf(error)}`);
      }
      warn(missingTextureMessage(uri, error));
      return [uri, undefined] as const;
    }
  };
  const uris = new Set([...buffers, ...urisOf(json.images)]);
  return new Map(await pMap(uris, read, {concurrency: FILES_AT_ONCE}));
}

async function viewReader({bufferViews = []}: GLTF.IGLTF, buffers: Uint8Array[]) {
  const unpack = bufferViews.some(meshoptOf) ? await loadMeshopt() : undefined;
  return memoize((index: number) => {
    const packed = meshoptOf(bufferViews[index]);
    const {buffer, byteOffset = 0, byteLength} = packed ?? bufferViews[index];
    const bytes = buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    return packed && unpack ? unpack(packed, bytes) : bytes;
  });
}

/** Images that have the same bytes are one object, which is decoded once. */
function imageReader(
  {images = []}: GLTF.IGLTF,
  resources: ReadonlyMap<string, Uint8Array | undefined>,
  viewAt: (index: number) => Uint8Array
) {
  const known = new Map<Uint8Array, ModelImage>();
  return (index: number) => {
    const {bufferView, uri = '', name} = images[index];
    const stored = bufferView === undefined ? resources.get(uri) : viewAt(bufferView);
    if (!stored?.length) return undefined;
    const image = known.get(stored) ?? {
      name: (!isEmbedded(uri) && uri) || name || `image ${index}`,
      // A view would keep the whole file alive.
      bytes: bufferView === undefined ? stored : stored.slice()
    };
    known.set(stored, image);
    return image;
  };
}

export async function readDocument(
  bytes: Uint8Array,
  file: ModelFile,
  warn: Warn
): Promise<Document> {
  const {json, binary} = openContainer(bytes);
  checkReferences(json, warn);
  checkExtensions(json, warn);
  const resources = await readResources(json, file, warn);
  const buffers = (json.buffers ?? []).map(
    ({uri}) => (uri ? resources.get(uri) : binary) ?? new Uint8Array()
  );
  const named = new Set([...resources].map(([uri, data]) => (isEmbedded(uri) ? undefined : data)));
  const fileBytes = [...named].reduce((sum, data) => sum + (data?.length ?? 0), bytes.length);
  const claim = checkClaims(json, buffers, fileBytes);
  repairMaterialNumbers(json, warn);
  repairNodeNumbers(json, warn);

  const viewAt = await viewReader(json, buffers);
  const imageAt = imageReader(json, resources, viewAt);
  const accessors = new Accessors(json, viewAt, await decodeDraco(json, viewAt), fileBytes);
  return {json, accessors, imageAt, claim, warn};
}
