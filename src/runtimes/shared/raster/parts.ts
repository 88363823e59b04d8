// What tells one raster runtime from another.

import {type GpuStatistics, ToneMapMode} from '../../../device/index.ts';
import type {SurfaceSet, VisibleClusters} from '../clusters/index.ts';
import type {GBuffer} from '../g-buffer/index.ts';
import type {FrameJob, SceneOptions} from '../runtime/index.ts';
import type {ViewBuffer} from '../view/index.ts';

/** Its members are those of `FrameStages`, for one part of the frame. */
interface Part<Options extends SceneOptions> {
  readonly pageViews?: readonly object[];
  refine?(): Promise<boolean>;
  settleTextures?(): Promise<void>;
  readStatistics?(): Promise<Partial<GpuStatistics>>;
  shortfalls?(options: Options): string[];
  release?(): void;
  destroy(): void;
}

export interface VisibilityJob<Options extends SceneOptions> extends FrameJob<Options> {
  surfaces: SurfaceSet;
}

/** Finds the triangle that each pixel shows. */
export interface Visibility<Options extends SceneOptions> extends Part<Options> {
  prepare(job: VisibilityJob<Options>): void;
  draw(
    job: VisibilityJob<Options>,
    views: ViewBuffer
  ): {visible: VisibleClusters; drawCount: number};
}

export interface PaintJob<Options extends SceneOptions> extends FrameJob<Options> {
  views: ViewBuffer;
  visible: VisibleClusters;
  gBuffer: GBuffer;
}

/** Fills a G-buffer's radiance. */
export interface Painter<Options extends SceneOptions> extends Part<Options> {
  /** Which it wants in the G-buffer. It draws the others itself. */
  readonly surfaces: SurfaceSet;
  /** Options that hold while it paints, whatever the renderer's. */
  readonly overrides?: object;
  /** Whether the light that it last painted was still catching up with a change. */
  readonly isLagging?: boolean;
  prepare?(job: FrameJob<Options>): void;
  /** Returns how many draw calls it made for the scene's geometry. */
  paint(job: PaintJob<Options>): number;
}

export interface RasterParts<Options extends SceneOptions> {
  visibility: Visibility<Options>;
  painters: readonly Painter<Options>[];
  /** Unset, the first one paints. */
  painterOf?(options: Options): Painter<Options>;
}

/** The overrides of a debug view, whose colours are shown as they are. */
export const UNPROCESSED = {
  exposure: 1,
  toneMapMode: ToneMapMode.none,
  bloomIntensity: 0,
  temporalAntialiasing: false
};
