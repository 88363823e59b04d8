import type {Buffer, BufferProps, Device, Texture, TextureProps} from '@luma.gl/core';

/**
 * Allocates, and finds out whether that succeeded. Where memory has run out, WebGPU hands out an
 * invalid resource and says so only later.
 */
export class GpuMemory {
  /** The most that any one pool or cache may take. It is finite once memory has run out. */
  readonly budgetLimitBytes: number;
  readonly #graphics: Device;
  readonly #onFailure: (largestBytes: number) => void;
  readonly #unconfirmed = new Set<Promise<void>>();
  #largestBytes = 0;

  /** @param onFailure Is told the size of the largest allocation so far. */
  constructor(
    graphics: Device,
    budgetLimitBytes: number,
    onFailure: (largestBytes: number) => void
  ) {
    this.budgetLimitBytes = budgetLimitBytes;
    this.#graphics = graphics;
    this.#onFailure = onFailure;
  }

  createBuffer(props: BufferProps): Buffer {
    return this.allocate(props.byteLength ?? 0, () => this.#graphics.createBuffer(props));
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
    const handle = this.#graphics.handle as GPUDevice;
    const {props} = this.#graphics;
    const {debug} = props;
    this.#largestBytes = Math.max(this.#largestBytes, bytes);
    // While it debugs, luma.gl would take the error in a scope of its own.
    props.debug = false;
    handle.pushErrorScope('out-of-memory');
    try {
      return create();
    } finally {
      props.debug = debug;
      this.#expect(handle.popErrorScope());
    }
  }

  /** Resolves when the outcome of every allocation so far is known. */
  async confirm(): Promise<void> {
    await Promise.all(this.#unconfirmed);
  }

  #expect(outcome: Promise<GPUError | null>): void {
    // It is rejected only when the device is gone, which is heard of in another way.
    const confirmed: Promise<void> = outcome
      .catch(() => null)
      .then(error => {
        this.#unconfirmed.delete(confirmed);
        if (error) this.#onFailure(this.#largestBytes);
      });
    this.#unconfirmed.add(confirmed);
  }
}
