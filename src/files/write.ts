import {replaceFiles} from '#platform/byte-files';
import {type PoolOptions, workerCountOf} from '../building/pool.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import {type ArrangedPart, type Asset, arrange} from './container/arrange.ts';
import {partName} from './container/part-names.ts';
import {
  checkImageOptions,
  type EncodedImage,
  encodeImage,
  type ImageOptions,
  type WritableImage
} from './encode-image.ts';
import {encodeMeshes} from './encode-mesh.ts';
import {encodeManifest} from './manifest/manifest.ts';
import {type ClusterModel, checkModel, completeModel, keepMeshes} from './model.ts';
import {byteLengthOf, concatenate} from './sources/byte-source.ts';

type Sequence<Item> = Iterable<Item> | AsyncIterable<Item>;

/**
 * What goes into a file. Meshes, then images, are taken one at a time and kept only compressed.
 * The rest is read after them, so a generator may fill it in as it goes. Unset, each mesh is
 * placed once, in matte grey. Meshes with no triangle are left out, and so are their surfaces.
 */
export interface ClusterContent extends Partial<ClusterModel> {
  meshes: Sequence<ClusterMesh>;
  /** An image's own `lossless` and `quality` override those of the file. */
  images?: Sequence<WritableImage & ImageOptions>;
}

export interface WriteProgress {
  stage: 'mesh' | 'image' | 'write';
  /** Which mesh or image it is. 0 while writing. */
  index: number;
  /** Pages of this mesh, tiles of this image, or bytes of all parts. */
  done: number;
  total: number;
}

export interface WriteOptions extends PoolOptions {
  /** Splits the file into parts of at most this many bytes, 1,024 or more. */
  maxPartBytes?: number;
  /** About how much of the manifest is read before the first picture, 1,024 or more. */
  openingBytes?: number;
  images?: ImageOptions;
  onProgress?: (progress: WriteProgress) => void;
}

export interface PartInfo {
  index: number;
  /** What follows the first part's name, such as `statue.clusters`, in this part's. */
  suffix: string;
  byteLength: number;
}

/** Gives the stream for each part in turn. The writer closes it, or aborts it on failure. */
export type PartSink = (
  part: PartInfo
) => WritableStream<Uint8Array> | Promise<WritableStream<Uint8Array>>;

export interface WriteSummary {
  parts: PartInfo[];
  /** Of all parts. */
  byteLength: number;
  /** Of pages, but for the roots. */
  geometryBytes: number;
  imageBytes: number;
}

const FEWEST_BYTES = 1024;
/** The rest of the first picture's 2 MB is for pages and tiles. */
const OPENING_BYTES = 500_000;
/** Pieces are joined up to this size, since a write has its cost. */
const WRITE_BYTES = 1 << 20;

function* joinPieces(pieces: readonly Uint8Array[]): Generator<Uint8Array> {
  let first = 0;
  let length = 0;
  for (const [index, piece] of pieces.entries()) {
    length += piece.length;
    if (length < WRITE_BYTES && index < pieces.length - 1) continue;
    yield concatenate(pieces.slice(first, index + 1));
    first = index + 1;
    length = 0;
  }
}

async function writeParts(arranged: ArrangedPart[], sink: PartSink, options: WriteOptions) {
  const {signal, onProgress} = options;
  const parts = arranged.map(({header, pieces}, index) => {
    return {index, suffix: partName('', header), byteLength: byteLengthOf(pieces)};
  });
  const total = parts.reduce((sum, {byteLength}) => sum + byteLength, 0);
  let done = 0;
  for (const part of parts) {
    signal?.throwIfAborted();
    const writer = (await sink(part)).getWriter();
    try {
      for (const bytes of joinPieces(arranged[part.index].pieces)) {
        done += bytes.length;
        await writer.write(bytes);
        onProgress?.({stage: 'write', index: 0, done, total});
        signal?.throwIfAborted();
      }
    } catch (error) {
      await writer.abort(error);
      throw error;
    }
    await writer.close();
  }
  return {parts, byteLength: total};
}

function bytesOf(assets: readonly Asset[]): number {
  return byteLengthOf(assets.flatMap(({blocks}) => blocks.map(({payload}) => payload)));
}

/**
 * Compresses a model and writes it as a `.clusters` file. Nothing reaches the sink until all is
 * compressed, so that the coarse data of the whole model can come first.
 *
 * @example
 * const handle = await showSaveFilePicker({suggestedName: 'statue.clusters'});
 * await writeClusters({meshes: [await buildClusters(mesh)]}, () => handle.createWritable());
 */
export async function writeClusters(
  content: ClusterContent,
  sink: PartSink,
  options: WriteOptions = {}
): Promise<WriteSummary> {
  const {signal, onProgress, workers, onFallback} = options;
  const {maxPartBytes = Infinity, openingBytes = OPENING_BYTES} = options;
  for (const [name, bytes] of Object.entries({maxPartBytes, openingBytes})) {
    if (bytes >= FEWEST_BYTES) continue;
    throw new RangeError(`"${name}" must be ${FEWEST_BYTES} or more, not ${bytes}.`);
  }
  checkImageOptions(options.images);
  const pool = {workers: workerCountOf({workers}), signal, onFallback};
  signal?.throwIfAborted();
  const encoded = await encodeMeshes(content.meshes, pool, (index, done, total) =>
    onProgress?.({stage: 'mesh', index, done, total})
  );
  const meshes = encoded.filter(mesh => mesh !== undefined);
  const hasTriangles = encoded.map(Boolean);
  const images: EncodedImage[] = [];
  for await (const image of content.images ?? []) {
    const {lossless = options.images?.lossless, quality = options.images?.quality} = image;
    const report = (done: number, total: number) =>
      onProgress?.({stage: 'image', index: images.length, done, total});
    images.push(await encodeImage(image, {lossless, quality}, {signal, onProgress: report}));
  }

  const model = completeModel(content, hasTriangles.length);
  checkModel(model, hasTriangles.length, images.length);
  const manifest = encodeManifest(meshes, images, keepMeshes(model, hasTriangles), openingBytes);
  const arranged = arrange(manifest.head, manifest.assets, maxPartBytes);
  const written = await writeParts(arranged, sink, options);
  return {...written, geometryBytes: bytesOf(meshes), imageBytes: bytesOf(images)};
}

/** `writeClusters` into memory, in one part. */
export async function encodeClusters(
  content: ClusterContent,
  options?: Omit<WriteOptions, 'maxPartBytes'>
): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array[] = [];
  const sink = () => new WritableStream<Uint8Array>({write: bytes => void pieces.push(bytes)});
  await writeClusters(content, sink, {...options, maxPartBytes: Infinity});
  return concatenate(pieces);
}

/**
 * `writeClusters` to a path, in Node. Until the new file is whole the old one stands, with all its
 * parts; then those are deleted.
 */
export async function saveClusters(
  content: ClusterContent,
  path: string | URL,
  options?: WriteOptions
): Promise<WriteSummary & {paths: string[]}> {
  const {result, paths} = await replaceFiles(path, sink => writeClusters(content, sink, options));
  return {...result, paths};
}
