import {type CanvasContext, Texture, type TextureView} from '@luma.gl/core';
import {untilAborted} from '../building/signals.ts';
import {ANARICamera, type CameraState} from '../objects/camera.ts';
import {ANARIObject, type ObjectOwner, type Subtype} from '../objects/object.ts';
import {describe} from '../objects/parameter.ts';
import type {CommittedWorld} from './committed-world.ts';
import {checkTarget, type FrameParameters, type FrameState} from './frame-parameters.ts';
import type {GraphicsLink} from './graphics-link.ts';
import type {RuntimeRegistry} from './registry.ts';
import {
  CHANNEL_COMPONENTS,
  type Channel,
  type FrameStatistics,
  type GpuStatistics,
  type MappedChannel,
  type PickResult,
  type Runtime
} from './runtime.ts';
import {type Rectangle, renderTiles, type Tile, type TileOptions} from './tiles.ts';
import type {WorldCache} from './world-cache.ts';

/** What frames need from their device. */
export interface FrameHost {
  link: GraphicsLink;
  registry: RuntimeRegistry;
  worlds: WorldCache;
  /** The frames that hold something to free. */
  frames: Set<ANARIFrame>;
  isDestroyed: boolean;
}

/** Where a frame's picture goes. */
export interface FrameTarget {
  view: TextureView;
  /** Set if the view is the canvas's. */
  canvas?: CanvasContext;
}

export interface SettleOptions {
  /** Default 1. */
  frames?: number;
  signal?: AbortSignal;
  /** Called with the share of the frames that the GPU has finished. */
  onProgress?: (share: number) => void;
}

/** Frames recorded by `settle` before it waits for the GPU, so that no queue grows long. */
const FRAMES_IN_FLIGHT = 8;
const DEFAULT_TILE_SIZE = 512;
/** The most that a pixel takes in any one buffer, which must fit a binding. */
const PIXEL_BYTES = 16;

/**
 * A world seen by a camera through a renderer.
 *
 * @example
 * frame.render();
 * graphics.submit();
 */
export class ANARIFrame extends ANARIObject<FrameParameters, FrameState> {
  readonly #host: FrameHost;
  readonly #definition: Subtype<FrameState>;
  /** The frame of a tile leaves the canvas alone. */
  #isTile = false;
  #texture: Texture | undefined;
  #lastStatistics: FrameStatistics | undefined;
  #runtime: Runtime | undefined;
  /** That the last picture was settled with, should it be lost before it is read. */
  #settledFrames = 1;
  #settleCount = 0;
  #isDestroyed = false;

  constructor(
    device: ObjectOwner,
    host: FrameHost,
    definition: Subtype<FrameState>,
    parameters: FrameParameters
  ) {
    super(device, 'frame', 'default', definition, parameters);
    this.#host = host;
    this.#definition = definition;
  }

  /** Width and height in pixels. */
  get size(): readonly [number, number] {
    const {size, framebuffer} = this.state;
    if (size) return [size[0], size[1]];
    if (framebuffer) return [framebuffer.width, framebuffer.height];
    const [width, height] = this.#canvas?.getDrawingBufferSize() ?? [1, 1];
    return [Math.max(width, 1), Math.max(height, 1)];
  }

  /** The picture of a frame with neither a canvas nor a `framebuffer`. A resize may replace it, as may
   * a new graphics device or running out of memory. */
  get texture(): Texture | undefined {
    return this.state.framebuffer || this.#canvas ? undefined : this.#ownTexture();
  }

  /** For runtimes: the world as committed now. */
  get committedWorld(): CommittedWorld {
    return this.#host.worlds.acquire(this, this.state.world);
  }

  /** For runtimes: whether `settle` is at work, when quality counts and time does not. */
  get isSettling(): boolean {
    return this.#settleCount > 0;
  }

