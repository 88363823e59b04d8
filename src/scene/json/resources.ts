// Reads the files and arrays that a description names. What an edit leaves alone is kept.

import {ANARIArray, type ANARIDevice, type SamplerParameters, type Status} from 'lumanari';
import {openClusters} from 'lumanari/clusters';
import pMap from 'p-map';
import {inflateExactly} from '../../common/inflate.ts';
import {openClusterFile} from '../cluster-model.ts';
import {createScene, type Scene} from '../create-scene.ts';
import {loadEnvironment} from '../environment/index.ts';
import {asSentence, messageOf, quote} from '../errors.ts';
import {bytesOfBase64Url} from '../input/data-url.ts';
import {type ModelFile, modelFile, readWhole} from '../input/model-file.ts';
import type {LoadOptions} from '../load-scene.ts';
import {memoize} from '../memoize.ts';
import {origins} from '../origins.ts';
import {openModel} from '../read-model.ts';
import {createImage} from '../scene-objects.ts';
import {blame, type Path, SceneError} from './errors.ts';
import {
  type ArrayEntry,
  COMPONENT_TYPES,
  isDataUrl,
  type ModelEntry,
  type SceneDescription,
  type TextureEntry
} from './format/description.ts';
import {PosedModel} from './posed-model.ts';
import {texelsOf} from './texels.ts';

export interface Resources {
  arrays: Map<string, ANARIArray>;
  models: Map<string, PosedModel>;
  /** By entry, what its `source` gave. A texture that could not be read has nothing. */
  sources: Map<object, unknown>;
  /** Forgets whatever else has been read. */
  keep(): void;
}

const FILES_AT_ONCE = 8;

function numbersOfBytes(file: Uint8Array, entry: ArrayEntry) {
  const {componentType = 'float32', compression, byteOffset = 0, length} = entry;
  const Numbers = COMPONENT_TYPES[componentType];
  const stored = file.subarray(byteOffset);
  const byteLength = length === undefined ? stored.length : length * Numbers.BYTES_PER_ELEMENT;
  if (compression && length === undefined) throw new Error('a compressed array needs a "length"');
  const bytes = compression ? inflateExactly(stored, byteLength) : stored;
  if (byteOffset > file.length || bytes.length < byteLength) {
    throw new Error('its source ends before its numbers do');
  }
  if (byteLength % Numbers.BYTES_PER_ELEMENT !== 0) {
    throw new Error(`its ${byteLength} bytes are no whole number of ${componentType} values`);
  }
  return new Numbers(new Uint8Array(bytes.subarray(0, byteLength)).buffer);
}

function numbersOfList(data: number[] | number[][], {componentType}: ArrayEntry) {
  if (!componentType) return data;
  const flat = data.flat();
  const stored = new COMPONENT_TYPES[componentType](flat);
  const misfit = componentType.includes('int') && flat.find((value, at) => value !== stored[at]);
  if (misfit) throw new Error(`${misfit} is no ${componentType}`);
  return stored;
}

function itemAt<Item>(items: readonly Item[], index: number, plural: string): Item {
  if (index < items.length) return items[index];
  throw new Error(`the file has ${items.length} ${plural}, so there is none of index ${index}`);
}

function isEdited(resource: unknown): boolean {
  if (resource instanceof PosedModel) return resource.isEdited;
  return resource instanceof ANARIArray && resource.version > 1;
}

export class ResourceLoader {
  readonly #anari: ANARIDevice;
  readonly #file: ModelFile;
  readonly #options: LoadOptions;
  readonly #loadInner: (description: object) => Promise<Scene>;
  /** By all that each depends on, as JSON. */
  readonly #cache = new Map<string, Promise<unknown>>();

  /** @param loadInner Loads a scene that stands for a model. */
  constructor(
    anari: ANARIDevice,
    file: ModelFile,
    options: LoadOptions,
    loadInner: (description: object) => Promise<Scene>
  ) {
    this.#anari = anari;
    this.#file = file;
    this.#options = options;
    this.#loadInner = loadInner;
  }

