// The suites of test/reliability/life.test.ts, with every feature of the adapter, with lumen's light
// checked throughout, and with many more edits.

import {describe, test} from 'vitest';
import {checkEdits} from '../reliability/life/edits.ts';
import {checkExit} from '../reliability/life/exit.ts';
import {describeFrames} from '../reliability/life/frames.ts';
import {useAuditedDevice} from '../reliability/life/ledger.ts';
import {describeLoss} from '../reliability/life/loss.ts';
import {describeMemory} from '../reliability/life/memory.ts';
import {StagePictures} from '../reliability/life/pictures.ts';
import {RUNTIMES} from '../reliability/life/stage.ts';

const context = useAuditedDevice({portable: false});
const pictures = new StagePictures(context, {isThorough: true});

describeFrames(context, pictures);
describeLoss(context, pictures, RUNTIMES);
describeMemory(context, pictures);

describe.each(RUNTIMES)('after random edits, $name shows the same scene built afresh', runtime => {
  const isLumen = runtime.subtype === 'lumen';
  const seeds = Array.from({length: isLumen ? 2 : 6}, (_, index) => index + 2);
  const editCounts = isLumen ? [30, 1, 5, 10] : [30, 1, 1, 2, 5, 30, 1, 3, 10, 100];
  test.each(seeds)('of plain objects, from seed %i', seed =>
    checkEdits(context, runtime, {seed, editCounts})
  );
  test.each(seeds)('of rich objects, from seed %i', seed =>
    checkEdits(context, runtime, {seed, editCounts, isRich: true})
  );
});

test.for(RUNTIMES)('destroy() lets Node exit after $name', checkExit);
