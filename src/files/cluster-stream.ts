import pMap from 'p-map';
import {untilAborted} from '../building/signals.ts';
import {tileCountOf} from '../clusters/image-tiles.ts';
import type {StreamedMesh, TiledImage} from '../clusters/streamed.ts';
import {decodeInTurn, streamImage, streamMesh} from './assets.ts';
import type {Container} from './container/container.ts';
import {type Chunk, decodeChunk} from './manifest/chunk.ts';
import {checkImageSize} from './manifest/description.ts';
import {GrowingInstance} from './manifest/growing-instance.ts';
import type {Opening} from './manifest/manifest.ts';
import {imagesOf, type ModelInstance, type ModelMaterial, type ModelSurface} from './model.ts';

/** Waits are counted in ticks, so that one long frame does not pass for a pause. */
const TICK_MILLISECONDS = 20;
/** Longer than a renderer leaves between one round of pages and the next. */
const QUIET_TICKS = 10;
/** A view that keeps moving must not hold the rest of the model back for ever. */
const MOST_TICKS = 100;

/** Enough for neighbours to share requests, and few enough that a false count costs nothing. */
const CHUNKS_AT_ONCE = 256;

function* upTo(count: number): Generator<number> {
  for (let index = 0; index < count; index++) yield index;
}

function checkKnown(items: readonly unknown[], index: number, kind: string): void {
  if (!items[index]) throw new Error(`It refers to ${kind} ${index} before describing it.`);
}

function place<Item>(items: Item[], index: number, item: Item): void {
  if (index >= items.length || items[index]) throw new Error('Its objects are numbered wrongly.');
  items[index] = item;
}

/**
 * An open file whose objects arrive in batches, the largest first. Its lists have their full
 * lengths from the start, with holes for what is still to come.
 */
export class ClusterStream {
  readonly meshes: StreamedMesh[];
  readonly images: TiledImage[];
  readonly materials: ModelMaterial[];
  readonly surfaces: ModelSurface[];
  /** With the surfaces and placements that have arrived. One that gains more is replaced. */
  readonly instances: ModelInstance[];
  readonly extras: Record<string, unknown> | undefined;
  /** Around all that is visible, or null if nothing is. Version 1, always whole, has none. */
  readonly bounds: Opening['bounds'];
  readonly #container: Container;
  readonly #firstChunkCount: number;
  readonly #laterChunkCount: number;
  /** The instances that lack surfaces or placements. */
  readonly #growing = new Map<number, GrowingInstance>();
  #laterChunksRead = 0;
  /** The directory lists the later chunks, and then each chunk's pages and tiles. */
  #entryCount = 0;
  #lastBatch: Promise<unknown> = Promise.resolve();

  constructor(container: Container, {counts, laterChunkCount, bounds, extras, chunks}: Opening) {
    this.meshes = Array(counts.meshes);
    this.images = Array(counts.images);
    this.materials = Array(counts.materials);
    this.surfaces = Array(counts.surfaces);
    this.instances = Array(counts.instances);
    this.extras = extras;
    this.bounds = bounds;
    this.#container = container;
    this.#firstChunkCount = chunks.length;
    this.#laterChunkCount = laterChunkCount;
    this.#takeEntries(laterChunkCount);
    this.#takeIn(chunks, 0);
  }

  get isComplete(): boolean {
    return this.#laterChunksRead === this.#laterChunkCount;
  }

  /**
   * Reads about as much again as has been read. It first lets reads of pages and tiles end, for up
   * to two seconds, since those refine larger objects. After a failed read it may be called again.
   *
   * @returns The indices of the instances that have changed.
   */
  async readMore(signal?: AbortSignal): Promise<number[]> {
    if (!this.isComplete) await untilAborted(this.#untilQuiet(), signal);
    return this.#read(this.#firstChunkCount + this.#laterChunksRead, signal);
  }

  /** Reads all that is left, at once. */
  readRest(signal?: AbortSignal): Promise<number[]> {
    return this.#read(Infinity, signal);
  }

  /** Rejects all reads, those under way too, and closes the source. */
  close(): void {
    this.#container.close();
  }

  async #untilQuiet(): Promise<void> {
    const {traffic} = this.#container;
    for (let tick = 0, quiet = 0; tick < MOST_TICKS && quiet < QUIET_TICKS; tick++) {
      const {ended} = traffic;
      await new Promise(resolve => setTimeout(resolve, TICK_MILLISECONDS));
      quiet = traffic.begun === ended ? quiet + 1 : 0;
    }
  }

