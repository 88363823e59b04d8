import type {GpuStatistics} from '../../device/index.ts';
import {shadeWgsl} from '../../wgsl/lumen/shade.ts';
import {
  type Bindings,
  bind,
  combine,
  type Passes,
  type Resource,
  specializedKernel
} from '../gpu/index.ts';
import {
  type ClusterTrees,
  gBufferReadBindings,
  Lighting,
  type LightingJob,
  type PaintJob,
  type RuntimeContext,
  radianceWriteBindings,
  type SceneTables,
  surfaceLightingBindings,
  surfaceLightingSource
} from '../shared/index.ts';
import {FinalGather, indirectLightBindings, indirectLightSource} from './gather/final-gather.ts';
import {glossyLobeSource} from './gather/pixel-rays.ts';
import {type IlluminationJob, illuminationBindings} from './job.ts';
import type {LumenState} from './parameters.ts';
import {LAST_LIGHT_FORMAT} from './rays/screen.ts';
import {FroxelVolume, litLayers, volumeBindings, volumeSource} from './volume/froxel-volume.ts';
import {WorldLight} from './world-light.ts';

type Job = Pick<LightingJob, 'layers'> & PaintJob<LumenState>;

/** Direct light as `nanite` has it, with indirect light in place of an open sky. */
export class GlobalLighting extends Lighting {
  override readonly layerShading = litLayers;
  readonly world: WorldLight;
  readonly #passes: Passes;
  readonly #gather: FinalGather;
  readonly #volume: FroxelVolume;
  readonly #shadeKernel;
  #isGathering = false;

  constructor(context: RuntimeContext, passes: Passes, trees: ClusterTrees) {
    super(context.scenes, passes);
    const {gpu} = context;
    this.world = new WorldLight(context, passes, trees);
    this.#passes = passes;
    this.#gather = new FinalGather(gpu, passes);
    this.#volume = new FroxelVolume(gpu, passes);
    this.#shadeKernel = specializedKernel<Bindings>(gpu, 'global lighting', {
      bindings: {
        ...illuminationBindings,
        ...gBufferReadBindings,
        ...surfaceLightingBindings,
        ...indirectLightBindings,
        ...volumeBindings,
        ...radianceWriteBindings,
        lastLight: bind.storageTexture(LAST_LIGHT_FORMAT)
      },
      source: [
        surfaceLightingSource,
        glossyLobeSource,
        indirectLightSource,
        volumeSource,
        shadeWgsl
      ]
    });
  }

  override get resources() {
    return combine(super.resources, this.#volume.resources);
  }

  override get isLagging(): boolean {
    return this.world.isChanging;
  }

  override get pageViews(): object[] {
    return [...super.pageViews, ...this.world.pageViews];
  }

  /** Makes the programs of `lightWorld`. */
  prepareWorld(scene: SceneTables, options: LumenState): void {
    this.prepareToIlluminate(scene, options);
    this.world.prepare(scene, options);
  }

  override prepare(scene: SceneTables, options: LumenState): void {
    this.prepareWorld(scene, options);
    if (options.ambientOcclusion) this.prepareOcclusion();
    this.#gather.prepare(scene, options);
    this.#volume.prepare(scene, options);
    this.#shadeKernel(scene.features);
  }

  /** Records the shadows and the world's caches, and nothing for the screen. */
  lightWorld(job: Job): IlluminationJob {
    this.#isGathering = false;
    this.illuminate(job);
    return this.world.update(job, super.resources);
  }

  /** Returns all that it shaded with, for debug views. */
  override shade(asked: Job): Record<string, Resource> {
    const job = this.lightWorld(asked);
    const {ladder} = this.world.tracingFor(job.options);
    const occlusion = this.findOcclusion(asked, job.options.ambientOcclusion);
    this.#isGathering = true;
    this.#volume.update(job, ladder);
    const resources = combine(this.#gather.update(job, occlusion, ladder), this.resources);
    this.#passes.compute('lighting', pass =>
      this.#shadeKernel(job.scene.features).dispatchPixels(pass, resources, job.gBuffer.size)
    );
    return resources;
  }

  override async refine(): Promise<boolean> {
    const parts = [super.refine(), this.world.refine(), this.#isGathering && this.#gather.refine()];
    return (await Promise.all(parts)).includes(true);
  }

  override async settleTextures(): Promise<void> {
    await Promise.all([super.settleTextures(), this.world.settleTextures()]);
  }

  override async readStatistics(): Promise<Partial<GpuStatistics>> {
    const illuminationBytes = this.world.bytes + this.#gather.bytes + this.#volume.bytes;
    return {...(await super.readStatistics()), illuminationBytes};
  }

  override release(): void {
    this.world.release();
  }

  override destroy(): void {
    super.destroy();
    for (const part of [this.world, this.#gather, this.#volume]) part.destroy();
  }
}
