import type {CommittedWorld} from '../../../device/index.ts';
import {merge, type Passes} from '../../gpu/index.ts';
import {AMBIENT_OCCLUSION_REACH, type Lighting} from '../lighting/index.ts';
import {bloomReach} from '../post/index.ts';
import type {FrameJob, RuntimeContext} from '../runtime/index.ts';
import {REFRACTION_REACH, Translucency} from '../translucency/index.ts';
import type {LitOptions} from './parameters.ts';
import type {Painter, PaintJob} from './parts.ts';
import {combineStatistics} from './statistics.ts';

/** In pixels: the neighbourhood that history is checked against, and the filter that resamples it. */
const ANTIALIASING_REACH = 4;

export const LISTS_ARE_FULL =
  'the lists of visible clusters are full, so detail is lowered; raise "maxVisibleClusters" or "pixelError".';

/** How many pixels away a lit pixel may draw from. Each stage widens what the one before reached. */
export function litTileMargin(options: LitOptions, {layout}: CommittedWorld): number {
  const refracts = layout.materials.some(material => material?.state.isTransmissive);
  return (
    (options.ambientOcclusion ? AMBIENT_OCCLUSION_REACH : 0) +
    (refracts ? REFRACTION_REACH : 0) +
    (options.temporalAntialiasing ? ANTIALIASING_REACH : 0) +
    bloomReach(options)
  );
}

/** Lights the opaque surfaces, and lays the translucent ones over them. */
export class LitPainter<Options extends LitOptions> implements Painter<Options> {
  readonly surfaces = 'opaque';
  readonly #context: RuntimeContext;
  readonly #passes: Passes;
  readonly #lighting: Lighting;
  /** Only while the world has some. */
  #translucency: Translucency | undefined;

  /** @param lighting Is destroyed with this. A runtime with indirect light brings its own. */
  constructor(context: RuntimeContext, passes: Passes, lighting: Lighting) {
    this.#context = context;
    this.#passes = passes;
    this.#lighting = lighting;
  }

  get isLagging(): boolean {
    return this.#lighting.isLagging;
  }

  get pageViews(): object[] {
    const views = [...this.#lighting.pageViews, this.#translucency?.clusters];
    return views.filter(view => view !== undefined);
  }

  prepare(job: FrameJob<Options>): void {
    this.#lighting.prepare(job.scene, job.options);
    this.#translucencyFor(job)?.prepare(job.scene);
  }

  paint(job: PaintJob<Options>): number {
    const translucency = this.#translucencyFor(job);
    const gathered = translucency?.gather(job);
    this.#lighting.shade(merge(job, {layers: gathered?.layers}));
    if (gathered) translucency?.compose(job, gathered, this.#lighting);
    return gathered?.drawCount ?? 0;
  }

  async refine(): Promise<boolean> {
    const [canImproveLight, report] = await Promise.all([
      this.#lighting.refine(),
      this.#translucency?.clusters.report()
    ]);
    return canImproveLight || report?.canImprove === true;
  }

  async settleTextures(): Promise<void> {
    await Promise.all([
      this.#lighting.settleTextures(),
      this.#translucency?.clusters.settleTextures(),
      this.#translucency?.tileRequests.settle()
    ]);
  }

  async readStatistics() {
    const [lighting, report] = await Promise.all([
      this.#lighting.readStatistics(),
      this.#translucency?.clusters.report()
    ]);
    return combineStatistics([lighting, report?.statistics]);
  }

  shortfalls(options: Options): string[] {
    const translucency = this.#translucency;
    return [
      ...this.#lighting.shortfalls(),
      ...(translucency?.shortfalls(options) ?? []),
      ...(translucency && translucency.clusters.pixelError > options.pixelError
        ? [LISTS_ARE_FULL]
        : [])
    ];
  }

  release(): void {
    this.#lighting.release?.();
  }

  destroy(): void {
    this.#lighting.destroy();
    this.#translucency?.destroy();
  }

  #translucencyFor({scene}: FrameJob<Options>): Translucency | undefined {
    if (scene.materials.hasTranslucency) {
      this.#translucency ??= new Translucency(this.#context, this.#passes, this.#lighting);
    } else {
      this.#context.gpu.retire(this.#translucency);
      this.#translucency = undefined;
    }
    return this.#translucency;
  }
}
