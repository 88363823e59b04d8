import type {Gpu, Passes} from '../../gpu/index.ts';

/** Measures what frames take the GPU, and tells it when they are done. It never waits. */
export class FrameTimer {
  readonly #gpu: Gpu;
  #submittedAt = 0;
  #finishedAt = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Calls `record`, and later `receive` with the time of the frame up to its end. */
  measure(passes: Passes, record: () => void, receive: (milliseconds: number) => void): void {
    const {handle, submissions} = this.#gpu;
    if (handle.features.has('timestamp-query')) {
      record();
      passes.watchTimes(({gpuMilliseconds = 0}) => receive(gpuMilliseconds));
      return;
    }
    // Without timestamps, from when the queue had the frame and was free, until it reports it done.
    submissions.afterSubmit(() => {
      this.#submittedAt = performance.now();
    });
    record();
    submissions.afterSubmit(async () => {
      const submittedAt = this.#submittedAt;
      // This fails only when the device is gone, and then nobody needs the answer.
      await handle.queue.onSubmittedWorkDone().catch(() => {});
      const startedAt = Math.max(submittedAt, this.#finishedAt);
      this.#finishedAt = performance.now();
      receive(this.#finishedAt - startedAt);
    });
  }
}