  async load(description: SceneDescription): Promise<Resources> {
    const {arrays = {}, models = {}, geometries = {}, textures = {}, lights = []} = description;
    const used = new Set<string>();
    const resources: Resources = {
      arrays: new Map(),
      models: new Map(),
      sources: new Map(),
      keep: () => {
        for (const key of this.#cache.keys()) if (!used.has(key)) this.#cache.delete(key);
      }
    };
    const once = <Value>(identity: unknown[], make: () => Promise<Value>) => {
      const key = JSON.stringify(identity);
      used.add(key);
      return this.#cached(key, make);
    };
    const clusterFile = (source: string) => once(['clusters', source], () => this.#open(source));
    // Many arrays may lie in one file.
    const bytesAt = memoize(async (source: string) => readWhole(await this.fileAt(source)));
    const jobs: [Path, () => Promise<unknown>][] = [];
    const add = <Key, Value>(
      path: Path,
      to: Map<Key, Value>,
      key: Key,
      read: () => Promise<Value>
    ) => jobs.push([path, async () => to.set(key, await read())]);

    for (const [id, entry] of Object.entries(models)) {
      const identity = ['model', id, entry.source, entry.scene, entry.smoothNormals, entry.join];
      add(['models', id], resources.models, id, () => once(identity, () => this.#model(id, entry)));
    }
    for (const [id, entry] of Object.entries(arrays)) {
      add(['arrays', id], resources.arrays, id, () =>
        once(['array', id, entry], () => this.#array(id, entry, bytesAt))
      );
    }
    for (const [id, entry] of Object.entries(geometries)) {
      const {source, mesh = 0} = entry;
      if (!source) continue;
      add(['geometries', id, 'source'], resources.sources, entry, async () =>
        itemAt((await clusterFile(source)).meshes, mesh as number, 'meshes')
      );
    }
    for (const [id, entry] of Object.entries(textures)) {
      const {source, imageIndex, colorSpace} = entry;
      if (!source) continue;
      const path = ['textures', id, 'source'];
      add(path, resources.sources, entry, async () =>
        imageIndex === undefined
          ? once(['image', source, colorSpace], () => this.#image(source, entry, path))
          : itemAt((await clusterFile(source)).images, imageIndex, 'images')
      );
    }
    for (const [index, entry] of lights.entries()) {
      const {source} = entry;
      if (!source) continue;
      const read = (file: ModelFile) => loadEnvironment(this.#anari, file, this.#options);
      add(['lights', index, 'source'], resources.sources, entry, () =>
        once(['environment', source], async () => read(await this.fileAt(source)))
      );
    }
    const run = ([path, job]: (typeof jobs)[number]) =>
      job().catch(error => {
        this.#options.signal?.throwIfAborted();
        throw blame(path, error);
      });
    await pMap(jobs, run, {concurrency: FILES_AT_ONCE});
    return resources;
  }

  /** Rejects if the scene may not read it. */
  async fileAt(source: string): Promise<ModelFile> {
    try {
      if (!isDataUrl(source)) return await this.#file.resolve(source);
      const bytes = bytesOfBase64Url(source) ?? (await readWhole(await this.#file.resolve(source)));
      // As a Blob, it can be read in ranges.
      return modelFile(bytes, this.#options);
    } catch (cause) {
      throw new Error(`${quote(source)} cannot be read: ${messageOf(cause)}`, {cause});
    }
  }

  async #cached<Value>(key: string, make: () => Promise<Value>): Promise<Value> {
    const known = this.#cache.get(key) as Promise<Value> | undefined;
    if (known && !isEdited(await known)) return known;
    const loading = make();
    this.#cache.set(key, loading);
    // What failed is tried again by the next edit.
    const forget = () => this.#cache.delete(key);
    loading.then(value => value ?? forget(), forget);
    return loading;
  }

  async #array(
    name: string,
    entry: ArrayEntry,
    bytesAt: (source: string) => Promise<Uint8Array>
  ): Promise<ANARIArray> {
    const {data: list, source, elementType, dimensions} = entry;
    if (!list === !source) throw new Error('it needs either "data" or a "source"');
    const data = list
      ? numbersOfList(list, entry)
      : numbersOfBytes(await bytesAt(source as string), entry);
    return this.#anari.newArray({name, data, elementType, dimensions});
  }

  async #model(id: string, {source, scene, smoothNormals, join}: ModelEntry) {
    if (!source === !scene) throw new Error('it needs either a "source" or a "scene"');
    if (scene?.models) throw new Error('its "scene" may have no models of its own');
    if (scene) {
      const inner = await this.#loadInner(scene).catch(error => {
        if (!(error instanceof SceneError)) throw error;
        throw new SceneError(['models', id, 'scene', ...error.path], error.reason);
      });
      return new PosedModel(inner);
    }
    const options = {
      ...this.#options,
      smoothNormals: smoothNormals ?? this.#options.smoothNormals,
      join: join ?? this.#options.join,
      onStatus: (status: Status) => this.#anari.report(status)
    };
    const model = await openModel(await this.fileAt(source as string), options);
    return new PosedModel(await createScene(this.#anari, model, options));
  }

  async #open(source: string) {
    const file = await this.fileAt(source);
    const opened = await openClusterFile(file, this.#options, openClusters);
    for (const items of [opened.meshes, opened.images]) {
      for (const [index, item] of items.entries())
        origins.set(item, {location: file.location, index});
    }
    return opened;
  }

  async #image(source: string, {colorSpace}: TextureEntry, path: Path) {
    let image: SamplerParameters['image'];
    try {
      const file = await this.fileAt(source);
      image = await createImage(this.#anari, {name: file.name, bytes: await readWhole(file)});
    } catch (error) {
      this.#options.signal?.throwIfAborted();
      const reason = `${asSentence(messageOf(error))} The texture is left out`;
      const {message} = new SceneError(path, reason, {file: this.#file.name});
      this.#anari.report({severity: 'warning', message});
    }
    if (!image || !colorSpace) return image;
    const elementType = colorSpace === 'srgb' ? 'unorm8x4-srgb' : 'unorm8x4';
    return this.#anari.newArray({...(await texelsOf(this.#anari, image)), elementType});
  }
}
