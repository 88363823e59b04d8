import type {StreamedMesh, TiledImage} from '../clusters/streamed.ts';
import {ClusterStream} from './cluster-stream.ts';
import {Container} from './container/container.ts';
import {decodeOpening} from './manifest/manifest.ts';
import {decodeVersion1} from './manifest/version-1.ts';
import type {ClusterModel} from './model.ts';
import type {HttpOptions} from './sources/http-client.ts';
import {type ClusterSource, openParts} from './sources/parts.ts';

const MOST_TRUSTED_INSTANCES = 2 ** 17;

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

/**
 * Opens a `.clusters` file as far as its largest objects, in about half a megabyte.
 *
 * @example
 * const file = await streamClusters('https://example.com/city.clusters');
 * show(file.instances);
 * while (!file.isComplete) update(await file.readMore());
 */
export async function streamClusters(
  source: ClusterSource,
  options: OpenOptions = {}
): Promise<ClusterStream> {
  const container = new Container(await openParts(source, options));
  try {
    const decode = container.version === 1 ? decodeVersion1 : decodeOpening;
    const open = async (payload: Uint8Array, signal: AbortSignal) => {
      const opening = decode(payload);
      // Callers make instances before these arrive. Each takes at least a byte of the file.
      const {instances} = opening.counts;
      if (instances > MOST_TRUSTED_INSTANCES && opening.laterChunkCount > 0) {
        await container.checkHolds(instances, `the last of ${instances} instances`, signal);
      }
      return new ClusterStream(container, opening);
    };
    return await container.readManifest(open, options.signal);
  } catch (error) {
    container.close();
    throw error;
  }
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
  const stream = await streamClusters(source, options);
  try {
    await stream.readRest(options.signal);
  } catch (error) {
    stream.close();
    throw error;
  }
  const {meshes, images, materials, surfaces, instances, extras} = stream;
  return {meshes, images, materials, surfaces, instances, extras, close: () => stream.close()};
}
