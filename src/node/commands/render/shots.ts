// Which pictures a run makes, and where they go.

import {EXTENSIONS, formatOf, type StillFormat} from '../../stills/formats.ts';
import {checkOutputPath, rangeOf, stemOf} from '../arguments.ts';
import {formatCount, UsageError} from '../reporting.ts';
import type {RenderOptions} from './options.ts';

export interface Shot {
  path: string;
  /** From the start. */
  seconds: number;
}

/** Keeps a duration of a whole number of frames from gaining one by rounding. */
const FRAME_ROUNDING = 1e-4;
const MOST_SHOTS = 1_000_000;
const NUMBER_MARK = /#+(?=[^#]*$)/;

/** Checks the output's options, before any work is done. */
export function outputOf(file: string, options: RenderOptions): {out: string; format: StillFormat} {
  const {size, frameRange} = options;
  // The plain stem could be the name of the model's own texture.
  const {out = `${stemOf(file)}-${frameRange ? '####' : 'render'}.png`} = options;
  const format = formatOf(out);
  if (!format) throw new UsageError(`--out must end in one of ${EXTENSIONS.join(', ')}.`);
  if (Math.max(...size) > format.longestSide) {
    const most = formatCount(format.longestSide);
    throw new UsageError(`--size must be at most ${most} pixels a side for ${format.name}.`);
  }
  const isOneFrame = !frameRange || ('first' in frameRange && frameRange.first === frameRange.last);
  if (!isOneFrame && !NUMBER_MARK.test(out)) {
    throw new UsageError("--out needs #### for each frame's number, as in frames/####.png.");
  }
  checkOutputPath(out);
  return {out, format};
}

/** @param duration Of the clip, if there is one. Its end is left out, as it starts the next loop. */
export function shotsOf(out: string, duration: number | undefined, options: RenderOptions): Shot[] {
  const {frameRange, fps, time = 0} = options;
  if (!frameRange) return [{path: out, seconds: 0}];
  const frameCount = Math.max(Math.ceil(((duration ?? 0) - time) * fps - FRAME_ROUNDING), 1);
  const {first, last, step} = rangeOf(frameRange, frameCount);
  const length = Math.floor((last - first) / step) + 1;
  if (length > MOST_SHOTS) {
    throw new UsageError(`--frame-range must have at most ${formatCount(MOST_SHOTS)} frames.`);
  }
  return Array.from({length}, (_, index) => {
    const frame = first + index * step;
    const path = out.replace(NUMBER_MARK, marks => String(frame).padStart(marks.length, '0'));
    return {path, seconds: frame / fps};
  });
}
