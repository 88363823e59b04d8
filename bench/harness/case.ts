import type {Session} from './session.ts';

/** Whether what was measured was also right. */
export interface Check {
  passed: boolean;
  description: string;
}

/** Medians over the timed frames. */
export interface FrameTimes {
  /** From the start of a frame until the GPU has finished it, with nothing else queued. */
  wallMilliseconds: number;
  /** The mean over frames that are queued without waiting for each other. */
  queuedMilliseconds?: number;
  /** The renderer's call that records the frame. */
  cpuMilliseconds: number;
  gpuMilliseconds?: number;
  stageMilliseconds?: Record<string, number>;
  drawnTriangleCount?: number;
}

/** A line of the table. */
export interface Result {
  work: string;
  value: number;
  unit: string;
  /** The target, on an H100 at the default sizes. */
  bar?: string;
  times?: FrameTimes;
  checks: Check[];
  picture?: string;
  /** Further figures, for the JSON file. */
  details?: object;
}

export interface Case {
  description: string;
  run(session: Session): AsyncIterable<Result>;
}
