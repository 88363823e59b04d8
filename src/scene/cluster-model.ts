// What a `.clusters` file holds, in the terms of a model.

import type {MaterialSubtype} from 'lumanari';
import {
  type ClusterFile,
  ClusterFileError,
  type ClusterSource,
  isModelSampler,
  type OpenOptions,
  type StreamedMesh,
  type TiledImage
} from 'lumanari/clusters';
import {partsBeside} from '#platform/model-files';
import {asSentence, messageOf} from './errors.ts';
import type {AccessOptions, ModelFile} from './input/model-file.ts';
import {RedirectError} from './input/redirects.ts';
import {memoize} from './memoize.ts';
import type {Model, ModelMaterial, ModelPart} from './model.ts';
import {origins} from './origins.ts';

function clusterSourceOf({location, name}: ModelFile, {files = []}: AccessOptions): ClusterSource {
  const isLaterPart = (part: File) => part.name.split('/').at(-1)?.startsWith(`${name}.`);
  return [location, ...[...files].filter(isLaterPart)];
}

/** Later parts are found by their names, and one on disk may be a link. */
async function checkParts({location, name, resolve}: ModelFile): Promise<void> {
  if (!(location instanceof URL && location.protocol === 'file:')) return;
  for (const {href} of await partsBeside(location)) {
    await resolve(href).catch(cause => {
      throw new Error(`Cannot read a part of ${name}: ${asSentence(messageOf(cause))}`, {cause});
    });
  }
}

/** A forbidden redirect is no passing failure, to be tried again. */
function httpOptionsOf({name, request}: ModelFile): OpenOptions {
  const refuse = (cause: unknown) => {
    if (!(cause instanceof RedirectError)) throw cause;
    throw new ClusterFileError('missing', `Cannot read ${name}: ${cause.message}.`, {cause});
  };
  const send = request?.fetch;
  return {...request, fetch: send && ((url, init) => send(url, init).catch(refuse))};
}

const locations = new WeakMap<ClusterFile, URL | Blob>();

/** @param open `openClusters` or `streamClusters`. */
export async function openClusterFile<Opened extends ClusterFile>(
  file: ModelFile,
  options: AccessOptions,
  open: (source: ClusterSource, options: OpenOptions) => Promise<Opened>
): Promise<Opened> {
  await checkParts(file);
  const opened = await open(clusterSourceOf(file, options), {
    ...httpOptionsOf(file),
    signal: options.signal
  });
  locations.set(opened, file.location);
  return opened;
}

function withOrigin<Item extends object>(file: ClusterFile, list: Item[], index: number): Item {
  const location = locations.get(file);
  if (location) origins.set(list[index], {location, index});
  return list[index];
}

/** A file keeps them in `extras`, as a model describes them. */
export function lightsAndCamerasOf({extras}: ClusterFile): Pick<Model, 'lights' | 'cameras'> {
  const listIn = (extra: unknown) => (Array.isArray(extra) ? extra : []);
  return {lights: listIn(extras?.lights), cameras: listIn(extras?.cameras)};
}

function convertMaterial(file: ClusterFile, index: number): ModelMaterial<TiledImage> {
  const {name, subtype, parameters = {}} = file.materials[index];
  const constants = Object.entries(parameters).filter(([, value]) => !isModelSampler(value));
  const samplers = Object.entries(parameters).flatMap(([parameter, value]) =>
    isModelSampler(value)
      ? [[parameter, {...value.parameters, image: withOrigin(file, file.images, value.image)}]]
      : []
  );
  return {
    subtype: subtype as MaterialSubtype,
    parameters: {name, ...Object.fromEntries(constants)},
    samplers: Object.fromEntries(samplers)
  };
}

/** The function returned gives an instance as it stands. Each surface is converted once. */
export function partReader(file: ClusterFile) {
  const materialAt = memoize((index: number) => convertMaterial(file, index));
  const surfaceAt = memoize((index: number) => {
    const {name, mesh, material, parameters} = file.surfaces[index];
    return {
      mesh: withOrigin(file, file.meshes, mesh),
      material: materialAt(material),
      parameters: {name, ...parameters}
    };
  });
  return (index: number): ModelPart<StreamedMesh, TiledImage> => {
    const {name = `part ${index}`, surfaces, ...instance} = file.instances[index];
    return {...instance, name, surfaces: surfaces.map(surface => surfaceAt(surface))};
  };
}

export function modelOfFile(file: ClusterFile): Model<StreamedMesh, TiledImage> {
  const partAt = partReader(file);
  return {parts: file.instances.map((_, index) => partAt(index)), ...lightsAndCamerasOf(file)};
}
