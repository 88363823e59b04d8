import type {GpuStatistics} from '../../device/index.ts';
import type {Passes} from '../gpu/index.ts';
import {
  type ClusterTrees,
  Lighting,
  type LightingJob,
  type PaintJob,
  type RuntimeContext,
  type SceneTables
} from '../shared/index.ts';
import type {IlluminationJob} from './job.ts';
import type {LumenState} from './parameters.ts';
import {WorldLight} from './world-light.ts';

type Job = LightingJob & PaintJob<LumenState>;

/** Direct light as `nanite` has it, with indirect light in place of an open sky. */
export class GlobalLighting extends Lighting {
  readonly world: WorldLight;

  constructor(context: RuntimeContext, passes: Passes, trees: ClusterTrees) {
    super(context.scenes, passes);
    this.world = new WorldLight(context, passes, trees);
  }

  override get pageViews(): object[] {
    return [...super.pageViews, ...this.world.pageViews];
  }

  override prepare(scene: SceneTables, options: LumenState): void {
    super.prepare(scene, options);
    this.world.prepare(scene, options);
  }

  /** Records the shadows and the world's caches. */
  lightWorld(job: Omit<Job, 'layers'>): IlluminationJob {
    this.illuminate(job);
    return this.world.update(job, this.resources);
  }

  override shade(job: Job): void {
    super.shade(job);
    this.world.update(job, this.resources);
  }

  override async refine(): Promise<boolean> {
    return (await Promise.all([super.refine(), this.world.refine()])).includes(true);
  }

  override async settleTextures(): Promise<void> {
    await Promise.all([super.settleTextures(), this.world.settleTextures()]);
  }

  override async readStatistics(): Promise<Partial<GpuStatistics>> {
    return {...(await super.readStatistics()), illuminationBytes: this.world.bytes};
  }

  override shortfalls(): string[] {
    return [...super.shortfalls(), ...this.world.shortfalls()];
  }

  override release(): void {
    this.world.release();
  }

  override destroy(): void {
    super.destroy();
    this.world.destroy();
  }
}
