// Where each page and tile lies. Chunks are of one size, so any is found without another table.

import {viewOf} from '../sources/byte-source.ts';
import {type Block, blockOf, type Extent, SEAL_BYTES} from './block.ts';
import type {Header} from './header.ts';

const CHUNK_ENTRIES = 512;
const ENTRY_BYTES = 12;
const LENGTH_AT = 8;

export function directoryBytes(entryCount: number): number {
  return entryCount * ENTRY_BYTES + Math.ceil(entryCount / CHUNK_ENTRIES) * SEAL_BYTES;
}

export function encodeDirectory(entries: readonly Extent[]): Block[] {
  return Array.from({length: Math.ceil(entries.length / CHUNK_ENTRIES)}, (_, chunk) => {
    const own = entries.slice(chunk * CHUNK_ENTRIES, (chunk + 1) * CHUNK_ENTRIES);
    const view = new DataView(new ArrayBuffer(own.length * ENTRY_BYTES));
    for (const [index, {address, length}] of own.entries()) {
      view.setBigUint64(index * ENTRY_BYTES, BigInt(address), true);
      view.setUint32(index * ENTRY_BYTES + LENGTH_AT, length, true);
    }
    return blockOf(new Uint8Array(view.buffer));
  });
}

/** Loads each chunk when it is first needed, and keeps it. */
export class Directory {
  readonly #header: Header;
  readonly #readBlock: (extent: Extent) => Promise<Uint8Array>;
  readonly #chunks = new Map<number, Promise<DataView>>();

  constructor(header: Header, readBlock: (extent: Extent) => Promise<Uint8Array>) {
    this.#header = header;
    this.#readBlock = readBlock;
  }

  async find(entry: number): Promise<Extent> {
    const view = await this.#chunk(Math.floor(entry / CHUNK_ENTRIES));
    const at = (entry % CHUNK_ENTRIES) * ENTRY_BYTES;
    const length = view.getUint32(at + LENGTH_AT, true);
    return {address: Number(view.getBigUint64(at, true)), length};
  }

  #chunk(index: number): Promise<DataView> {
    let chunk = this.#chunks.get(index);
    if (chunk) return chunk;
    const {manifestBytes, entryCount} = this.#header;
    const first = index * CHUNK_ENTRIES;
    const address = manifestBytes + directoryBytes(first);
    const length = directoryBytes(Math.min(CHUNK_ENTRIES, entryCount - first));
    chunk = this.#readBlock({address, length}).then(viewOf);
    this.#chunks.set(index, chunk);
    chunk.catch(() => this.#chunks.delete(index));
    return chunk;
  }
}
