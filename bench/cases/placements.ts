import type {ANARIDevice, ANARIFrame} from 'lumanari';
import {fieldTransforms, GROUND_ID, newStage, type Scene} from '../../examples/scenes/field.ts';
import type {Case, Check, Result} from '../harness/case.ts';
import {percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {timeFrames} from '../harness/timing.ts';

const RENDERERS = {
  nanite: {shadows: true},
  lumen: {shadows: true},
  raytrace: {maxBounces: 0, denoise: false, adaptiveResolution: false}
};
/** Instance objects for each dragon of the medium field. */
const CROWDING = 10;
/** One object in this many moves in a frame, and others in the next. */
const MOVER_STRIDE = 100;
const HOP_HEIGHT = 0.5;
const LEAST_AGREEMENT = 0.99;

type Renderer = keyof typeof RENDERERS;

function open(session: Session, anari: ANARIDevice, scene: Scene, renderer: Renderer) {
  return newTimedFrame(session, {anari, scene, renderer, parameters: RENDERERS[renderer]});
}

async function settledIds(frame: ANARIFrame) {
  await frame.settle();
  const {data} = await frame.map('instanceId');
  frame.destroy();
  return data;
}

/** A field in which each dragon is an instance object. */
export async function newCrowd(session: Session, anari: ANARIDevice) {
  const side = Math.ceil(session.options.mediumField * Math.sqrt(CROWDING));
  const {world} = await session.dragonField(anari, 1);
  const [group] = world.state.instance[0].state.groups;
  const transforms = fieldTransforms(side);
  const matrices = Array.from({length: side * side}, (_, index) =>
    transforms.subarray(16 * index, 16 * (index + 1))
  );
  const instances = matrices.map(transform => anari.newInstance({group, transform}));
  let step = 0;
  return {
    count: instances.length,
    scene: newStage(anari, side, instances),
    /** The same placements, as they are now, in one instance. */
    newTwin: () => newStage(anari, side, [anari.newInstance({group, transform: transforms})]),
    move() {
      for (let index = step++ % MOVER_STRIDE; index < instances.length; index += MOVER_STRIDE) {
        matrices[index][13] = HOP_HEIGHT * Math.abs(Math.sin(index + step));
        instances[index].setParameter('transform', matrices[index]).commitParameters();
      }
    }
  };
}

async function measureMoving(session: Session, renderer: Renderer): Promise<Result> {
  const anari = await session.device();
  const {count, scene, move, newTwin} = await newCrowd(session, anari);
  const {frame, timed} = open(session, anari, scene, renderer);
  await frame.settle();
  const still = await timeFrames(timed, scene.viewpoint, session.options);
  const render = () => {
    move();
    timed.render();
  };
  const times = await timeFrames({...timed, render}, scene.viewpoint, session.options);
  const work = `Moving ${Math.round(count / MOVER_STRIDE)} of ${count} objects, ${renderer}`;
  const picture = await session.savePicture(work, await frame.map('color'));

  const moved = await settledIds(frame);
  const built = await settledIds(open(session, anari, newTwin(), renderer).frame);
  const share = built.filter((id, pixel) => id === moved[pixel]).length / built.length;
  const description = `${percent(share)} of pixels show what a new world shows`;
  return {
    work,
    value: times.cpuMilliseconds - still.cpuMilliseconds,
    unit: 'ms CPU more than unmoved',
    bar: '2 ms',
    times,
    picture,
    details: {unmovedCpuMilliseconds: still.cpuMilliseconds},
    checks: [{passed: share > LEAST_AGREEMENT, description}]
  };
}

async function checkShown(frame: ANARIFrame): Promise<Check> {
  const {data: ids} = await frame.map('objectId');
  const share = ids.filter(id => id < GROUND_ID).length / ids.length;
  return {passed: share > 0, description: `dragons cover ${percent(share)} of the first frame`};
}

/** The mesh is built and the shaders are compiled beforehand, in a frame of one placement. */
async function measureCreating(session: Session, renderer: Renderer): Promise<Result> {
  const anari = await session.device();
  const {largeField: side} = session.options;
  const small = await session.dragonField(anari, 1);
  const [group] = small.world.state.instance[0].state.groups;
  const warm = open(session, anari, small, renderer).frame;
  await warm.settle();
  const transform = fieldTransforms(side);

  const start = performance.now();
  const scene = newStage(anari, side, [anari.newInstance({group, transform})]);
  const {frame, timed} = open(session, anari, scene, renderer);
  timed.render();
  const cpuMilliseconds = performance.now() - start;
  timed.submit?.();
  await timed.queue.onSubmittedWorkDone();
  const value = performance.now() - start;

  const work = `Creating ${side * side} placements and their first frame, ${renderer}`;
  const picture = await session.savePicture(work, await frame.map('color'));
  const checks = [await checkShown(frame)];
  for (const each of [frame, warm]) each.destroy();
  return {
    work,
    value,
    unit: 'ms wall',
    bar: '1000 ms',
    picture,
    checks,
    details: {cpuMilliseconds}
  };
}

export const placements: Case = {
  description: 'Moving some of many instance objects, and creating the large field',
  async *run(session) {
    for (const renderer of Object.keys(RENDERERS) as Renderer[]) {
      yield await measureMoving(session, renderer);
      yield await measureCreating(session, renderer);
    }
  }
};
