import {Buffer, type CommandEncoder, type Device} from '@luma.gl/core';
import type {GpuMemory, Submissions} from '../../device/index.ts';

/** Holds what a frame streams, since making a buffer can take a driver a millisecond. */
const RING_BYTES = 8 << 20;
/** Larger uploads go in pieces, so that none needs a second copy of a huge buffer in one block. */
const PIECE_BYTES = 16 << 20;

/**
 * Uploads that are ordered with commands. A queue write lands before everything recorded, so two
 * frames before one submit would share a camera; here data is staged, and an encoder copies it.
 */
export class Uploads {
  /** All bytes so far. */
  byteCount = 0;
  readonly #graphics: Device;
  readonly #submissions: Submissions;
  readonly #queue: GPUQueue;
  readonly #memory: GpuMemory;
  #ring: Buffer | undefined;
  #used = 0;
  #encoder: CommandEncoder | undefined;

  constructor(graphics: Device, submissions: Submissions, memory: GpuMemory) {
    this.#graphics = graphics;
    this.#queue = (graphics.handle as GPUDevice).queue;
    this.#submissions = submissions;
    this.#memory = memory;
  }

  write(target: Buffer, wordOffset: number, words: Uint32Array): void {
    const pieceWords = PIECE_BYTES / words.BYTES_PER_ELEMENT;
    for (let first = 0; first < words.length; first += pieceWords) {
      const piece = words.length > pieceWords ? words.subarray(first, first + pieceWords) : words;
      const sourceOffset = this.#stage(piece);
      (this.#graphics.commandEncoder.handle as GPUCommandEncoder).copyBufferToBuffer(
        this.#ring?.handle as GPUBuffer,
        sourceOffset,
        target.handle as GPUBuffer,
        (wordOffset + first) * words.BYTES_PER_ELEMENT,
        piece.byteLength
      );
    }
    this.byteCount += words.byteLength;
  }

  /** `texels` are whole rows, of a multiple of 256 bytes each. */
  writeTexture(target: GPUTexelCopyTextureInfo, texels: Uint8Array, size: number[]): void {
    const offset = this.#stage(texels);
    const buffer = this.#ring?.handle as GPUBuffer;
    const source = {buffer, offset, bytesPerRow: texels.length / size[1]};
    const encoder = this.#graphics.commandEncoder.handle as GPUCommandEncoder;
    encoder.copyBufferToTexture(source, target, size);
    this.byteCount += texels.length;
  }

  destroy(): void {
    this.#submissions.retire(this.#ring);
    this.#ring = undefined;
  }

  /** Puts words in the ring, and returns their offset there in bytes. */
  #stage(words: Uint32Array | Uint8Array): number {
    if (this.#encoder !== this.#graphics.commandEncoder) {
      // The copies out of the ring have been submitted, so later queue writes follow them.
      this.#encoder = this.#graphics.commandEncoder;
      this.#memory.noteRecording();
      this.#used = 0;
      if (this.#ring && this.#ring.byteLength > RING_BYTES) this.destroy();
    }
    if (!this.#ring || this.#used + words.byteLength > this.#ring.byteLength) {
      this.destroy();
      const byteLength = Math.max(RING_BYTES, words.byteLength);
      const usage = Buffer.COPY_SRC | Buffer.COPY_DST;
      this.#ring = this.#memory.createBuffer({id: 'upload ring', byteLength, usage});
      this.#used = 0;
    }
    const ring = this.#ring.handle as GPUBuffer;
    this.#memory.use(() => this.#queue.writeBuffer(ring, this.#used, words));
    this.#used += words.byteLength;
    return this.#used - words.byteLength;
  }
}
