import type {Texture} from '@luma.gl/core';
import {
  averageWgsl,
  neighbourhoodRecordWgsl,
  resolveWgsl
} from '../../../wgsl/post/antialiasing.ts';
import {bind, combine, type Gpu, kernel, Layout, type Passes, Uniform} from '../../gpu/index.ts';
import {type GBuffer, gBufferReadBindings, gBufferReadSource} from '../g-buffer/g-buffer.ts';
import type {HistoryFlags} from '../runtime/history-guard.ts';
import type {View} from '../view/view.ts';
import {type ViewBuffer, viewBindings} from '../view/view-buffer.ts';
import type {AntialiasingOptions} from './parameters.ts';
import {filterSource, reprojectionSource} from './source.ts';
import {TextureHistory} from './texture-history.ts';

export interface AntialiasingJob extends HistoryFlags {
  /** A history belongs to one scene, and goes with it. */
  scene: {world: {version: number}};
  options: AntialiasingOptions;
}

const ANTIALIASING = new Layout('Antialiasing', {
  exposure: 'f32',
  /** The new sample is at least one of this many. 1 drops the history. */
  sampleLimit: 'f32',
  /** Resting frames add a sample to every pixel, and leave the records as they are. */
  samplesSinceRecords: 'f32',
  hasWorldChanged: 'u32'
});

const MOVING_SAMPLES = 8;
/** Beyond this, another sample changes nothing that a display shows. */
const RESTING_SAMPLES = 1024;
/** After a change, history is still checked for this many frames, as shadows and detail catch up. */
const CHECKED_FRAMES = 4;
/** And it is kept short for this many, so that what was resampled and clipped leaves it. */
const FLUSHED_FRAMES = 24;

/** Edges are smooth to the eye with this many samples. */
const SMOOTH_SAMPLES = 32;

/** The frames of an unchanged view that antialiasing takes to converge. */
export function antialiasingFrames({temporalAntialiasing}: AntialiasingOptions): number {
  return temporalAntialiasing ? FLUSHED_FRAMES + SMOOTH_SAMPLES : 0;
}

const historyBindings = {
  antialiasing: bind.uniform(ANTIALIASING),
  radiance: bind.texture('f32'),
  history: bind.texture('f32'),
  records: bind.texture('u32'),
  nextHistory: bind.storageTexture('rgba32float')
};

/** Making them is all that compiling them ahead takes. */
function antialiasingKernels(gpu: Gpu) {
  return {
    average: kernel(gpu, 'average resting frames', {
      bindings: historyBindings,
      source: [filterSource, neighbourhoodRecordWgsl, averageWgsl]
    }),
    resolve: kernel(gpu, 'resolve antialiasing', {
      bindings: {
        ...historyBindings,
        ...viewBindings,
        ...gBufferReadBindings,
        nextRecords: bind.storageTexture('rgba32uint')
      },
      source: [reprojectionSource, gBufferReadSource, neighbourhoodRecordWgsl, resolveWgsl]
    })
  };
}

function radicalInverse(index: number, base: number): number {
  return index && ((index % base) + radicalInverse(Math.floor(index / base), base)) / base;
}

interface Histories {
  gBuffer: GBuffer;
  colors: TextureHistory;
  records: TextureHistory;
}

