import type {Case} from '../harness/case.ts';
import {besideThree} from './peer.ts';

export const forward: Case = {
  description: 'The small dragon field in `default`, beside three.js',
  run: session => besideThree(session, 'default', '1 time')
};
