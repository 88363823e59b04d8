// Work that can begin while a large file is still being read.

import {startWorkers} from '../../../building/pool.ts';
import type {ANARIDevice} from '../../../index.ts';
import {createScene} from '../../../scene/index.ts';
import {modelOfSurfaces, plainMaterial} from '../../../scene/model.ts';
import type {Job} from './options.ts';
import {setStage} from './stage.ts';

/** A smaller file is read before a head start could gain anything. */
const LARGE_FILE_BYTES = 2e6;
/** Formats that seldom bring a material or a light, so that their shaders are known beforehand. */
const BARE_MESH = /\.(ply|stl)(\.gz)?$/i;

/** Renders and reads one triangle as a bare mesh will be, which compiles the same shaders. */
async function compileShaders(anari: ANARIDevice, job: Job): Promise<void> {
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
  const surface = {
    mesh: {positions, indices: Uint32Array.of(0, 1, 2)},
    material: plainMaterial({})
  };
  const scene = await createScene(anari, modelOfSurfaces('triangle', [surface]));
  const {frame} = await setStage(anari, {scene, sky: undefined}, job);
  try {
    await frame.settle({signal: job.signal});
    await frame.map('color');
  } finally {
    frame.destroy();
  }
}

/** The function returned takes the size of `source`, as far as it is known. */
export function headStart(source: string, device: Promise<ANARIDevice>, job: Job) {
  let hasStarted = false;
  return (bytes: number): void => {
    if (hasStarted || bytes < LARGE_FILE_BYTES) return;
    hasStarted = true;
    startWorkers();
    if (!BARE_MESH.test(source) || job.environment) return;
    // Whatever fails here fails again for the model, and is reported then.
    device.then(anari => compileShaders(anari, job)).catch(() => {});
  };
}
