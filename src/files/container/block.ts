// The body is a run of blocks, each a payload and then a seal.

import CRC32 from 'crc-32';
import {viewOf} from '../sources/byte-source.ts';

export const SEAL_BYTES = 4;

/** Where a block lies in the body, its seal included. */
export interface Extent {
  address: number;
  length: number;
}

export interface Block {
  payload: Uint8Array;
  checksum: number;
}

export function blockOf(payload: Uint8Array): Block {
  return {payload, checksum: CRC32.buf(payload)};
}

export function lengthOf({payload}: Block): number {
  return payload.length + SEAL_BYTES;
}

/** A sound block from another place or another file fails too. */
function sealOf(checksum: number, address: number, fileId: number): number {
  return checksum ^ address ^ fileId;
}

export function encodeSeal({checksum}: Block, address: number, fileId: number): Uint8Array {
  const bytes = new Uint8Array(SEAL_BYTES);
  viewOf(bytes).setInt32(0, sealOf(checksum, address, fileId), true);
  return bytes;
}

/** The payload, unless the seal is broken. */
export function unseal(bytes: Uint8Array, address: number, fileId: number): Uint8Array | undefined {
  if (bytes.length < SEAL_BYTES) return undefined;
  const {payload, checksum} = blockOf(bytes.subarray(0, -SEAL_BYTES));
  const seal = viewOf(bytes).getInt32(payload.length, true);
  return seal === sealOf(checksum, address, fileId) ? payload : undefined;
}

export function fileIdOf(blocks: readonly Block[], bytesPerPart: number): number {
  const digest = Float64Array.from(blocks, ({checksum}) => checksum);
  return CRC32.buf(new Uint8Array(digest.buffer), CRC32.str(String(bytesPerPart))) >>> 0;
}
