import {setTimeout as sleep} from 'node:timers/promises';
import type {Result} from '../harness/case.ts';
import {pixelsOverSquare} from '../harness/checks.ts';
import {loadSunlit, newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {drawDrained, FRAME_MILLISECONDS, mediansOf} from '../harness/timing.ts';
import type {Terrain} from './terrain.ts';

const MEBIBYTE = 2 ** 20;

/** Opens the file anew, so that each flight starts with nothing but the roots. */
async function takeOff(session: Session, terrain: Terrain, file: string) {
  const {flightFrames, pool} = session.options;
  const anari = await session.device();
  const {world} = await loadSunlit(anari, file);
  const path = terrain.flight(flightFrames);
  const scene = {world, viewpoint: path[0]};
  const parameters = {geometryBudgetBytes: pool * MEBIBYTE};
  return {path, ...newTimedFrame(session, {anari, scene, parameters})};
}

/** Flies at a display's pace, from a settled view, and reads nothing back but statistics. */
export async function timeFlight(
  session: Session,
  terrain: Terrain,
  file: string
): Promise<Result> {
  const {path, frame, timed} = await takeOff(session, terrain, file);
  await frame.settle();
  const samples = [];
  for (const viewpoint of path) {
    const nextFrame = sleep(FRAME_MILLISECONDS);
    samples.push(await drawDrained(timed, viewpoint));
    await nextFrame;
  }
  const {pool} = session.options;
  const work = `Terrain flight in ${pool} MiB, longest render()`;
  const picture = await session.savePicture(work, await frame.map('color'));
  frame.destroy();

  const cpuMilliseconds = samples.map(({cpu}) => cpu);
  const resident =
    Math.max(...samples.map(({statistics}) => statistics?.geometryBytes ?? 0)) / MEBIBYTE;
  return {
    work,
    value: Math.max(...cpuMilliseconds),
    unit: 'ms CPU',
    bar: '8 ms',
    times: mediansOf(samples),
    picture,
    checks: [
      {passed: resident <= pool, description: `at most ${resident.toFixed(1)} MiB resident`}
    ],
    details: {cpuMilliseconds}
  };
}

/**
 * Flies without waiting for any page. A ray that passes under the terrain's lowest point, inside its
 * square, must have met it. That holds once the camera is above what is drawn: at first it may be
 * under the root's few triangles, and then sees only those, overhead.
 */
export async function countHoles(
  session: Session,
  terrain: Terrain,
  file: string
): Promise<Result> {
  const {path, frame, timed} = await takeOff(session, terrain, file);
  let holes = 0;
  let checked = 0;
  let framesUnderRoot = 0;
  for (const viewpoint of path) {
    await drawDrained(timed, viewpoint);
    const {data: depth} = await frame.map('depth');
    const ground = pixelsOverSquare(viewpoint, frame.size, {side: terrain.side, y: terrain.lowest});
    const missed = ground.filter(pixel => !Number.isFinite(depth[pixel])).length;
    if (checked === 0 && missed === ground.length && Number.isFinite(depth[0])) {
      framesUnderRoot++;
      continue;
    }
    holes += missed;
    checked += ground.length;
  }
  const work = `Terrain flight in ${session.options.pool} MiB, holes`;
  const picture = await session.savePicture(work, await frame.map('color'));
  frame.destroy();
  const description = `of ${checked} that must show ground, in ${path.length} frames; the first ${framesUnderRoot} are from under the coarsest level`;
  return {
    work,
    value: holes,
    unit: 'pixels',
    bar: '0',
    picture,
    checks: [{passed: holes === 0 && checked > 0, description}]
  };
}
