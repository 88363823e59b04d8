import {test} from 'vitest';
import {useAuditedDevice} from '../../reliability/life/audited-device.ts';
import {checkEachRefusal} from '../../reliability/life/refusals.ts';
import {givenRuntime} from './runtime.ts';

const context = useAuditedDevice({portable: false});

test(
  'whichever kind of allocation fails, the picture is right and WebGPU raises no error',
  () => checkEachRefusal(context, givenRuntime()),
  // `lumen` settles some two hundred times, which SwiftShader is slow at.
  7_200_000
);
