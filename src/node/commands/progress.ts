import {Presets, SingleBar} from 'cli-progress';

const LOG_MILLISECONDS = 2000;

/** A bar on standard error, one stage after another. */
export class Progress {
  readonly #bar: SingleBar;
  #stage: string | undefined;

  /** @param isLogged Whether to print lines where standard error is no terminal. */
  constructor(isLogged = false) {
    const options = {
      format: '{stage} {bar} {percentage}%  {duration_formatted}',
      stream: process.stderr,
      clearOnComplete: true,
      // Otherwise it turns wrapping off, and a killed process leaves the terminal so.
      linewrap: true,
      barsize: 30,
      noTTYOutput: isLogged,
      notTTYSchedule: LOG_MILLISECONDS
    };
    this.#bar = new SingleBar(options, Presets.shades_classic);
  }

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
