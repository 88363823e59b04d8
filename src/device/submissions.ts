import type {CommandEncoder, Device} from '@luma.gl/core';
import {waitForGpu} from '#platform/gpu-waits';

/**
 * Runs work once the commands recorded so far have been submitted. The application submits
 * whenever it likes, and luma.gl shows that it has by starting a new command encoder.
 */
export class Submissions {
  readonly #graphics: Device;
  #encoder: CommandEncoder;
  #waiting: (() => void)[] = [];
  #isPollQueued = false;

  constructor(graphics: Device) {
    this.#graphics = graphics;
    this.#encoder = graphics.commandEncoder;
  }

  afterSubmit(callback: () => void): void {
    this.poll();
    this.#waiting.push(callback);
    if (this.#isPollQueued) return;
    // Most applications submit before they next yield.
    this.#isPollQueued = true;
    queueMicrotask(() => {
      this.#isPollQueued = false;
      this.poll();
    });
  }

  /** Destroys a resource that recorded commands may still use. */
  retire(resource: {destroy(): void} | undefined): void {
    if (resource) this.afterSubmit(() => resource.destroy());
  }

  poll(): void {
    if (this.#encoder === this.#graphics.commandEncoder) return;
    this.#encoder = this.#graphics.commandEncoder;
    for (const callback of this.#waiting.splice(0)) callback();
  }

  submit(): void {
    this.#graphics.submit();
    this.poll();
  }

  /** Submits while anything is waiting for that: what is destroyed may retire more. */
  flush(): void {
    this.poll();
    while (this.#waiting.length > 0) this.submit();
  }

  /** Submits, and resolves when the GPU has finished. */
  async finish(): Promise<void> {
    this.submit();
    await waitForGpu((this.#graphics.handle as GPUDevice).queue.onSubmittedWorkDone());
  }
}
