import type {Device} from '@luma.gl/core';
import type {
  ANARIFrame,
  Channel,
  FrameStatistics,
  GpuStatistics,
  MappedChannel,
  PickResult,
  Runtime,
  RuntimeFactory,
  RuntimeServices
} from '../../../device/index.ts';
import {Gpu, merge} from '../../gpu/index.ts';
import {mapChannel, pickPixel, type RenderedFrame} from '../g-buffer/index.ts';
import {SceneCache, type SceneTables} from '../scene/index.ts';
import {BudgetLimit} from './budget-limit.ts';
import type {FrameStages, RuntimeDefinition, SharedStages} from './frame-stages.ts';
import {HistoryGuard, REFINING} from './history-guard.ts';
import type {SceneOptions} from './parameters.ts';
import {Rest} from './rest.ts';

/** Each round refines by at least a level, so only a view that keeps moving needs more. */
const MAX_SETTLE_ROUNDS = 512;
const MAX_UNCOVERINGS = 4;

interface OwnFrame<Options extends SceneOptions> {
  stages: FrameStages<Options>;
  history: HistoryGuard;
  rest: Rest;
  isRefining: boolean;
}

/**
 * Makes a runtime of its frames' stages. It keeps the scenes on the GPU, settles, reads channels,
 * picks and statistics, and warns of full pools.
 *
 * @example
 * const createRuntime = stagedRuntime(context => ({newFrame: () => new MyFrame(context)}));
 */
export function stagedRuntime<Options extends SceneOptions>(
  define: RuntimeDefinition<Options>
): RuntimeFactory {
  return (graphics, services) => new StagedRuntime(graphics, services, define);
}

class StagedRuntime<Options extends SceneOptions> implements Runtime {
  readonly #gpu: Gpu;
  readonly #scenes: SceneCache;
  readonly #shared: SharedStages<Options>;
  readonly #budgets: BudgetLimit;
  readonly #frames = new Map<ANARIFrame, OwnFrame<Options>>();
  /** All that the scenes have uploaded, for any frame. */
  #sceneBytes = 0;

  constructor(graphics: Device, services: RuntimeServices, define: RuntimeDefinition<Options>) {
    this.#gpu = new Gpu(graphics, services);
    this.#budgets = new BudgetLimit(services.memory.budgetLimitBytes);
    this.#scenes = new SceneCache(this.#gpu, services.builds);
    this.#shared = define({gpu: this.#gpu, scenes: this.#scenes});
  }

  render(frame: ANARIFrame): FrameStatistics {
    const {streamer, textures, builds} = this.#scenes;
    const {stages, history, rest, isRefining} = this.#ownOf(frame);
    const options = this.#optionsOf(frame);

    const uploadedBefore = this.#sceneBytes;
    const scene = this.#updateScene(frame, 'beginFrame');
    const sceneUploadBytes = this.#sceneBytes - uploadedBefore;
    const resident = [streamer.pool.version, textures.version, scene.surfaces.shapeVersion];
    const flags = history.advance(frame, resident, isRefining);
    stages.passes.beginFrame();
    const statistics = stages.render({frame, scene, options, ...flags});

    this.#reportShortfalls(frame, stages);
    const all = merge(
      scene.world.counts,
      {
        sceneUploadBytes,
        pendingGeometryCount: scene.surfaces.pendingCount,
        pendingPageCount: streamer.pendingCount,
        buildProgress: builds.progress
      },
      statistics
    );
    const isWaiting =
      all.pendingGeometryCount + all.pendingPageCount > 0 ||
      textures.isStreaming ||
      builds.isLoading;
    const rested = rest.advance(
      flags.hasChanged || isWaiting,
      this.#shared.restingFrames?.(options)
    );
    return merge(all, {refinementProgress: Math.min(rested, statistics.refinementProgress ?? 1)});
  }