/** Averages jittered frames, following what moves. It holds no memory while it is off. */
export class TemporalAntialiasing {
  readonly #gpu: Gpu;
  readonly #settings;
  #kernels: ReturnType<typeof antialiasingKernels> | undefined;
  #histories: Histories | undefined;
  #scene: object | undefined;
  #worldVersion = 0;
  #frameIndex = 0;
  /** Infinite where the history has never been through a change. */
  #restingFrames = 0;
  #samplesSinceRecords = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#settings = new Uniform(gpu, ANTIALIASING);
  }

  /** Makes the programs that `resolve` will need, so that they can be compiled ahead. */
  prepare(options: AntialiasingOptions): void {
    if (options.temporalAntialiasing) this.#ownKernels();
  }

  /** For the job's view. A history starts at the pixels' centres, and goes on by Halton's points. */
  jitterOf(job: AntialiasingJob): View['jitter'] {
    if (!job.options.temporalAntialiasing || job.isRefining || this.#startsAfresh(job))
      return [0, 0];
    return [radicalInverse(this.#frameIndex, 2) - 0.5, radicalInverse(this.#frameIndex, 3) - 0.5];
  }

  /** Call it for every drawing. Returns the texture to present, which is `radiance` if it is off. */
  resolve(
    passes: Passes,
    job: AntialiasingJob,
    {gBuffer, views, radiance}: {gBuffer: GBuffer; views: ViewBuffer; radiance: Texture}
  ): Texture {
    if (!job.options.temporalAntialiasing) this.#release();
    if (!job.options.temporalAntialiasing || job.isRefining) return radiance;

    const isFresh = this.#startsAfresh(job) || this.#histories?.gBuffer !== gBuffer;
    const {colors, records} = this.#historiesOf(gBuffer);
    const hasWorldChanged = Number(job.scene.world.version !== this.#worldVersion);
    const sampleLimit = this.#advance(job, isFresh);
    const isResting = !isFresh && this.#restingFrames >= CHECKED_FRAMES;
    const samplesSinceRecords = this.#samplesSinceRecords;
    this.#settings.write({
      exposure: job.options.exposure,
      sampleLimit,
      samplesSinceRecords,
      hasWorldChanged
    });
    const resources = combine(gBuffer.textures, {
      antialiasing: this.#settings.buffer,
      views: views.buffer,
      radiance,
      history: colors.latest,
      records: records.latest,
      nextHistory: colors.next,
      nextRecords: records.next
    });
    const program = this.#ownKernels()[isResting ? 'average' : 'resolve'];
    passes.compute('antialiasing', pass => program.dispatchPixels(pass, resources, gBuffer.size));

    this.#samplesSinceRecords = isResting ? samplesSinceRecords + 1 : 0;
    if (!isResting) records.advance();
    colors.advance();
    return colors.latest;
  }

  destroy(): void {
    this.#settings.destroy();
    this.#histories?.colors.destroy();
    this.#histories?.records.destroy();
  }

  #ownKernels() {
    this.#kernels ??= antialiasingKernels(this.#gpu);
    return this.#kernels;
  }

  #startsAfresh({scene, restartsHistory}: AntialiasingJob): boolean {
    return restartsHistory || !this.#histories || scene !== this.#scene;
  }

  /** Counts a frame, and returns how many samples a pixel may hold with it. */
  #advance({scene, hasChanged}: AntialiasingJob, isFresh: boolean): number {
    this.#scene = scene;
    this.#worldVersion = scene.world.version;
    this.#frameIndex = isFresh ? 1 : (this.#frameIndex % RESTING_SAMPLES) + 1;
    this.#restingFrames = isFresh ? Infinity : hasChanged ? 0 : this.#restingFrames + 1;
    if (isFresh) return 1;
    return Math.min(
      MOVING_SAMPLES + Math.max(this.#restingFrames - FLUSHED_FRAMES, 0),
      RESTING_SAMPLES
    );
  }

  #historiesOf(gBuffer: GBuffer): Histories {
    if (this.#histories?.gBuffer !== gBuffer) this.#release();
    this.#histories ??= {
      gBuffer,
      colors: new TextureHistory(this.#gpu, 'antialiased radiance', 'rgba32float', gBuffer.size),
      records: new TextureHistory(this.#gpu, 'antialiasing records', 'rgba32uint', gBuffer.size)
    };
    return this.#histories;
  }

  #release(): void {
    this.#gpu.retire(this.#histories?.colors, this.#histories?.records);
    this.#histories = undefined;
  }
}
