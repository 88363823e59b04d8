import type {FrameStatistics, GpuStatistics} from '../../device/index.ts';
import {type Gpu, Passes, SizedBuffer, WORD_BYTES} from '../gpu/index.ts';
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
  ViewBuffer,
  viewOf
} from '../shared/index.ts';
import {ChangeTracker} from './change-tracker.ts';
import {Emitters} from './emitters.ts';
import {Guides, showsHits} from './guides.ts';
import type {RaytraceState} from './parameters.ts';
import {PathTracer} from './path-tracer.ts';
import {Reconstruction} from './reconstruction/index.ts';

/** Of `geometryBudgetBytes`. At full detail, trees take about half as much again as pages. */
export const PAGE_SHARE = 0.4;

type Job = FrameJob<RaytraceState>;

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

  render({frame, scene, options, isRefining, restartsHistory}: Job) {
    const {passes} = this;
    const {views, tileRequests, emitters, guides, paths, reconstruction, presenter} = this.#stages;
    const gBuffer = this.#gBufferOf(frame.size);
    const view = viewOf(frame.state.camera.state, gBuffer.size, scene.world.bounds);
    views.update([view]);

    const {work, isChanged} = this.#traced.update(passes, {
      scene,
      view,
      pixelError: options.pixelError,
      lodLevel: options.lodLevel,
      budgetBytes: options.geometryBudgetBytes * (1 - PAGE_SHARE),
      isUrgent: isRefining
    });
    this.#treesVersion = this.#trees.version;
    const {isRestyled, ...seen} = this.#changes.take(
      scene,
      view,
      options,
      this.#scenes.textures.version
    );
    const changes = {...seen, placements: isChanged};
    const hasChanged = changes.view || changes.placements || changes.shading || isRestyled;
    if (isChanged || isRestyled) emitters.update(scene, this.#traced, isRestyled);

    this.#isHistoryStale ||= hasChanged && (isRefining || showsHits(options.debugView));
    let rayTracing: FrameStatistics['rayTracing'];
    tileRequests.collect(
      requests => {
        const world = Object.assign(
          scene.resources,
          this.#traced.resources,
          {views: views.buffer},
          requests
        );
        if (hasChanged || this.#guided.hasMotion || this.#guided.debugView !== options.debugView) {
          guides.trace(passes, world, gBuffer, scene.features, options.debugView);
          this.#guided = {debugView: options.debugView, hasMotion: isChanged};
        }
        if (
          showsHits(options.debugView) ||
          (isRefining && !(hasChanged && scene.features.HAS_MAPS))
        )
          return;
        // A tile that some rare path asked for would throw away all that had been gathered.
        if (!hasChanged)
          world.tileRequests = this.#stages.unreadRequests.fit(
            this.#scenes.textures.requestCount * WORD_BYTES
          );
        const {size} = gBuffer;
        const isInMotion = hasChanged && !frame.isSettling;
        const trace = paths.begin(passes, {scene, options, world, emitters, size, isInMotion});
        const restarts = restartsHistory || this.#isHistoryStale;
        this.#isHistoryStale = isRefining;
        const job = {
          gBuffer,
          views,
          options: isRefining ? {...options, samplesPerPixel: 1} : options,
          changes,
          restartsHistory: restarts,
          isSettling: frame.isSettling
        };
        rayTracing = {...reconstruction.render(passes, job, trace), acceleration: work};
      },
      {keeps: !hasChanged}
    );

    const presentation = options.debugView === 'none' ? options : {...options, ...UNPROCESSED};
    presenter.present(passes, gBuffer.textures.radiance, frame.acquireTarget(), presentation);
    this.rendered = {gBuffer, presenter, view, layout: scene.world.layout};
    const pendingPageCount = this.#scenes.streamer.pendingCount + this.#trees.pendingPageCount;
    return {drawCount: 0, pendingPageCount, rayTracing};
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
      geometryBytes: this.#scenes.streamer.pool.heap.usedBytes + this.#trees.heap.usedBytes
    };
  }

  shortfalls(): string[] {
    if (!this.#traced.cuts.isCoarsened) return [];
    return [
      'the trees of all the detail asked for have no room, so it is lowered; raise "geometryBudgetBytes" or "pixelError".'
    ];
  }

  destroy(): void {
    this.#traced.free();
    for (const stage of [
      this.passes,
      this.#traced,
      this.#gBuffer,
      ...Object.values(this.#stages)
    ]) {
      stage?.destroy();
    }
  }

  #gBufferOf(size: readonly [number, number]): GBuffer {
    const old = this.#gBuffer;
    if (old?.size[0] === size[0] && old.size[1] === size[1]) return old;
    this.#gpu.retire(old);
    this.rendered = undefined;
    this.#gBuffer = new GBuffer(this.#gpu, size);
    return this.#gBuffer;
  }
}
