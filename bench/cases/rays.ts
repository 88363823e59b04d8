import type {Picture} from '../../examples/png.ts';
import {fieldViewpoint} from '../../examples/scenes/field.ts';
import type {Case, Check, Result} from '../harness/case.ts';
import {checkTimed, percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {timeFrames} from '../harness/timing.ts';

const FIELD = 1;
/** The stage that times the camera's rays and nothing else. */
const STAGE = 'primary';
const PARAMETERS = {maxBounces: 0, denoise: false, adaptiveResolution: false};
/** Our vertices are on a grid, which moves a surface slightly, and an outline by a pixel. */
const DISTANCE_TOLERANCE = 0.005;
const LEAST_AGREEMENT = 0.995;

interface PeerRays {
  name: string;
  milliseconds: number;
  distances: Float32Array;
}

function compare(ours: Float32Array, theirs: Float32Array): Check {
  const agreeing = ours.filter(
    (distance, pixel) =>
      distance === theirs[pixel] || Math.abs(distance / theirs[pixel] - 1) < DISTANCE_TOLERANCE
  );
  const share = agreeing.length / ours.length;
  return {passed: share > LEAST_AGREEMENT, description: `${percent(share)} of distances agree`};
}

/** Brighter where it is nearer. */
function pictureOf(distances: Float32Array, [width, height]: number[]): Picture {
  const nearest = distances.reduce((least, distance) => Math.min(least, distance));
  const data = new Uint8Array(distances.length * 4).map((_, at) =>
    at % 4 === 3 ? 255 : (255 * nearest) / distances[at >> 2]
  );
  return {data, width, height};
}

async function* measurePeer(session: Session): AsyncGenerator<Result, PeerRays> {
  const {options} = session;
  const {createThreeRays} = await import('../peers/three-rays.ts');
  const peer = await createThreeRays(await session.dragon(), FIELD, options.size);
  const times = await timeFrames(peer, fieldViewpoint(FIELD), options);
  const distances = await peer.readDistances();
  peer.destroy();

  const {name, buildSeconds} = peer;
  yield {work: `Hierarchy of the dragon, ${name}`, value: buildSeconds, unit: 's', checks: []};
  const work = `Primary rays in field ${FIELD}, ${name}`;
  const picture = await session.savePicture(work, pictureOf(distances, options.size));
  const milliseconds = Number(times.gpuMilliseconds);
  yield {work, value: milliseconds, unit: 'ms GPU', times, picture, checks: []};
  return {name, milliseconds, distances};
}

export const rays: Case = {
  description: "Primary rays beside three-mesh-bvh, and the dragon's memory in the path tracer",
  async *run(session) {
    const theirs = yield* measurePeer(session);

    const anari = await session.device();
    const scene = await session.dragonField(anari, FIELD);
    const setup = {anari, scene, renderer: 'raytrace', parameters: PARAMETERS};
    const {frame, timed} = newTimedFrame(session, setup);
    await frame.settle();
    const times = await timeFrames(timed, scene.viewpoint, session.options);
    const [details, depth] = [await frame.readStatistics(), await frame.map('depth')];
    frame.destroy();

    const work = `Primary rays in field ${FIELD}`;
    const value = Number(times.stageMilliseconds?.[STAGE]);
    const picture = await session.savePicture(work, pictureOf(depth.data, session.options.size));
    yield {work, value, unit: 'ms GPU', times, details, picture, checks: [checkTimed(value)]};
    const checks = [compare(depth.data, theirs.distances)];
    yield {
      work: `${work}, against ${theirs.name}`,
      value: theirs.milliseconds / value,
      unit: 'times as fast',
      bar: '1.3 times',
      checks
    };
    yield {
      work: 'GPU memory of the dragon, with its hierarchy',
      value: details.geometryBytes / details.triangleCount,
      unit: 'bytes a triangle',
      bar: '48 bytes',
      checks
    };
  }
};
