import type {
  ANARIFrame,
  CommittedWorld,
  FrameStatistics,
  GpuStatistics
} from '../../../device/index.ts';
import type {Gpu, Passes} from '../../gpu/index.ts';
import type {RenderedFrame} from '../g-buffer/index.ts';
import type {SceneCache, SceneTables} from '../scene/index.ts';
import type {SceneOptions} from './parameters.ts';

/** What all the frames of a runtime share. */
export interface RuntimeContext {
  gpu: Gpu;
  scenes: SceneCache;
}

/** One drawing of a frame. */
export interface FrameJob<Options extends SceneOptions = SceneOptions> {
  frame: ANARIFrame;
  /** Up to date, with its uploads recorded. */
  scene: SceneTables;
  options: Options;
  /** Whether `settle` draws this only to learn what the view needs. It belongs in no history. */
  isRefining: boolean;
  /**
   * Whether the frame, its camera, renderer or world, or what is resident, differs from the last
   * drawing that was not refining.
   */
  hasChanged: boolean;
  /** Whether it has changed across a `settle`. Histories then start afresh. */
  restartsHistory: boolean;
}

/** The passes and the GPU memory of one frame. */
export interface FrameStages<Options extends SceneOptions = SceneOptions> {
  readonly passes: Passes;
  /** What channels and picks are read from; unset until the frame is drawn at its present size. */
  readonly rendered: RenderedFrame | undefined;
  /** The keys under which the frame asks the streamer for pages. There is always one. */
  readonly pageViews: readonly object[];
  /** Makes the programs that `render` will need, so that they can be compiled ahead. */
  prepare(job: FrameJob<Options>): void;
  /**
   * Records the frame. What it returns is added to the statistics that every runtime has. A
   * `refinementProgress` among that can only lower the common one.
   */
  render(job: FrameJob<Options>): Pick<FrameStatistics, 'drawCount'> & Partial<FrameStatistics>;
  /**
   * Waits for what the last `render` set going, until its demand for pages is with the streamer.
   * Resolves to whether drawing again would come closer to what was asked for, new pages apart.
   */
  refine(): Promise<boolean>;
  /** Waits for the texture tiles that the last `render` asked for. */
  settleTextures(): Promise<void>;
  /** Replaces the common figures of the same names. */
  readStatistics(): Promise<Partial<GpuStatistics>>;
  /** Where the last `render` fell short of the options, each as a sentence with its remedy. */
  shortfalls?(options: Options): string[];
  /** Gives back at once what it holds of shared memory. `destroy` follows the next submission. */
  release?(): void;
  destroy(): void;
}

/** One instance of a runtime: it makes the frames' stages, and holds whatever else they share. */
export interface SharedStages<Options extends SceneOptions = SceneOptions> {
  newFrame(): FrameStages<Options>;
  /** The share of `geometryBudgetBytes` that pages get, where other structures need the rest. */
  readonly pageShare?: number;
  /** How many frames of an unchanged view its histories take to converge, for `refinementProgress`. */
  restingFrames?(options: Options): number;
  /** As `Runtime.tileMargin`. */
  tileMargin?(options: Options, world: CommittedWorld): number;
  destroy?(): void;
}

export type RuntimeDefinition<Options extends SceneOptions> = (
  context: RuntimeContext
) => SharedStages<Options>;
