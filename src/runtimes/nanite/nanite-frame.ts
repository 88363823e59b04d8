import {type Gpu, Passes} from '../gpu/index.ts';
import {
  ClusterPipeline,
  ClusterRasterizer,
  ClusterTarget,
  type FrameJob,
  type FrameStages,
  GBuffer,
  Lighting,
  Presenter,
  type RenderedFrame,
  type RuntimeContext,
  ViewBuffer,
  viewOf
} from '../shared/index.ts';
import {DEBUG_PRESENTATION, DebugViews} from './debug-views.ts';
import {MaterialPass} from './material-pass.ts';
import type {NaniteState} from './parameters.ts';

/** The passes and the GPU memory of one frame. */
export class NaniteFrame implements FrameStages<NaniteState> {
  readonly passes: Passes;
  readonly clusters: ClusterPipeline;
  rendered: RenderedFrame | undefined;
  readonly #gpu: Gpu;
  readonly #views: ViewBuffer;
  readonly #rasterizer: ClusterRasterizer;
  readonly #materials: MaterialPass;
  readonly #lighting: Lighting;
  readonly #presenter: Presenter;
  #debugViews: DebugViews | undefined;
  #targets: {target: ClusterTarget; gBuffer: GBuffer} | undefined;

  constructor({gpu, scenes: {streamer, textures}}: RuntimeContext) {
    this.#gpu = gpu;
    this.passes = new Passes(gpu);
    this.clusters = new ClusterPipeline(gpu, this.passes, streamer);
    this.#views = new ViewBuffer(gpu);
    this.#rasterizer = new ClusterRasterizer(gpu, {name: 'visibility'});
    this.#materials = new MaterialPass(gpu, textures);
    this.#lighting = new Lighting(gpu);
    this.#presenter = new Presenter(gpu);
  }

  /** Makes the remaining programs that `render` will need, so that they can be compiled ahead. */
  prepare({frame, scene, options}: FrameJob<NaniteState>): void {
    // Targets of a new size would take the last frame from those who read it meanwhile.
    if (!this.#targets) this.#targetsOf(frame.size);
    this.#materials.prepare(scene);
    this.#lighting.prepare(scene, options);
    this.#presenter.prepare(frame.acquireTarget());
  }

  render({frame, scene, options}: FrameJob<NaniteState>) {
    const {passes} = this;
    const views = this.#views;
    const {target, gBuffer} = this.#targetsOf(frame.size);
    const view = viewOf(frame.state.camera.state, target.size, scene.world.bounds);
    const debugViews = this.#debugViewsFor(options);
    const output = debugViews?.begin(options.debugView, target.size) ?? {
      rasterizer: this.#rasterizer
    };
    views.update([view]);

    const {visible, drawCount} = this.clusters.draw({scene, views, target, options, ...output});
    this.#materials.resolve(passes, visible, scene, gBuffer);
    if (debugViews) debugViews.show(passes, visible, gBuffer, options.debugView);
    else this.#lighting.shade(passes, gBuffer, scene, views, options);
    const presentation = debugViews ? {...options, ...DEBUG_PRESENTATION} : options;
    this.#presenter.present(passes, gBuffer.textures.radiance, frame.acquireTarget(), presentation);

    this.rendered = {gBuffer, presenter: this.#presenter, view, layout: scene.world.layout};
    return {drawCount};
  }

  get pageViews() {
    return [this.clusters];
  }

  async refine(): Promise<boolean> {
    return (await this.clusters.report())?.canImprove ?? false;
  }

  async readStatistics() {
    return (await this.clusters.report())?.statistics ?? {};
  }

  shortfalls(options: NaniteState): string[] {
    return [
      options.shadows && '"shadows" are not drawn.',
      options.temporalAntialiasing && '"temporalAntialiasing" is not applied.',
      this.clusters.pixelError > options.pixelError &&
        'the lists of visible clusters are full, so detail is lowered; raise "maxVisibleClusters" or "pixelError".'
    ].filter(shortfall => shortfall !== false);
  }

  settleTextures(): Promise<void> {
    return this.#materials.tileRequests.settle();
  }

  destroy(): void {
    const stages = [
      this.passes,
      this.clusters,
      this.#materials.tileRequests,
      this.#views,
      this.#lighting,
      this.#presenter,
      this.#debugViews
    ];
    for (const stage of [...stages, this.#targets?.target, this.#targets?.gBuffer])
      stage?.destroy();
  }

  #debugViewsFor({debugView}: NaniteState): DebugViews | undefined {
    if (debugView === 'none') return undefined;
    this.#debugViews ??= new DebugViews(this.#gpu);
    return this.#debugViews;
  }

  #targetsOf(size: readonly [number, number]) {
    const old = this.#targets;
    if (old?.target.size[0] === size[0] && old.target.size[1] === size[1]) return old;
    this.#targets = {
      target: new ClusterTarget(this.#gpu, size),
      gBuffer: new GBuffer(this.#gpu, size)
    };
    this.#gpu.retire(old?.target, old?.gBuffer);
    this.rendered = undefined;
    return this.#targets;
  }
}
