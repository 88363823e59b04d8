import type {Buffer} from '@luma.gl/core';
import type {GpuStatistics} from '../../../device/index.ts';
import {
  BufferUsage,
  Feedback,
  type Gpu,
  nativeBuffer,
  type Passes,
  type Resource,
  type Resources,
  readBuffer,
  SizedBuffer,
  Uniform,
  WORD_BYTES,
  Words
} from '../../gpu/index.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import type {ViewBuffer} from '../view/view-buffer.ts';
import {CapacityPlanner, type Counters, type Plan} from './capacity.ts';
import type {ClusterTarget} from './cluster-target.ts';
import {ClusterCuller, type CullJob} from './culler.ts';
import {
  COUNTERS,
  Command,
  DRAW_BYTES,
  FIRST_PAGE_COUNTER,
  HARDWARE_TRIANGLE_BYTES,
  ITEM,
  PAYLOAD_PASS,
  Phase,
  SETTINGS,
  Traversal,
  type visibleClusterBindings
} from './layouts.ts';
import type {ClusterRasterizer, RasterResources} from './rasterizer.ts';

export interface ClusterOptions {
  pixelError: number;
  /** -1 selects by `pixelError`. */
  lodLevel: number;
  occlusionCulling: boolean;
  softwareRasterLimit: number;
  maxVisibleClusters: number;
}

export interface ClusterDraw {
  scene: SceneTables;
  views: ViewBuffer;
  target: ClusterTarget;
  rasterizer: ClusterRasterizer;
  /** For the bindings of the rasteriser's output. */
  outputResources?: Record<string, Resource>;
  options: ClusterOptions;
}

/** What later passes need to look the target's payloads up. */
export type VisibleClusters = Resources<typeof visibleClusterBindings> & {pixels: Buffer};

/** How the last selection went. */
export interface ClusterReport {
  statistics: Pick<
    GpuStatistics,
    'drawnTriangleCount' | 'drawnClusterCount' | 'hardwareTriangleCount' | 'pixelError'
  >;
  /** Whether drawing the same views again would come closer to what was asked for. */
  canImprove: boolean;
}

type Job = CullJob & {resources: RasterResources};

const ITEM_BYTES = ITEM.words * WORD_BYTES;

/** Culls and rasterises a scene's clusters for any number of views, with no readback in the frame. */
export class ClusterPipeline {
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #streamer: PageStreamer;
  readonly #culler: ClusterCuller;
  readonly #planner: CapacityPlanner;
  readonly #feedback: Feedback;
  readonly #settings;
  readonly #draws: Buffer;
  readonly #lists;
  #last: {plan: Plan; counters: Buffer} | undefined;

