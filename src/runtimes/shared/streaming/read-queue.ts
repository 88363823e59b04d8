import {messageOf} from '../../../common/messages.ts';

const MAX_READS = 32;
/** Items that are read or being read, and not yet taken. */
const MAX_WAITING = 256;
/** After this many failures in a row, a source's other items wait for the retry too. */
const MAX_STREAK = 64;
const FIRST_RETRY_MILLISECONDS = 1000;
const LAST_RETRY_MILLISECONDS = 30_000;

export interface Reader<Item, Contents> {
  /** The mesh or image that an item is part of. Its items fail, and are retried, together. */
  sourceOf(item: Item): object;
  read(item: Item, signal: AbortSignal): Promise<Contents>;
  /** Called for a source's first failure only. */
  reportFailure(item: Item, cause: string): void;
}

interface Failures<Item> {
  items: Set<Item>;
  streak: number;
  retryTime: number;
  delay: number;
}

/** Reads missing pages or tiles in order, a few at a time, and holds them until they are uploaded. */
export class ReadQueue<Item, Contents> {
  readonly #reader: Reader<Item, Contents>;
  readonly #reading = new Map<Item, AbortController>();
  readonly #arrived = new Map<Item, Contents>();
  readonly #reported = new WeakSet<object>();
  #failures = new WeakMap<object, Failures<Item>>();
  #settlingCount = 0;
  #missing = new Set<Item>();
  #listeners: (() => void)[] = [];

  constructor(reader: Reader<Item, Contents>) {
    this.#reader = reader;
  }

  /** Whether anything is being read, or waits to be taken. */
  get isBusy(): boolean {
    return this.#reading.size + this.#arrived.size > 0;
  }

  /** Replaces the items to read, and gives up those that are no longer among them. */
  want(items: readonly Item[]): void {
    this.#missing = new Set(items);
    for (const [item, controller] of this.#reading) {
      if (this.#missing.has(item)) continue;
      this.#reading.delete(item);
      controller.abort();
    }
    for (const item of this.#arrived.keys()) {
      if (!this.#missing.has(item)) this.#arrived.delete(item);
    }
    this.#advance();
  }

  /** An item's contents, if they have arrived. They stay for as long as it is wanted. */
  peek(item: Item): Contents | undefined {
    return this.#arrived.get(item);
  }

  /** Hands over the most urgent of the items that have arrived. */
  take(count: number): [Item, Contents][] {
    const taken: [Item, Contents][] = [];
    for (const item of this.#missing) {
      if (taken.length === count || this.#arrived.size === 0) break;
      const contents = this.#arrived.get(item);
      if (!contents) continue;
      taken.push([item, contents]);
      this.#arrived.delete(item);
      this.#missing.delete(item);
    }
    this.#advance();
    return taken;
  }

  /**
   * Gives the items that have failed one more try, at once, and no other until the returned function
   * is called. Failures can be slower than the wait for a retry, and would then never all be over.
   */
  beginSettling(): () => void {
    this.#failures = new WeakMap();
    this.#settlingCount++;
    this.#advance();
    return () => this.#settlingCount--;
  }

  /** Whether an item is still to come: it is wanted, and has neither been taken nor failed. */
  isPending(item: Item): boolean {
    return this.#missing.has(item) && !this.hasFailed(item);
  }

  /** Whether an item waits for a retry. */
  hasFailed(item: Item): boolean {
    const failures = this.#failuresOf(item);
    if (!failures || this.#isStarted(item)) return false;
    return failures.items.has(item) || failures.streak >= MAX_STREAK;
  }

  /** Resolves when there is something to take, or anything else has changed. */
  async progress(): Promise<void> {
    if (this.#arrived.size === 0) await this.nextChange();
  }

  /** Resolves when a read has ended or been given up, and at once if there is none. */
  async nextChange(): Promise<void> {
    if (this.#reading.size > 0) await new Promise<void>(resolve => this.#listeners.push(resolve));
  }

  #failuresOf(item: Item): Failures<Item> | undefined {
    return this.#failures.get(this.#reader.sourceOf(item));
  }

  #isStarted(item: Item): boolean {
    return this.#reading.has(item) || this.#arrived.has(item);
  }

  #advance(): void {
    const now = performance.now();
    for (const item of this.#missing) {
      const readCount = this.#reading.size;
      if (readCount === MAX_READS || readCount + this.#arrived.size === MAX_WAITING) break;
      const failures = this.#failuresOf(item);
      if (failures && failures.retryTime <= now && this.#settlingCount === 0) {
        const delay = Math.min(2 * failures.delay, LAST_RETRY_MILLISECONDS);
        Object.assign(failures, {items: new Set(), streak: 0, retryTime: Infinity, delay});
      }
      if (!this.#isStarted(item) && !this.hasFailed(item)) this.#read(item);
    }
    for (const listener of this.#listeners.splice(0)) listener();
  }

  async #read(item: Item): Promise<void> {
    const controller = new AbortController();
    this.#reading.set(item, controller);
    try {
      const contents = await this.#reader.read(item, controller.signal);
      if (controller.signal.aborted) return;
      this.#arrived.set(item, contents);
      const failures = this.#failuresOf(item);
      if (failures) Object.assign(failures, {streak: 0, delay: FIRST_RETRY_MILLISECONDS});
    } catch (error) {
      if (controller.signal.aborted) return;
      this.#noteFailure(item, error);
    }
    this.#reading.delete(item);
    this.#advance();
  }

  #noteFailure(item: Item, error: unknown): void {
    const source = this.#reader.sourceOf(item);
    let failures = this.#failures.get(source);
    if (!failures) {
      failures = {
        items: new Set(),
        streak: 0,
        retryTime: Infinity,
        delay: FIRST_RETRY_MILLISECONDS
      };
      this.#failures.set(source, failures);
    }
    failures.items.add(item);
    failures.streak++;
    failures.retryTime = performance.now() + failures.delay;
    if (this.#reported.has(source)) return;
    this.#reported.add(source);
    this.#reader.reportFailure(item, messageOf(error));
  }
}
