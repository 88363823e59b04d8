import {combine, type Gpu, type Passes} from '../../gpu/index.ts';
import {Emitters} from '../../raytrace/index.ts';
import {
  type ClusterTrees,
  type PaintJob,
  type RuntimeContext,
  TracedScene
} from '../../shared/index.ts';
import type {LumenState, Quality} from '../parameters.ts';

/** Of `geometryBudgetBytes`. The trees of a coarse cut take the rest. */
export const PAGE_SHARE = 0.8;

/** As a share of the picture's height. Rays start this far off their surfaces. */
const ERRORS: Record<Quality, number> = {low: 1 / 256, medium: 1 / 512, high: 1 / 1024};

/** The trees of a coarse cut of the world, and the emitting triangles in it. */
export class CoarseCut {
  readonly #gpu: Gpu;
  readonly #trees: ClusterTrees;
  readonly #traced: TracedScene;
  readonly #emitters: Emitters;
  #treesVersion = 0;

  constructor({gpu, scenes}: RuntimeContext, trees: ClusterTrees) {
    this.#gpu = gpu;
    this.#trees = trees;
    this.#traced = new TracedScene(gpu, trees, scenes.streamer);
    this.#emitters = new Emitters(gpu);
  }

  get pageView(): object {
    return this.#traced.cuts;
  }

  get pixelError(): number {
    return this.#traced.cuts.pixelError;
  }

  get perEmittedPower(): number {
    return this.#emitters.summary.perEmittedPower;
  }

  get resources() {
    return combine(this.#traced.resources, {emitters: this.#emitters.buffer});
  }

  /** Distance fields need it only for its emitters. */
  update(passes: Passes, {frame, scene, views, options, isRefining}: PaintJob<LumenState>): void {
    if (options.tracing === 'triangles' || scene.features.HAS_EMISSION) {
      const [view] = views.views;
      this.#traced.update(passes, {
        scene,
        view,
        pixelError: ERRORS[options.quality] * view.pixelsPerUnit * frame.state.camera.state.height,
        lodLevel: options.lodLevel,
        budgetBytes: options.geometryBudgetBytes * (1 - PAGE_SHARE),
        isUrgent: isRefining
      });
      this.#emitters.update(scene, this.#traced);
    }
    this.#treesVersion = this.#trees.version;
  }

  async refine(): Promise<boolean> {
    this.#gpu.submissions.submit();
    await this.#trees.finish();
    return this.#trees.version !== this.#treesVersion;
  }

  release(): void {
    this.#traced.free();
    // No frame is left whose next render would shrink the buffer.
    if (this.#trees.heap.usedBytes === 0) this.#trees.heap.flush();
  }

  destroy(): void {
    this.#traced.destroy();
    this.#emitters.destroy();
  }
}
