import alea from 'alea';
import type {ANARIDevice, MappedChannel} from 'lumanari';
import {type Scene, SPACING} from '../../examples/scenes/field.ts';
import type {Case, Check} from '../harness/case.ts';
import {percent} from '../harness/checks.ts';
import {differenceOf} from '../harness/difference.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {timeFrames} from '../harness/timing.ts';

const [FEW, MANY] = [5, 500];
const DEFAULTS = {shadows: true, temporalAntialiasing: true, ambientOcclusion: true};
/** Dim, so that the lamps make the picture. */
const NIGHT = {ambientRadiance: 0.01, background: [0, 0, 0, 1]};
const REFERENCE_SAMPLES = 32;
const [BIAS_TOLERANCE, ERROR_TOLERANCE] = [0.03, 0.06];

/** Coloured lamps between and just above the objects of a field, as bright in all whatever their number. */
export function scatterLamps(anari: ANARIDevice, count: number, fieldSize: number) {
  const random = alea('lamps');
  const side = SPACING * fieldSize;
  return Array.from({length: count}, () =>
    anari.newLight('point', {
      position: [side * (random() - 0.5), 0.3 + random(), side * (random() - 0.5)],
      color: [0.3 + random(), 0.3 + random(), 0.3 + random()],
      intensity: (0.4 * side ** 2) / count
    })
  );
}

async function checkAgainstPaths(
  session: Session,
  anari: ANARIDevice,
  scene: Scene,
  ours: MappedChannel<'radiance'>
): Promise<Check[]> {
  const parameters = {...NIGHT, maxBounces: 0, denoise: false};
  const {frame} = newTimedFrame(session, {anari, scene, renderer: 'raytrace', parameters});
  try {
    await frame.settle({frames: REFERENCE_SAMPLES});
    const truth = await frame.map('radiance');
    // Most of the light lies right beside the lamps, so it is checked with no cell capped too.
    const measures = {
      '': differenceOf(ours, truth),
      'uncapped ': differenceOf(ours, truth, {brightestCell: Infinity})
    };
    return Object.entries(measures).flatMap(([name, {bias, error}]) => [
      {passed: Math.abs(bias) < BIAS_TOLERANCE, description: `${name}bias ${percent(bias)}`},
      {passed: error < ERROR_TOLERANCE, description: `${name}error ${percent(error)}`}
    ]);
  } finally {
    frame.destroy();
  }
}

async function measure(session: Session, count: number) {
  const size = session.options.smallField;
  const anari = await session.device();
  const scene = await session.dragonField(anari, size);
  scene.world.setParameter('light', scatterLamps(anari, count, size)).commitParameters();
  const {frame, timed} = newTimedFrame(session, {
    anari,
    scene,
    parameters: {...NIGHT, ...DEFAULTS}
  });
  try {
    await frame.settle();
    const times = await timeFrames(timed, scene.viewpoint, session.options);
    return {
      times,
      details: await frame.readStatistics(),
      picture: await session.savePicture(`${count} lights`, await frame.map('color')),
      checks: await checkAgainstPaths(session, anari, scene, await frame.map('radiance'))
    };
  } finally {
    frame.destroy();
  }
}

export const lights: Case = {
  description: `The small dragon field under ${MANY} lamps against ${FEW}, with shadows`,
  async *run(session) {
    const few = await measure(session, FEW);
    const many = await measure(session, MANY);
    const [base, loaded] = [few, many].map(
      ({times}) => times.gpuMilliseconds ?? times.wallMilliseconds
    );
    const unit = few.times.gpuMilliseconds === undefined ? 'ms wall' : 'ms GPU';
    yield {work: `${FEW} lights`, value: base, unit, ...few};
    yield {
      work: `${MANY} lights against ${FEW}`,
      value: loaded / base,
      unit: 'times',
      bar: '2 times',
      ...many
    };
  }
};
