import type {GpuStatistics} from '../../device/index.ts';
import {combine, type Gpu, Passes, resized, SizedBuffer, WORD_BYTES} from '../gpu/index.ts';
import {
  type ClusterTrees,
  type FrameJob,
  type FrameStages,
  GBuffer,
  Presenter,
  type RenderedFrame,
  type RuntimeContext,
  type SceneCache,
  TileRequests,
  TracedScene,
  UNPROCESSED,
  type View,
  ViewBuffer,
  viewOf
} from '../shared/index.ts';
import {type Changes, ChangeTracker} from './change-tracker.ts';
import {Emitters} from './emitters.ts';
import {Guides, showsHits} from './guides.ts';
import type {RaytraceState} from './parameters.ts';
import {hasSharpLight, type PathFrame, PathTracer} from './path-tracer.ts';
import {Reconstruction, type ReconstructionStatistics} from './reconstruction/index.ts';

/** Of `geometryBudgetBytes`. At full detail, trees take about half as much again as pages. */
export const PAGE_SHARE = 0.4;

/** Paths a pixel at which a picture counts as refined. More are still added if they are drawn. */
const CONVERGED_SAMPLES = 2048;

const NO_SAMPLES: ReconstructionStatistics = {
  internalWidth: 0,
  internalHeight: 0,
  resolutionScale: 0,
  sampledPixelCoverage: 0,
  frameTimeMilliseconds: 0,
  accumulatedSamples: 0
};

type Job = FrameJob<RaytraceState>;
type World = PathFrame['world'];

/** The passes and the GPU memory of one frame. */
export class RaytraceFrame implements FrameStages<RaytraceState> {
  readonly passes: Passes;
  readonly pageViews: readonly object[];
  rendered: RenderedFrame | undefined;
  readonly #gpu: Gpu;
  readonly #scenes: SceneCache;
  readonly #trees: ClusterTrees;
  readonly #traced: TracedScene;
  readonly #changes = new ChangeTracker();
  readonly #stages;
  #gBuffer: GBuffer | undefined;
  /** What the G-buffer was last traced with. One that shows motion is out of date once that stops. */
  #guided = {debugView: '', hasMotion: false};
  #sampling = NO_SAMPLES;
  #treesVersion = 0;
  /** Whether a change has gone by that reconstruction did not see. */
  #isHistoryStale = false;

  constructor({gpu, scenes}: RuntimeContext, trees: ClusterTrees) {
    this.#gpu = gpu;
    this.#scenes = scenes;
    this.#trees = trees;
    this.passes = new Passes(gpu);
    this.#traced = new TracedScene(gpu, trees, scenes.streamer);
    this.pageViews = [this.#traced.cuts];
    this.#stages = {
      views: new ViewBuffer(gpu),
      tileRequests: new TileRequests(gpu, scenes.textures),
      unreadRequests: new SizedBuffer(gpu, 'unread tile requests'),
      emitters: new Emitters(gpu),
      guides: new Guides(gpu),
      paths: new PathTracer(gpu),
      reconstruction: new Reconstruction(gpu),
      presenter: new Presenter(gpu)
    };
  }

  prepare({frame, scene, options}: Job): void {
    const {guides, paths, reconstruction, presenter} = this.#stages;
    guides.prepare(scene.features, options.debugView);
    if (!showsHits(options.debugView)) paths.prepare(scene);
    reconstruction.prepare(options);
    presenter.prepare(frame.acquireTarget(), options);
  }

