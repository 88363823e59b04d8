import {ToneMapMode} from 'lumanari';
import type {Picture} from '../../examples/png.ts';
import type {Case, Check} from '../harness/case.ts';
import {linearOf, percent} from '../harness/checks.ts';
import {differenceOf} from '../harness/difference.ts';
import {type Circled, loadRoom} from '../harness/interiors.ts';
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

const CELLS = 8;
const TOLERANCES = {bias: 0.02, error: 0.04};

const radianceOf = ({data, ...size}: Picture) => ({
  ...size,
  data: Float32Array.from(data, linearOf)
});

function compare(ours: Picture, theirs: Picture): Check[] {
  const {bias, error} = differenceOf(radianceOf(ours), radianceOf(theirs), {cells: CELLS});
  return [
    {passed: Math.abs(bias) < TOLERANCES.bias, description: `${percent(bias)} brighter`},
    {passed: error < TOLERANCES.error, description: `cells differ by ${percent(error)}`}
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
async function measureOurs(session: Session, scene: Circled) {
  const anari = await session.device();
  const setup = {anari, scene, renderer: 'raytrace', parameters: PARAMETERS};
  const {frame, timed} = newTimedFrame(session, setup);
  try {
    await frame.settle();
    const times = await timeFrames(
      timed,
      {...scene.viewpoint, pivot: scene.pivot},
      session.options
    );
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

/** Call it while the peer shows the same scene. */
async function* measureBoth(session: Session, work: string, peer: PathPeer, scene: Circled) {
  const row = async (name: string, measured: {value: number; pixels: Picture}) => {
    const picture = await session.savePicture(name, measured.pixels);
    return {...measured, work: name, unit: UNIT, picture, checks: []};
  };
  const theirs = await measurePeer(peer, session.options);
  yield await row(`${work}, ${peer.name}`, theirs);
  const ours = await measureOurs(session, scene);
  yield await row(work, ours);
  yield {
    work: `${work}, against ${peer.name}`,
    value: ours.value / theirs.value,
    unit: 'times as many',
    bar: '4 times',
    checks: compare(ours.pixels, theirs.pixels)
  };
}

export const paths: Case = {
  description: 'Paths of four bounces in three fields and the room, beside three-gpu-pathtracer',
  async *run(session) {
    const {size: frameSize, smallField, mediumField, room} = session.options;
    const anari = await session.device();
    const {createThreePaths} = await import('../peers/three-paths.ts');
    const settings = {bounces: BOUNCES, exposure: EXPOSURE};
    const peer = await createThreePaths(await session.dragon(), settings, frameSize);
    try {
      for (const size of new Set([1, smallField, mediumField])) {
        peer.showField(size);
        const field = await session.dragonField(anari, size);
        yield* measureBoth(session, `Paths in field ${size}`, peer, field);
      }
      if (room) {
        const interior = await loadRoom(anari, room);
        await peer.showInterior(room, interior);
        yield* measureBoth(session, 'Paths in the room', peer, interior);
      }
    } finally {
      peer.destroy();
    }
  }
};
