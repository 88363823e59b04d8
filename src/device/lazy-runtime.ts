import type {ANARIFrame} from './frame.ts';
import type {
  Channel,
  FrameStatistics,
  Runtime,
  RuntimeFactory,
  RuntimeServices
} from './runtime.ts';

/**
 * A runtime whose code is fetched when a frame first uses it. `settle` and all that reads a frame
 * wait for it. A frame that is rendered sooner is drawn, and submitted, when the code has come.
 *
 * @example
 * anari.registerRenderer('mine', lazyRuntime(async () => (await import('./mine.js')).createRuntime));
 */
export function lazyRuntime(load: () => Promise<RuntimeFactory>): RuntimeFactory {
  return (graphics, services) =>
    new LazyRuntime(services, async () => {
      const factory = await load();
      return () => factory(graphics, services);
    });
}

class LazyRuntime implements Runtime {
  readonly #services: RuntimeServices;
  /** Leaves `#runtime` unset if this is destroyed first. */
  readonly #loading: Promise<void>;
  /** The frames that were rendered too soon, each with the renderer subtype that it had. */
  readonly #undrawn = new Map<ANARIFrame, string>();
  /** The frames that have asked to settle, and have not left since. */
  readonly #settling = new WeakSet<ANARIFrame>();
  #runtime: Runtime | undefined;
  #failure: Error | undefined;
  #isDestroyed = false;

  constructor(services: RuntimeServices, load: () => Promise<() => Runtime>) {
    this.#services = services;
    this.#loading = load()
      .then(create => {
        if (!this.#isDestroyed) this.#runtime = create();
      })
      .then(
        () => this.#catchUp(),
        cause => {
          this.#failure = new Error(`A renderer's code could not be loaded: ${cause}`, {cause});
          if (this.#undrawn.size > 0) this.#reportError(this.#failure);
        }
      );
  }

  render(frame: ANARIFrame): FrameStatistics {
    if (this.#runtime) return this.#runtime.render(frame);
    if (this.#failure) throw this.#failure;
    this.#undrawn.set(frame, frame.state.renderer.subtype);
    return {...frame.committedWorld.counts, drawCount: 0, refinementProgress: 0};
  }

  async settle(frame: ANARIFrame): Promise<void> {
    const {subtype} = frame.state.renderer;
    this.#settling.add(frame);
    const runtime = this.#runtime ?? (await this.#loaded());
    const isStillOurs = this.#settling.has(frame) && frame.state.renderer.subtype === subtype;
    if (isStillOurs) await runtime?.settle?.(frame);
  }

  async map(frame: ANARIFrame, channel: Channel) {
    const runtime = this.#runtime ?? (await this.#loaded());
    if (!runtime?.map) throw new Error(`${frame}: ${frame.state.renderer} has no channels to map.`);
    return runtime.map(frame, channel);
  }

  async pick(frame: ANARIFrame, x: number, y: number) {
    return (this.#runtime ?? (await this.#loaded()))?.pick?.(frame, x, y) ?? null;
  }

  async readStatistics(frame: ANARIFrame) {
    return (this.#runtime ?? (await this.#loaded()))?.readStatistics?.(frame) ?? {};
  }

  async tileMargin(frame: ANARIFrame): Promise<number> {
    return (await this.#loaded())?.tileMargin?.(frame) ?? 0;
  }

  destroyFrame(frame: ANARIFrame): void {
    this.#undrawn.delete(frame);
    this.#settling.delete(frame);
    this.#runtime?.destroyFrame(frame);
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#undrawn.clear();
    this.#runtime?.destroy();
  }

  async #loaded(): Promise<Runtime | undefined> {
    await this.#loading;
    if (this.#failure) throw this.#failure;
    return this.#runtime;
  }

  #catchUp(): void {
    for (const [frame, subtype] of this.#undrawn) {
      try {
        if (frame.state.renderer.subtype === subtype) frame.render();
      } catch (error) {
        this.#reportError(error as Error);
      }
    }
    if (this.#undrawn.size > 0) this.#services.submissions.submit();
    this.#undrawn.clear();
  }

  /** For failures that no caller is left to catch. */
  #reportError({message}: Error): void {
    this.#services.report({severity: 'error', message});
  }
}
