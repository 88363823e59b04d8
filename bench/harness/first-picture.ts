import {setTimeout as sleep} from 'node:timers/promises';
import type {ANARIFrame} from 'lumanari';
import {frameBounds, type ModelSource} from 'lumanari/scene';
import {FOVY} from '../../examples/scenes/field.ts';
import {serveFiles} from '../../test/support/file-server.ts';
import type {Result} from './case.ts';
import {percent} from './checks.ts';
import {loadSunlit, newTimedFrame} from './measure.ts';
import type {Session} from './session.ts';
import {FRAME_MILLISECONDS} from './timing.ts';

/** The very first frame has a handful of triangles. A picture is one that shows the model's shape. */
const LEAST_OVERLAP = 0.95;
const MOST_FRAMES = 600;

async function openFrame(session: Session, source: ModelSource): Promise<ANARIFrame> {
  const anari = await session.device();
  const [width, height] = session.options.size;
  const {world, bounds} = await loadSunlit(anari, source);
  const viewpoint = frameBounds(bounds, {fovy: FOVY, aspect: width / height});
  return newTimedFrame(session, {anari, scene: {world, viewpoint}}).frame;
}

/** Of the pixels that show the model in either picture, the share that show it in both. */
function overlapOf(depth: Float32Array, otherDepth: Float32Array): number {
  let [both, either] = [0, 0];
  for (let pixel = 0; pixel < depth.length; pixel++) {
    if (Math.max(depth[pixel], otherDepth[pixel]) < Infinity) both++;
    if (Math.min(depth[pixel], otherDepth[pixel]) < Infinity) either++;
  }
  return both / either;
}

/** Serves a `.clusters` file on loopback, and counts the bytes sent until its first picture. */
export async function measureFirstPicture(
  session: Session,
  name: string,
  file: Uint8Array
): Promise<Result> {
  const reference = await openFrame(session, file);
  await reference.settle();
  const {data: finalDepth} = await reference.map('depth');
  reference.destroy();

  const server = await serveFiles({'model.clusters': file});
  try {
    const frame = await openFrame(session, server.url('model.clusters'));
    const frames = [];
    let last: {bytes: number; overlap: number};
    do {
      await sleep(FRAME_MILLISECONDS);
      const bytes = server.bytesServed;
      frame.render();
      last = {bytes, overlap: overlapOf((await frame.map('depth')).data, finalDepth)};
      frames.push(last);
    } while (last.overlap < LEAST_OVERLAP && frames.length < MOST_FRAMES);

    const work = `First picture over HTTP, ${name}`;
    const picture = await session.savePicture(work, await frame.map('color'));
    await frame.settle();
    await session.savePicture(`${work}, settled`, await frame.map('color'));
    frame.destroy();

    const description =
      `frame ${frames.length} has ${percent(last.overlap)} of the final outline; bytes for frame 1: ` +
      `${frames[0].bytes}, to settle: ${server.bytesServed}, in the file: ${file.length}`;
    return {
      work,
      value: last.bytes / 1e6,
      unit: 'MB',
      bar: '2 MB',
      picture,
      checks: [{passed: last.overlap >= LEAST_OVERLAP, description}],
      details: {frames, settledBytes: server.bytesServed, fileBytes: file.length}
    };
  } finally {
    await server.close();
  }
}