  render(job: Job) {
    const {frame, scene, options} = job;
    const {passes} = this;
    const {views, tileRequests, emitters, presenter} = this.#stages;
    const gBuffer = this.#gBufferOf(frame.size);
    const camera = frame.state.camera.state;
    const view = viewOf(camera, gBuffer.size, scene.world.around(camera.position).bounds);
    views.update([view]);

    const {work, isChanged} = this.#updateTrees(job, view);
    const changes = this.#changes.take(job, view, this.#scenes.textures.version, isChanged);
    emitters.update(scene, this.#traced);
    tileRequests.collect(
      requests => {
        const world = combine(
          scene.resources,
          this.#traced.resources,
          {views: views.buffer},
          requests
        );
        this.#traceGuides(job, world, gBuffer, changes);
        this.#tracePaths(job, world, gBuffer, changes);
      },
      {keeps: !changes.any}
    );
    const shown = options.debugView === 'none' ? options : {...options, ...UNPROCESSED};
    presenter.present(passes, gBuffer.textures.radiance, frame.acquireTarget(), shown);

    this.rendered = {gBuffer, presenter, view, layout: scene.world.layout};
    return {
      drawCount: 0,
      pendingPageCount: this.#scenes.streamer.pendingCount + this.#trees.pendingPageCount,
      refinementProgress: this.#convergence(options),
      rayTracing: {...this.#sampling, acceleration: work, stages: passes.recorded}
    };
  }

  async refine(): Promise<boolean> {
    this.#gpu.submissions.submit();
    await this.#trees.finish();
    return this.#trees.version !== this.#treesVersion;
  }

  settleTextures(): Promise<void> {
    return this.#stages.tileRequests.settle();
  }

  async readStatistics(): Promise<Partial<GpuStatistics>> {
    return {
      pixelError: this.#traced.cuts.pixelError,
      geometryBytes: this.#scenes.geometryBytes + this.#trees.heap.usedBytes
    };
  }

  shortfalls(): string[] {
    if (!this.#traced.cuts.isCoarsened) return [];
    return [
      'the trees of all the detail asked for have no room, so it is lowered; raise "geometryBudgetBytes" or "pixelError".'
    ];
  }

  release(): void {
    this.#traced.free();
    // No frame is left whose next render would shrink the buffer.
    if (this.#trees.heap.usedBytes === 0) this.#trees.heap.flush();
  }

  destroy(): void {
    for (const stage of [
      this.passes,
      this.#traced,
      this.#gBuffer,
      ...Object.values(this.#stages)
    ]) {
      stage?.destroy();
    }
  }

  #convergence({debugView, historySampleLimit = Infinity}: RaytraceState): number {
    if (showsHits(debugView)) return 1;
    return this.#sampling.accumulatedSamples / Math.min(historySampleLimit, CONVERGED_SAMPLES);
  }

  #updateTrees({scene, options, isRefining}: Job, view: View) {
    const updated = this.#traced.update(this.passes, {
      scene,
      view,
      pixelError: options.pixelError,
      lodLevel: options.lodLevel,
      budgetBytes: options.geometryBudgetBytes * (1 - PAGE_SHARE),
      isUrgent: isRefining
    });
    this.#treesVersion = this.#trees.version;
    return updated;
  }

  #traceGuides({scene, options}: Job, world: World, gBuffer: GBuffer, changes: Changes): void {
    const {debugView} = options;
    if (!changes.any && !this.#guided.hasMotion && this.#guided.debugView === debugView) return;
    this.#stages.guides.trace(this.passes, world, gBuffer, scene.features, debugView);
    this.#guided = {debugView, hasMotion: changes.placements};
  }

  #tracePaths(job: Job, world: World, gBuffer: GBuffer, changes: Changes): void {
    const {frame, scene, options, isRefining} = job;
    const {views, emitters, guides, paths, reconstruction, unreadRequests} = this.#stages;
    const hasPaths = !showsHits(options.debugView);
    const isShown = hasPaths && !isRefining;
    const restartsHistory = changes.world || this.#isHistoryStale || !isShown;
    // While `settle` refines, paths serve only to ask for the tiles that reflections show.
    const asksForTiles = hasPaths && isRefining && changes.any && scene.features.HAS_IMAGES;
    this.#isHistoryStale = !isShown && (changes.any || this.#isHistoryStale);
    if (!isShown && !asksForTiles) return;

    // A tile that some rare path asked for would throw away all that had been gathered.
    const requestBytes = this.#scenes.textures.requestCount * WORD_BYTES;
    const unread = changes.any ? undefined : {tileRequests: unreadRequests.fit(requestBytes)};
    const {isSettling} = frame;
    const isInMotion = changes.any && !isSettling;
    const trace = paths.begin(this.passes, {
      scene,
      options,
      world: combine(world, unread),
      centres: guides.resourcesOf(gBuffer),
      emitters,
      size: gBuffer.size,
      isInMotion
    });
    const isPinhole = frame.state.camera.state.apertureRadius === 0;
    const sampled = isShown ? options : {...options, samplesPerPixel: 1};
    this.#sampling = reconstruction.render(
      this.passes,
      {
        gBuffer,
        views,
        options: sampled,
        changes,
        restartsHistory,
        isSettling,
        hasSharpLight: hasSharpLight(scene),
        canStartAtCentres: isPinhole && !scene.features.HAS_TRANSLUCENCY
      },
      trace
    );
  }

  #gBufferOf(size: readonly [number, number]): GBuffer {
    this.#gBuffer = resized(this.#gpu, this.#gBuffer, size, GBuffer);
    if (this.rendered?.gBuffer !== this.#gBuffer) this.rendered = undefined;
    return this.#gBuffer;
  }
}
