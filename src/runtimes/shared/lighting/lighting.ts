import type {Buffer} from '@luma.gl/core';
import type {GpuStatistics, RendererState} from '../../../device/index.ts';
import {clusterLightsWgsl} from '../../../wgsl/lighting/cluster-lights.ts';
import {lightPixelsWgsl} from '../../../wgsl/lighting/light-pixels.ts';
import {visitLightsWgsl} from '../../../wgsl/lighting/light-walk.ts';
import {openLayersWgsl} from '../../../wgsl/lighting/shade-surface.ts';
import {
  type Bindings,
  bind,
  combine,
  merge,
  type Passes,
  type Resources,
  SizedBuffer,
  type Source,
  specializedKernel,
  Uniform
} from '../../gpu/index.ts';
import {
  gBufferReadBindings,
  gBufferReadSource,
  gBufferShadingSource,
  radianceWriteBindings
} from '../g-buffer/g-buffer.ts';
import {sceneBindings} from '../scene/layouts.ts';
import type {SceneStorage, SceneTables} from '../scene/scene-tables.ts';
import {type ShadowJob, type ShadowOptions, Shadows} from '../shadows/index.ts';
import {viewBindings} from '../view/view-buffer.ts';
import {AmbientOcclusion, occlusionBindings, occlusionSource} from './ambient-occlusion.ts';
import {CLUSTER_BYTES, CLUSTER_SIDE, CLUSTERS_PER_TILE, LIGHTING} from './layouts.ts';
import type {AmbientOcclusionOptions} from './parameters.ts';
import {
  lightCutSource,
  lightWalkBindings,
  lightWalkSource,
  surfaceLightingBindings,
  surfaceLightingSource
} from './source.ts';

export type LightingOptions = RendererState &
  ShadowOptions &
  AmbientOcclusionOptions & {temporalAntialiasing?: boolean};

export interface LightingJob extends Omit<ShadowJob, 'lightResources'> {
  options: LightingOptions;
}

/** How translucent surfaces are lit. Its resources are among those of its `Lighting`. */
export interface LayerShading {
  name: string;
  bindings: Bindings;
  /** Defines `shadeLayer`, as `shadeSurface`, and `fogTo(view, pixel, distance)`, as `View.fog`. */
  source: Source;
}

const pixelBindings = {...sceneBindings, ...viewBindings, ...gBufferReadBindings};

function pixelResourcesOf({scene, views, gBuffer}: LightingJob) {
  return combine(scene.resources, gBuffer.textures, {views: views.buffer});
}

function needsOcclusion({lights}: SceneTables, options: LightingOptions): boolean {
  const hasSky = lights.features.HAS_ENVIRONMENT || lights.skyWith(options).some(part => part > 0);
  return hasSky && options.ambientOcclusion === true;
}

/** One frame's direct light: clusters of lights, shadows, ambient occlusion and shading. */
export class Lighting {
  readonly layerShading: LayerShading = {name: 'open sky', bindings: {}, source: openLayersWgsl};
  readonly shadows: Shadows;
  readonly #passes: Passes;
  readonly #occlusion: AmbientOcclusion;
  readonly #clusters: SizedBuffer;
  readonly #settings;
  readonly #shadeKernel;
  readonly #clusterKernel;
  #resources!: Resources<typeof surfaceLightingBindings>;

