import {parentPort} from 'node:worker_threads';
import {serve} from '../../building/serve.ts';

parentPort?.on(
  'message',
  serve((reply, transfer) => parentPort?.postMessage(reply, transfer))
);