  async settle(frame: ANARIFrame): Promise<void> {
    const own = this.#ownOf(frame);
    const {subtype} = frame.state.renderer;
    const isGone = () =>
      this.#frames.get(frame) !== own || frame.state.renderer.subtype !== subtype;
    const holdViews = () =>
      own.stages.pageViews.map(view => this.#scenes.beginSettling(frame, view));
    const holds = holdViews();
    try {
      // Meshes are then built while shaders compile, and not before.
      if (this.#gpu.hasProgramsToCompile) this.#scenes.builds.spareThisThread();
      const scene = this.#updateScene(frame);
      own.stages.prepare({frame, scene, options: this.#optionsOf(frame), ...REFINING});
      // Preparing may have added views.
      holds.push(...holdViews());
      await Promise.all([this.#gpu.compilePrograms(), this.#scenes.builds.finish()]);
      // Tiles of opacity uncover other surfaces, which then want pages and tiles of their own.
      const {hasMasks, hasTranslucency} = scene.materials;
      const rounds = hasMasks || hasTranslucency ? MAX_UNCOVERINGS : 1;
      for (let round = 0; round < rounds; round++) {
        await this.#refineGeometry(frame, own, isGone);
        if (isGone() || !(await this.#settleTextures(own.stages))) break;
      }
    } finally {
      for (const release of holds) release();
    }
  }

  map(frame: ANARIFrame, channel: Channel): Promise<MappedChannel> {
    return mapChannel(this.#gpu, this.#renderedOf(frame), channel);
  }

  pick(frame: ANARIFrame, x: number, y: number): Promise<PickResult | null> {
    return pickPixel(this.#gpu, this.#renderedOf(frame), x, y);
  }

  async readStatistics(frame: ANARIFrame): Promise<Partial<GpuStatistics>> {
    const {stages} = this.#ownOf(frame);
    const {geometryBytes, textures} = this.#scenes;
    const memory = {geometryBytes, textureBytes: textures.allocatedBytes};
    const [own, times] = await Promise.all([stages.readStatistics(), stages.passes.readTimes()]);
    return {...memory, ...times, ...own};
  }

  tileMargin(frame: ANARIFrame): number {
    return this.#shared.tileMargin?.(this.#optionsOf(frame), frame.committedWorld) ?? 0;
  }

  destroyFrame(frame: ANARIFrame): void {
    const stages = this.#frames.get(frame)?.stages;
    stages?.release?.();
    this.#gpu.retire(stages);
    this.#frames.delete(frame);
    this.#scenes.release(frame);
  }

  destroy(): void {
    for (const frame of this.#frames.keys()) this.destroyFrame(frame);
    this.#shared.destroy?.();
    this.#scenes.destroy();
    this.#gpu.destroy();
  }

  async #refineGeometry(
    frame: ANARIFrame,
    own: OwnFrame<Options>,
    isGone: () => boolean
  ): Promise<void> {
    const {builds, streamer} = this.#scenes;
    const {stages} = own;
    const awaitsPages = () => stages.pageViews.some(view => streamer.isPendingFor(view));

    for (let round = 0; round < MAX_SETTLE_ROUNDS && !isGone(); round++) {
      if (this.#renderToRefine(frame, own).pendingGeometryCount) {
        await builds.finish();
        continue;
      }
      const {version} = streamer.pool;
      const canImprove = await stages.refine();
      if (isGone()) return;
      for (this.#updateScene(frame); awaitsPages(); this.#updateScene(frame)) {
        this.#gpu.submissions.submit();
        await streamer.progress();
        if (isGone()) return;
      }
      if (!canImprove && !stages.pageViews.some(view => streamer.hasNewsFor(view, version))) break;
    }
  }

  /** Resolves to whether any tiles came. */
  async #settleTextures(stages: FrameStages<Options>): Promise<boolean> {
    const uploadedBefore = this.#gpu.uploads.byteCount;
    await stages.settleTextures();
    return this.#gpu.uploads.byteCount > uploadedBefore;
  }

  /** The application may render while `settle` waits, so only this one drawing is marked. */
  #renderToRefine(frame: ANARIFrame, own: OwnFrame<Options>): FrameStatistics {
    own.isRefining = true;
    try {
      return frame.render();
    } finally {
      own.isRefining = false;
    }
  }

  #optionsOf(frame: ANARIFrame): Options {
    return this.#budgets.limit(frame.state.renderer.state as Options);
  }

  #updateScene(frame: ANARIFrame, how: 'update' | 'beginFrame' = 'update'): SceneTables {
    const {geometryBudgetBytes, textureBudgetBytes} = this.#optionsOf(frame);
    const uploadedBefore = this.#gpu.uploads.byteCount;
    const scene = this.#scenes[how](frame, {
      geometryBudgetBytes: geometryBudgetBytes * (this.#shared.pageShare ?? 1),
      textureBudgetBytes
    });
    this.#sceneBytes += this.#gpu.uploads.byteCount - uploadedBefore;
    return scene;
  }

  #ownOf(frame: ANARIFrame): OwnFrame<Options> {
    const own = this.#frames.get(frame) ?? {
      stages: this.#shared.newFrame(),
      history: new HistoryGuard(),
      rest: new Rest(),
      isRefining: false
    };
    this.#frames.set(frame, own);
    return own;
  }

  #renderedOf(frame: ANARIFrame): RenderedFrame {
    const {rendered} = this.#ownOf(frame).stages;
    if (!rendered)
      throw new Error(`${frame} has not been rendered at its present size; render it first.`);
    return rendered;
  }

  #reportShortfalls(frame: ANARIFrame, stages: FrameStages<Options>): void {
    const {renderer} = frame.state;
    const warn = (message: string) => {
      if (this.#budgets.overrules(renderer.state, message)) return;
      this.#gpu.report({severity: 'warning', message: `${renderer}: ${message}`, object: renderer});
    };
    stages.shortfalls?.(this.#optionsOf(frame)).forEach(warn);
    if (this.#scenes.textures.isFull) {
      warn('the texture pool is full, so detail is lowered; raise "textureBudgetBytes".');
    }
    if (this.#scenes.streamer.isFull) {
      warn(
        'the geometry pool is full, so detail is lowered; raise "geometryBudgetBytes" or "pixelError".'
      );
    }
  }
}
