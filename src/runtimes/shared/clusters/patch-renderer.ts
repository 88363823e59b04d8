import type {Buffer} from '@luma.gl/core';
import {countersWgsl, phaseRangeWgsl} from '../../../wgsl/clusters/counters.ts';
import {patchRasterWgsl, patchWgsl} from '../../../wgsl/clusters/patches.ts';
import {rasterSoftwareWgsl} from '../../../wgsl/clusters/raster-software.ts';
import {scanTriangleWgsl} from '../../../wgsl/clusters/scan-triangle.ts';
import {screenTriangleWgsl} from '../../../wgsl/clusters/screen-triangle.ts';
import {
  atlasAddressWgsl,
  holesWgsl,
  keepEveryPixelWgsl,
  noHolesWgsl,
  storeTwiceWgsl,
  writePixelWgsl
} from '../../../wgsl/clusters/write-pixel.ts';
import {
  type Bindings,
  bind,
  combine,
  constantsWgsl,
  type Features,
  type Gpu,
  type Kernel,
  lazyKernel,
  merge,
  nativeBuffer,
  SizedBuffer,
  type Source,
  specializedKernel,
  WORD_BYTES
} from '../../gpu/index.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import {opacitySource} from '../materials/source.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {textureBindings} from '../textures/texture-store.ts';
import {VIEW, viewSource} from '../view/view-buffer.ts';
import {shapeOfMadeViews, type TargetShape} from './cluster-target.ts';
import {ClusterCuller, type CullJob} from './culler.ts';
import {
  constantsSource,
  PAYLOAD_PASS,
  Phase,
  visibleClusterBindings,
  visibleClusterSource
} from './layouts.ts';
import {MAX_SOFTWARE_LIMIT} from './limits.ts';
import {ClusterSelection} from './selection.ts';

/** In pixels. */
export const PATCH_SIDE = 8;
const PIXEL_WORDS = 2;
/** On average. With more, all the patches of a draw are coarser. */
const MOST_CLUSTERS_PER_PATCH = 32;

/** `viewOfPatch`, `claimPatch` and the like. Needs the binding `counters`, as atomics. */
export const patchSource: Source = [
  viewSource,
  constantsSource,
  constantsWgsl('', {PATCH_SIDE}),
  countersWgsl,
  patchWgsl
];

const rasterBindings = {
  ...visibleClusterBindings,
  counters: bind.write('array<atomic<u32>>'),
  pixels: bind.write('array<atomic<u32>>'),
  rasterPass: bind.uniform('u32')
};

const rasterSource = [
  constantsSource,
  visibleClusterSource,
  countersWgsl,
  phaseRangeWgsl,
  screenTriangleWgsl,
  storeTwiceWgsl,
  atlasAddressWgsl,
  keepEveryPixelWgsl,
  writePixelWgsl,
  patchRasterWgsl,
  scanTriangleWgsl,
  rasterSoftwareWgsl
];

interface PatchRequest {
  scene: SceneTables;
  mostPatches: number;
  pixelError: number;
  /** -1 selects by `pixelError`. */
  lodLevel: number;
  /** Whether the pages that earlier draws wanted are still wanted. */
  keepsDemand: boolean;
}

/** Its `views` are for a kernel to fill, and its `pixels` hold one patch after another. */
export type PatchJob = CullJob & {resources: {pixels: Buffer}};

/** Draws many tiny orthographic views, each of one placement and from both sides, into a visibility buffer. */
export class PatchRenderer {
  readonly #gpu: Gpu;
  readonly #selection: ClusterSelection;
  readonly #culler: ClusterCuller;
  readonly #target: TargetShape;
  readonly #views: SizedBuffer;
  readonly #pixels: SizedBuffer;
  readonly #solid;
  readonly #withHoles;

  /** It asks the streamer for pages under its own name. */
  constructor(gpu: Gpu, streamer: PageStreamer) {
    this.#gpu = gpu;
    this.#selection = new ClusterSelection(gpu, streamer, this);
    this.#culler = new ClusterCuller(gpu, 'patches');
    this.#target = shapeOfMadeViews(gpu, PATCH_SIDE, PIXEL_WORDS);
    this.#views = new SizedBuffer(gpu, 'patch views');
    this.#pixels = new SizedBuffer(gpu, 'patch pixels');
    this.#solid = lazyKernel<Bindings>(gpu, 'patch raster', {
      bindings: rasterBindings,
      source: [rasterSource, noHolesWgsl]
    });
    this.#withHoles = specializedKernel<Bindings>(gpu, 'patch raster with masks', {
      bindings: {...rasterBindings, ...textureBindings},
      source: [rasterSource, opacitySource, holesWgsl]
    });
  }

  /** The rasteriser that a world needs. */
  prepare(features: Features): Kernel {
    return features.HAS_MASKS || features.HAS_BLENDING ? this.#withHoles(features) : this.#solid();
  }

  /** Call it between passes. */
  begin({scene, mostPatches, pixelError, lodLevel, keepsDemand}: PatchRequest): PatchJob {
    const job = this.#selection.begin({
      scene,
      options: {
        pixelError,
        lodLevel,
        occlusionCulling: false,
        softwareRasterLimit: MAX_SOFTWARE_LIMIT,
        maxVisibleClusters: mostPatches * MOST_CLUSTERS_PER_PATCH
      },
      surfaces: 'casters',
      views: this.#views.fit(mostPatches * VIEW.words * WORD_BYTES),
      viewCount: mostPatches,
      target: this.#target,
      hasPreviousDepth: false,
      cache: {keepsDemand, hasPatches: true}
    });
    const pixels = this.#pixels.fit(mostPatches * PATCH_SIDE ** 2 * PIXEL_WORDS * WORD_BYTES);
    this.#gpu.encoder.clearBuffer(nativeBuffer(pixels));
    return merge(job, {resources: combine(job.resources, {pixels})});
  }

  /** Call it after the kernel that makes the views. */
  draw(pass: GPUComputePassEncoder, job: PatchJob, features: Features): void {
    this.#culler.selectMain(pass, job);
    if (job.plan.mayOverflow) this.#culler.recover(pass, job);
    for (const rasterPass of [Phase.post, Phase.post + PAYLOAD_PASS]) {
      const resources = combine(job.resources, {rasterPass: this.#gpu.constant(rasterPass)});
      this.prepare(features).dispatch(pass, resources, job.viewCount);
    }
  }

  /** Has the demand for pages read back later. Call it after the pass. */
  end(): void {
    this.#selection.end();
  }

  /** Submits, and waits until the demand for pages is with the streamer. */
  async settle(): Promise<void> {
    await this.#selection.read();
  }

  destroy(): void {
    for (const part of [this.#selection, this.#target.pyramid, this.#views, this.#pixels])
      part.destroy();
  }
}
