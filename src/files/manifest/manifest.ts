// The body's first block is all that the first picture needs: the head, and the first chunks.

import {compress, decompress, encodeLengths, splitSections} from '../compression.ts';
import type {Asset} from '../container/arrange.ts';
import {type Block, blockOf} from '../container/block.ts';
import type {EncodedImage} from '../encode-image.ts';
import type {EncodedMesh} from '../encode-mesh.ts';
import {checkLimit} from '../limits.ts';
import type {ClusterModel} from '../model.ts';
import {concatenate} from '../sources/byte-source.ts';
import {type Chunk, decodeChunk, encodeChunk} from './chunk.ts';
import {countsOf, decodeDescription, encodeDescription, HEAD, type Head} from './description.ts';
import {divideModel} from './divide.ts';
import {boundsOfModel} from './extents.ts';

/** What the first block holds. */
export interface Opening extends Omit<Head, 'firstChunkCount' | 'bounds'> {
  /** Version 1 has none. */
  bounds: Head['bounds'] | undefined;
  chunks: Chunk[];
}

function countFirstChunks(payloads: readonly Uint8Array[], openingBytes: number): number {
  let bytes = 0;
  const firstLater = payloads.findIndex(({length}, index) => {
    bytes += length;
    return index > 0 && bytes > openingBytes;
  });
  return firstLater < 0 ? payloads.length : firstLater;
}

function checkCounts(counts: Head['counts']): void {
  checkLimit('objects of one kind', Math.max(...Object.values(counts)));
}

/** @returns The first block, and what the directory lists, in its order. */
export function encodeManifest(
  meshes: readonly EncodedMesh[],
  images: readonly EncodedImage[],
  model: ClusterModel,
  openingBytes: number
): {head: Block; assets: Asset[]} {
  const counts = countsOf({...model, meshes, images});
  checkCounts(counts);
  const payloads: Uint8Array[] = [];
  const assets: Asset[] = [];
  const imageEntries = images.map(({entry}) => entry);
  for (const chunk of divideModel({...model, meshes, images: imageEntries}, openingBytes)) {
    payloads.push(encodeChunk(chunk));
    for (const [index] of chunk.meshes) assets.push(meshes[index]);
    for (const [index] of chunk.images) assets.push(images[index]);
  }
  const later = payloads.splice(countFirstChunks(payloads, openingBytes));
  const text = encodeDescription(HEAD, {
    counts,
    firstChunkCount: payloads.length,
    laterChunkCount: later.length,
    bounds: boundsOfModel(model, meshes),
    extras: model.extras
  });
  const head = compress([text], 'bytes of manifest');
  const chunkLengths = encodeLengths(...payloads.slice(0, -1).map(({length}) => length));
  return {
    head: blockOf(concatenate([encodeLengths(head.length), head, chunkLengths, ...payloads])),
    assets: [{blocks: later.map(blockOf)}, ...assets]
  };
}

export function decodeOpening(payload: Uint8Array): Opening {
  const [text, rest] = splitSections(payload, 1);
  const {firstChunkCount, ...head} = decodeDescription(HEAD, decompress(text, 'bytes of manifest'));
  checkCounts(head.counts);
  return {...head, chunks: splitSections(rest, firstChunkCount - 1).map(decodeChunk)};
}
