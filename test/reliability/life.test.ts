// These suites are one file so that they share a graphics device, and so its compiled shaders.
// test/long runs them more thoroughly.

import {test} from 'vitest';
import {checkEdits} from './life/edits.ts';
import {checkExit} from './life/exit.ts';
import {describeFrames} from './life/frames.ts';
import {useAuditedDevice} from './life/ledger.ts';
import {describeLoss} from './life/loss.ts';
import {describeMemory} from './life/memory.ts';
import {StagePictures} from './life/pictures.ts';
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

test.each(ALL_RUNTIMES)('after random edits, $name shows the same scene built afresh', runtime => {
  const editCounts = runtime.subtype === 'lumen' ? [40] : [20, 1, 2, 1, 5, 20, 1, 5];
  return checkEdits(context, runtime, {seed: 1, editCounts});
});

test('destroy() lets Node exit', testContext => checkExit(ALL_RUNTIMES[0], testContext));
