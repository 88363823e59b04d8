// A worker's side of the pool.

import {callJob} from './jobs.ts';
import type {Reply, Request} from './protocol.ts';

/** The buffers that the arrays in a value fill. One that is only partly used may be shared. */
function collectBuffers(value: unknown, buffers: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    const {buffer, byteLength} = value;
    if (byteLength > 0 && byteLength === buffer.byteLength) buffers.add(buffer as ArrayBuffer);
  } else if (typeof value === 'object' && value) {
    for (const member of Object.values(value)) collectBuffers(member, buffers);
  }
  return buffers;
}

/** Tells the pool that this worker has loaded, and returns the handler for its requests. */
export function serve(post: (reply: Reply, transfer: ArrayBuffer[]) => void) {
  post({output: undefined}, []);
  return async ({name, input}: Request): Promise<void> => {
    try {
      const output = await callJob(name, input);
      post({output}, [...collectBuffers(output, new Set())]);
    } catch (error) {
      post({error}, []);
    }
  };
}
