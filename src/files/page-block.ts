import type {LoadedPage} from '../clusters/streamed.ts';

export function encodePageBlock({words, dependencies}: LoadedPage): Uint8Array {
  const all = new Uint32Array(1 + dependencies.length + words.length);
  all.set([dependencies.length, ...dependencies]);
  all.set(words, 1 + dependencies.length);
  return new Uint8Array(all.buffer);
}

export function decodePageBlock(payload: Uint8Array): LoadedPage {
  const all = new Uint32Array(payload.slice().buffer);
  return {dependencies: [...all.subarray(1, 1 + all[0])], words: all.slice(1 + all[0])};
}
