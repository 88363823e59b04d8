import type {ANARIFrame} from 'lumanari';
import {ALBEDO, GROUND_ID, SKY_RADIANCE} from '../../examples/scenes/field.ts';
import type {Case, Check, FrameTimes} from '../harness/case.ts';
import {checkField, percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import {timeFrames} from '../harness/timing.ts';

const SHADED_GROUND_RADIANCE = ALBEDO * SKY_RADIANCE;
const RADIANCE_TOLERANCE = 0.005;
const FRAMES_AT_REST = 8;

const millisecondsOf = (times: FrameTimes) => times.gpuMilliseconds ?? times.wallMilliseconds;

async function checkShadedGround(frame: ANARIFrame): Promise<Check> {
  const {data: ids} = await frame.map('objectId');
  const {data: radiance} = await frame.map('radiance');
  const isShaded = (pixel: number) =>
    Math.abs(radiance[4 * pixel] - SHADED_GROUND_RADIANCE) < RADIANCE_TOLERANCE;
  const ground = [...ids.keys()].filter(pixel => ids[pixel] === GROUND_ID);
  const share = ground.filter(isShaded).length / ground.length;
  return {passed: share > 0, description: `the sky alone lights ${percent(share)} of the ground`};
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
    const measure = async (parameters: {shadows: boolean}) => {
      const {frame, timed} = newTimedFrame(session, {anari, scene, parameters});
      await frame.settle();
      return {frame, times: await timeFrames(timed, scene.viewpoint, options)};
    };
    const plain = await measure({shadows: false});
    plain.frame.destroy();
    const {frame, times} = await measure({shadows: true});
    try {
      const work = `Field ${options.mediumField}, added by shadows`;
      yield {
        work,
        bar: '1.5 ms',
        value: millisecondsOf(times) - millisecondsOf(plain.times),
        unit: times.gpuMilliseconds === undefined ? 'ms wall' : 'ms GPU',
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
  }
};
