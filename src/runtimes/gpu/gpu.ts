import {Buffer, type Device, Texture, type TextureProps, type TextureView} from '@luma.gl/core';
import {waitForGpu} from '#platform/gpu-waits';
import {nextTask} from '#platform/workers';
import type {GpuMemory, RuntimeServices, Status, Submissions} from '../../device/index.ts';
import type {Program} from './program.ts';
import {Uploads} from './uploads.ts';

export const WORD_BYTES = 4;

/** Usages of the usual kinds of buffer. */
export const BufferUsage = {
  storage: Buffer.STORAGE | Buffer.COPY_DST | Buffer.COPY_SRC,
  uniform: Buffer.UNIFORM | Buffer.COPY_DST,
  index: Buffer.INDEX | Buffer.STORAGE | Buffer.COPY_DST,
  vertex: Buffer.VERTEX | Buffer.STORAGE | Buffer.COPY_DST,
  indirect: Buffer.STORAGE | Buffer.INDIRECT,
  readback: Buffer.MAP_READ | Buffer.COPY_DST
} as const;

/**
 * Nothing draws to them. But Dawn clears a new attachment on the GPU, and any other texture by
 * uploading zeros, which holds the first submit for about a millisecond a megabyte.
 */
export const STORAGE_TEXTURE_USAGE = Texture.STORAGE | Texture.SAMPLE | Texture.RENDER;

/** Luma.gl's resources keep their WebGPU object in `handle`. */
export function nativeBuffer(buffer: Buffer): GPUBuffer {
  return buffer.handle as GPUBuffer;
}

export function nativeTexture(texture: Texture): GPUTexture {
  return texture.handle as GPUTexture;
}

/** One runtime's use of a graphics device: its uploads, its programs and its small constants. */
export class Gpu {
  readonly graphics: Device;
  readonly handle: GPUDevice;
  readonly submissions: Submissions;
  readonly memory: GpuMemory;
  readonly report: (status: Status) => void;
  readonly uploads: Uploads;
  /** The last dispatch. Every call into WebGPU costs microseconds, and many repeat its kernel. */
  readonly current: {pass?: GPUComputePassEncoder; kernel?: Program} = {};
  readonly #largestBinding: number;
  readonly #programs = new Map<string, Program>();
  readonly #constants = new Map<number, Buffer>();

  constructor(graphics: Device, {submissions, memory, report}: RuntimeServices) {
    this.graphics = graphics;
    this.handle = graphics.handle as GPUDevice;
    this.submissions = submissions;
    this.memory = memory;
    this.report = report;
    this.uploads = new Uploads(graphics, submissions, memory);
    const {maxStorageBufferBindingSize, maxBufferSize} = this.handle.limits;
    // Shaders address words with 32 bits, and drivers index bytes with signed ones.
    const largest = Math.min(maxStorageBufferBindingSize, maxBufferSize, 2 ** 31 - 1);
    this.#largestBinding = Math.floor(largest / 256) * 256;
  }

  /** The encoder that the application will submit. */
  get encoder(): GPUCommandEncoder {
    this.memory.noteRecording();
    return this.graphics.commandEncoder.handle as GPUCommandEncoder;
  }

  /** The largest buffer that a shader can see whole. */
  get largestBinding(): number {
    return this.#largestBinding;
  }

  createBuffer(id: string, byteLength: number, usage: number = BufferUsage.storage): Buffer {
    const indexType = usage & Buffer.INDEX ? 'uint32' : undefined;
    return this.memory.createBuffer({id, byteLength, usage, indexType});
  }

  /** A texture that kernels write and read. */
  createStorageTexture(props: TextureProps): Texture {
    return this.memory.createTexture({usage: STORAGE_TEXTURE_USAGE, ...props});
  }

  /** A view of each mip level, with all its layers. */
  createLevelViews(texture: Texture): TextureView[] {
    const {mipLevels, dimension, depth: arrayLayerCount} = texture;
    return Array.from({length: mipLevels}, (_, baseMipLevel) =>
      this.memory.use(() =>
        texture.createView({dimension, baseMipLevel, mipLevelCount: 1, arrayLayerCount})
      )
    );
  }

  /** Destroys resources once the commands recorded so far have been submitted. */
  retire(...resources: ({destroy(): void} | undefined)[]): void {
    for (const resource of resources) this.submissions.retire(resource);
  }

  /** A uniform `u32`, for telling dispatches of one kernel apart without an upload. */
  constant(value: number): Buffer {
    const known = this.#constants.get(value);
    if (known) return known;
    const data = Uint32Array.of(value, 0, 0, 0);
    const buffer = this.memory.createBuffer({data, usage: Buffer.UNIFORM});
    this.#constants.set(value, buffer);
    return buffer;
  }

  /** Makes a program once, however many frames ask for it. `key` names it and its variant. */
  program<Made extends Program>(key: string, create: (label: string) => Made): Made {
    const program = this.#programs.get(key) ?? create(key);
    this.#programs.set(key, program);
    return program as Made;
  }

  /** Whether `compilePrograms` would take a while. */
  get hasProgramsToCompile(): boolean {
    return [...this.#programs.values()].some(program => !program.isRequested);
  }

  /** Compiles every program made so far without blocking. Using one sooner compiles it there. */
  async compilePrograms(): Promise<void> {
    if (this.hasProgramsToCompile) await nextTask();
    // Few threads compile, and the longest job must not be the last to start.
    const programs = [...this.#programs.values()].sort((a, b) => b.sourceLength - a.sourceLength);
    for (const program of programs) {
      if (program.isRequested) continue;
      // That has linked it, which holds this thread. In Node, so does parsing it.
      await nextTask();
      // A failure is heard of below.
      program.compile().catch(() => {});
    }
    await waitForGpu(Promise.all(programs.map(program => program.compile())));
  }

  destroy(): void {
    this.uploads.destroy();
    this.retire(...this.#constants.values());
  }
}
