// Makes a frame of a scene as the options ask. Nothing here depends on which frames or tiles are
// rendered, so that machines that share a job agree.

import {messageOf} from '../../../common/messages.ts';
import type {ANARIDevice, ANARIFrame, ANARILight, ANARIRenderer} from '../../../index.ts';
import {type Clip, isDescribedScene, type Scene} from '../../../scene/index.ts';
import {pick} from '../arguments.ts';
import {UsageError} from '../reporting.ts';
import {chooseCamera} from './camera.ts';
import {light} from './lighting.ts';
import type {Job, Settings} from './options.ts';

export interface Stage {
  frame: ANARIFrame;
  /** Set if the options ask for any moment of an animation. */
  clip: Clip | undefined;
  /** Shows the moment this long after the start. */
  seek(seconds: number): void;
}

/** The longest side of the picture from which the exposure is measured. */
const METERING_SIZE = 256;

function meteringSize(size: number[]): number[] {
  const scale = Math.min(METERING_SIZE / Math.max(...size), 1);
  return size.map(side => Math.ceil(side * scale));
}

/** For work that only the options can make fail. */
export function asUsage<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

function chooseClip(scene: Scene, {clip, time, frameRange}: Job): Clip | undefined {
  if (clip !== undefined) return pick('clip', scene.clips, clip);
  if (time === undefined && !frameRange) return undefined;
  return isDescribedScene(scene) ? scene.playback.clip : scene.clips.at(0);
}

/** The parameters of the scene's renderer that mean the same to the one that is used. */
function carriedOver(anari: ANARIDevice, from: ANARIRenderer | undefined, to: string): Settings {
  const suits = ([name, value]: [string, unknown]) => {
    const info = anari.getParameterInfo('renderer', to, name);
    return from?.subtype === to || (info && (info.values?.includes(value as string) ?? true));
  };
  return Object.fromEntries(Object.entries(from?.getParameters() ?? {}).filter(suits));
}

export async function setStage(
  anari: ANARIDevice,
  contents: {scene: Scene; sky: ANARILight | undefined},
  job: Job
): Promise<Stage> {
  const {scene} = contents;
  const {renderer: subtype = scene.renderer?.subtype ?? 'nanite'} = job;
  const {time: start = isDescribedScene(scene) ? scene.playback.time : 0} = job;
  if (job.variant !== undefined) pick('variant', scene.variants, job.variant).apply();
  const clip = chooseClip(scene, job);
  const camera = chooseCamera(anari, scene, clip, job);
  const renderer = anari.newRenderer(subtype);
  let lighting: Settings = {};
  // Tracks may move the camera and the scene's renderer, and the options must still win.
  const seek = (seconds: number) => {
    clip?.setTime(start + seconds);
    asUsage(() => {
      const carried = carriedOver(anari, scene.renderer, subtype);
      renderer.setParameters({...carried, ...lighting, ...job.set}).commitParameters();
      if (job.setCamera) camera.setParameters(job.setCamera).commitParameters();
    });
  };
  seek(0);
  const frame = anari.newFrame({
    world: scene.world,
    camera,
    renderer,
    size: meteringSize(job.size)
  });
  lighting = await light(anari, frame, contents, job);
  return {frame, clip, seek};
}
