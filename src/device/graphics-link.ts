import type {Device} from '@luma.gl/core';
import {untilAborted} from '../building/signals.ts';
import type {Status} from '../objects/status.ts';
import {GpuMemory} from './gpu-memory.ts';
import {Submissions} from './submissions.ts';

/** If pools of this size are too much, it is not they that fill the memory. */
const LEAST_BUDGET_BYTES = 1 << 18;
const MEBIBYTE = 1 << 20;

const EXHAUSTED =
  'The GPU has run out of memory even at the lowest detail, so nothing is drawn; ' +
  'make frames smaller or fewer, or take something out of the world.';

/** The time from one start on a graphics device to the next. Nothing on the GPU outlives it. */
interface Spell {
  graphics: Device;
  submissions: Submissions;
  memory: GpuMemory;
  ending: AbortController;
}

export interface LinkOwner {
  /** Gets every status, although it may be like an earlier one. */
  report(status: Status): void;
  /** Frees all that is on the GPU, to be made again from the retained objects. */
  release(): void;
  /** Differs whenever the memory that is needed may. */
  describeDemand(): string;
}

function checkIsWebGpu(graphics: Device): void {
  if (graphics?.type === 'webgpu') return;
  throw new Error(
    `lumanari needs a luma.gl WebGPU device, not ${graphics?.type ? `a ${graphics.type} one` : graphics}; ` +
      'create it with webgpuAdapter from @luma.gl/webgpu.'
  );
}

/**
 * An ANARI device's hold on a graphics device. When that is replaced, or its memory runs out, all
 * that was on the GPU is let go and the runtimes start afresh: a failed allocation voids every command
 * that was submitted with it, so what the GPU holds can no longer be known.
 */
export class GraphicsLink {
  readonly #owner: LinkOwner;
  #spell: Spell;
  #loss: {error: Error; isReported: boolean} | undefined;
  /** What memory did not suffice for at the lowest detail. */
  #excessiveDemand: string | undefined;
  /** The latest cause of a restart after which waiting work is not to be tried again. */
  #lastFailure: Error | undefined;
  /** Set from running out of memory until the GPU has freed what was let go. */
  #freeing: Promise<void> | undefined;

  constructor(graphics: Device, owner: LinkOwner) {
    checkIsWebGpu(graphics);
    this.#owner = owner;
    this.#spell = this.#newSpell(graphics, Infinity);
    GraphicsLink.#watchForLoss(graphics, new WeakRef(this));
  }

  get graphics(): Device {
    return this.#spell.graphics;
  }

  get submissions(): Submissions {
    return this.#spell.submissions;
  }

  get memory(): GpuMemory {
    return this.#spell.memory;
  }

  /** Aborts when all that is on the GPU now is let go. */
  get ended(): AbortSignal {
    return this.#spell.ending.signal;
  }

  replace(graphics: Device): void {
    checkIsWebGpu(graphics);
    if (graphics.isLost) throw new Error('That graphics device is lost or destroyed already.');
    if (graphics !== this.graphics) GraphicsLink.#watchForLoss(graphics, new WeakRef(this));
    this.#restart(graphics, Infinity);
    this.#loss = undefined;
    this.#excessiveDemand = undefined;
    this.#freeing = undefined;
  }

