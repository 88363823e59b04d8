/** A claim lapses when the views have, on average, renewed theirs this many times since. */
const LIFETIME = 16;

/** What each view asks of a pool that all share, for as long as it is drawn or waited for. */
export class Claims<Claim> {
  readonly #claims = new Map<object, {claim: Claim; time: number}>();
  /** One for each `settle` under way, of which a view may have several. */
  readonly #holds = new Set<{view: object}>();
  #time = 0;

  get all(): Claim[] {
    return Array.from(this.#claims.values(), ({claim}) => claim);
  }

  get isAnyHeld(): boolean {
    return this.#holds.size > 0;
  }

  of(view: object): Claim | undefined {
    return this.#claims.get(view)?.claim;
  }

  /** Returns whether the claims of other views have lapsed. */
  renew(view: object, claim: Claim): boolean {
    this.#claims.set(view, {claim, time: ++this.#time});
    return this.#dropBefore(this.#time - LIFETIME * this.#claims.size);
  }

  forget(view: object): boolean {
    return this.#claims.delete(view);
  }

  /** Keeps a view's claim from lapsing or being dropped, until the returned function is called. */
  hold(view: object): () => void {
    const hold = {view};
    this.#holds.add(hold);
    return () => this.#holds.delete(hold);
  }

  /** The other views claim again when they are next drawn. Returns whether there were any. */
  keepOnlyHeld(): boolean {
    return this.#dropBefore(Infinity);
  }

  #dropBefore(oldestTime: number): boolean {
    const count = this.#claims.size;
    for (const [view, {time}] of this.#claims) {
      if (time < oldestTime && ![...this.#holds].some(hold => hold.view === view))
        this.forget(view);
    }
    return this.#claims.size < count;
  }
}
