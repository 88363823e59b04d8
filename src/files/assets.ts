// The meshes and images of an open file, which read their pages and tiles from it.

import {inSlices} from '../building/slices.ts';
import {ROOT_PAGE} from '../clusters/format.ts';
import {tileCountOf} from '../clusters/image-tiles.ts';
import type {Steps} from '../clusters/steps.ts';
import type {StreamedMesh, TiledImage} from '../clusters/streamed.ts';
import type {Container} from './container/container.ts';
import type {RootedMesh} from './manifest/chunk.ts';
import type {ImageEntry} from './manifest/description.ts';
import {boundsOfBox, boxOfMesh} from './manifest/extents.ts';
import {decodePageBlock} from './page-block.ts';
import {decodeTileBlock} from './tile-block.ts';

const limit = 'bytes in a page or tile';

function checkIndex(what: string, index: number, count: number): void {
  if (Number.isInteger(index) && index >= 0 && index < count) return;
  throw new RangeError(`There is no ${what}: they run from 0 to ${count - 1}.`);
}

/** Spreads a burst of decoding over turns of the event loop. */
export function decodeInTurn<Content>(decode: () => Content, signal: AbortSignal) {
  function* steps(): Steps<Content> {
    yield;
    return decode();
  }
  return inSlices(steps(), signal);
}

/** @param firstEntry In the directory, which lists all its pages but the root. */
export function streamMesh(
  {entry, root}: RootedMesh,
  index: number,
  firstEntry: number,
  container: Container
): StreamedMesh {
  const {box: _, ...counts} = entry;
  const {pageCount} = entry;
  const readPage = async (page: number, signal?: AbortSignal) => {
    const what = `page ${page} of mesh ${index}`;
    checkIndex(what, page, pageCount);
    if (page === ROOT_PAGE) return {words: root, dependencies: []};
    const decode = (payload: Uint8Array, either: AbortSignal) =>
      decodeInTurn(() => decodePageBlock(payload, {page, pageCount}), either);
    return container.readEntry({entry: firstEntry + page - 1, what, limit}, decode, signal);
  };
  return {...counts, bounds: boundsOfBox(boxOfMesh(entry)), root, readPage};
}

export function streamImage(
  entry: ImageEntry,
  index: number,
  firstEntry: number,
  container: Container
): TiledImage {
  const count = tileCountOf(entry);
  const readTile = async (tile: number, signal?: AbortSignal) => {
    const what = `tile ${tile} of image ${index}`;
    checkIndex(what, tile, count);
    return container.readEntry({entry: firstEntry + tile, what, limit}, decodeTileBlock, signal);
  };
  return {...entry, readTile};
}