  constructor(gpu: Gpu, passes: Passes, streamer: PageStreamer) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.#streamer = streamer;
    this.#culler = new ClusterCuller(gpu);
    this.#planner = new CapacityPlanner(gpu);
    this.#feedback = new Feedback(gpu);
    this.#settings = new Uniform(gpu, SETTINGS);
    this.#draws = gpu.createBuffer('hardware draws', 2 * DRAW_BYTES, BufferUsage.indirect);
    this.#lists = {
      counters: new SizedBuffer(gpu, 'cluster counters'),
      queue: new SizedBuffer(gpu, 'branch queues'),
      deferred: new SizedBuffer(gpu, 'deferred records'),
      visible: new SizedBuffer(gpu, 'visible clusters'),
      hardwareQueue: new SizedBuffer(gpu, 'hardware triangles')
    };
  }

  /** The least error that the last frame selected at. */
  get pixelError(): number {
    return this.#last?.plan.pixelError ?? 0;
  }

  /** Records the passes, and returns how many draw calls they make. */
  draw(draw: ClusterDraw): {visible: VisibleClusters; drawCount: number} {
    const {target, rasterizer, options} = draw;
    const job = this.#prepare(draw);
    const {plan, resources} = job;
    const passes = this.#passes;
    const culler = this.#culler;
    const phases = options.occlusionCulling ? [Phase.main, Phase.post] : [Phase.post];

    passes.compute('cull', pass => {
      culler.selectMain(pass, job);
      if (options.occlusionCulling) culler.control(pass, job, Command.closeMainPhase);
      else if (plan.mayOverflow) culler.recover(pass, job);
    });
    this.#gpu.encoder.clearBuffer(nativeBuffer(target.pixels));
    this.#rasterize(draw, job, phases[0]);

    if (options.occlusionCulling) {
      passes.compute('depthPyramid', pass =>
        target.pyramid.build(pass, resources.settings, target.pixels)
      );
      passes.compute('cull', pass => {
        culler.selectPost(pass, job);
        if (plan.mayOverflow) culler.recover(pass, job);
      });
      this.#rasterize(draw, job, Phase.post);
    }
    if (rasterizer.needsPayloadPass) this.#rasterizePayloads(draw, job, phases);

    target.hasPyramid = options.occlusionCulling;
    this.#last = {plan, counters: resources.counters};
    this.#feedback.record(resources.counters, contents => this.#learn(plan, contents));
    return {visible: resources, drawCount: phases.length * (rasterizer.needsPayloadPass ? 2 : 1)};
  }

  /** Submits, and waits for the last frame's counters. */
  async report(): Promise<ClusterReport | undefined> {
    if (!this.#last) return undefined;
    const {plan} = this.#last;
    const {counters, canImprove} = this.#learn(
      plan,
      await readBuffer(this.#gpu, this.#last.counters)
    );
    const errors = {[Traversal.coarser]: plan.coarserPixelError, [Traversal.roots]: Infinity};
    const statistics = {
      drawnTriangleCount: counters.triangles,
      drawnClusterCount: counters.large + counters.small,
      hardwareTriangleCount: counters.hardware,
      pixelError: errors[counters.traversal as keyof typeof errors] ?? plan.pixelError
    };
    return {statistics, canImprove};
  }

  destroy(): void {
    this.#streamer.forget(this);
    for (const resource of [
      this.#feedback,
      this.#settings,
      this.#draws,
      ...Object.values(this.#lists)
    ]) {
      resource.destroy();
    }
  }

  #learn(plan: Plan, contents: ArrayBuffer): {counters: Counters; canImprove: boolean} {
    const words = new Words(new Uint32Array(contents));
    const counters = COUNTERS.read(words, 0);
    this.#streamer.demand(this, words.f32.subarray(FIRST_PAGE_COUNTER));
    return {counters, canImprove: this.#planner.observe(plan, counters)};
  }

  #prepare({scene, views, target, outputResources, options}: ClusterDraw) {
    const {pool} = this.#streamer;
    const {placementCount} = scene.world.layout;
    const viewCount = views.views.length;
    const plan = this.#planner.plan({
      pixelError: options.pixelError,
      maxVisibleClusters: options.maxVisibleClusters,
      rootCount: placementCount * viewCount,
      clusterCount: scene.surfaces.placedClusterCount * viewCount
    });
    const requestsPages = pool.missingCount > 0;
    const {viewport, size} = target;
    this.#settings.write({
      queueCapacity: plan.queueCapacity,
      visibleCapacity: plan.visibleCapacity,
      hardwareCapacity: plan.hardwareCapacity,
      pixelError: plan.pixelError,
      coarserPixelError: plan.coarserPixelError,
      viewportCenter: viewport.center,
      clipPerPixel: viewport.clipPerPixel,
      targetWidth: size[0],
      targetHeight: size[1],
      pixelWords: target.pixelWords,
      softwareLimit: options.softwareRasterLimit,
      // A forced level that does not fit gives way to an error that does.
      level: plan.pixelError > options.pixelError ? -1 : options.lodLevel,
      cullsOccluded: Number(options.occlusionCulling),
      hasPreviousDepth: Number(options.occlusionCulling && target.hasPyramid && views.hasPrevious),
      requestsPages: Number(requestsPages)
    });

    const lists = this.#lists;
    const own = {
      views: views.buffer,
      settings: this.#settings.buffer,
      draws: this.#draws,
      pixels: target.pixels,
      pyramid: target.pyramid.texture,
      counters: lists.counters.fit(
        (FIRST_PAGE_COUNTER + (requestsPages ? pool.pageNumberCount : 0)) * WORD_BYTES
      ),
      queue: lists.queue.fit(2 * plan.queueCapacity * ITEM_BYTES),
      deferred: lists.deferred.fit(options.occlusionCulling ? plan.queueCapacity * ITEM_BYTES : 0),
      visible: lists.visible.fit(plan.visibleCapacity * ITEM_BYTES),
      hardwareQueue: lists.hardwareQueue.fit(plan.hardwareCapacity * HARDWARE_TRIANGLE_BYTES)
    };
    const resources = Object.assign(own, scene.resources, outputResources);
    this.#gpu.encoder.clearBuffer(nativeBuffer(resources.counters));
    return {plan, resources, placementCount, viewCount, depth: scene.surfaces.depth};
  }

  #rasterize({rasterizer, target}: ClusterDraw, job: Job, phase: number): void {
    this.#passes.compute('softwareRaster', pass => {
      rasterizer.software(pass, job.resources, phase, job.plan.visibleCapacity);
      this.#culler.control(
        pass,
        job,
        phase === Phase.main ? Command.planMainHardware : Command.planPostHardware
      );
    });
    this.#hardwarePass(target, pass => rasterizer.hardware(pass, job.resources, phase));
  }

  #rasterizePayloads(
    {rasterizer, target}: ClusterDraw,
    {resources, plan}: Job,
    phases: number[]
  ): void {
    this.#passes.compute('softwareRaster', pass => {
      for (const phase of phases)
        rasterizer.software(pass, resources, phase + PAYLOAD_PASS, plan.visibleCapacity);
    });
    this.#hardwarePass(target, pass => {
      for (const phase of phases) rasterizer.hardware(pass, resources, phase + PAYLOAD_PASS);
    });
  }

  #hardwarePass(
    {attachment, viewport}: ClusterTarget,
    record: (pass: GPURenderPassEncoder) => void
  ): void {
    const {origin, extent} = viewport;
    const view = attachment.view.handle as GPUTextureView;
    this.#passes.render('hardwareRaster', {view, loadOp: 'clear', storeOp: 'discard'}, pass => {
      pass.setViewport(origin[0], origin[1], extent[0], extent[1], 0, 1);
      record(pass);
    });
  }
}
