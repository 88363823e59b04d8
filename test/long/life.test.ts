// The suites of test/reliability/life.test.ts, with every feature of the adapter, and with lumen's
// light checked throughout.

import {test} from 'vitest';
import {useAuditedDevice} from '../reliability/life/audited-device.ts';
import {checkExit} from '../reliability/life/exit.ts';
import {describeFrames} from '../reliability/life/frames.ts';
import {describeFreeing} from '../reliability/life/freeing.ts';
import {describeLoss} from '../reliability/life/loss.ts';
import {describeMemory} from '../reliability/life/memory.ts';
import {StagePictures} from '../reliability/life/pictures.ts';
import {ALL_RUNTIMES} from '../reliability/life/stage.ts';

const context = useAuditedDevice({portable: false});
const pictures = new StagePictures(context, {isThorough: true});

describeFrames(context, pictures);
describeLoss(context, pictures, ALL_RUNTIMES);
describeMemory(context, pictures);
describeFreeing(context, pictures);

test.for(ALL_RUNTIMES)('destroy() lets Node exit after $name', checkExit);