  constructor(storage: SceneStorage, passes: Passes) {
    const {gpu} = storage;
    this.#passes = passes;
    this.shadows = new Shadows(storage, passes, {
      bindings: lightWalkBindings,
      source: [lightWalkSource, visitLightsWgsl]
    });
    this.#occlusion = new AmbientOcclusion(gpu);
    this.#clusters = new SizedBuffer(gpu, 'light clusters');
    this.#settings = new Uniform(gpu, LIGHTING);
    this.#clusterKernel = specializedKernel(gpu, 'light clusters', {
      bindings: {...pixelBindings, lightClusters: bind.write('array<LightCluster>')},
      source: [lightCutSource, gBufferReadSource, clusterLightsWgsl]
    });
    this.#shadeKernel = specializedKernel(gpu, 'lighting', {
      bindings: {
        ...pixelBindings,
        ...surfaceLightingBindings,
        ...occlusionBindings,
        ...radianceWriteBindings
      },
      source: [surfaceLightingSource, gBufferShadingSource, occlusionSource, lightPixelsWgsl]
    });
  }

  /** For `surfaceLightingBindings`. Read it after `illuminate` or `shade`. */
  get resources(): Resources<typeof surfaceLightingBindings> {
    return this.#resources;
  }

  /** As `Painter.isLagging`. */
  get isLagging(): boolean {
    return false;
  }

  /** The keys under which it asks the streamer for pages. */
  get pageViews(): object[] {
    return [this.shadows.pageView];
  }

  /** Makes the programs that `illuminate` will need, so that they can be compiled ahead. */
  prepareToIlluminate(scene: SceneTables, options: LightingOptions): void {
    if (scene.features.HAS_MANY_LIGHTS) this.#clusterKernel(scene.lights.features);
    scene.lights.environments.prepare();
    this.shadows.prepare(scene, options);
  }

  /** The same for `shade`. */
  prepare(scene: SceneTables, options: LightingOptions): void {
    this.prepareToIlluminate(scene, options);
    if (needsOcclusion(scene, options)) this.prepareOcclusion();
    this.#shadeKernel(scene.features);
  }

  /** Records what `shadeSurface` needs. Of the G-buffer, it reads only the geometry. */
  illuminate(job: LightingJob): void {
    const {scene, options} = job;
    scene.lights.environments.prefilter();
    this.#settings.write({
      background: options.background,
      sky: scene.lights.skyWith(options),
      occlusionRadius: options.ambientOcclusionRadius ?? 0,
      hasOcclusion: Number(needsOcclusion(scene, options)),
      averagesFrames: Number(options.temporalAntialiasing === true)
    });
    const lightResources = {lightClusters: this.#clusterLights(job)};
    this.shadows.render(merge(job, {lightResources}));
    this.#resources = combine(scene.lights.resources, lightResources, this.shadows.resources, {
      lighting: this.#settings.buffer
    });
  }

  /** Fills the G-buffer's radiance with lit surfaces, visible lights and the background. */
  shade(job: LightingJob): void {
    const {scene, gBuffer, options} = job;
    this.illuminate(job);
    const occlusion = this.findOcclusion(job, needsOcclusion(scene, options));
    const resources = combine(pixelResourcesOf(job), this.#resources, occlusion);
    this.#passes.compute('lighting', pass =>
      this.#shadeKernel(scene.features).dispatchPixels(pass, resources, gBuffer.size)
    );
  }

  /** Submits. Resolves to whether shading again would come closer to what was asked for. */
  refine(): Promise<boolean> {
    return this.shadows.refine();
  }

  settleTextures(): Promise<void> {
    return this.shadows.settleTextures();
  }

  readStatistics(): Promise<Partial<GpuStatistics>> {
    return this.shadows.readStatistics();
  }

  shortfalls(): string[] {
    return this.shadows.shortfalls();
  }

  /** As `FrameStages.release`. */
  release?(): void;

  destroy(): void {
    for (const part of [this.shadows, this.#occlusion, this.#clusters, this.#settings]) {
      part.destroy();
    }
  }

  protected prepareOcclusion(): void {
    this.#occlusion.prepare();
  }

  /** Call it after `illuminate`. What is not needed gives its memory back. */
  protected findOcclusion(
    job: LightingJob,
    isNeeded: boolean
  ): Resources<typeof occlusionBindings> {
    const inputs = combine(pixelResourcesOf(job), this.#resources);
    if (isNeeded) this.#occlusion.render(this.#passes, inputs, job.gBuffer.size);
    else this.#occlusion.rest();
    return this.#occlusion.resources;
  }

  #clusterLights(job: LightingJob): Buffer {
    if (!job.scene.features.HAS_MANY_LIGHTS) return this.#clusters.fit(0);
    const [across, down] = job.gBuffer.size.map(pixels => Math.ceil(pixels / CLUSTER_SIDE));
    const lightClusters = this.#clusters.fit(across * down * CLUSTERS_PER_TILE * CLUSTER_BYTES);
    const resources = combine(pixelResourcesOf(job), {lightClusters});
    this.#passes.compute('light clusters', pass =>
      this.#clusterKernel(job.scene.lights.features).dispatchPixels(pass, resources, [
        across * CLUSTERS_PER_TILE,
        down
      ])
    );
    return lightClusters;
  }
}
