/** What the GPU finds missing, such as pages, tiles and room in its lists, is heard some frames late. */
const FEEDBACK_FRAMES = 8;

/** Counts the frames in a row in which nothing has changed and nothing was on its way. */
export class Rest {
  #frames = 0;

  /** Counts a frame, and returns the share that has passed of those that the picture needs. */
  advance(isDisturbed: boolean, neededFrames = 0): number {
    this.#frames = isDisturbed ? 0 : this.#frames + 1;
    return Math.min(this.#frames / Math.max(neededFrames, FEEDBACK_FRAMES), 1);
  }
}
