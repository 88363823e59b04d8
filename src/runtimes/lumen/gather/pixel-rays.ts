import type {Buffer} from '@luma.gl/core';
import {albedoWgsl} from '../../../wgsl/lumen/albedo.ts';
import {glossyLobeWgsl} from '../../../wgsl/lumen/gather/glossy-lobe.ts';
import {
  aimPixelRaysWgsl,
  lightHitsWgsl,
  pixelRaysWgsl
} from '../../../wgsl/lumen/gather/pixel-rays.ts';
import {
  type Bindings,
  combine,
  type Gpu,
  type Passes,
  type Source,
  specializedKernel
} from '../../gpu/index.ts';
import {
  gBufferShadingSource,
  materialSourceWithoutRequests,
  type SceneTables
} from '../../shared/index.ts';
import {cacheBindings, cacheSource} from '../cards/index.ts';
import type {LumenState} from '../parameters.ts';
import type {Ladder} from '../rays/ladder.ts';
import {
  directSampleBindings,
  directSampleSource,
  lightSampleSource,
  RAY_GROUP
} from '../rays/layouts.ts';
import {type GatherJob, gatherBindings} from './layouts.ts';
import {lightsHits, raysPerSquare} from './plan.ts';

export const glossyLobeSource: Source = [gBufferShadingSource, glossyLobeWgsl];
export const pixelRaySource: Source = [glossyLobeSource, pixelRaysWgsl];

/** The rays that pixels have of their own: reflections, and shadow rays to small emitters. */
export class PixelRays {
  readonly #aim;
  readonly #lightHits;

  constructor(gpu: Gpu) {
    const bindings = {...gatherBindings, ...directSampleBindings};
    this.#aim = specializedKernel(gpu, 'aim pixel rays', {
      bindings,
      source: [pixelRaySource, directSampleSource, aimPixelRaysWgsl]
    });
    this.#lightHits = specializedKernel<Bindings>(gpu, 'light hits', {
      bindings: {...bindings, ...cacheBindings},
      source: [
        pixelRaySource,
        lightSampleSource,
        materialSourceWithoutRequests,
        cacheSource,
        albedoWgsl,
        lightHitsWgsl
      ]
    });
  }

  prepare(scene: SceneTables, options: LumenState): void {
    if (raysPerSquare({scene, options}) > 0) this.#aim(scene.features);
    if (lightsHits({scene, options})) this.#lightHits(scene.features);
  }

  /** Returns the queue, which holds their outcomes until the ladder's next batch. */
  trace(passes: Passes, job: GatherJob, ladder: Ladder): Buffer {
    const {features} = job.scene;
    const groups = job.plan.squareRayCount / RAY_GROUP;
    const rayCount = job.plan.squareRayCount * raysPerSquare(job);
    const {rays, trace} = ladder.batchOf(rayCount);
    if (rayCount === 0) return rays;
    const resources = combine(job.resources, {rays});
    passes.compute('pixelRays', pass => {
      this.#aim(features).dispatch(pass, resources, groups);
      trace(pass);
    });
    if (lightsHits(job)) {
      passes.compute('hitLighting', pass => {
        this.#lightHits(features).dispatch(pass, resources, groups);
        trace(pass);
      });
    }
    return rays;
  }
}
