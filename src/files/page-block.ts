import {decodePages, encodePages, type PagePlace} from '../clusters/page-codec/index.ts';
import type {LoadedPage} from '../clusters/streamed.ts';
import {compress, decompress} from './compression.ts';

export function encodePageBlock(page: LoadedPage & PagePlace): Uint8Array {
  return compress(encodePages([page]), 'bytes in a page or tile');
}

export function decodePageBlock(payload: Uint8Array, place: PagePlace): LoadedPage {
  return decodePages(decompress(payload, 'bytes in a page or tile'), [place])[0];
}
