import alea from 'alea';
import type {ANARIDevice} from 'lumanari';
import {SPACING} from '../../examples/scenes/field.ts';
import type {Case} from '../harness/case.ts';
import {checkDirectLight} from '../harness/direct-light.ts';
import {ALL_EFFECTS, newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {resultOf, timeFrames} from '../harness/timing.ts';

const [FEW, MANY] = [5, 500];
/** Dim, so that the lamps make the picture. */
const NIGHT = {ambientRadiance: 0.01, background: [0, 0, 0, 1]};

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

async function measure(session: Session, count: number) {
  const size = session.options.smallField;
  const anari = await session.device();
  const scene = await session.dragonField(anari, size);
  scene.world.setParameter('light', scatterLamps(anari, count, size)).commitParameters();
  const {frame, timed} = newTimedFrame(session, {
    anari,
    scene,
    parameters: {...NIGHT, ...ALL_EFFECTS}
  });
  try {
    await frame.settle();
    const times = await timeFrames(timed, scene.viewpoint, session.options);
    return {
      times,
      details: await frame.readStatistics(),
      picture: await session.savePicture(`${count} lights`, await frame.map('color')),
      checks: await checkDirectLight(session, {anari, scene, parameters: NIGHT}, frame)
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
    yield {work: `${FEW} lights`, ...resultOf(few.times), ...few};
    yield {
      work: `${MANY} lights against ${FEW}`,
      value: resultOf(many.times).value / resultOf(few.times).value,
      unit: 'times',
      bar: '2 times',
      ...many
    };
  }
};
