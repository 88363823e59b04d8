import {ToneMapMode} from 'lumanari';
import type {Picture} from '../../examples/png.ts';
import type {Case, Check} from '../harness/case.ts';
import {linearOf, percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Options} from '../harness/options.ts';
import type {Session} from '../harness/session.ts';
import {timeFrames, timeQueued, warmUpBy} from '../harness/timing.ts';
import type {PathPeer} from '../peers/three-paths.ts';

const BOUNCES = 4;
/** Low enough that no noise is clipped. */
const EXPOSURE = 0.4;
const UNIT = 'samples a pixel a second';
const PARAMETERS = {
  maxBounces: BOUNCES,
  samplesPerPixel: 1,
  denoise: false,
  adaptiveResolution: false,
  exposure: EXPOSURE,
  toneMapMode: ToneMapMode.none
};

/** Pictures are compared by the means of a grid of cells, in which their noise cancels. */
const CELLS = 8;
const BIAS_TOLERANCE = 0.02;
const CELL_TOLERANCE = 0.04;

function cellMeans({data, width, height}: Picture): number[] {
  const sums = new Array(CELLS * CELLS).fill(0);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const column = Math.floor(((pixel % width) * CELLS) / width);
    const row = Math.floor((Math.floor(pixel / width) * CELLS) / height);
    sums[row * CELLS + column] += linearOf(data[pixel * 4]);
  }
  return sums.map(sum => (sum * CELLS * CELLS) / (width * height));
}

function compare(ourPicture: Picture, theirPicture: Picture): Check[] {
  const [ours, theirs] = [ourPicture, theirPicture].map(cellMeans);
  const sum = (values: number[]) => values.reduce((total, value) => total + value);
  const bias = sum(ours) / sum(theirs) - 1;
  const error = sum(ours.map((mean, cell) => Math.abs(mean - theirs[cell]))) / sum(theirs);
  return [
    {passed: Math.abs(bias) < BIAS_TOLERANCE, description: `${percent(bias)} brighter`},
    {passed: error < CELL_TOLERANCE, description: `cells differ by ${percent(error)}`}
  ];
}

/** With a still camera, since a move would throw away the paths that it has in flight. */
async function measurePeer(peer: PathPeer, options: Options) {
  const steps = (count: number) => timeQueued(peer.queue, count, () => peer.render());
  // The first step compiles, and the next ones bring its paths out of step with each other.
  await steps(BOUNCES + 2);
  await warmUpBy(() => steps(options.warmUp), options);
  const before = await peer.readSampleCount();
  const stepCount = Math.max(options.frames, BOUNCES + 2);
  const seconds = ((await steps(stepCount)) * stepCount) / 1000;
  const value = ((await peer.readSampleCount()) - before) / seconds;
  while (value > 0 && (await peer.readSampleCount()) < options.samples) await steps(BOUNCES);
  return {value, pixels: await peer.readPicture()};
}

/** With the camera moving or at rest, whichever is slower. */
async function measureOurs(session: Session, size: number) {
  const anari = await session.device();
  const scene = await session.dragonField(anari, size);
  const setup = {anari, scene, renderer: 'raytrace', parameters: PARAMETERS};
  const {frame, timed} = newTimedFrame(session, setup);
  try {
    await frame.settle();
    const times = await timeFrames(timed, scene.viewpoint, session.options);
    // Paths in motion go on from the centre rays, so they are also timed as the peer's are.
    const resting = await timeQueued(timed.queue, session.options.frames, () => {
      timed.render();
      timed.submit?.();
    });
    await frame.settle({frames: session.options.samples});
    const [details, pixels] = [await frame.readStatistics(), await frame.map('color')];
    const rates = {moving: 1000 / Number(times.queuedMilliseconds), resting: 1000 / resting};
    const value = Math.min(rates.moving, rates.resting);
    return {value, times, details: {...details, rates}, pixels};
  } finally {
    frame.destroy();
  }
}

export const paths: Case = {
  description: 'Paths of four bounces in three dragon fields, beside three-gpu-pathtracer',
  async *run(session) {
    const {options} = session;
    const {createThreePaths} = await import('../peers/three-paths.ts');
    const settings = {bounces: BOUNCES, exposure: EXPOSURE};
    const peer = await createThreePaths(await session.dragon(), settings, options.size);
    const row = async (work: string, measured: {value: number; pixels: Picture}) => {
      const picture = await session.savePicture(work, measured.pixels);
      return {...measured, work, unit: UNIT, picture, checks: []};
    };
    try {
      for (const size of new Set([1, options.smallField, options.mediumField])) {
        const work = `Paths in field ${size}`;
        peer.showField(size);
        const theirs = await measurePeer(peer, options);
        yield await row(`${work}, ${peer.name}`, theirs);
        const ours = await measureOurs(session, size);
        yield await row(work, ours);
        yield {
          work: `${work}, against ${peer.name}`,
          value: ours.value / theirs.value,
          unit: 'times as many',
          bar: '3 times',
          checks: compare(ours.pixels, theirs.pixels)
        };
      }
    } finally {
      peer.destroy();
    }
  }
};
