import type {Buffer} from '@luma.gl/core';
import type {GpuStatistics} from '../../../device/index.ts';
import {
  combine,
  type Gpu,
  merge,
  nativeBuffer,
  type Passes,
  type Resource,
  type Resources,
  SizedBuffer
} from '../../gpu/index.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import type {TextureStore} from '../textures/texture-store.ts';
import {TileRequests} from '../textures/tile-requests.ts';
import type {ViewBuffer} from '../view/view-buffer.ts';
import type {ClusterTarget} from './cluster-target.ts';
import {ClusterCuller, type CullJob} from './culler.ts';
import {
  Command,
  PAYLOAD_PASS,
  Phase,
  QUEUED_TRIANGLE_BYTES,
  type SurfaceSet,
  Traversal,
  type visibleClusterBindings
} from './layouts.ts';
import type {ClusterRasterizer, RasterPrograms, RasterResources} from './rasterizer.ts';
import {type ClusterOptions, ClusterSelection} from './selection.ts';
import {HardwareSnapping} from './snapping.ts';

export interface ClusterDraw {
  scene: SceneTables;
  views: ViewBuffer;
  target: ClusterTarget;
  rasterizer: ClusterRasterizer;
  /** For the bindings of the rasteriser's output. */
  outputResources?: Record<string, Resource>;
  options: ClusterOptions;
  /** Unset, all. Pixels of opacity 0 are left out of any. */
  surfaces?: SurfaceSet;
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

type Job = CullJob & {resources: RasterResources; programs: RasterPrograms};

/** Culls and rasterises a scene's clusters for any number of views, with no readback in the frame. */
export class ClusterPipeline {
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #culler: ClusterCuller;
  readonly #selection: ClusterSelection;
  readonly #triangleQueue: SizedBuffer;
  readonly #snapping: HardwareSnapping;
  readonly #tileRequests: TileRequests | undefined;

  /** @param textures Is asked for the tiles that masks need. Unset, they take what is resident. */
  constructor(gpu: Gpu, passes: Passes, streamer: PageStreamer, textures?: TextureStore) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.#culler = new ClusterCuller(gpu);
    this.#selection = new ClusterSelection(gpu, streamer, this);
    this.#triangleQueue = new SizedBuffer(gpu, 'queued triangles');
    this.#snapping = new HardwareSnapping(gpu);
    this.#tileRequests = textures && new TileRequests(gpu, textures);
  }

  /** The least error that the last frame selected at. */
  get pixelError(): number {
    return this.#selection.lastPlan?.pixelError ?? 0;
  }

  /** Makes the programs that `draw` will need, so that they can be compiled ahead. */
  prepare({
    scene,
    rasterizer,
    surfaces = 'all'
  }: Pick<ClusterDraw, 'scene' | 'rasterizer' | 'surfaces'>): RasterPrograms {
    return rasterizer.programsFor(scene, surfaces, this.#tileRequests !== undefined);
  }

  /** Records the passes, and returns how many draw calls they make. */
  draw(draw: ClusterDraw): {visible: VisibleClusters; drawCount: number} {
    const job = this.#begin(draw);
    const record = (requests = {}) => {
      job.resources = combine(job.resources, requests);
      this.#record(draw, job);
    };
    if (job.programs.requestsTiles) this.#tileRequests?.collect(record);
    else record();

    draw.target.hasPyramid = draw.options.occlusionCulling;
    this.#selection.end();
    const phaseCount = draw.options.occlusionCulling ? 2 : 1;
    return {
      visible: job.resources,
      drawCount: phaseCount * (draw.rasterizer.needsPayloadPass ? 2 : 1)
    };
  }

  /** Waits for the texture tiles that the masks of the last draw asked for. */
  async settleTextures(): Promise<void> {
    await this.#tileRequests?.settle();
  }

  /** Submits, and waits for the last frame's counters. */
  async report(): Promise<ClusterReport | undefined> {
    const outcome = await this.#selection.read();
    if (!outcome) return undefined;
    const {plan, counters, canImprove} = outcome;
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
    this.#selection.destroy();
    this.#triangleQueue.destroy();
    this.#snapping.destroy();
    this.#tileRequests?.destroy();
  }

  #begin(draw: ClusterDraw): Job {
    const {scene, views, target, outputResources, options, surfaces = 'all'} = draw;
    const job = this.#selection.begin({
      scene,
      options,
      surfaces,
      target,
      views: views.buffer,
      viewCount: views.views.length,
      cameras: views.views,
      hasPreviousDepth: target.hasPyramid && views.hasPrevious
    });
    this.#snapping.copyTo(job.resources.settings);
    const triangleQueue = this.#triangleQueue.fit(
      job.plan.triangleCapacity * QUEUED_TRIANGLE_BYTES
    );
    const resources = combine(
      job.resources,
      {pixels: target.pixels, triangleQueue},
      outputResources
    );
    return merge(job, {resources, programs: this.prepare(draw)});
  }

  #record({target, rasterizer, options}: ClusterDraw, job: Job): void {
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
    this.#rasterize(target, job, phases[0]);

    if (options.occlusionCulling) {
      passes.compute('depthPyramid', pass =>
        target.pyramid.build(pass, resources.settings, target.pixels)
      );
      passes.compute('cull', pass => {
        culler.selectPost(pass, job);
        if (plan.mayOverflow) culler.recover(pass, job);
      });
      this.#rasterize(target, job, Phase.post);
    }
    if (rasterizer.needsPayloadPass) this.#rasterizePayloads(target, job, phases);
  }

  #rasterize(target: ClusterTarget, job: Job, phase: number): void {
    this.#passes.compute('softwareRaster', pass => {
      job.programs.software(
        pass,
        job.resources,
        phase,
        job.plan.visibleCapacity,
        target.pixelCount
      );
      this.#culler.control(
        pass,
        job,
        phase === Phase.main ? Command.planMainHardware : Command.planPostHardware
      );
      job.programs.bands(pass, job.resources, phase, target.pixelCount);
    });
    this.#hardwarePass(target, pass => job.programs.hardware(pass, job.resources, phase));
  }

  #rasterizePayloads(
    target: ClusterTarget,
    {resources, plan, programs}: Job,
    phases: number[]
  ): void {
    this.#passes.compute('softwareRaster', pass => {
      for (const phase of phases) {
        programs.software(
          pass,
          resources,
          phase + PAYLOAD_PASS,
          plan.visibleCapacity,
          target.pixelCount
        );
        programs.bands(pass, resources, phase + PAYLOAD_PASS, target.pixelCount);
      }
    });
    this.#hardwarePass(target, pass => {
      for (const phase of phases) programs.hardware(pass, resources, phase + PAYLOAD_PASS);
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
