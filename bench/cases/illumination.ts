import type {ANARIDevice, ANARILight} from 'lumanari';
import type {Case, Check, Result} from '../harness/case.ts';
import {percent} from '../harness/checks.ts';
import {differenceOf, flickerBetween, meanLuminanceOf} from '../harness/difference.ts';
import {type Circled, loadLevel, loadRoom} from '../harness/interiors.ts';
import {ALL_EFFECTS, newTimedFrame} from '../harness/measure.ts';
import type {Parameters} from '../harness/options.ts';
import type {Session} from '../harness/session.ts';
import {resultOf, timeFrames} from '../harness/timing.ts';

/** The reference has this many times the samples of the other path-traced pictures. */
const REFERENCE_TIMES = 8;
/** Of the picture that was timed, with the camera still moving. */
const TOLERANCES = {triangles: {bias: 0.1, error: 0.15}, distanceField: {bias: 0.25, error: 0.25}};
const SWITCH_FRAMES = 20;
const MODES = ['triangles', 'distanceField'] as const;

async function timeInMotion(
  session: Session,
  setup: {anari: ANARIDevice; scene: Circled; renderer: string; parameters: Parameters}
) {
  const {viewpoint, pivot} = setup.scene;
  const {frame, timed} = newTimedFrame(session, setup);
  try {
    await frame.settle();
    return {
      times: await timeFrames(timed, {...viewpoint, pivot}, session.options),
      statistics: await frame.readStatistics(),
      color: await frame.map('color'),
      radiance: await frame.map('radiance')
    };
  } finally {
    frame.destroy();
  }
}

async function tracePaths(session: Session, anari: ANARIDevice, name: string, scene: Circled) {
  const parameters = {maxBounces: 32, denoise: false};
  const {frame} = newTimedFrame(session, {anari, scene, renderer: 'raytrace', parameters});
  try {
    await frame.settle({frames: REFERENCE_TIMES * session.options.samples});
    await session.savePicture(`${name}, raytrace`, await frame.map('color'));
    return await frame.map('radiance');
  } finally {
    frame.destroy();
  }
}

/** Flicker at rest, and how far the picture gets in a few frames after all its lamps go off and on. */
async function* measureAtRest(
  session: Session,
  anari: ANARIDevice,
  name: string,
  scene: Circled
): AsyncGenerator<Result> {
  const setup = {anari, scene, renderer: 'lumen', parameters: ALL_EFFECTS};
  const {frame, timed} = newTimedFrame(session, setup);
  const pictureAfter = async (frames: number) => {
    for (let left = frames; left > 0; left--) {
      timed.render();
      await frame.readStatistics();
    }
    return frame.map('radiance');
  };
  const restingFrames = 3 * session.options.samples;
  const shareOfSwitch = async (light: ANARILight[], from: number) => {
    scene.world.setParameter('light', light).commitParameters();
    const early = meanLuminanceOf(await pictureAfter(SWITCH_FRAMES));
    const late = meanLuminanceOf(await pictureAfter(restingFrames));
    return {share: (early - from) / (late - from), late};
  };
  try {
    await frame.settle({frames: restingFrames});
    const lit = await frame.map('radiance');
    const flicker = flickerBetween(lit, await pictureAfter(1));
    const lights = scene.world.getParameter('light') as ANARILight[];
    const off = await shareOfSwitch([], meanLuminanceOf(lit));
    const on = await shareOfSwitch(lights, off.late);
    const returned = on.late / meanLuminanceOf(lit);
    const checks = [
      {
        passed: Math.abs(returned - 1) < 0.1,
        description: `${percent(returned)} of the light came back`
      }
    ];
    yield {
      work: `${name}, lumen at rest`,
      value: 100 * flicker,
      unit: '% change a frame',
      bar: '1%',
      checks: []
    };
    const unit = `% of the change in ${SWITCH_FRAMES} frames`;
    yield {work: `${name}, lights off`, value: 100 * off.share, unit, bar: '90%', checks: []};
    yield {work: `${name}, lights on`, value: 100 * on.share, unit, bar: '90%', checks};
  } finally {
    frame.destroy();
  }
}

async function* measure(
  session: Session,
  anari: ANARIDevice,
  name: string,
  scene: Circled
): AsyncGenerator<Result> {
  const truth = await tracePaths(session, anari, name, scene);
  const direct = await timeInMotion(session, {
    anari,
    scene,
    renderer: 'nanite',
    parameters: ALL_EFFECTS
  });
  for (const tracing of MODES) {
    for (const varied of session.options.vary) {
      const parameters = {...ALL_EFFECTS, tracing, ...varied};
      const lit = await timeInMotion(session, {anari, scene, renderer: 'lumen', parameters});
      const {bias, error} = differenceOf(lit.radiance, truth);
      const bytes = lit.statistics.illuminationBytes ?? 0;
      const checks: Check[] = [
        {passed: Math.abs(bias) < TOLERANCES[tracing].bias, description: `bias ${percent(bias)}`},
        {passed: error < TOLERANCES[tracing].error, description: `error ${percent(error)}`},
        {passed: bytes > 0, description: `${Math.round(bytes / 1e6)} MB of caches`}
      ];
      const work = [name, `lumen with ${tracing}`, ...Object.entries(varied).flat()].join(', ');
      const {value, unit} = resultOf(lit.times, direct.times);
      yield {
        work,
        bar: '4 ms',
        value,
        unit: `${unit} over nanite`,
        times: lit.times,
        details: {...lit.statistics, bias, error, nanite: direct.times},
        picture: await session.savePicture(work, lit.color),
        checks
      };
    }
  }
}

export const illumination: Case = {
  description: 'What lumen adds to nanite with the camera moving, checked against raytrace',
  async *run(session) {
    const {mediumField, room, level} = session.options;
    const anari = await session.device();
    async function* measureInterior(name: string, scene: Circled) {
      yield* measure(session, anari, name, scene);
      yield* measureAtRest(session, anari, name, scene);
    }
    if (room) yield* measureInterior('Room', await loadRoom(anari, room));
    if (level) yield* measureInterior('Level', await loadLevel(anari, level));
    const field = await session.dragonField(anari, mediumField);
    yield* measure(session, anari, `Field ${mediumField}`, field);
  }
};
