// The scene of a file whose objects arrive in batches. All its instances exist from the start and
// are filled in, so they keep their order, and the rest also arrives in worlds of the user's own.

import type {ANARIDevice, ANARIInstance} from 'lumanari';
import {ClusterFileError, type ClusterStream} from 'lumanari/clusters';
import {nextTask, startIdleTimer} from '#platform/workers';
import {lightsAndCamerasOf, partReader} from './cluster-model.ts';
import type {Scene} from './create-scene.ts';
import {asSentence, messageOf} from './errors.ts';
import {SceneObjects} from './scene-objects.ts';

const NO_PLACEMENTS = new Float64Array();
/** Made before the thread is handed back. */
const SLICE_OBJECTS = 512;
const FIRST_RETRY_MILLISECONDS = 1000;
const LONGEST_RETRY_MILLISECONDS = 30_000;

/** The function returned brings instances up to date with the file. */
function filler(objects: SceneObjects, file: ClusterStream, instances: ANARIInstance[]) {
  const named = new Set<number>();
  const partAt = partReader(file);
  let objectCount = 0;
  return async (changed: number[]) => {
    const parts = changed.map(index => partAt(index));
    await objects.createMaterials(parts);
    const updates = [];
    for (const part of parts) {
      for (const surface of part.surfaces) {
        objects.surfaceOf(surface, part);
        if (++objectCount % SLICE_OBJECTS === 0) await nextTask();
      }
      updates.push(objects.instanceParametersOf(part));
    }
    // All in one turn, since each frame that sees a change lays the whole world out again.
    for (const [at, index] of changed.entries()) {
      instances[index].setParameters(updates[at]).commitParameters();
      if (!named.has(index)) objects.named.add(parts[at].name, instances[index]);
      named.add(index);
    }
  };
}

/** While the source is unavailable, frames settle without the rest, and it is tried again. */
async function loadRest(
  anari: ANARIDevice,
  file: ClusterStream,
  fill: (changed: number[]) => Promise<void>,
  signal: AbortSignal | undefined
): Promise<void> {
  const attempt = async (closing: AbortSignal) => {
    const either = signal ? AbortSignal.any([signal, closing]) : closing;
    try {
      while (!file.isComplete) await fill(await file.readMore(either));
    } catch (error) {
      closing.throwIfAborted();
      const message = `The model's smaller objects are missing: ${asSentence(messageOf(error))}`;
      anari.report({severity: 'warning', message});
      if (!(error instanceof ClusterFileError && error.code === 'unavailable')) throw error;
    }
  };
  for (let delay = FIRST_RETRY_MILLISECONDS; ; delay *= 2) {
    await anari.load(attempt);
    if (file.isComplete) return;
    const pause = Math.min(delay, LONGEST_RETRY_MILLISECONDS);
    await new Promise<void>(resolve => startIdleTimer(resolve, pause));
  }
}

export async function streamScene(
  anari: ANARIDevice,
  file: ClusterStream,
  signal?: AbortSignal
): Promise<Scene> {
  const placeholder = {group: anari.newGroup({}), transform: NO_PLACEMENTS};
  const instances: ANARIInstance[] = [];
  while (instances.length < file.instances.length) {
    if (instances.push(anari.newInstance(placeholder)) % SLICE_OBJECTS === 0) await nextTask();
  }
  const objects = new SceneObjects(anari);
  const fill = filler(objects, file, instances);
  await fill([...instances.keys()].filter(index => file.instances[index]));
  signal?.throwIfAborted();

  const made = objects.createLightsAndCameras(lightsAndCamerasOf(file));
  const [lights, cameras] = [[...made.lights.values()], [...made.cameras.values()]];
  const world = anari.newWorld({instance: instances, light: lights});
  const complete = loadRest(anari, file, fill, signal);
  // Its failure has been reported, so nobody need wait for it.
  complete.catch(() => {});
  return {
    world,
    instances,
    lights,
    cameras,
    clips: [],
    variants: [],
    objects: objects.named,
    bounds: file.bounds ?? null,
    complete
  };
}
