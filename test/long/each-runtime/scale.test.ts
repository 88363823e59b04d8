// The crowds of test/reliability/scale.test.ts, at their full sizes.

import {describeCrowds} from '../../reliability/extremes/crowds.ts';
import {useDevice} from '../../support/gpu.ts';
import {givenRuntime} from './runtime.ts';

describeCrowds(useDevice({portable: true}), givenRuntime(), {thinning: 1});