  /** Chunks build on each other, so batches take turns. */
  #read(mostChunks: number, signal?: AbortSignal): Promise<number[]> {
    const batch = this.#lastBatch.then(() => this.#readBatch(mostChunks, signal));
    this.#lastBatch = batch.catch(() => {});
    return batch;
  }

  async #readBatch(mostChunks: number, signal?: AbortSignal): Promise<number[]> {
    const first = this.#laterChunksRead;
    const length = Math.min(mostChunks, this.#laterChunkCount - first);
    if (length === 0) return [];
    const readChunk = (at: number) => {
      const what = `chunk ${this.#firstChunkCount + first + at} of the manifest`;
      const decode = (payload: Uint8Array, either: AbortSignal) =>
        decodeInTurn(() => decodeChunk(payload), either);
      const block = {entry: first + at, what, limit: 'bytes of manifest' as const};
      return this.#container.readEntry(block, decode, signal);
    };
    const chunks = await pMap(upTo(length), readChunk, {concurrency: CHUNKS_AT_ONCE});
    try {
      return this.#takeIn(chunks, first + length);
    } catch (error) {
      throw this.#container.malformed('the manifest', error);
    }
  }

  #takeIn(chunks: readonly Chunk[], laterChunksRead: number): number[] {
    const changed = new Map<number, GrowingInstance>();
    for (const chunk of chunks) {
      this.#addObjects(chunk);
      this.#addToInstances(chunk, changed);
    }
    for (const [index, instance] of changed) {
      this.instances[index] = instance.snapshot();
      if (instance.isWhole) this.#growing.delete(index);
    }
    if (laterChunksRead === this.#laterChunkCount) this.#checkWhole();
    this.#laterChunksRead = laterChunksRead;
    return [...changed.keys()];
  }

  #takeEntries(count: number): number {
    this.#entryCount += count;
    if (this.#entryCount <= this.#container.entryCount) return this.#entryCount - count;
    throw new Error('It disagrees with the directory.');
  }

  #addObjects({meshes, images, materials, surfaces}: Chunk): void {
    const container = this.#container;
    for (const [index, mesh] of meshes) {
      const firstEntry = this.#takeEntries(mesh.entry.pageCount - 1);
      place(this.meshes, index, streamMesh(mesh, index, firstEntry, container));
    }
    for (const [index, image] of images) {
      checkImageSize(image);
      const firstEntry = this.#takeEntries(tileCountOf(image));
      place(this.images, index, streamImage(image, index, firstEntry, container));
    }
    for (const [index, material] of materials) {
      for (const image of imagesOf(material)) checkKnown(this.images, image, 'image');
      place(this.materials, index, material);
    }
    for (const [index, surface] of surfaces) {
      checkKnown(this.meshes, surface.mesh, 'mesh');
      checkKnown(this.materials, surface.material, 'material');
      place(this.surfaces, index, surface);
    }
  }

  #addToInstances({instances, additions}: Chunk, changed: Map<number, GrowingInstance>): void {
    for (const [index, entry] of instances) {
      place(this.instances, index, {surfaces: [], transforms: new Float64Array()});
      const instance = new GrowingInstance(index, entry);
      this.#growing.set(index, instance);
      changed.set(index, instance);
    }
    for (const [index, addition] of additions) {
      const instance = this.#growing.get(index);
      if (!instance) throw new Error(`It adds to instance ${index}, which lacks nothing.`);
      for (const surface of addition.surfaces) checkKnown(this.surfaces, surface, 'surface');
      instance.add(addition);
      changed.set(index, instance);
    }
  }

  #checkWhole(): void {
    if (this.#entryCount !== this.#container.entryCount) {
      throw new Error('It disagrees with the directory.');
    }
    const lists: unknown[][] = [
      this.meshes,
      this.images,
      this.materials,
      this.surfaces,
      this.instances
    ];
    if (this.#growing.size > 0 || lists.some(list => list.includes(undefined))) {
      throw new Error('It lacks objects that it declares.');
    }
  }
}
