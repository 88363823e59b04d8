import type {Buffer} from '@luma.gl/core';
import {
  bind,
  Feedback,
  type Gpu,
  nativeBuffer,
  type Resources,
  readBuffer,
  SizedBuffer,
  WORD_BYTES
} from '../../gpu/index.ts';
import type {PooledImage} from './pooled-image.ts';
import type {TextureStore} from './texture-store.ts';
import type {Requests} from './tile-demand.ts';

export const tileRequestBindings = {tileRequests: bind.write('array<atomic<u32>>')};

/** One drawing of the view, and the images whose tiles its requests are numbered by. */
interface Drawing {
  serial: number;
  buffer: Buffer;
  images: readonly PooledImage[];
}

function requestsOf({images}: Drawing, contents: ArrayBuffer): Requests {
  const urgencies = new Uint32Array(contents);
  const requests: Requests = new Map();
  for (const image of images) {
    if (image.isRemoved) continue;
    for (let index = 0; index < image.tileCount; index++) {
      const urgency = urgencies[image.firstRequest + index];
      if (urgency > 0) requests.set(image.tileAt(index), urgency);
    }
  }
  return requests;
}

/** Carries one view's requests for tiles, an urgency for each, from its shaders to the store. */
export class TileRequests {
  readonly #gpu: Gpu;
  readonly #store: TextureStore;
  readonly #buffer: SizedBuffer;
  readonly #feedback: Feedback;
  #serial = 0;
  #last: Drawing | undefined;
  #receivedSerial = 0;

  constructor(gpu: Gpu, store: TextureStore) {
    this.#gpu = gpu;
    this.#store = store;
    this.#buffer = new SizedBuffer(gpu, 'tile requests');
    this.#feedback = new Feedback(gpu);
  }

  /**
   * Runs `record`, whose passes evaluate materials, and has their requests read back later.
   * With `keeps` they add to those before, for a view that draws only what has changed.
   */
  collect(
    record: (resources: Resources<typeof tileRequestBindings>) => void,
    {keeps = false} = {}
  ): void {
    const store = this.#store;
    const buffer = this.#buffer.fit(store.requestCount * WORD_BYTES);
    const drawing = {serial: ++this.#serial, buffer, images: store.pooledImages};
    if (store.requestCount === 0) {
      this.#forget();
      record({tileRequests: buffer});
      return;
    }
    // Other images may have taken over the numbers of the earlier requests.
    const isKept = keeps && this.#last?.images === drawing.images;
    this.#last = drawing;
    store.demand.noteDrawn(this);
    if (!isKept) this.#gpu.encoder.clearBuffer(nativeBuffer(buffer));
    record({tileRequests: buffer});
    this.#feedback.record(buffer, contents => this.#receive(drawing, contents));
  }

  /** Submits, and resolves when the tiles of the last drawing are in, have no room, or have failed. */
  async settle(): Promise<void> {
    const drawing = this.#last;
    if (!drawing) return;
    const contents = await readBuffer(this.#gpu, drawing.buffer);
    if (!this.#last) return;
    this.#receivedSerial = Math.max(this.#receivedSerial, drawing.serial);
    await this.#store.settle(this, requestsOf(drawing, contents));
  }

  destroy(): void {
    this.#forget();
    this.#feedback.destroy();
    this.#buffer.destroy();
  }

  #forget(): void {
    this.#last = undefined;
    this.#receivedSerial = this.#serial;
    this.#store.demand.forget(this);
  }

  #receive(drawing: Drawing, contents: ArrayBuffer): void {
    if (drawing.serial <= this.#receivedSerial) return;
    this.#receivedSerial = drawing.serial;
    this.#store.request(this, requestsOf(drawing, contents));
  }
}
