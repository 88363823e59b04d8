import type {Framebuffer} from '@luma.gl/core';
import type {ANARIDevice, ANARIFrame} from 'lumanari';
import {loadScene, type ModelSource} from 'lumanari/scene';
import type {Picture} from '../../examples/png.ts';
import {FOVY, type Scene, SKY, SUN} from '../../examples/scenes/field.ts';
import type {FrameTimes, Result} from './case.ts';
import {checkField} from './checks.ts';
import type {Parameters} from './options.ts';
import type {Session} from './session.ts';
import {resultOf, type Timed, timeFrames} from './timing.ts';

/** Off in a rasteriser unless a case asks, as in the peers and in the closed forms of the checks. */
export const ALL_EFFECTS = {shadows: true, temporalAntialiasing: true, ambientOcclusion: true};

export interface Setup {
  anari: ANARIDevice;
  scene: Scene;
  /** Default `nanite`. */
  renderer?: string;
  parameters?: Parameters;
  framebuffer?: Framebuffer;
}

export interface FieldSetup extends Setup {
  work: string;
  bar?: string;
  /** Objects along a side. */
  size: number;
}

export type FieldResult = Result & {times: FrameTimes; pixels: Picture};

export async function loadSunlit(anari: ANARIDevice, source: ModelSource) {
  const scene = await loadScene(anari, source);
  scene.world.setParameter('light', [anari.newLight('directional', SUN)]).commitParameters();
  return scene;
}

/** A frame of the benchmark's size, and the handle by which the clock drives it. */
export function newTimedFrame(
  {options}: Session,
  {anari, scene, renderer: subtype = 'nanite', parameters, framebuffer}: Setup
): {frame: ANARIFrame; timed: Timed} {
  const camera = anari.newCamera('perspective', {...scene.viewpoint, fovy: FOVY});
  const known = anari.getObjectInfo('renderer', subtype).parameters ?? [];
  const plain = Object.keys(ALL_EFFECTS).filter(
    name => subtype !== 'raytrace' && known.includes(name)
  );
  const renderer = anari.newRenderer(subtype, {
    ...SKY,
    ...Object.fromEntries(plain.map(name => [name, false])),
    ...parameters
  });
  const {world} = scene;
  const frame = anari.newFrame({world, camera, renderer, size: options.size, framebuffer});
  const timed: Timed = {
    queue: (anari.device.handle as GPUDevice).queue,
    moveCamera: viewpoint => camera.setParameters(viewpoint).commitParameters(),
    render: () => frame.render(),
    submit: () => anari.device.submit(),
    readStatistics: () => frame.readStatistics()
  };
  return {frame, timed};
}

/** Times a field and checks its picture, once for each combination of the varied parameters. */
export async function* measureField(
  session: Session,
  setup: FieldSetup
): AsyncGenerator<FieldResult> {
  const {viewpoint} = setup.scene;
  for (const varied of session.options.vary) {
    const settings = Object.entries(varied).map(([name, value]) => `${name} ${value}`);
    const work = [setup.work, ...settings].join(', ');
    const parameters = {...setup.parameters, ...varied};
    const {frame, timed} = newTimedFrame(session, {...setup, parameters});
    try {
      await frame.settle();
      const times = await timeFrames(timed, viewpoint, session.options);
      const details = await frame.readStatistics();
      const pixels = await frame.map('color');
      yield {
        work,
        bar: setup.bar,
        ...resultOf(times),
        times,
        details,
        pixels,
        picture: await session.savePicture(work, pixels),
        checks: await checkField(frame, viewpoint, setup.size)
      };
    } finally {
      frame.destroy();
    }
  }
}
