import {Presets, SingleBar} from 'cli-progress';

/** A bar on standard error, one stage after another. It shows nothing unless that is a terminal. */
export class Progress {
  readonly #bar = new SingleBar(
    {
      format: '{stage} {bar} {percentage}%  {duration_formatted}',
      stream: process.stderr,
      clearOnComplete: true,
      // Otherwise it turns wrapping off, and a killed process leaves the terminal so.
      linewrap: true,
      barsize: 30
    },
    Presets.shades_classic
  );
  #stage: string | undefined;

  /** `share` is from 0 to 1. */
  update(stage: string, share: number): void {
    if (stage !== this.#stage) {
      this.clear();
      this.#stage = stage;
      this.#bar.start(1, share, {stage: stage.padEnd(9)});
    }
    this.#bar.update(share);
  }

  /** Frees the line for a message. The next update draws the bar again. */
  clear(): void {
    this.#bar.stop();
    this.#stage = undefined;
  }
}
