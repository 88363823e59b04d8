// The two forms of a glTF file: JSON alone, or GLB, which is JSON and then one buffer.

import type {GLTF} from '@gltf-transform/core';
import {viewOf} from '../../common/view-of.ts';
import {checkSize, JSON_TEXT} from '../input/limits.ts';

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

/** The first chunk of each type. */
function chunksOf(bytes: Uint8Array): Map<number, Uint8Array> {
  const cutShort = new Error(`the file is cut short, at ${bytes.length} bytes`);
  if (bytes.length < GLB_HEADER_BYTES + CHUNK_HEADER_BYTES) throw cutShort;
  const view = viewOf(bytes);
  const version = view.getUint32(4, true);
  if (version !== 2) throw new Error(`it is glTF ${version}; save it as glTF 2`);
  const length = view.getUint32(8, true);
  if (length > bytes.length) throw cutShort;
  const chunks = new Map<number, Uint8Array>();
  // Some writers leave the headers out of the length, so it bounds only where a chunk may start.
  for (let at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length && chunks.size < 2; ) {
    const type = view.getUint32(at + 4, true);
    const start = at + CHUNK_HEADER_BYTES;
    at = start + view.getUint32(at, true);
    if (at > bytes.length) throw cutShort;
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(start, at));
  }
  return chunks;
}

function parse(text: Uint8Array): GLTF.IGLTF {
  checkSize(text.length, JSON_TEXT);
  // Some writers pad the text with zeros, and not with spaces.
  const end = text.findLastIndex(byte => byte !== 0) + 1;
  const json: GLTF.IGLTF = JSON.parse(new TextDecoder().decode(text.subarray(0, end)));
  const {version, minVersion = '2.0'} = json?.asset ?? {};
  if (typeof version !== 'string') {
    throw new Error('it is JSON, but not glTF: it has no "asset" version');
  }
  const needed = /^2(\.|$)/.test(version) ? minVersion : version;
  if (needed !== '2.0') throw new Error(`it needs glTF ${needed}; save it as glTF 2.0`);
  return json;
}

export function openContainer(bytes: Uint8Array): {json: GLTF.IGLTF; binary?: Uint8Array} {
  const isBinary = bytes.length >= 4 && viewOf(bytes).getUint32(0, true) === GLB_MAGIC;
  if (!isBinary) return {json: parse(bytes)};
  const chunks = chunksOf(bytes);
  const text = chunks.get(JSON_CHUNK);
  if (!text) throw new Error('it has no JSON chunk');
  return {json: parse(text), binary: chunks.get(BINARY_CHUNK)};
}
