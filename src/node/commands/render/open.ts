// Gets a device and a scene, each while the other is on its way.

import {existsSync} from 'node:fs';
import {pathToFileURL} from 'node:url';
import {ANARIDevice, type Status} from '../../../index.ts';
import {createScene, openModel, type ReadOptions, type Scene} from '../../../scene/index.ts';
import {modelFile} from '../../../scene/input/model-file.ts';
import {readContents} from '../../../scene/read-model.ts';
import {createHeadlessDevice} from '../../headless-device.ts';
import {reportStatus, UsageError} from '../reporting.ts';
import {headStart} from './head-start.ts';
import {loadSky} from './lighting.ts';
import type {Job} from './options.ts';
import {asUsage} from './stage.ts';

/** An application only gets a warning for a misspelt parameter, but a batch job should stop. */
function reporterOf({bar}: Job) {
  return (status: Status) => {
    const isSetByOptions = ['renderer', 'camera'].includes(status.object?.type ?? '');
    if (isSetByOptions && /unknown parameter/.test(status.message)) {
      throw new UsageError(status.message.replace(' is ignored', ''));
    }
    bar.clear();
    reportStatus(status);
  };
}

async function openDevice(job: Job): Promise<ANARIDevice> {
  const graphics = await createHeadlessDevice({portable: job.portable});
  const anari = new ANARIDevice(graphics, {onStatus: reporterOf(job)});
  // The picture would be wrong, and no one may be watching.
  (graphics.handle as GPUDevice).addEventListener('uncapturederror', ({error: {message}}) => {
    // These only follow from another error, or in a user's runtime from a lack of memory, which passes.
    if (!message.startsWith('[Invalid '))
      anari.report({severity: 'error', message: `WebGPU: ${message}`});
  });
  for (const path of job.runtime ?? []) {
    if (!existsSync(path)) throw new Error(`Cannot read ${path}: there is no such file.`);
    const {default: register} = await import(pathToFileURL(path).href);
    if (typeof register !== 'function') {
      throw new UsageError(
        `The default export of ${path} must be a function that takes the device.`
      );
    }
    await register(anari);
  }
  const {renderer} = job;
  if (renderer !== undefined) asUsage(() => anari.getObjectInfo('renderer', renderer));
  return anari;
}

/** As `loadScene` does, but as far as it can without a device, and waiting for all objects. */
async function readScene(
  source: string,
  job: Job,
  onSize: (bytes: number) => void
): Promise<(anari: ANARIDevice) => Promise<Scene>> {
  const {smoothNormals, allowNetwork, allowOutsideFolder, signal} = job;
  const options: ReadOptions = {
    ...{smoothNormals, allowNetwork, allowOutsideFolder, signal},
    onStatus: reporterOf(job),
    onProgress(bytes, total) {
      job.bar.update('Reading', total ? bytes / total : 0);
      onSize(total ?? bytes);
    }
  };
  const file = modelFile(source, options);
  const {model, description} = await readContents(file, options, true);
  if (description === undefined) {
    const opened = model ?? (await openModel(file, options));
    return anari => createScene(anari, opened);
  }
  const {loadJsonScene} = await import('../../../scene/json/index.ts');
  return anari => loadJsonScene(anari, description, file, options);
}

export async function openScene(source: string, job: Job) {
  const {stopwatch} = job;
  const device = stopwatch.time('device', () => openDevice(job));
  const [anari, create] = await Promise.all([
    device,
    stopwatch.time('read', () => readScene(source, job, headStart(source, device, job)))
  ]);
  const [scene, sky] = await stopwatch.time('objects', () =>
    Promise.all([create(anari), loadSky(anari, job)])
  );
  return {anari, scene, sky};
}
