import type {Texture} from '@luma.gl/core';
import {vec3} from '@math.gl/core';
import type {Vector3} from '../../../device/index.ts';
import {readHarmonicsWgsl} from '../../../wgsl/lumen/gather/harmonics.ts';
import {indirectLightWgsl, integrateWgsl} from '../../../wgsl/lumen/gather/integrate.ts';
import {interpolateWgsl} from '../../../wgsl/lumen/gather/interpolate.ts';
import {
  type Bindings,
  bind,
  combine,
  type Gpu,
  merge,
  type Passes,
  type Resource,
  type Resources,
  type Source,
  specializedKernel,
  Uniform
} from '../../gpu/index.ts';
import {
  occlusionBindings,
  type SceneTables,
  skyBindings,
  skySource,
  TextureHistory
} from '../../shared/index.ts';
import {type IlluminationJob, illuminationSource, type Structure} from '../job.ts';
import {textureBytes} from '../memory.ts';
import type {LumenState} from '../parameters.ts';
import type {Ladder} from '../rays/ladder.ts';
import {queueBindings, queueSource} from '../rays/layouts.ts';
import {lastLightBindings, lastLightSource} from '../rays/screen.ts';
import {GATHER, type GatherJob, probeSource} from './layouts.ts';
import {PixelRays, pixelRaySource} from './pixel-rays.ts';
import {planGather} from './plan.ts';
import {contactOpennessSource, probeLightBindings, ScreenProbes} from './screen-probes.ts';

const HISTORY_FORMAT = 'rgba32uint';
/** In frames. Each resampling blurs a history a little. */
const MEMORY_IN_MOTION = 20;
/** `settle` gathers so many frames of a view, so that a still of one frame is not blotched. */
const SETTLED_FRAMES = 8;

export const indirectLightBindings = {indirectLight: bind.texture('u32')};
/** Defines `indirectLightAt`. */
export const indirectLightSource: Source = [illuminationSource, indirectLightWgsl];

/** Finds the indirect light of every opaque pixel. */
export class FinalGather implements Structure {
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #settings;
  readonly #pixelRays: PixelRays;
  readonly #integrate;
  #probes: ScreenProbes | undefined;
  #history: TextureHistory | undefined;
  #last: {scene: SceneTables; origin: Vector3; camera: object; frameIndex: number} | undefined;
  #framesOfView = 0;

  constructor(gpu: Gpu, passes: Passes) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.#settings = new Uniform(gpu, GATHER);
    this.#pixelRays = new PixelRays(gpu);
    this.#integrate = specializedKernel<Bindings>(gpu, 'integrate indirect light', {
      bindings: {
        ...probeLightBindings,
        ...queueBindings,
        ...occlusionBindings,
        ...skyBindings,
        ...lastLightBindings,
        ...indirectLightBindings,
        nextIndirectLight: bind.storageTexture(HISTORY_FORMAT)
      },
      source: [
        probeSource,
        queueSource,
        pixelRaySource,
        lastLightSource,
        contactOpennessSource,
        skySource,
        indirectLightSource,
        readHarmonicsWgsl,
        interpolateWgsl,
        integrateWgsl
      ]
    });
  }

  get bytes(): number {
    const history = this.#history ? [this.#history.latest, this.#history.next] : [];
    return textureBytes(history) + (this.#probes?.bytes ?? 0);
  }

  prepare(scene: SceneTables, options: LumenState): void {
    ScreenProbes.prepare(this.#gpu);
    this.#pixelRays.prepare(scene, options);
    this.#integrate(scene.features);
  }

  /** Returns the resources of `indirectLightBindings`, and those of its probes. */
  update(
    asked: IlluminationJob,
    occlusion: Resources<typeof occlusionBindings>,
    ladder: Ladder
  ): Record<string, Resource> & {indirectLight: Texture} {
    const passes = this.#passes;
    const {size} = asked.gBuffer;
    const history = this.#historyOf(size);
    const job = this.#begin(asked);
    const probes = this.#probesFor(job);
    probes.update(passes, job, occlusion, ladder);
    const resources = combine(job.resources, occlusion, probes.resources, {
      rays: this.#pixelRays.trace(passes, job, ladder),
      indirectLight: history.latest,
      nextIndirectLight: history.next
    });
    passes.compute('indirectLight', pass =>
      this.#integrate(job.scene.features).dispatchPixels(pass, resources, size)
    );
    history.advance();
    return combine(resources, {indirectLight: history.latest});
  }

  async refine(): Promise<boolean> {
    return this.#last !== undefined && this.#framesOfView < SETTLED_FRAMES;
  }

  destroy(): void {
    for (const part of [this.#settings, this.#probes, this.#history]) part?.destroy();
  }

  #begin(job: IlluminationJob): GatherJob {
    const {frame, scene, views, options, frameIndex, isWorldChanging} = job;
    const [{origin}] = views.views;
    const camera = frame.state.camera.state;
    const last = this.#last;
    const hasHistory = last?.scene === scene && last.frameIndex === frameIndex - 1;
    const isStill = hasHistory && last.camera === camera;
    this.#framesOfView = isStill ? this.#framesOfView + 1 : 1;
    this.#last = {scene, origin, camera, frameIndex};
    const memory = isStill ? job.memory : Math.min(job.memory, MEMORY_IN_MOTION);
    const plan = merge(planGather(job), {
      originShift: vec3.subtract([], last?.origin ?? origin, origin),
      surfaceError: Math.min(options.pixelError, 1),
      memory: hasHistory ? memory : 1,
      isWorldChanging: Number(isWorldChanging),
      isAtRest: Number(isStill && !isWorldChanging),
      hasOcclusion: Number(options.ambientOcclusion)
    });
    this.#settings.write(plan);
    return merge(job, {plan, resources: combine(job.resources, {gather: this.#settings.buffer})});
  }

  #probesFor({plan}: GatherJob): ScreenProbes {
    if (this.#probes?.suits(plan)) return this.#probes;
    this.#gpu.retire(this.#probes);
    this.#probes = new ScreenProbes(this.#gpu, plan);
    return this.#probes;
  }

  #historyOf(size: readonly number[]): TextureHistory {
    const old = this.#history;
    if (old?.latest.width === size[0] && old.latest.height === size[1]) return old;
    this.#gpu.retire(old);
    this.#framesOfView = 0;
    this.#history = new TextureHistory(this.#gpu, 'indirect light', HISTORY_FORMAT, size);
    return this.#history;
  }
}
