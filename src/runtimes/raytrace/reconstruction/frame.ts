import type {GBuffer, ViewBuffer} from '../../shared/index.ts';
import type {FilmResources} from './layouts.ts';
import type {ReconstructionOptions} from './parameters.ts';

/** What differs from the frame before. */
export interface FrameChanges {
  view: boolean;
  /** Placements moved, came or went, or geometry changed. */
  placements: boolean;
  /** Lights, materials, or options of the transport. */
  shading: boolean;
}

export interface ReconstructionFrame {
  /** Holds what each pixel's centre shows, and takes the radiance. */
  gBuffer: GBuffer;
  views: ViewBuffer;
  options: ReconstructionOptions;
  changes: FrameChanges;
  /** Gives every pixel its `samplesPerPixel`, whatever that takes. */
  isSettling: boolean;
  /** Nothing of earlier frames may be reused. */
  restartsHistory: boolean;
}

/** Records one path for each thread of a grid. It is called between passes. */
export type Trace = (gridSize: readonly [number, number], resources: FilmResources) => void;

export interface ReconstructionStatistics {
  internalWidth: number;
  internalHeight: number;
  resolutionScale: number;
  /** The share of the frame's pixels that it traced paths for. */
  sampledPixelCoverage: number;
  frameTimeMilliseconds: number;
  /** Paths a pixel since the last change. */
  accumulatedSamples: number;
}
