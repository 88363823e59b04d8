import {frameBounds, loadScene} from 'lumanari/scene';
import {FOVY, SUN} from '../../examples/scenes/field.ts';
import {serveFiles} from '../../test/support/file-server.ts';
import type {Result} from './case.ts';
import {coveredPixels, percent} from './checks.ts';
import {newTimedFrame} from './measure.ts';
import type {Session} from './session.ts';

/** A picture that has less of the model's final outline than this does not count as one. */
const LEAST_COVERAGE = 0.5;

/** Serves a `.clusters` file on loopback, and counts the bytes sent until the first frame is drawn. */
export async function measureFirstPicture(
  session: Session,
  name: string,
  file: Uint8Array
): Promise<Result> {
  const anari = await session.device();
  const [width, height] = session.options.size;
  const server = await serveFiles({'model.clusters': file});
  try {
    const {world, bounds} = await loadScene(anari, server.url('model.clusters'));
    world.setParameter('light', [anari.newLight('directional', SUN)]).commitParameters();
    const viewpoint = frameBounds(bounds, {fovy: FOVY, aspect: width / height});
    const {frame, timed} = newTimedFrame(session, {anari, scene: {world, viewpoint}});
    frame.render();
    anari.device.submit();
    await timed.queue.onSubmittedWorkDone();
    const {bytesServed} = server;
    const requestCount = server.requests.length;

    const work = `First picture over HTTP, ${name}`;
    const firstCoverage = await coveredPixels(frame);
    const picture = await session.savePicture(work, await frame.map('color'));
    await frame.settle();
    const coverage = firstCoverage / (await coveredPixels(frame));
    await session.savePicture(`${work}, settled`, await frame.map('color'));
    frame.destroy();

    const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2)} MB`;
    const description =
      `covers ${percent(coverage)} of the settled one, which takes ` +
      `${megabytes(server.bytesServed)} of ${megabytes(file.length)}`;
    return {
      work,
      value: bytesServed / 1e6,
      unit: 'MB',
      bar: '2 MB',
      picture,
      checks: [{passed: coverage > LEAST_COVERAGE, description}],
      details: {requestCount, settledBytes: server.bytesServed, fileBytes: file.length}
    };
  } finally {
    await server.close();
  }
}
