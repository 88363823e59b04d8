import type {ANARIDevice} from 'lumanari';
import type {Picture} from '../../examples/png.ts';
import type {Case, Result} from '../harness/case.ts';
import {type Circled, loadRoom} from '../harness/interiors.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {drawDrained, mediansOf, orbit} from '../harness/timing.ts';

/**
 * The converged picture has this many times the samples of the raw one. Its own noise adds to both
 * errors alike, which brings their ratio nearer to 1 and never past it.
 */
const CONVERGED_TIMES = 16;

/** Root mean square, in bytes of the displayed colours. */
export function errorOf({data}: Picture, truth: Picture): number {
  const sum = data.reduce((total, byte, at) => total + (byte - truth.data[at]) ** 2, 0);
  return Math.sqrt(sum / (3 * truth.width * truth.height));
}

async function measure(
  session: Session,
  anari: ANARIDevice,
  name: string,
  scene: Circled
): Promise<Result> {
  const {samples, warmUp, frames} = session.options;
  const frameWith = (parameters: object) =>
    newTimedFrame(session, {
      anari,
      scene,
      renderer: 'raytrace',
      parameters: {adaptiveResolution: false, ...parameters}
    });
  const rawPicture = async (count: number, samplingSeed: number) => {
    const {frame} = frameWith({denoise: false, samplingSeed});
    await frame.settle({frames: count});
    return frame.map('color').finally(() => frame.destroy());
  };
  const converged = await rawPicture(samples * CONVERGED_TIMES, 1);
  const raw = await rawPicture(samples, 2);

  const {frame, timed} = frameWith({denoise: true});
  const [start, ...path] = orbit({...scene.viewpoint, pivot: scene.pivot}, warmUp + frames + 1);
  timed.moveCamera(start);
  await frame.settle();
  const drawn = [];
  for (const viewpoint of path) drawn.push(await drawDrained(timed, viewpoint));
  const denoised = await frame.map('color').finally(() => frame.destroy());

  const work = `Denoised in motion, ${name}`;
  await session.savePicture(`${work}, converged`, converged);
  await session.savePicture(`${work}, raw`, raw);
  const [denoisedError, rawError] = [errorOf(denoised, converged), errorOf(raw, converged)];
  const description = `${denoisedError.toFixed(2)} of 255 RMS, against ${rawError.toFixed(2)}`;
  return {
    work,
    value: denoisedError / rawError,
    unit: `times the error of ${samples} raw samples`,
    bar: '1 time',
    times: mediansOf(drawn.slice(warmUp)),
    checks: [{passed: rawError > 0, description}],
    picture: await session.savePicture(work, denoised),
    details: {denoisedError, rawError}
  };
}

export const denoising: Case = {
  description: 'One denoised path a pixel with the camera moving, against a converged picture',
  async *run(session) {
    const {smallField, room} = session.options;
    const anari = await session.device();
    for (const size of new Set([1, smallField])) {
      const field = await session.dragonField(anari, size);
      yield await measure(session, anari, `field ${size}`, {...field, pivot: [0, 0, 0]});
    }
    if (room) yield await measure(session, anari, 'room', await loadRoom(anari, room));
  }
};
