// These suites are one file so that they share a graphics device, and so its compiled shaders.
// test/long runs them more thoroughly.

import {test} from 'vitest';
import {useAuditedDevice} from './life/audited-device.ts';
import {checkEdits} from './life/edits.ts';
import {checkExit} from './life/exit.ts';
import {describeFrames} from './life/frames.ts';
import {describeFreeing} from './life/freeing.ts';
import {describeLoss} from './life/loss.ts';
import {describeMemory} from './life/memory.ts';
import {StagePictures} from './life/pictures.ts';
import {checkEachRefusal} from './life/refusals.ts';
import {ALL_RUNTIMES} from './life/stage.ts';

const context = useAuditedDevice();
const pictures = new StagePictures(context, {isThorough: false});

describeFrames(context, pictures);
// The device that is lost compiles its own shaders, and lumen has many.
describeLoss(
  context,
  pictures,
  ALL_RUNTIMES.filter(({subtype}) => subtype !== 'lumen')
);
describeMemory(context, pictures);
describeFreeing(context, pictures);

test.each(ALL_RUNTIMES)('after random edits, $name shows the same scene built afresh', runtime => {
  const editCounts = runtime.subtype === 'lumen' ? [40] : [20, 1, 2, 1, 5, 20, 1, 5];
  return checkEdits(context, runtime, {seed: 1, editCounts});
});

// It has the most kinds of call that WebGPU validates at once.
test('whichever kind of allocation of default fails, the picture is right and WebGPU raises no error', () =>
  checkEachRefusal(context, ALL_RUNTIMES[1]));

test('destroy() lets Node exit', testContext => checkExit(ALL_RUNTIMES[0], testContext));
