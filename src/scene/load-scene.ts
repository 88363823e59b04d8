import type {ANARIDevice, Status} from 'lumanari';
import {streamClusters} from 'lumanari/clusters';
import {modelOfFile, openClusterFile} from './cluster-model.ts';
import {createScene, type Scene, type SceneOptions} from './create-scene.ts';
import {
  type FileSource,
  fileOfDescription,
  isDescription,
  type ModelFile,
  modelFile
} from './input/model-file.ts';
import type {DescribedScene} from './json/loaded.ts';
import {type ReadOptions, readContents} from './read-model.ts';
import {streamScene} from './stream-scene.ts';

export interface LoadOptions extends Omit<ReadOptions, 'onStatus'>, SceneOptions {
  /** The URL or path that the references of a plain object are relative to. */
  base?: string | URL;
}

/** A signal that follows another until it is let go. */
function follow(signal: AbortSignal | undefined) {
  const follower = new AbortController();
  const abort = () => follower.abort(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);
  return {signal: follower.signal, letGo: () => signal?.removeEventListener('abort', abort)};
}

async function loadDescription(
  anari: ANARIDevice,
  description: string | object,
  file: ModelFile,
  options: LoadOptions
): Promise<Scene> {
  const {loadJsonScene} = await import('./json/index.ts');
  return loadJsonScene(anari, description, file, options);
}

/** @param outer Also stops the objects of a `.clusters` file that are still to come. */
async function loadSource(
  anari: ANARIDevice,
  source: FileSource | object,
  options: LoadOptions,
  outer: AbortSignal | undefined
) {
  if (isDescription(source)) {
    return loadDescription(anari, source, fileOfDescription(options.base, options), options);
  }
  const onStatus = (status: Status) => anari.report(status);
  const file = modelFile(source as FileSource, options);
  const {model, description} = await readContents(file, {...options, onStatus}, true);
  if (description) return loadDescription(anari, description, file, options);
  if (model) return createScene(anari, model, options);
  const stream = await openClusterFile(file, {...options, signal: outer}, streamClusters);
  return stream.isComplete
    ? createScene(anari, modelOfFile(stream), options)
    : streamScene(anari, stream, outer);
}

/**
 * Loads a PLY, OBJ, STL, glTF or GLB file or a JSON scene, or opens a `.clusters` file to be
 * streamed. What is missing or skipped goes to the device's `onStatus`.
 *
 * @example
 * const {world, cameras, bounds} = await loadScene(anari, 'models/helmet.glb');
 * const camera = cameras[0] ?? anari.newCamera('perspective', frameBounds(bounds));
 */
export function loadScene(
  anari: ANARIDevice,
  source: {version: number},
  options?: LoadOptions
): Promise<DescribedScene>;
export function loadScene(
  anari: ANARIDevice,
  source: FileSource | object,
  options?: LoadOptions
): Promise<Scene>;
export async function loadScene(
  anari: ANARIDevice,
  source: FileSource | object,
  options: LoadOptions = {}
): Promise<Scene> {
  // A JSON scene reads files again for edits and to be saved, long after a time limit has passed.
  const {signal, letGo} = follow(options.signal);
  return loadSource(anari, source, {...options, signal}, options.signal).finally(letGo);
}
