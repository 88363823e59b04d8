import {describe, test} from 'vitest';
import {useAuditedDevice} from '../../reliability/life/audited-device.ts';
import {checkEdits} from '../../reliability/life/edits.ts';
import {givenRuntime} from './runtime.ts';

const runtime = givenRuntime();
const context = useAuditedDevice({portable: false});

const isLumen = runtime.subtype === 'lumen';
const seeds = Array.from({length: isLumen ? 2 : 6}, (_, index) => index + 2);
const editCounts = isLumen ? [30, 1, 5, 10] : [30, 1, 1, 2, 5, 30, 1, 3, 10, 100];

describe('after random edits, the picture is that of the same scene built afresh', () => {
  test.each(seeds)('of plain objects, from seed %i', seed =>
    checkEdits(context, runtime, {seed, editCounts})
  );
  test.each(seeds)('of rich objects, from seed %i', seed =>
    checkEdits(context, runtime, {seed, editCounts, isRich: true})
  );
});
