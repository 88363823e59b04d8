import type {Device} from '@luma.gl/core';

/** Is given a promise of whether something was lost for want of memory. */
export type LossListener = (isLost: Promise<boolean>) => void;

const watches = new WeakMap<Device, AllocationWatch>();

/**
 * The allocations on a graphics device. Where memory has run out, WebGPU hands out an invalid resource
 * and says so only later, and each use of it meanwhile is a validation error. So while any outcome is
 * unknown, errors are held back: a failure explains them, or else they are passed on.
 */
export class AllocationWatch {
  readonly #graphics: Device;
  /** Of those who have commands in the device's encoder. */
  readonly #recorders = new Set<LossListener>();
  #unconfirmedCount = 0;
  /** Those that their listeners have dealt with, by submitting and dropping all that is invalid. */
  #pastFailureCount = 0;
  /** Among all allocations so far. */
  #failureCount = Promise.resolve(0);

  private constructor(graphics: Device) {
    this.#graphics = graphics;
    // An encoder's errors are raised when the application submits it. A scope that stayed open
    // until then would be mixed up with the application's own.
    const submit = graphics.submit.bind(graphics);
    graphics.submit = commands => (commands ? submit(commands) : this.#submitEncoder(submit));
  }

  /** All ANARI devices on a graphics device share one, as they share its encoder. */
  static of(graphics: Device): AllocationWatch {
    const watch = watches.get(graphics) ?? new AllocationWatch(graphics);
    watches.set(graphics, watch);
    return watch;
  }

  allocate<Resource>(create: () => Resource, listener: LossListener): Resource {
    // Luma.gl uses a resource as it makes it, for a texture's view or a buffer's data.
    return this.#holdErrors(() =>
      this.#inScope('out-of-memory', create, error => this.expect(error.then(Boolean), listener))
    );
  }

  /** Takes the outcome of an allocation. */
  expect(hasFailed: Promise<boolean>, listener: LossListener): void {
    this.#unconfirmedCount++;
    listener(hasFailed);
    const confirmed = hasFailed.then(isFailure => {
      this.#unconfirmedCount--;
      this.#pastFailureCount += Number(isFailure);
      return Number(isFailure);
    });
    this.#failureCount = this.#failureCount.then(async earlier => earlier + (await confirmed));
  }

  /** One invalid resource voids all commands in an encoder, whoever recorded them. */
  noteRecording(listener: LossListener): void {
    this.#recorders.add(listener);
  }

  use<Result>(work: () => Result): Result {
    return this.#unconfirmedCount > 0 ? this.#holdErrors(work) : work();
  }

  ignoreErrors<Result>(work: () => Result): Result {
    return this.#inScope('validation', work, () => {});
  }

  #submitEncoder(submit: () => void): void {
    if (this.#unconfirmedCount > 0) this.#holdErrors(submit, this.#recorders);
    else submit();
    this.#recorders.clear();
  }

  #holdErrors<Result>(work: () => Result, listeners: Iterable<LossListener> = []): Result {
    return this.#inScope('validation', work, outcome => {
      const isLost = this.#explain(outcome);
      for (const listener of listeners) listener(isLost);
    });
  }

  /** Whether there is an error that an allocation, unconfirmed now, explains. Any other is passed on. */
  async #explain(outcome: Promise<GPUError | null>): Promise<boolean> {
    const [pastFailureCount, failureCount] = [this.#pastFailureCount, this.#failureCount];
    const error = await outcome;
    if (!error) return false;
    if ((await failureCount) > pastFailureCount) return true;
    const event = new GPUUncapturedErrorEvent('uncapturederror', {error});
    (this.#graphics.handle as GPUDevice).dispatchEvent(event);
    return false;
  }

  #inScope<Result>(
    filter: GPUErrorFilter,
    work: () => Result,
    receive: (outcome: Promise<GPUError | null>) => void
  ): Result {
    const handle = this.#graphics.handle as GPUDevice;
    const {props} = this.#graphics;
    const {debug} = props;
    // While it debugs, luma.gl would take the error in a scope of its own.
    props.debug = false;
    handle.pushErrorScope(filter);
    try {
      return work();
    } finally {
      props.debug = debug;
      // It is rejected only when the device is gone, which is heard of in another way.
      receive(handle.popErrorScope().catch(() => null));
    }
  }
}
