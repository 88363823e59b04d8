import type {Buffer} from '@luma.gl/core';
import {vec3} from '@math.gl/core';
import type {Vector3} from '../../device/index.ts';
import {measureFocusWgsl} from '../../wgsl/lumen/measure-focus.ts';
import {
  bind,
  combine,
  constantsWgsl,
  Feedback,
  type Gpu,
  kernel,
  type Passes,
  readBuffer,
  WORD_BYTES
} from '../gpu/index.ts';
import {gBufferReadBindings, gBufferReadSource, type PaintJob} from '../shared/index.ts';
import type {Focus} from './job.ts';
import type {LumenState} from './parameters.ts';

/** So many pixels are sampled each way. */
const FOCUS_SIDE = 16;
/** A new scale rebuilds caches, so the old one stays until it is off by this factor. */
const RADIUS_SLACK = 2.5;
/** The same for how far ahead of the camera the centre lies, as a share of the radius. */
const LEAD_SLACK = 0.25;
/** A focus reaches across at most this many heights of the picture. */
const MOST_HEIGHTS = 2;

/** Finds a frame's focus from the distances that it shows, some frames late. */
export class FocusFinder {
  readonly #gpu: Gpu;
  readonly #kernel;
  readonly #feedback: Feedback;
  readonly #distances: Buffer;
  /** The median of what was last seen. */
  #distance: number | undefined;
  #radius = 0;
  #lead = 0;
  #lastJob: PaintJob<LumenState> | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#feedback = new Feedback(gpu);
    this.#distances = gpu.createBuffer('focus distances', FOCUS_SIDE ** 2 * WORD_BYTES);
    this.#kernel = kernel(gpu, 'measure focus', {
      bindings: {...gBufferReadBindings, distances: bind.write('array<f32>')},
      source: [constantsWgsl('', {FOCUS_SIDE}), gBufferReadSource, measureFocusWgsl]
    });
  }

  update(passes: Passes, job: PaintJob<LumenState>): Focus {
    if (job.scene !== this.#lastJob?.scene) this.#distance = undefined;
    this.#lastJob = job;
    if (job.hasChanged || this.#distance === undefined) {
      const resources = combine(job.gBuffer.textures, {distances: this.#distances});
      passes.compute('focus', pass =>
        this.#kernel.dispatchPixels(pass, resources, [FOCUS_SIDE, FOCUS_SIDE])
      );
      this.#feedback.record(this.#distances, contents => this.#receive(contents));
    }
    this.#follow(job);
    const [{origin, forward}] = job.views.views;
    const center = vec3.scaleAndAdd([], origin, forward, this.#lead) as unknown as Vector3;
    return {center, radius: this.#radius};
  }

  /** Submits. Resolves to whether the focus has moved. */
  async refine(): Promise<boolean> {
    this.#receive(await readBuffer(this.#gpu, this.#distances));
    return this.#lastJob !== undefined && this.#follow(this.#lastJob);
  }

  destroy(): void {
    this.#feedback.destroy();
    this.#distances.destroy();
  }

  #receive(contents: ArrayBuffer): void {
    const seen = new Float32Array(contents).filter(distance => distance > 0).sort();
    this.#distance = seen[seen.length >> 1] ?? this.#distance;
  }

  #follow({frame, scene}: PaintJob<LumenState>): boolean {
    const {position, perspective, height} = frame.state.camera.state;
    const {min, max} = scene.world.around(position).bounds;
    const hasBounds = min[0] <= max[0];
    const size = hasBounds ? vec3.distance(min, max) : 0;
    const toMiddle = hasBounds ? vec3.distance(position, vec3.lerp([], min, max, 0.5)) : 0;
    const distance = this.#distance ?? (Math.max(toMiddle, size / 4) || 1);
    const reach = MOST_HEIGHTS * height;
    const wanted = perspective ? Math.min(reach, 1) * distance : Math.min(height, size || height);
    const lead = perspective ? distance - wanted : distance;

    const isRescaled = Math.abs(Math.log(wanted / this.#radius)) > Math.log(RADIUS_SLACK);
    if (isRescaled) this.#radius = 2 ** Math.round(Math.log2(wanted));
    const hasShifted = Math.abs(lead - this.#lead) > LEAD_SLACK * this.#radius;
    if (hasShifted) this.#lead = lead;
    return isRescaled || hasShifted;
  }
}