  /** For runtimes: where to present this frame. */
  acquireTarget(): FrameTarget {
    const {framebuffer} = this.state;
    const canvas = this.#canvas;
    if (framebuffer?.destroyed || framebuffer?.colorAttachments[0].texture.destroyed)
      throw new Error(
        `${this}: its "framebuffer" or that one's texture is destroyed; set another.`
      );
    if (framebuffer) {
      this.#releaseTexture();
      return {view: framebuffer.colorAttachments[0]};
    }
    if (!canvas) return {view: this.#ownTexture().view};
    const {colorAttachments} = canvas.getCurrentFramebuffer({depthStencilFormat: false});
    return {view: colorAttachments[0], canvas};
  }

  /**
   * Records the frame. The application submits it, with `graphics.submit()`. While the graphics
   * device is lost or has no memory to spare, which is reported, it records nothing.
   */
  render(): FrameStatistics {
    this.#checkAlive();
    const {link} = this.#host;
    if (!link.isUsable())
      return {...this.committedWorld.counts, drawCount: 0, refinementProgress: 0};
    const runtime = this.#currentRuntime();
    link.submissions.poll();
    link.memory.noteRecording();
    const statistics = runtime.render(this);
    this.#lastStatistics = {...statistics};
    this.#settledFrames = 1;
    return statistics;
  }

  /** Finishes the builds and shaders that this view needs, then renders and submits `frames` frames. */
  async settle({frames = 1, signal, onProgress}: SettleOptions = {}): Promise<FrameStatistics> {
    this.#checkCounts({frames});
    return this.#host.link.persist(ended => this.#settleOnce(ended, frames, {signal, onProgress}));
  }

  /** Reads a channel of the last frame. Where none has been rendered, it settles first. */
  async map<Name extends Channel>(channel: Name): Promise<MappedChannel<Name>> {
    this.#checkChannel(channel);
    return this.#read(async runtime => {
      if (!runtime.map) throw new Error(`${this}: ${this.state.renderer} has no channels to map.`);
      return (await runtime.map(this, channel)) as MappedChannel<Name>;
    });
  }

  /** What the last frame shows at a pixel, counted from the top left; null where that is nothing. */
  async pick(x: number, y: number): Promise<PickResult | null> {
    if (!this.#currentRuntime().pick) return null;
    return this.#read(
      async runtime => (await runtime.pick?.(this, Math.floor(x), Math.floor(y))) ?? null
    );
  }

  /** The last frame's statistics, with those that only the GPU knows. */
  async readStatistics(): Promise<FrameStatistics & GpuStatistics> {
    return this.#read(async runtime => ({
      ...(this.#lastStatistics as FrameStatistics),
      drawnTriangleCount: 0,
      drawnClusterCount: 0,
      hardwareTriangleCount: 0,
      pixelError: 0,
      geometryBytes: 0,
      textureBytes: 0,
      gpuMilliseconds: undefined,
      stageMilliseconds: {},
      ...(await runtime.readStatistics?.(this))
    }));
  }

  /**
   * Renders what this frame shows at any size, a tile at a time and row by row. The frame's own
   * picture and history stay as they are. Keep its world and renderer unchanged meanwhile.
   *
   * @example
   * for await (const {x, y, width, height, data} of frame.exportTiles({width: 3e4, height: 2e4})) {}
   */
  async *exportTiles<Name extends Channel = 'color'>(
    options: TileOptions<Name>
  ): AsyncGenerator<Tile<Name>> {
    const {width, height, tileSize = DEFAULT_TILE_SIZE, frames = 1} = options;
    const {channel = 'color' as Name} = options;
    this.#checkCounts({width, height, tileSize, frames});
    this.#checkChannel(channel);
    const {state} = this;
    const {maxTextureDimension2D, maxStorageBufferBindingSize} = this.#host.link.graphics.limits;
    const longestInBuffer = Math.floor(Math.sqrt(maxStorageBufferBindingSize / PIXEL_BYTES));
    yield* renderTiles({
      ...options,
      tileSize,
      channel,
      camera: state.camera.state,
      margin: Math.ceil((await this.#currentRuntime().tileMargin?.(this)) ?? 0),
      limit: Math.min(maxTextureDimension2D, longestInBuffer),
      newFrame: (camera, rendered) => this.#frameOfTile(state, camera, rendered)
    });
  }

  /** For the device: lets go of what is on the GPU, until the frame is next used. */
  release(): void {
    for (const runtime of this.#host.registry.runtimes) runtime.destroyFrame(this);
    this.#releaseTexture();
    this.#runtime = undefined;
    this.#lastStatistics = undefined;
  }

  /** Frees the frame's GPU memory, and that of all that no other frame shows. It may submit. */
  destroy(): void {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    this.release();
    this.#host.worlds.release(this);
    this.#host.frames.delete(this);
    // The memory goes at the next submit, and there may be no other.
    this.#host.link.submissions.flush();
  }

  get #canvas(): CanvasContext | null {
    return (
      this.state.canvasContext ?? (this.#isTile ? null : this.#host.link.graphics.canvasContext)
    );
  }

  async #settleOnce(ended: AbortSignal, frames: number, options: SettleOptions = {}) {
    this.#settleCount++;
    try {
      const settling = this.#settleRuntime(ended, options.signal).then(() =>
        this.#renderAndWait(ended, frames, options)
      );
      // A runtime that was let go may never settle, and `isSettling` must not outlast the attempt.
      return await untilAborted(settling, ended);
    } finally {
      this.#settleCount--;
    }
  }

  async #settleRuntime(ended: AbortSignal, signal: AbortSignal | undefined): Promise<void> {
    // The renderer may be changed for another while this waits.
    for (let settled: Runtime | undefined; settled !== this.#currentRuntime(); ) {
      signal?.throwIfAborted();
      settled = this.#currentRuntime();
      await untilAborted(Promise.resolve(settled.settle?.(this)), signal);
      ended.throwIfAborted();
    }
  }

  async #renderAndWait(ended: AbortSignal, frames: number, {signal, onProgress}: SettleOptions) {
    const {submissions} = this.#host.link;
    for (let frame = 1; ; frame++) {
      ended.throwIfAborted();
      signal?.throwIfAborted();
      const statistics = this.render();
      if (frame === frames || frame % FRAMES_IN_FLIGHT === 0) {
        await submissions.finish();
        onProgress?.(frame / frames);
      } else submissions.submit();
      if (frame < frames) continue;
      this.#settledFrames = frames;
      return statistics;
    }
  }

  #frameOfTile(shown: FrameState, state: CameraState, {width, height}: Rectangle): ANARIFrame {
    this.#checkAlive();
    const fixed = {description: '', parameters: {}, finalize: () => state};
    const camera = new ANARICamera(this.device, 'camera', shown.camera.subtype, fixed);
    const parameters = {
      world: shown.world,
      renderer: shown.renderer,
      camera,
      size: [width, height]
    };
    const frame = new ANARIFrame(this.device, this.#host, this.#definition, parameters);
    frame.#isTile = true;
    return frame;
  }

  #checkCounts(counts: Record<string, number>): void {
    for (const [name, count] of Object.entries(counts)) {
      if (Number.isSafeInteger(count) && count > 0) continue;
      throw new Error(`${this}: "${name}" must be a whole number above 0, not ${describe(count)}.`);
    }
  }

  #checkChannel(channel: Channel): void {
    if (!Object.hasOwn(CHANNEL_COMPONENTS, channel)) {
      const known = Object.keys(CHANNEL_COMPONENTS).join(', ');
      throw new Error(`${this} has no channel ${describe(channel)}; use one of ${known}.`);
    }
  }

  /** What suited the graphics device at the last commit may not suit the one that has replaced it. */
  #checkTarget(): void {
    try {
      checkTarget(this.state, this.#host.link.graphics);
    } catch (error) {
      throw this.explain(error);
    }
  }

  #checkAlive(): void {
    if (this.#isDestroyed || this.#host.isDestroyed) throw new Error(`${this} is destroyed.`);
    this.#host.frames.add(this);
  }

  #currentRuntime(): Runtime {
    this.#checkAlive();
    const {registry} = this.#host;
    const {renderer} = this.state;
    renderer.redefine(registry.definitionOf(renderer.subtype));
    if (!this.#runtime) this.#checkTarget();
    const runtime = registry.runtimeOf(renderer.subtype);
    if (runtime === this.#runtime) return runtime;
    if (this.#runtime && [...registry.runtimes].includes(this.#runtime))
      this.#runtime.destroyFrame(this);
    if (this.#runtime) this.#settledFrames = 1;
    this.#runtime = runtime;
    this.#lastStatistics = undefined;
    return runtime;
  }

  /** Synchronous, so that a read sees the frame as it was when the read was asked for. */
  #readableRuntime(): Runtime | undefined {
    const runtime = this.#currentRuntime();
    return this.#lastStatistics && runtime;
  }

  #read<Result>(read: (runtime: Runtime) => Promise<Result>): Promise<Result> {
    // A new renderer owes nothing to the still of the last.
    if (this.#runtime) this.#currentRuntime();
    const frames = this.#settledFrames;
    return this.#host.link.persist(async ended => {
      // One frame that the application has rendered since a restart does not replace a lost still.
      let runtime = this.#settledFrames < frames ? undefined : this.#readableRuntime();
      while (!runtime) {
        await this.#settleOnce(ended, frames);
        ended.throwIfAborted();
        runtime = this.#readableRuntime();
      }
      return read(runtime);
    });
  }

  #releaseTexture(): void {
    this.#host.link.submissions.retire(this.#texture);
    this.#texture = undefined;
  }

  #ownTexture(): Texture {
    this.#checkAlive();
    const [width, height] = this.size;
    if (this.#texture?.width === width && this.#texture.height === height) return this.#texture;
    this.#releaseTexture();
    this.#texture = this.#host.link.memory.createTexture({
      id: `${this.id} picture`,
      width,
      height,
      format: 'rgba8unorm',
      usage: Texture.RENDER | Texture.STORAGE | Texture.SAMPLE | Texture.COPY_SRC
    });
    return this.#texture;
  }
}