  /** Whether a frame can be drawn. If not, the application is told why. */
  isUsable(): boolean {
    if (this.graphics.isLost) {
      this.#noteLoss();
      this.#reportLoss();
      return false;
    }
    if (this.#excessiveDemand && this.#excessiveDemand !== this.#owner.describeDemand())
      this.#excessiveDemand = undefined;
    return !this.#excessiveDemand && !this.#freeing;
  }

  /**
   * Runs work that waits for the GPU, and runs it again if the runtimes start afresh meanwhile.
   * It fails if the device is lost, or has too little memory at any detail.
   *
   * @param work Must stop at its next step once `ended` has aborted.
   */
  async persist<Result>(work: (ended: AbortSignal) => Promise<Result>): Promise<Result> {
    const earlierFailure = this.#lastFailure;
    for (;;) {
      if (this.graphics.isLost) throw this.#noteLoss();
      // Others may have freed memory since.
      this.#excessiveDemand = undefined;
      const {ended, memory} = this;
      const start = () => {
        ended.throwIfAborted();
        return work(ended);
      };
      const attempt = this.#freeing?.then(start) ?? start();
      // What was read from an invalid resource is neither a result nor the true error.
      const [outcome] = await Promise.allSettled([untilAborted(attempt, ended)]);
      await memory.confirm();
      if (this.#lastFailure !== earlierFailure) {
        // The status comes first, and a caller who asks for less finds the memory free.
        await this.#freeing;
        throw this.#lastFailure;
      }
      if (ended.aborted) continue;
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    }
  }

  /** The link is held weakly, as a graphics device may outlive many ANARI devices. */
  static #watchForLoss(graphics: Device, weakLink: WeakRef<GraphicsLink>): void {
    (graphics.handle as GPUDevice).lost.then(({reason, message}) => {
      const link = weakLink.deref();
      if (link?.graphics !== graphics) return;
      link.#noteLoss(message);
      // An application that has destroyed the device knows, unless it goes on to render.
      if (reason !== 'destroyed') link.#reportLoss();
    });
  }

  #noteLoss(cause = ''): Error {
    if (this.#loss) return this.#loss.error;
    const error = new Error(
      `The graphics device is lost or destroyed${cause && ` (${cause.trim()})`}, so nothing is ` +
        'drawn; pass a new one to replaceDevice.'
    );
    this.#loss = {error, isReported: false};
    this.#freeing = undefined;
    this.#lastFailure = error;
    this.#restart(this.graphics, Infinity);
    return error;
  }

  #reportLoss(): void {
    if (!this.#loss || this.#loss.isReported) return;
    this.#loss.isReported = true;
    this.#owner.report({severity: 'error', message: this.#loss.error.message});
  }

  #lowerDetail(largestBytes: number, demand = this.#owner.describeDemand()): void {
    const {graphics, memory} = this;
    if (this.#freeing) {
      // That allocation came too soon to tell whether the limit is low enough.
      this.#restart(graphics, memory.budgetLimitBytes);
      return;
    }
    // Budgets are often far above what is used, so the limit starts from what was asked for.
    const limit = Math.floor(Math.min(memory.budgetLimitBytes, largestBytes) / 2);
    if (limit < LEAST_BUDGET_BYTES) {
      this.#lastFailure = new Error(EXHAUSTED);
      this.#restart(graphics, Infinity);
      this.#excessiveDemand = demand;
      this.#reportOnceFreed({severity: 'error', message: EXHAUSTED});
      return;
    }
    this.#restart(graphics, limit);
    const size = `${Number((limit / MEBIBYTE).toPrecision(3))} MiB`;
    this.#reportOnceFreed({
      severity: 'warning',
      message: `The GPU has run out of memory, so detail is lowered: no pool may now take more than ${size}.`
    });
  }

  /**
   * Destroyed resources keep their memory until the GPU has finished with them, so a frame before
   * then would fail again. An application that renders when it hears the status gets its picture.
   */
  async #reportOnceFreed(status: Status): Promise<void> {
    const freeing = Promise.allSettled([this.submissions.finish()]).then(() =>
      this.memory.confirm()
    );
    this.#freeing = freeing;
    await freeing;
    if (this.#freeing !== freeing) return;
    this.#freeing = undefined;
    this.#owner.report(status);
  }

  #restart(graphics: Device, budgetLimitBytes: number): void {
    const {ending, submissions} = this.#spell;
    ending.abort();
    this.#owner.release();
    // What is recorded next must not share an encoder with commands that are void.
    submissions.submit();
    submissions.flush();
    this.#spell = this.#newSpell(graphics, budgetLimitBytes);
  }

  #newSpell(graphics: Device, budgetLimitBytes: number): Spell {
    const ending = new AbortController();
    const memory = new GpuMemory(graphics, budgetLimitBytes, () => {
      // A frame may be made smaller before WebGPU tells of its failure. That matters only near the
      // lowest detail, so a device with memory to spare does not pay for it.
      const demand = budgetLimitBytes < Infinity ? this.#owner.describeDemand() : undefined;
      return largestBytes => {
        if (!ending.signal.aborted) this.#lowerDetail(largestBytes, demand);
      };
    });
    return {graphics, submissions: new Submissions(graphics), memory, ending};
  }
}
