import type {ANARIFrame} from '../../../device/index.ts';

/** What a picture depends on. Objects replace their state at each commit. */
function inputsOf(frame: ANARIFrame, poolVersion: number): unknown[] {
  const {state, committedWorld} = frame;
  const {camera, renderer} = state;
  return [state, camera.state, renderer.state, committedWorld, committedWorld.version, poolVersion];
}

/**
 * Tells whether a frame's history outlives a `settle`. Its refining drawings use up the motion since
 * the history's last frame, and bring in detail that the history lacks, so after any change it does not.
 */
export class HistoryGuard {
  #inputs: unknown[] = [];
  #hasRefined = false;
  #hasUploaded = false;

  /** Notes that settling brought in data, such as texture tiles. */
  noteUpload(): void {
    this.#hasUploaded = true;
  }

  /** Call it for each drawing. Returns whether histories start afresh with it. */
  advance(frame: ANARIFrame, poolVersion: number, isRefining: boolean): boolean {
    if (isRefining) {
      this.#hasRefined = true;
      return false;
    }
    const inputs = inputsOf(frame, poolVersion);
    const restarts =
      this.#hasRefined &&
      (this.#hasUploaded || inputs.some((input, index) => input !== this.#inputs[index]));
    this.#inputs = inputs;
    this.#hasRefined = this.#hasUploaded = false;
    return restarts;
  }
}
