import {ToneMapMode} from 'lumanari';
import type {Picture} from '../../examples/png.ts';
import {SKY_RADIANCE} from '../../examples/scenes/field.ts';
import type {Case, Check, Result} from '../harness/case.ts';
import {LIT_GROUND_RADIANCE, percent, srgbByte} from '../harness/checks.ts';
import {measureField} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {timeFrames} from '../harness/timing.ts';

const COVERAGE_TOLERANCE = 0.02;
/** Of 255. Flat shading of triangles smaller than a pixel is noise, so pixels are compared in sum. */
const BRIGHTNESS_TOLERANCE = 2;

/** The share of pixels that are neither sky nor lit ground, and the mean of all. */
function summarize({data, width, height}: Picture) {
  const backdrop = [SKY_RADIANCE, LIT_GROUND_RADIANCE].map(srgbByte);
  let covered = 0;
  let sum = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (backdrop.every(value => Math.abs(data[at] - value) > 1)) covered++;
    sum += data[at];
  }
  return {coverage: covered / (width * height), brightness: sum / (width * height)};
}

function compare(ourPicture: Picture, theirPicture: Picture): Check[] {
  const [ours, theirs] = [ourPicture, theirPicture].map(summarize);
  return [
    {
      passed: Math.abs(ours.coverage / theirs.coverage - 1) < COVERAGE_TOLERANCE,
      description: `dragons cover ${percent(ours.coverage)} and ${percent(theirs.coverage)}`
    },
    {
      passed: Math.abs(ours.brightness - theirs.brightness) < BRIGHTNESS_TOLERANCE,
      description: `mean pixel ${ours.brightness.toFixed(1)} and ${theirs.brightness.toFixed(1)}`
    }
  ];
}

const WAYS = [
  ['frames back to back', 'queuedMilliseconds'],
  ['one frame at a time', 'wallMilliseconds']
] as const;

/** Times the small dragon field in three.js and in one of our rasterisers. */
export async function* besideThree(
  session: Session,
  renderer: string,
  bar: string
): AsyncGenerator<Result> {
  const {options} = session;
  const size = options.smallField;
  const anari = await session.device();
  const scene = await session.dragonField(anari, size);

  const {createThreeField} = await import('../peers/three-field.ts');
  const three = await createThreeField(await session.dragon(), size, options.size);
  const times = await timeFrames(three, scene.viewpoint, options);
  const pixels = await three.readPicture();
  three.destroy();
  const work = `Field ${size}, ${three.name}`;
  const picture = await session.savePicture(work, pixels);
  yield {work, value: times.wallMilliseconds, unit: 'ms wall', times, picture, checks: []};

  const parameters = {toneMapMode: ToneMapMode.none};
  const setup = {work: `Field ${size}, ${renderer}`, anari, scene, size, renderer, parameters};
  for await (const ours of measureField(session, setup)) {
    yield ours;
    for (const [way, measure] of WAYS) {
      yield {
        work: `${ours.work}, against ${three.name}, ${way}`,
        value: Number(times[measure]) / Number(ours.times[measure]),
        unit: 'times faster',
        bar,
        checks: compare(ours.pixels, pixels)
      };
    }
  }
}

export const peer: Case = {
  description: 'The small dragon field, beside three.js',
  run: session => besideThree(session, 'nanite', '50 times')
};
