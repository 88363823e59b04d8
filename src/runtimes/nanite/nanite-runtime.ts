import type {Device} from '@luma.gl/core';
import type {
  ANARIFrame,
  Channel,
  FrameStatistics,
  GpuStatistics,
  MappedChannel,
  PickResult,
  Runtime,
  RuntimeServices
} from '../../device/index.ts';
import {Gpu} from '../gpu/index.ts';
import {mapChannel, pickPixel, type RenderedFrame, SceneCache} from '../shared/index.ts';
import {NaniteFrame} from './nanite-frame.ts';
import type {NaniteState} from './parameters.ts';

/** Each round refines by at least a level, so only a view that keeps moving needs more. */
const MAX_SETTLE_ROUNDS = 512;

function optionsOf(frame: ANARIFrame): NaniteState {
  return frame.state.renderer.state as NaniteState;
}

/** Draws clusters at the detail that each pixel needs, through a visibility buffer. */
export class NaniteRuntime implements Runtime {
  readonly #gpu: Gpu;
  readonly #scenes: SceneCache;
  readonly #frames = new Map<ANARIFrame, NaniteFrame>();

  constructor(graphics: Device, services: RuntimeServices) {
    this.#gpu = new Gpu(graphics, services);
    this.#scenes = new SceneCache(this.#gpu, services.builds);
  }

  render(frame: ANARIFrame): FrameStatistics {
    const options = optionsOf(frame);
    const {uploads} = this.#gpu;
    const own = this.#ownOf(frame);

    const uploadedBefore = uploads.byteCount;
    const scene = this.#scenes.update(frame, options);
    const sceneUploadBytes = uploads.byteCount - uploadedBefore;
    const drawCount = own.render(frame, scene, options);

    this.#reportShortfalls(frame, own);
    return {
      ...scene.world.counts,
      drawCount,
      sceneUploadBytes,
      pendingGeometryCount: scene.surfaces.pendingCount,
      pendingPageCount: this.#scenes.streamer.pendingCount,
      buildProgress: this.#scenes.builds.progress
    };
  }

  async settle(frame: ANARIFrame): Promise<void> {
    const own = this.#ownOf(frame);
    const endSettling = this.#scenes.beginSettling(frame, own.clusters);
    await this.#refine(frame, own).finally(endSettling);
  }

  map(frame: ANARIFrame, channel: Channel): Promise<MappedChannel> {
    return mapChannel(this.#gpu, this.#renderedOf(frame), channel);
  }

  pick(frame: ANARIFrame, x: number, y: number): Promise<PickResult | null> {
    return pickPixel(this.#gpu, this.#renderedOf(frame), x, y);
  }

  async readStatistics(frame: ANARIFrame): Promise<Partial<GpuStatistics>> {
    const {clusters, passes} = this.#ownOf(frame);
    const {streamer, textures} = this.#scenes;
    const memory = {
      geometryBytes: streamer.pool.heap.usedBytes,
      textureBytes: textures.allocatedBytes
    };
    const [report, times] = await Promise.all([clusters.report(), passes.readTimes()]);
    return {...report?.statistics, ...memory, ...times};
  }

  destroyFrame(frame: ANARIFrame): void {
    this.#gpu.retire(this.#frames.get(frame));
    this.#frames.delete(frame);
    this.#scenes.release(frame);
  }

  destroy(): void {
    for (const frame of this.#frames.keys()) this.destroyFrame(frame);
    this.#scenes.destroy();
    this.#gpu.destroy();
  }

  async #refine(frame: ANARIFrame, own: NaniteFrame): Promise<void> {
    const {builds, streamer} = this.#scenes;
    const {subtype} = frame.state.renderer;
    const isGone = () =>
      this.#frames.get(frame) !== own || frame.state.renderer.subtype !== subtype;
    const updateScene = () => this.#scenes.update(frame, optionsOf(frame));
    own.prepare(frame, updateScene(), optionsOf(frame));
    await Promise.all([this.#gpu.compilePrograms(), builds.finish()]);

    for (let round = 0; round < MAX_SETTLE_ROUNDS && !isGone(); round++) {
      if (frame.render().pendingGeometryCount) {
        await builds.finish();
        continue;
      }
      const {version} = streamer.pool;
      const report = await own.clusters.report();
      if (isGone()) return;
      for (updateScene(); streamer.isPendingFor(own.clusters); updateScene()) {
        this.#gpu.submissions.submit();
        await streamer.progress();
        if (isGone()) return;
      }
      if (!report?.canImprove && !streamer.hasNewsFor(own.clusters, version)) break;
    }
    await own.settleTextures();
  }

  #ownOf(frame: ANARIFrame): NaniteFrame {
    const own =
      this.#frames.get(frame) ??
      new NaniteFrame(this.#gpu, this.#scenes.streamer, this.#scenes.textures);
    this.#frames.set(frame, own);
    return own;
  }

  #renderedOf(frame: ANARIFrame): RenderedFrame {
    const {rendered} = this.#ownOf(frame);
    if (!rendered)
      throw new Error(`${frame} has not been rendered at its present size; render it first.`);
    return rendered;
  }

  #reportShortfalls(frame: ANARIFrame, {clusters}: NaniteFrame): void {
    const {renderer} = frame.state;
    const options = optionsOf(frame);
    const warn = (message: string) =>
      this.#gpu.report({severity: 'warning', message: `${renderer}: ${message}`, object: renderer});
    if (options.shadows) warn('"shadows" are not drawn.');
    if (options.temporalAntialiasing) warn('"temporalAntialiasing" is not applied.');
    if (clusters.pixelError > options.pixelError) {
      warn(
        'the lists of visible clusters are full, so detail is lowered; raise "maxVisibleClusters" or "pixelError".'
      );
    }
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
