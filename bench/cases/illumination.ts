import type {ANARIDevice} from 'lumanari';
import type {Case, Check, FrameTimes, Result} from '../harness/case.ts';
import {percent} from '../harness/checks.ts';
import {differenceOf} from '../harness/difference.ts';
import {type Circled, loadLevel, loadRoom, viewpointBefore} from '../harness/interiors.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Parameters} from '../harness/options.ts';
import type {Session} from '../harness/session.ts';
import {drawDrained, mediansOf} from '../harness/timing.ts';

const DEFAULTS = {shadows: true, temporalAntialiasing: true, ambientOcclusion: true};
/** The reference has this many times the samples of the other path-traced pictures. */
const REFERENCE_TIMES = 8;
/** Of the picture that was timed, with the camera still moving. */
const TOLERANCES = {triangles: {bias: 0.1, error: 0.15}, distanceField: {bias: 0.25, error: 0.25}};
const MODES = ['triangles', 'distanceField'] as const;

const millisecondsOf = (times: FrameTimes) => times.gpuMilliseconds ?? times.wallMilliseconds;

async function timeInMotion(
  session: Session,
  setup: {anari: ANARIDevice; scene: Circled; renderer: string; parameters: Parameters}
) {
  const {warmUp, frames} = session.options;
  const {frame, timed} = newTimedFrame(session, setup);
  try {
    timed.moveCamera(viewpointBefore(setup.scene, 3 * warmUp + frames));
    await frame.settle();
    const drawn = [];
    for (let left = 3 * warmUp + frames - 1; left >= 0; left--)
      drawn.push(await drawDrained(timed, viewpointBefore(setup.scene, left)));
    return {
      times: mediansOf(drawn.slice(3 * warmUp)),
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
    parameters: DEFAULTS
  });
  for (const tracing of MODES) {
    for (const varied of session.options.vary) {
      const parameters = {...DEFAULTS, tracing, ...varied};
      const lit = await timeInMotion(session, {anari, scene, renderer: 'lumen', parameters});
      const {bias, error} = differenceOf(lit.radiance, truth);
      const bytes = lit.statistics.illuminationBytes ?? 0;
      const checks: Check[] = [
        {passed: Math.abs(bias) < TOLERANCES[tracing].bias, description: `bias ${percent(bias)}`},
        {passed: error < TOLERANCES[tracing].error, description: `error ${percent(error)}`},
        {passed: bytes > 0, description: `${Math.round(bytes / 1e6)} MB of caches`}
      ];
      const work = [name, `lumen with ${tracing}`, ...Object.entries(varied).flat()].join(', ');
      yield {
        work,
        bar: '4 ms',
        value: millisecondsOf(lit.times) - millisecondsOf(direct.times),
        unit: `${lit.times.gpuMilliseconds === undefined ? 'ms wall' : 'ms GPU'} over nanite`,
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
    if (room) yield* measure(session, anari, 'Room', await loadRoom(anari, room));
    if (level) yield* measure(session, anari, 'Level', await loadLevel(anari, level));
    const field = await session.dragonField(anari, mediumField);
    yield* measure(session, anari, `Field ${mediumField}`, {...field, pivot: [0, 0, 0]});
  }
};
