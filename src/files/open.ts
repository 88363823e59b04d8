import type {StreamedMesh, TiledImage} from '../clusters/streamed.ts';
import {Container} from './container/container.ts';
import {decodeManifest, type Manifest} from './manifest.ts';
import type {ClusterModel} from './model.ts';
import {decodePageBlock} from './page-block.ts';
import type {HttpOptions} from './sources/http-client.ts';
import {type ClusterSource, openParts} from './sources/parts.ts';
import {tileCountOf} from './tile-order.ts';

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

/** The directory lists the pages of each mesh but its root, and then the tiles of each image. */
function bind(manifest: Manifest, container: Container): ClusterFile {
  let entryCount = 0;
  const meshes = manifest.meshes.map((mesh, index): StreamedMesh => {
    const first = entryCount;
    entryCount += mesh.pageCount - 1;
    const readPage = async (page: number, signal?: AbortSignal) => {
      const what = `page ${page} of mesh ${index}`;
      checkIndex(what, page, mesh.pageCount);
      if (page === 0) return {words: mesh.root, dependencies: []};
      return container.readEntry(first + page - 1, what, decodePageBlock, signal);
    };
    return {...mesh, readPage};
  });
  const images = manifest.images.map((image, index): TiledImage => {
    const first = entryCount;
    const count = tileCountOf(image);
    entryCount += count;
    const readTile = async (tile: number, signal?: AbortSignal) => {
      const what = `tile ${tile} of image ${index}`;
      checkIndex(what, tile, count);
      return container.readEntry(first + tile, what, payload => payload.slice(), signal);
    };
    return {...image, readTile};
  });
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
