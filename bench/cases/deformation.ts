import {Matrix4} from '@math.gl/core';
import type {ANARIDevice, ANARIFrame} from 'lumanari';
import type {SourceMesh} from 'lumanari/clusters';
import type {Case} from '../harness/case.ts';
import {percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {timeFrames} from '../harness/timing.ts';

const RADIANS_A_FRAME = 0.1;
/** The two pictures come from different levels of detail, each within a pixel of the truth. */
const LEAST_AGREEMENT = 0.97;
const DEPTH_TOLERANCE = 0.01;

/** How much of each vertex the second joint moves: none at one end of the mesh, and all at the other. */
function sharesOf({positions}: SourceMesh): number[] {
  return Array.from({length: positions.length / 3}, (_, vertex) =>
    Math.min(Math.max(positions[vertex * 3] + 0.5, 0), 1)
  );
}

function bendAt(step: number): Matrix4 {
  return new Matrix4().rotateY(0.8 * Math.cos(step * RADIANS_A_FRAME));
}

function bent({positions}: SourceMesh, shares: number[], bend: Matrix4): Float32Array {
  const result = new Float32Array(positions.length);
  for (const [vertex, share] of shares.entries()) {
    const rest = Array.from(positions.subarray(vertex * 3, vertex * 3 + 3));
    const moved = bend.transformAsPoint(rest);
    result.set(
      rest.map((value, axis) => value + share * (moved[axis] - value)),
      vertex * 3
    );
  }
  return result;
}

async function open(session: Session, anari: ANARIDevice, renderer: string, parameters: object) {
  const scene = await session.dragonField(anari, 1);
  const [surface] = scene.world.state.instance[0].state.groups[0].state.surface;
  const geometry = anari.newGeometry('triangle', {
    ...surface.state.geometry.getParameters(),
    ...parameters
  });
  surface.setParameter('geometry', geometry).commitParameters();
  const plain =
    renderer === 'raytrace' ? {maxBounces: 0, denoise: false, adaptiveResolution: false} : {};
  const opened = newTimedFrame(session, {anari, scene, renderer, parameters: plain});
  await opened.frame.settle();
  return {...opened, surface, viewpoint: scene.viewpoint};
}

async function agreementOf(frames: ANARIFrame[]): Promise<number> {
  const [{data: posed}, {data: built}] = await Promise.all(frames.map(frame => frame.map('depth')));
  const agrees = (depth: number, pixel: number) =>
    depth === posed[pixel] || Math.abs(depth / posed[pixel] - 1) < DEPTH_TOLERANCE;
  return built.filter(agrees).length / built.length;
}

export const deformation: Case = {
  description: 'One skinned dragon that takes a new pose in every frame',
  async *run(session) {
    const anari = await session.device();
    const dragon = await session.dragon();
    const shares = sharesOf(dragon);
    const rigging = {
      'vertex.joint': Uint8Array.from({length: 2 * shares.length}, (_, at) => at % 2),
      'vertex.weight': Float32Array.from(shares.flatMap(share => [1 - share, share]))
    };
    for (const renderer of ['nanite', 'raytrace']) {
      const {frame, timed, surface, viewpoint} = await open(session, anari, renderer, rigging);
      let step = 0;
      const render = () => {
        const jointMatrices = [...new Matrix4(), ...bendAt(++step)];
        surface.setParameter('skin', {jointMatrices}).commitParameters();
        timed.render();
      };
      const still = await timeFrames(timed, viewpoint, session.options);
      const times = await timeFrames({...timed, render}, viewpoint, session.options);
      const work = `Skinned dragon, ${renderer}`;
      const picture = await session.savePicture(work, await frame.map('color'));

      const built = await open(session, anari, renderer, {
        'vertex.position': bent(dragon, shares, bendAt(step))
      });
      const share = await agreementOf([frame, built.frame]);
      for (const each of [frame, built.frame]) each.destroy();
      const description = `${percent(share)} of pixels are at the depth of a mesh built in that pose`;
      // Poses are written before the frame's first timestamp, so only the wall clock sees them.
      const value = times.wallMilliseconds - still.wallMilliseconds;
      yield {
        work,
        value,
        unit: 'ms wall more than at rest',
        times,
        picture,
        checks: [{passed: share > LEAST_AGREEMENT, description}]
      };
    }
  }
};
