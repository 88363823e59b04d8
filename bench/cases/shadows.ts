import type {ANARIFrame, MappedChannel} from 'lumanari';
import {ALBEDO, GROUND_ID, SKY_RADIANCE} from '../../examples/scenes/field.ts';
import type {Case, Check} from '../harness/case.ts';
import {checkField, LIT_GROUND_RADIANCE, percent} from '../harness/checks.ts';
import {differenceOf} from '../harness/difference.ts';
import {ALL_EFFECTS, newTimedFrame} from '../harness/measure.ts';
import type {Parameters} from '../harness/options.ts';
import {resultOf, timeFrames} from '../harness/timing.ts';

const SHADED_GROUND_RADIANCE = ALBEDO * SKY_RADIANCE;
const RADIANCE_TOLERANCE = 0.005;
const MOST_ADDED = 0.01;
const FRAMES_AT_REST = 8;

async function checkShadedGround(frame: ANARIFrame): Promise<Check> {
  const {data: ids} = await frame.map('objectId');
  const {data: radiance} = await frame.map('radiance');
  const isShaded = (pixel: number) =>
    Math.abs(radiance[4 * pixel] - SHADED_GROUND_RADIANCE) < RADIANCE_TOLERANCE;
  const ground = [...ids.keys()].filter(pixel => ids[pixel] === GROUND_ID);
  const share = ground.filter(isShaded).length / ground.length;
  return {passed: share > 0, description: `the sky alone lights ${percent(share)} of the ground`};
}

/** Occlusion takes some of the sky's light, and antialiasing only moves light between neighbours. */
function checkOnlyDarker(
  ...pictures: [MappedChannel<'radiance'>, MappedChannel<'radiance'>]
): Check {
  const {bias, error} = differenceOf(...pictures);
  const [taken, added] = [(error - bias) / 2, (error + bias) / 2];
  const skyShare = SHADED_GROUND_RADIANCE / LIT_GROUND_RADIANCE;
  return {
    passed: taken > 0 && taken < skyShare && added < MOST_ADDED,
    description: `the effects take ${percent(taken)} of the light, and add ${percent(added)}`
  };
}

async function pagesRedrawnAtRest(frame: ANARIFrame): Promise<number> {
  let redrawn = 0;
  for (let count = 0; count < FRAMES_AT_REST; count++) {
    frame.render();
    redrawn += (await frame.readStatistics()).redrawnShadowPageCount ?? Number.NaN;
  }
  return redrawn;
}

export const shadows: Case = {
  description: "What the sun's shadows add to the medium field",
  async *run(session) {
    const {options} = session;
    const anari = await session.device();
    const scene = await session.dragonField(anari, options.mediumField);
    const measure = async (parameters: Parameters) => {
      const {frame, timed} = newTimedFrame(session, {anari, scene, parameters});
      await frame.settle();
      return {frame, times: await timeFrames(timed, scene.viewpoint, options)};
    };
    const plain = await measure({shadows: false});
    plain.frame.destroy();
    const {frame, times} = await measure({shadows: true});
    const shadowed = await frame.map('radiance');
    try {
      const work = `Field ${options.mediumField}, added by shadows`;
      yield {
        work,
        bar: '1.5 ms',
        ...resultOf(times, plain.times),
        times,
        details: {...(await frame.readStatistics()), unshadowed: plain.times},
        picture: await session.savePicture(work, await frame.map('color')),
        checks: [
          ...(await checkField(frame, scene.viewpoint, options.mediumField)),
          await checkShadedGround(frame)
        ]
      };
      const {residentShadowPageCount: resident = 0} = await frame.readStatistics();
      yield {
        work: `Field ${options.mediumField}, shadow pages redrawn at rest`,
        bar: '0',
        value: await pagesRedrawnAtRest(frame),
        unit: 'pages',
        checks: [{passed: resident > 0, description: `${resident} pages resident`}]
      };
    } finally {
      frame.destroy();
    }

    const full = await measure(ALL_EFFECTS);
    const work = `Field ${options.mediumField}, with shadows, occlusion and antialiasing`;
    yield {
      work,
      bar: '3 ms',
      ...resultOf(full.times),
      times: full.times,
      picture: await session.savePicture(work, await full.frame.map('color')),
      checks: [checkOnlyDarker(await full.frame.map('radiance'), shadowed)]
    };
    full.frame.destroy();
  }
};
