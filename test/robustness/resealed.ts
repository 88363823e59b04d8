// Makes `.clusters` files whose checksums hold whatever their manifests say.

import {compress, decompress, encodeLengths, splitSections} from '../../src/files/compression.ts';
import {arrange} from '../../src/files/container/arrange.ts';
import {blockOf, SEAL_BYTES} from '../../src/files/container/block.ts';
import {Directory} from '../../src/files/container/directory.ts';
import {decodeHeader, HEADER_BYTES} from '../../src/files/container/header.ts';
import {concatenate} from '../../src/files/sources/byte-source.ts';

const LIMIT = 'bytes of manifest';
const parse = bytes => JSON.parse(Buffer.from(bytes).toString());
const print = value => Buffer.from(JSON.stringify(value ?? null));

/** Of a file whose manifest is one chunk: its JSON, and functions that seal other contents. */
export async function takeApart(file: Uint8Array) {
  const header = decodeHeader(file, 'sound');
  const payloadAt = ({address, length}) =>
    file.subarray(HEADER_BYTES + address, HEADER_BYTES + address + length - SEAL_BYTES);
  const directory = new Directory(header, async extent => payloadAt(extent));
  const entries = Array.from({length: header.entryCount}, (_, entry) => directory.find(entry));
  const blocks = (await Promise.all(entries)).map(payloadAt);
  const manifest = payloadAt({address: 0, length: header.manifestBytes});
  const [head, chunk] = splitSections(manifest, 1);
  const [text, roots, placements] = splitSections(decompress(chunk, LIMIT), 2);

  const seal = ([first, ...rest]: Uint8Array[]) =>
    concatenate(arrange(blockOf(first), [{blocks: rest.map(blockOf)}], Infinity)[0].pieces);
  const sealJson = json => {
    const packedHead = compress([print(json.head)], LIMIT);
    const lengths = encodeLengths(print(json.chunk).length, roots.length);
    const packedChunk = compress([lengths, print(json.chunk), roots, placements], LIMIT);
    const first = concatenate([encodeLengths(packedHead.length), packedHead, packedChunk]);
    return seal([first, ...blocks]);
  };
  const json = {head: parse(decompress(head, LIMIT)), chunk: parse(text)};
  return {json, sealJson, payloads: [manifest, ...blocks], seal};
}
