import type {RayTracingStatistics} from '../../../device/index.ts';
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
  /** Whether paths count the light that their first surface diffuses from a lamp or sun as `direct`. */
  hasSharpLight: boolean;
  /** Whether a path through a pixel's centre would hit just what the G-buffer holds. */
  canStartAtCentres: boolean;
  /** Nothing of earlier frames may be reused. */
  restartsHistory: boolean;
}

/** Rows of the grid of cells, with a path for each. */
export interface Band {
  size: readonly [number, number];
  /** Whether the paths go on from what the G-buffer holds. */
  startsAtCentres: boolean;
  /** To that of their first surfaces. */
  addedAlbedo: number;
  /** As lately measured. */
  pathsPerMillisecond: number;
}

/** Records a band's paths. It is called between passes. */
export type Trace = (band: Band, resources: FilmResources) => void;

export type ReconstructionStatistics = Omit<RayTracingStatistics, 'acceleration' | 'stages'>;
