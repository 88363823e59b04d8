import type {LoadOptions} from '../../../scene/index.ts';
import type {Range, Share} from '../arguments.ts';
import type {Progress} from '../progress.ts';
import type {Stopwatch} from './statistics.ts';

/** Parameters by name. */
export type Settings = Record<string, unknown>;

export interface ViewOptions {
  size: number[];
  camera?: string;
  position?: number[];
  lookAt?: number[];
  direction?: number[];
  up?: number[];
  /** In radians. */
  fov?: number;
  orthographic?: boolean;
  setCamera?: Settings;
}

export interface RenderOptions extends ViewOptions, LoadOptions {
  out?: string;
  renderer?: string;
  runtime?: string[];
  set?: Settings;
  frames: number;
  variant?: string;

  lights: 'auto' | 'studio' | 'none';
  environment?: string;
  environmentScale?: number;
  /** In degrees. */
  environmentRotation?: number;
  hideEnvironment?: boolean;

  clip?: string;
  time?: number;
  frameRange?: Range | Share;
  fps: number;

  tileSize: number;
  tiles?: Range | Share;

  portable?: boolean;
  json?: boolean;
  progress?: boolean;
}

/** What the steps of one run share. */
export interface Job extends RenderOptions {
  signal: AbortSignal;
  bar: Progress;
  stopwatch: Stopwatch;
}
