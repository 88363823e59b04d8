import {cameraRayWgsl} from '../../wgsl/raytrace/camera-ray.ts';
import {primaryHitWgsl} from '../../wgsl/raytrace/guides.ts';
import {
  beginPathsWgsl,
  endPathsWgsl,
  shadePathsWgsl,
  traceRaysWgsl
} from '../../wgsl/raytrace/waves.ts';
import {
  bind,
  combine,
  type Features,
  type Gpu,
  kernel,
  nativeBuffer,
  type Passes,
  type Resources,
  roundUp,
  SizedBuffer,
  specializedKernel,
  Uniform
} from '../gpu/index.ts';
import {gBufferReadBindings, gBufferReadSource, viewBindings} from '../shared/index.ts';
import {tracingSource, worldBindings} from './layouts.ts';
import {
  BATCH,
  COUNT_BYTES,
  pathStateBindings,
  pathStateSource,
  QUEUE_BYTES_PER_SLOT,
  RAYS_PER_THREAD,
  SLOT_BYTES,
  WAVE_THREADS
} from './path-state.ts';
import {type Band, filmBindings, filmSource} from './reconstruction/index.ts';
import {transportBindings, transportSource} from './transport.ts';

/** Paths in flight at once. Every wave ends on its longest ray, which only a fast GPU is worth memory to hide. */
const SLOTS = {fewest: 1 << 20, most: 1 << 21};
const BATCH_MILLISECONDS = 32;
/** Batches are whole rows of workgroups. */
const TILE_ROWS = 8;
/** Later waves have fewer paths, and so fewer threads, but each never more than this many paths. */
const MOST_PATHS_PER_THREAD = 16;
/** Of threads that trace: enough to fill the largest GPUs. */
const BUSY_THREADS = 1 << 18;

const centreBindings = {...gBufferReadBindings, hits: bind.texture('u32')};

export type CentreResources = Resources<typeof centreBindings>;

export interface WavefrontJob extends Band {
  features: Features;
  resources: Resources<typeof worldBindings & typeof transportBindings & typeof filmBindings> &
    CentreResources;
  /** Rays that a path may have. */
  waveCount: number;
}

/** A path has at most two rays in a wave. */
function tracingWorkgroupsFor(slotCount: number): number {
  const threads = Math.max((2 * slotCount) / RAYS_PER_THREAD, Math.min(slotCount, BUSY_THREADS));
  return Math.ceil(threads / WAVE_THREADS);
}

/** Traces a grid of paths in waves, each a dispatch that traces rays and one that shades their hits. */
export class Wavefront {
  readonly #gpu: Gpu;
  readonly #begin;
  readonly #trace;
  readonly #shade;
  readonly #end;
  readonly #batch;
  readonly #slots: SizedBuffer;
  readonly #queues: SizedBuffer;

  constructor(gpu: Gpu) {
    const ofFilm = {...viewBindings, ...filmBindings, ...pathStateBindings};
    const ofWave = {...worldBindings, ...pathStateBindings, wave: bind.uniform('u32')};
    this.#gpu = gpu;
    this.#begin = kernel(gpu, 'begin paths', {
      bindings: {...ofFilm, ...centreBindings},
      source: [
        pathStateSource,
        filmSource,
        gBufferReadSource,
        cameraRayWgsl,
        primaryHitWgsl,
        beginPathsWgsl
      ]
    });
    this.#trace = specializedKernel(gpu, 'trace rays', {
      bindings: ofWave,
      source: [pathStateSource, tracingSource, traceRaysWgsl]
    });
    this.#shade = specializedKernel(gpu, 'shade paths', {
      bindings: {...ofWave, ...transportBindings},
      source: [pathStateSource, transportSource, shadePathsWgsl]
    });
    this.#end = kernel(gpu, 'end paths', {
      bindings: ofFilm,
      source: [pathStateSource, filmSource, endPathsWgsl]
    });
    this.#batch = new Uniform(gpu, BATCH);
    this.#slots = new SizedBuffer(gpu, 'paths in flight');
    this.#queues = new SizedBuffer(gpu, 'path queues');
  }

  prepare(features: Features) {
    return {trace: this.#trace(features), shade: this.#shade(features)};
  }

  /** Call it between passes. */
  trace(passes: Passes, job: WavefrontJob): void {
    const [width, height] = job.size;
    const wanted = Math.max(job.pathsPerMillisecond * BATCH_MILLISECONDS, SLOTS.fewest);
    const mostBytes = Math.min(this.#gpu.largestBinding, this.#gpu.memory.budgetLimitBytes);
    const mostSlots = Math.min(wanted, SLOTS.most, mostBytes / SLOT_BYTES);
    const mostRows = Math.max(Math.floor(mostSlots / width / TILE_ROWS), 1) * TILE_ROWS;
    const rows = roundUp(height / Math.ceil(height / mostRows), TILE_ROWS);
    for (let firstRow = 0; firstRow < height; firstRow += rows) {
      this.#traceBatch(passes, job, firstRow, [width, Math.min(rows, height - firstRow)]);
    }
  }

  destroy(): void {
    for (const each of [this.#batch, this.#slots, this.#queues]) each.destroy();
  }

  #traceBatch(passes: Passes, job: WavefrontJob, firstRow: number, size: number[]): void {
    const {trace, shade} = this.prepare(job.features);
    const slotCount = size[0] * size[1];
    const own = {
      batch: this.#batch.buffer,
      slots: this.#slots.reserve(slotCount * SLOT_BYTES),
      queues: this.#queues.reserve(COUNT_BYTES + slotCount * QUEUE_BYTES_PER_SLOT)
    };
    const resources = combine(own, job.resources);
    this.#batch.write({
      size,
      firstRow,
      slotCount,
      startsAtCentres: Number(job.startsAtCentres),
      addedAlbedo: job.addedAlbedo
    });
    this.#gpu.encoder.clearBuffer(nativeBuffer(resources.queues), 0, COUNT_BYTES);

    passes.compute('paths', pass => {
      this.#begin.dispatchPixels(pass, resources, size);
      for (let wave = 0; wave < job.waveCount; wave++) {
        const pathsPerThread = Math.min(Math.max(wave, 1), MOST_PATHS_PER_THREAD);
        const workgroups = Math.ceil(slotCount / WAVE_THREADS / pathsPerThread);
        const ofWave = combine(resources, {wave: this.#gpu.constant(wave)});
        if (wave > 0 || !job.startsAtCentres)
          trace.dispatch(pass, ofWave, tracingWorkgroupsFor(slotCount));
        shade.dispatch(pass, ofWave, workgroups);
      }
      this.#end.dispatchPixels(pass, resources, size);
    });
  }
}
