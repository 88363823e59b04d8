import type {ANARIDevice, Status} from 'lumanari';
import {createScene, type Scene} from './create-scene.ts';
import type {ModelSource} from './input/model-file.ts';
import {openModel, type ReadOptions} from './read-model.ts';

export type LoadOptions = Omit<ReadOptions, 'onStatus'>;

/**
 * Loads a PLY, OBJ, glTF or GLB file, or opens a `.clusters` file to be streamed. What is missing
 * or skipped goes to the device's `onStatus`.
 *
 * @example
 * const {world, cameras, bounds} = await loadScene(anari, 'models/helmet.glb');
 * const camera = cameras[0] ?? anari.newCamera('perspective', frameBounds(bounds));
 */
export async function loadScene(
  anari: ANARIDevice,
  source: ModelSource,
  options: LoadOptions = {}
): Promise<Scene> {
  const onStatus = (status: Status) => anari.report(status);
  return createScene(anari, await openModel(source, {...options, onStatus}));
}
