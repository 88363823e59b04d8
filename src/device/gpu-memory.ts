import {
  Buffer,
  type BufferProps,
  type Device,
  type Texture,
  type TextureProps
} from '@luma.gl/core';
import {AllocationWatch, type LossListener} from './allocation-watch.ts';

const INVALID_USAGE = Buffer.MAP_READ | Buffer.MAP_WRITE;

/** Is told the size of the largest allocation so far. */
type FailureHandler = (largestBytes: number) => void;

/** Allocates for one ANARI device, and finds out whether that succeeded. */
export class GpuMemory {
  /** The most that any one pool or cache may take. It is finite once memory has run out. */
  readonly budgetLimitBytes: number;
  readonly #graphics: Device;
  readonly #watch: AllocationWatch;
  readonly #newFailureHandler: () => FailureHandler;
  readonly #unconfirmed = new Set<Promise<void>>();
  #largestBytes = 0;
  #hasFailed = false;

  /** @param newFailureHandler Is called at each call that may turn out to have failed. */
  constructor(graphics: Device, budgetLimitBytes: number, newFailureHandler: () => FailureHandler) {
    this.budgetLimitBytes = budgetLimitBytes;
    this.#graphics = graphics;
    this.#watch = AllocationWatch.of(graphics);
    this.#newFailureHandler = newFailureHandler;
  }

  createBuffer(props: BufferProps): Buffer {
    const {data, byteLength = data?.byteLength ?? 0} = props;
    try {
      return this.allocate(byteLength, () => this.#graphics.createBuffer(props));
    } catch (error) {
      // WebGPU throws where it has no memory to map for a new buffer's data. An invalid buffer makes
      // that a failure like any other, and leaves no frame half recorded.
      if (!(error instanceof RangeError) || !data || data.byteLength > byteLength) throw error;
      this.#watch.expect(Promise.resolve(true), this.#listener);
      return this.use(() => this.#graphics.createBuffer({id: props.id, usage: INVALID_USAGE}));
    }
  }

  createTexture(props: TextureProps): Texture {
    const texture = this.allocate(0, () => this.#graphics.createTexture(props));
    const {width, height, depth, format} = texture;
    const {bytesPerPixel = 0} = this.#graphics.getTextureFormatInfo(format);
    this.#largestBytes = Math.max(this.#largestBytes, width * height * depth * bytesPerPixel);
    return texture;
  }

  /** For what luma.gl cannot make. */
  allocate<Resource>(bytes: number, create: () => Resource): Resource {
    this.#largestBytes = Math.max(this.#largestBytes, bytes);
    return this.#watch.allocate(create, this.#listener);
  }

  /**
   * Makes calls that WebGPU validates at once, such as for a view, a bind group, a queue write or a
   * mapping, so that they raise no error if a resource in them could not be allocated. Commands for
   * the device's encoder need no such care.
   */
  use<Result>(work: () => Result): Result {
    // Work that was under way at the failure may still hold invalid resources.
    return this.#hasFailed ? this.#watch.ignoreErrors(work) : this.#watch.use(work);
  }

  /** Says that commands go into the device's encoder, where another's failure would void them too. */
  noteRecording(): void {
    this.#watch.noteRecording(this.#listener);
  }

  /** Resolves when the outcome of every allocation and submission so far is known. */
  async confirm(): Promise<void> {
    await Promise.all(this.#unconfirmed);
  }

  readonly #listener: LossListener = outcome => {
    const onFailure = this.#newFailureHandler();
    const confirmed: Promise<void> = outcome.then(isLost => {
      this.#unconfirmed.delete(confirmed);
      if (!isLost) return;
      this.#hasFailed = true;
      onFailure(this.#largestBytes);
    });
    this.#unconfirmed.add(confirmed);
  };
}
