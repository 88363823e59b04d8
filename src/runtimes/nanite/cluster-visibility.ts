import {type Gpu, type Passes, resized} from '../gpu/index.ts';
import {
  ClusterPipeline,
  ClusterRasterizer,
  ClusterTarget,
  LISTS_ARE_FULL,
  type RuntimeContext,
  type ViewBuffer,
  type Visibility,
  type VisibilityJob
} from '../shared/index.ts';
import type {DebugViews} from './debug-views.ts';
import type {NaniteState} from './parameters.ts';

/** Finds what each pixel shows by culling and rasterising clusters at the detail that it needs. */
export class ClusterVisibility implements Visibility<NaniteState> {
  readonly pageViews;
  readonly #gpu: Gpu;
  readonly #clusters: ClusterPipeline;
  readonly #rasterizer: ClusterRasterizer;
  readonly #debugViews: DebugViews;
  #target: ClusterTarget | undefined;

  constructor({gpu, scenes}: RuntimeContext, passes: Passes, debugViews: DebugViews) {
    this.#gpu = gpu;
    this.#clusters = new ClusterPipeline(gpu, passes, scenes.streamer, scenes.textures);
    this.#rasterizer = new ClusterRasterizer(gpu, {name: 'visibility'});
    this.#debugViews = debugViews;
    this.pageViews = [this.#clusters];
  }

  prepare({frame, scene, surfaces}: VisibilityJob<NaniteState>): void {
    this.#clusters.prepare({scene, surfaces, rasterizer: this.#rasterizer});
    this.#targetOf(frame.size);
  }

  draw({frame, scene, options, surfaces}: VisibilityJob<NaniteState>, views: ViewBuffer) {
    const target = this.#targetOf(frame.size);
    const output = this.#debugViews.begin(options.debugView, target.size) ?? {
      rasterizer: this.#rasterizer
    };
    return this.#clusters.draw({scene, views, surfaces, target, options, ...output});
  }

  async refine(): Promise<boolean> {
    return (await this.#clusters.report())?.canImprove ?? false;
  }

  settleTextures(): Promise<void> {
    return this.#clusters.settleTextures();
  }

  async readStatistics() {
    return (await this.#clusters.report())?.statistics ?? {};
  }

  shortfalls({pixelError}: NaniteState): string[] {
    return this.#clusters.pixelError > pixelError ? [LISTS_ARE_FULL] : [];
  }

  destroy(): void {
    this.#clusters.destroy();
    this.#target?.destroy();
  }

  #targetOf(size: readonly [number, number]): ClusterTarget {
    this.#target = resized(this.#gpu, this.#target, size, ClusterTarget);
    return this.#target;
  }
}
