import {inSlices} from '../building/slices.ts';
import {ROOT_PAGE} from '../clusters/format.ts';
import {tileCountOf} from '../clusters/image-tiles.ts';
import type {PagePlace} from '../clusters/page-codec/index.ts';
import type {Steps} from '../clusters/steps.ts';
import type {LoadedPage, StreamedMesh, TiledImage} from '../clusters/streamed.ts';
import {Container} from './container/container.ts';
import type {ImageEntry} from './description.ts';
import {decodeManifest, type Manifest} from './manifest.ts';
import type {ClusterModel} from './model.ts';
import {decodePageBlock} from './page-block.ts';
import type {HttpOptions} from './sources/http-client.ts';
import {type ClusterSource, openParts} from './sources/parts.ts';
import {decodeTileBlock} from './tile-block.ts';

export interface OpenOptions extends HttpOptions {
  /** Gives up opening. It has no hold on the file once that is open. */
  signal?: AbortSignal;
}

/** An open file. It holds no descriptor or timer, so it may simply be dropped. */
export interface ClusterFile extends ClusterModel {
  meshes: StreamedMesh[];
  images: TiledImage[];
  /** Rejects all reads, those under way too, and closes the source. */
  close(): void;
}

function checkIndex(what: string, index: number, count: number): void {
  if (Number.isInteger(index) && index >= 0 && index < count) return;
  throw new RangeError(`There is no ${what}: they run from 0 to ${count - 1}.`);
}

/** Run in slices, a burst of pages is spread over turns of the event loop. */
function* decodePageStep(payload: Uint8Array, place: PagePlace): Steps<LoadedPage> {
  yield;
  return decodePageBlock(payload, place);
}

function streamMesh(
  {entry, root}: Manifest['meshes'][number],
  index: number,
  firstEntry: number,
  container: Container
): StreamedMesh {
  const {box, ...counts} = entry;
  const {origin, step, pageCount} = entry;
  const corner = (first: number) =>
    origin.map((at, axis) => at + box[first + axis] * step) as [number, number, number];
  const readPage = async (page: number, signal?: AbortSignal) => {
    const what = `page ${page} of mesh ${index}`;
    checkIndex(what, page, pageCount);
    if (page === ROOT_PAGE) return {words: root, dependencies: []};
    const decode = (payload: Uint8Array, either: AbortSignal) =>
      inSlices(decodePageStep(payload, {page, pageCount}), either);
    return container.readEntry(firstEntry + page - 1, what, decode, signal);
  };
  return {...counts, bounds: {min: corner(0), max: corner(3)}, root, readPage};
}

function streamImage(entry: ImageEntry, index: number, firstEntry: number, container: Container) {
  const count = tileCountOf(entry);
  const readTile = async (tile: number, signal?: AbortSignal) => {
    const what = `tile ${tile} of image ${index}`;
    checkIndex(what, tile, count);
    return container.readEntry(firstEntry + tile, what, decodeTileBlock, signal);
  };
  return {...entry, readTile};
}

/** The directory lists the pages of each mesh but its root, and then the tiles of each image. */
function bind(manifest: Manifest, container: Container): ClusterFile {
  let entryCount = 0;
  const take = (count: number) => {
    entryCount += count;
    return entryCount - count;
  };
  const meshes = manifest.meshes.map((mesh, index) =>
    streamMesh(mesh, index, take(mesh.entry.pageCount - 1), container)
  );
  const images = manifest.images.map((image, index) =>
    streamImage(image, index, take(tileCountOf(image)), container)
  );
  if (entryCount !== container.entryCount) throw new Error('It disagrees with the directory.');
  return {...manifest.model, meshes, images, close: () => container.close()};
}

/**
 * Opens a `.clusters` file. Only its description and the coarsest level of each mesh are read;
 * pages and tiles come when they are asked for. Failures are `ClusterFileError`s.
 *
 * @example
 * const {meshes} = await openClusters('https://example.com/statue.clusters');
 * const {words} = await meshes[0].readPage(1);
 */
export async function openClusters(
  source: ClusterSource,
  options: OpenOptions = {}
): Promise<ClusterFile> {
  const container = new Container(await openParts(source, options));
  try {
    const decode = (payload: Uint8Array) => bind(decodeManifest(payload), container);
    return await container.readManifest(decode, options.signal);
  } catch (error) {
    container.close();
    throw error;
  }
}
