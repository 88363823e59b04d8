import type {ANARIFrame} from '../../../device/index.ts';
import type {FrameJob} from './frame-stages.ts';

export type HistoryFlags = Pick<FrameJob, 'isRefining' | 'hasChanged' | 'restartsHistory'>;

export const REFINING: HistoryFlags = {isRefining: true, hasChanged: true, restartsHistory: false};

/**
 * Tells what has changed since the last drawing that went into a frame's history. The drawings of a
 * `settle` use up the motion since then, so a history outlives one only if nothing has.
 */
export class HistoryGuard {
  #inputs: unknown[] = [];
  #hasRefined = false;

  /** @param resident Versions that rise whenever pages, tiles or the world's meshes change on the GPU. */
  advance(frame: ANARIFrame, resident: readonly number[], isRefining: boolean): HistoryFlags {
    if (isRefining) {
      this.#hasRefined = true;
      return REFINING;
    }
    // Objects replace their state at each commit.
    const {state, committedWorld: world} = frame;
    const {camera, renderer} = state;
    const inputs = [state, camera.state, renderer.state, world, world.version, ...resident];
    const hasChanged = inputs.some((input, index) => input !== this.#inputs[index]);
    const restartsHistory = hasChanged && this.#hasRefined;
    this.#inputs = inputs;
    this.#hasRefined = false;
    return {isRefining, hasChanged, restartsHistory};
  }
}
