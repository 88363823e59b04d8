import {fieldTransforms} from '../../examples/scenes/field.ts';
import type {Case} from '../harness/case.ts';
import {checkTimed, percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import {timeFrames} from '../harness/timing.ts';

const PARAMETERS = {maxBounces: 0, denoise: false, adaptiveResolution: false};
const RADIANS_A_FRAME = 0.1;
/** Of the circle that each placement runs along, against a spacing of 1.2. */
const RADIUS = 0.3;
const LEAST_AGREEMENT = 0.999;

/** Each placement circles its place and hops, out of step with its neighbours. */
function transformsAt(rest: Float32Array, step: number): Float32Array {
  const transforms = rest.slice();
  for (let at = 0; at < rest.length; at += 16) {
    const angle = at + step * RADIANS_A_FRAME;
    transforms[at + 12] += RADIUS * Math.cos(angle);
    transforms[at + 13] += RADIUS * Math.abs(Math.sin(2 * angle));
    transforms[at + 14] += RADIUS * Math.sin(angle);
  }
  return transforms;
}

export const refit: Case = {
  description: 'The medium field in the path tracer, with every placement moving',
  async *run(session) {
    const size = session.options.mediumField;
    const anari = await session.device();
    const rest = fieldTransforms(size);
    const open = async (transform: Float32Array) => {
      const scene = await session.dragonField(anari, size);
      const [instance] = scene.world.state.instance;
      const move = (transform: Float32Array) =>
        instance.setParameter('transform', transform).commitParameters();
      move(transform);
      const opened = newTimedFrame(session, {
        anari,
        scene,
        renderer: 'raytrace',
        parameters: PARAMETERS
      });
      await opened.frame.settle();
      return {...opened, viewpoint: scene.viewpoint, move};
    };

    const {frame, timed, viewpoint, move} = await open(rest);
    let step = 0;
    const render = () => {
      move(transformsAt(rest, ++step));
      timed.render();
    };
    const times = await timeFrames({...timed, render}, viewpoint, session.options);
    const work = `Refit of ${size * size} moving placements`;
    const picture = await session.savePicture(work, await frame.map('color'));
    const {data: refitted} = await frame.map('instanceId');

    const fresh = await open(transformsAt(rest, step));
    const {data: built} = await fresh.frame.map('instanceId');
    for (const each of [frame, fresh.frame]) each.destroy();
    const share = built.filter((id, pixel) => id === refitted[pixel]).length / built.length;
    const description = `${percent(share)} of pixels show what a new build shows`;
    const value = Number(times.stageMilliseconds?.refit);
    const checks = [checkTimed(value), {passed: share > LEAST_AGREEMENT, description}];
    yield {work, value, unit: 'ms GPU', bar: '0.5 ms', times, picture, checks};
  }
};
