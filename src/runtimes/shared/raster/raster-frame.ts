import type {GpuStatistics} from '../../../device/index.ts';
import {type Gpu, merge, Passes, resized} from '../../gpu/index.ts';
import {GBuffer, MaterialPass, type RenderedFrame} from '../g-buffer/index.ts';
import {type AntialiasingOptions, TemporalAntialiasing} from '../post/index.ts';
import {Presenter} from '../presentation/index.ts';
import type {FrameJob, FrameStages, RuntimeContext, SceneOptions} from '../runtime/index.ts';
import {fogOf, ViewBuffer, viewOf} from '../view/index.ts';
import type {Painter, RasterParts} from './parts.ts';
import {combineStatistics} from './statistics.ts';

const CUT_SHORT =
  'the world is too deep for a depth buffer, so what is some hundred million times as far as ' +
  'the nearest object is clipped; bring it nearer, or use "raytrace".';

/** The frame of every raster runtime: each brings its own visibility and its own painters. */
export class RasterFrame<Options extends SceneOptions> implements FrameStages<Options> {
  readonly passes: Passes;
  rendered: RenderedFrame | undefined;
  readonly #gpu: Gpu;
  readonly #parts: RasterParts<Options>;
  readonly #views: ViewBuffer;
  readonly #materials: MaterialPass;
  readonly #antialiasing: TemporalAntialiasing;
  readonly #presenter: Presenter;
  #painter: Painter<Options>;
  #gBuffer: GBuffer | undefined;
  #isCutShort = false;
  /** Whether `settle` has brought the light on since the last drawing that went into a history. */
  #hasRefinedLight = false;

  constructor({gpu, scenes}: RuntimeContext, partsOf: (passes: Passes) => RasterParts<Options>) {
    this.passes = new Passes(gpu);
    this.#gpu = gpu;
    this.#parts = partsOf(this.passes);
    this.#painter = this.#parts.painters[0];
    this.#views = new ViewBuffer(gpu);
    this.#materials = new MaterialPass(gpu, scenes.textures);
    this.#antialiasing = new TemporalAntialiasing(gpu);
    this.#presenter = new Presenter(gpu);
  }

  get pageViews(): object[] {
    const {visibility, painters} = this.#parts;
    return [visibility, ...painters].flatMap(({pageViews = []}) => pageViews);
  }

  prepare(asked: FrameJob<Options>): void {
    const job = this.#begin(asked);
    this.#parts.visibility.prepare(job);
    this.#materials.prepare(job.scene);
    this.#painter.prepare?.(job);
    this.#antialiasing.prepare(job.options);
    this.#presenter.prepare(job.frame.acquireTarget(), job.options);
  }

  render(asked: FrameJob<Options>) {
    const job = this.#begin(asked);
    const {frame, scene, options} = job;
    const {passes} = this;
    const views = this.#views;
    const gBuffer = this.#gBufferOf(frame.size);
    job.restartsHistory ||= this.#hasRefinedLight;
    this.#hasRefinedLight &&= job.isRefining;
    const jitter = this.#antialiasing.jitterOf(job);
    const camera = frame.state.camera.state;
    const {bounds, isCutShort} = scene.world.around(camera.position);
    this.#isCutShort = isCutShort && camera.far === undefined;
    const view = viewOf(camera, gBuffer.size, bounds, jitter);
    views.update([merge(view, {fog: fogOf(options)})]);

    const {visible, drawCount} = this.#parts.visibility.draw(job, views);
    this.#materials.resolve(passes, visible, scene, gBuffer);
    const paintersDrawCount = this.#painter.paint(merge(job, {views, visible, gBuffer}));
    const {radiance} = gBuffer.textures;
    job.hasChanged ||= this.#painter.isLagging === true;
    const picture = this.#antialiasing.resolve(passes, job, {gBuffer, views, radiance});
    this.#presenter.present(passes, picture, frame.acquireTarget(), options);

    this.rendered = {gBuffer, presenter: this.#presenter, view, layout: scene.world.layout};
    return {drawCount: drawCount + paintersDrawCount};
  }

  async refine(): Promise<boolean> {
    const [canSeeMore, canLightBetter] = await Promise.all(
      this.#activeParts.map(part => part.refine?.())
    );
    this.#hasRefinedLight ||= canLightBetter === true;
    return canSeeMore === true || canLightBetter === true;
  }

  async settleTextures(): Promise<void> {
    const parts = this.#activeParts.map(part => part.settleTextures?.());
    await Promise.all([this.#materials.tileRequests.settle(), ...parts]);
  }

  async readStatistics(): Promise<Partial<GpuStatistics>> {
    const parts = await Promise.all(this.#activeParts.map(part => part.readStatistics?.()));
    return combineStatistics(parts);
  }

  shortfalls(options: Options): string[] {
    const shortfalls = this.#activeParts.flatMap(part => part.shortfalls?.(options) ?? []);
    return this.#isCutShort ? [...shortfalls, CUT_SHORT] : shortfalls;
  }

  release(): void {
    for (const painter of this.#parts.painters) painter.release?.();
  }

  destroy(): void {
    const {visibility, painters} = this.#parts;
    const stages = [this.#materials.tileRequests, this.#antialiasing, this.#presenter];
    for (const stage of [
      visibility,
      ...painters,
      ...stages,
      this.passes,
      this.#views,
      this.#gBuffer
    ])
      stage?.destroy();
  }

  get #activeParts() {
    return [this.#parts.visibility, this.#painter];
  }

  /** Chooses the painter, and returns the job as that one has it. */
  #begin(job: FrameJob<Options>) {
    this.#painter = this.#parts.painterOf?.(job.options) ?? this.#painter;
    const {surfaces, overrides} = this.#painter;
    const options = overrides ? merge(job.options, overrides) : job.options;
    return merge(job, {options: options as Options & AntialiasingOptions, surfaces});
  }

  #gBufferOf(size: readonly [number, number]): GBuffer {
    this.#gBuffer = resized(this.#gpu, this.#gBuffer, size, GBuffer);
    if (this.rendered?.gBuffer !== this.#gBuffer) this.rendered = undefined;
    return this.#gBuffer;
  }
}
