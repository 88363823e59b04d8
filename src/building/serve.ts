// A worker's side of the pool.

import {callJob} from './jobs.ts';
import {buffersOf, type Reply, type Request} from './protocol.ts';

/** Tells the pool that this worker has loaded, and returns the handler for its requests. */
export function serve(post: (reply: Reply, transfer: ArrayBuffer[]) => void) {
  post({output: undefined}, []);
  return async ({name, input}: Request): Promise<void> => {
    try {
      const output = await callJob(name, input);
      post({output}, buffersOf(output));
    } catch (error) {
      post({error}, []);
    }
  };
}
