// The property: after any edits, the settled picture is that of the same scene built afresh.

import {expect} from 'vitest';
import {countWhere} from '../../support/scenes.ts';
import {snapsCoarsely} from '../../support/snapping.ts';
import {expectAsAfresh, expectSamePicture, settledPictureOf} from './pictures.ts';
import {RandomScene} from './random-scene.ts';
import {newFrame, rendererOf} from './stage.ts';

/** Makes edits, and between them draws, submits and waits at random, as a careless application does. */
async function editAtRandom(scene: RandomScene, frame, editCount: number): Promise<void> {
  for (let edit = 0; edit < editCount; edit++) {
    scene.edit(frame);
    if (scene.chance(0.3)) frame.render();
    if (scene.chance(0.2)) frame.device.device.submit();
    if (scene.chance(0.1)) await frame.device.device.handle.queue.onSubmittedWorkDone();
  }
}

/**
 * Shadow maps draw coarse levels at any `pixelError`, and those of a stretched mesh are not the ones
 * that a new build finds. So shadows are held to a new frame's, and all else to a new scene's.
 */
async function expectAsAfreshInTwoSteps(frame, runtime) {
  const {device: anari, state} = frame;
  const picture = await settledPictureOf(frame);
  const twin = anari.newFrame(frame.getParameters());
  expectSamePicture(picture, await settledPictureOf(twin), runtime);
  const unshadowed = rendererOf(anari, runtime, {
    ...state.renderer.getParameters(),
    shadows: false
  });
  await expectAsAfresh(twin.setParameter('renderer', unshadowed).commitParameters(), runtime);
  twin.destroy();
  return picture;
}

/** `editCounts` are the edits before each comparison. */
export async function checkEdits(context, runtime, {seed, editCounts, isRich = false}) {
  // A new build of another shape has its triangles in another order. That decides what a pixel shows
  // within one step of snapping from an edge, and coarse steps take in a pixel of most pictures.
  const stretchesEvenly = await snapsCoarsely(context.anari.device);
  const scene = new RandomScene(context.anari, seed, {isRich, stretchesEvenly});
  const frame = newFrame(context.anari, runtime, scene.world);
  // Metals, emitters and blending make paths noisier.
  const frames = isRich && runtime.subtype === 'raytrace' ? 4 : 1;
  let objectPixelCount = 0;
  for (const editCount of editCounts) {
    await editAtRandom(scene, frame, editCount);
    const hasExactShadows = runtime.tolerance < 0.01 && frame.state.renderer.state.shadows;
    const {instanceId, depth} = await (hasExactShadows && scene.showsStretchedMesh(frame)
      ? expectAsAfreshInTwoSteps(frame, runtime)
      : expectAsAfresh(frame, runtime, frames));
    // The slab is instance 0.
    objectPixelCount += countWhere(
      instanceId.data,
      (id, at) => id > 0 && depth.data[at] < Infinity
    );
  }
  expect(objectPixelCount).toBeGreaterThan(0);
  expect(context.statuses.filter(({severity}) => severity !== 'info')).toEqual([]);
}
