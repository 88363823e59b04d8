import type {Buffer} from '@luma.gl/core';
import {ladderWgsl} from '../../../wgsl/lumen/rays/ladder.ts';
import {
  type Bindings,
  combine,
  type Gpu,
  type Kernel,
  type Resource,
  roundUp,
  SizedBuffer,
  type Specialized,
  specializedKernel
} from '../../gpu/index.ts';
import {type SceneTables, skyBindings, skySource} from '../../shared/index.ts';
import {cacheBindings, cacheSource} from '../cards/index.ts';
import {queueBindings, queueSource, RAY_BYTES, RAY_GROUP, type Tracer} from './layouts.ts';
import {screenBindings, screenSource} from './screen.ts';

/** Rays to write and then trace. It is good until the next is asked for. */
export interface RayBatch {
  /** For `queueBindings`. Write every ray up to the next multiple of `RAY_GROUP`. */
  rays: Buffer;
  trace(pass: GPUComputePassEncoder): void;
}

/** Traces every part's rays, each through as many stages as it takes. */
export class Ladder {
  readonly #queue: SizedBuffer;
  readonly #kernels: Specialized<Kernel>;
  #kernel!: Kernel;
  #resources!: Record<string, Resource>;
  #mostRays = 0;

  constructor(gpu: Gpu, tracer: Tracer) {
    this.#queue = new SizedBuffer(gpu, 'rays');
    this.#kernels = specializedKernel<Bindings>(gpu, `ladder through ${tracer.name}`, {
      bindings: {
        ...queueBindings,
        ...skyBindings,
        ...screenBindings,
        ...tracer.bindings,
        ...cacheBindings
      },
      source: [queueSource, skySource, screenSource, tracer.source, cacheSource, ladderWgsl]
    });
  }

  get bytes(): number {
    return this.#mostRays * RAY_BYTES;
  }

  prepare(scene: SceneTables): void {
    this.#kernel = this.#kernels(scene.features);
  }

  begin(scene: SceneTables, resources: Record<string, Resource>): void {
    this.prepare(scene);
    this.#resources = resources;
    this.#queue.fit(this.bytes);
    this.#mostRays = 0;
  }

  /** Call it between passes, with at most `MOST_RAYS`. */
  batchOf(count: number): RayBatch {
    const whole = roundUp(count, RAY_GROUP);
    this.#mostRays = Math.max(this.#mostRays, whole);
    const rays = this.#queue.reserve(this.bytes);
    return {
      rays,
      trace: pass =>
        this.#kernel.dispatch(pass, combine(this.#resources, {rays}), whole / RAY_GROUP)
    };
  }

  destroy(): void {
    this.#queue.destroy();
  }
}
