import type {Cut, Page, PageStreamer} from '../../shared/index.ts';

/** Asks the streamer for the pages that cuts lack, and tells when to look at those cuts again. */
export class PageWishes<Owner> {
  readonly #streamer: PageStreamer;
  readonly #wishes = new Map<Owner, Cut['wanted']>();
  #demand: Float32Array | undefined;
  /** The pool's version when the wishes were last looked at; none if some are newer than that. */
  #seenVersion: number | undefined;

  constructor(streamer: PageStreamer) {
    this.#streamer = streamer;
  }

  /** Whether some wishes have not yet had their chance. */
  get isWaiting(): boolean {
    return this.#wishes.size > 0 && this.#seenVersion === undefined;
  }

  /** Returns whether the cut lacks a page that its owner has not asked for before. */
  note(owner: Owner, {wanted}: Cut): boolean {
    const before = this.#wishes.get(owner);
    const lacking: Page[] = [...wanted.keys()].filter(({block}) => !block);
    this.forget(owner);
    if (lacking.length === 0) return false;
    this.#wishes.set(owner, wanted);
    this.#demand = undefined;
    const isNew = lacking.some(page => !before?.has(page));
    if (isNew) this.#seenVersion = undefined;
    return isNew;
  }

  has(owner: Owner): boolean {
    return this.#wishes.has(owner);
  }

  forget(owner: Owner): void {
    if (this.#wishes.delete(owner)) this.#demand = undefined;
  }

  /** Those who wished, once all the pages that can come have come. */
  takeAnswered(): Owner[] {
    const {version} = this.#streamer.pool;
    if (this.#wishes.size === 0 || version === this.#seenVersion) return [];
    if (this.#streamer.isPendingFor(this)) return [];
    this.#seenVersion = version;
    return [...this.#wishes.keys()];
  }

  /** Call it every frame. */
  publish(): void {
    if (this.#wishes.size > 0) this.#streamer.demand(this, this.#demand ?? this.#gather());
    else this.#streamer.forget(this);
  }

  #gather(): Float32Array {
    this.#demand = new Float32Array(this.#streamer.pool.pageNumberCount);
    for (const wanted of this.#wishes.values()) {
      for (const [{mesh, index}, urgency] of wanted) {
        this.#demand[mesh.firstPageNumber + index] = urgency;
      }
    }
    return this.#demand;
  }
}
