// The worker of a checkout, which is TypeScript. Node passes no loader on to a worker.

import {register} from 'tsx/esm/api';

register();
await import('./cluster-worker.ts');
