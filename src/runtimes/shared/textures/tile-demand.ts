import {Claims} from '../streaming/claims.ts';
import type {PooledImage, Tile} from './pooled-image.ts';
import {STEPS_PER_LEVEL} from './tile-layout.ts';

/** Detail comes back only where it leaves this much of the pool free, so that it does not flutter. */
const HEADROOM = 1 / 8;
/** No bias gives up the last tile of an image. */
const TAIL_URGENCY = 64 * STEPS_PER_LEVEL;

/** For each tile that a view asked for, its urgency: the bias at which the view can do without it. */
export type Requests = Map<Tile, number>;

/** The tiles that are asked for, and their ancestors. */
export function withAncestors(all: readonly (Requests | undefined)[]): Requests {
  const urgencies: Requests = new Map();
  const raise = (tile: Tile, urgency: number) => {
    if ((urgencies.get(tile) ?? 0) >= urgency) return;
    urgencies.set(tile, tile.parent ? urgency : TAIL_URGENCY);
    if (tile.parent) raise(tile.parent, urgency + STEPS_PER_LEVEL);
  };
  for (const requests of all) {
    for (const [tile, urgency] of requests ?? []) raise(tile, urgency);
  }
  return urgencies;
}

/**
 * Turns what views ask for into a set of tiles that fits the pool. If all of them do not, every
 * lookup is biased towards coarser levels, by just so much that the rest does. Requests depend
 * neither on the bias nor on what is resident, so a still view always gives the same set.
 */
export class TileDemand {
  /** Most urgent first, and so each after its ancestors. */
  wanted = new Set<Tile>();
  wantedSlotCount = 0;
  /** In steps of a level. */
  bias = 0;
  isStale = false;
  /** A view's requests are unset until the first have been read back. */
  readonly #views = new Claims<{requests?: Requests}>();

  /** Whether a view has said what it shows, so that tiles that are not wanted may go. */
  get isKnown(): boolean {
    return this.#views.all.some(({requests}) => requests);
  }

  noteDrawn(view: object): void {
    if (this.#views.renew(view, this.#views.of(view) ?? {})) this.isStale = true;
  }

  request(view: object, requests: Requests): void {
    const known = this.#views.of(view);
    if (!known || (known.requests && areEqual(known.requests, requests))) return;
    known.requests = requests;
    this.isStale = true;
  }

  forget(view: object): void {
    if (this.#views.forget(view)) this.isStale = true;
  }

  /**
   * Plans for a view that is waited for, until the returned function is called. It may have all of
   * the pool: if that is short, other views are forgotten, and ask again when they are next drawn.
   */
  beginSettling(view: object, requests: Requests, slotLimit: number): () => void {
    const release = this.#views.hold(view);
    this.#views.renew(view, {requests});
    this.plan(slotLimit);
    if (this.bias > 0) this.#views.keepOnlyHeld();
    return release;
  }

  removeImage(image: PooledImage): void {
    for (const {requests} of this.#views.all) {
      for (const tile of image.knownTiles) requests?.delete(tile);
    }
    this.isStale = true;
  }

  plan(slotLimit: number): void {
    const ranked = this.#rank();
    const least = firstPast(ranked, slotLimit);
    const biasFor = (index: number) => Math.min(ranked[index]?.[1] ?? 0, TAIL_URGENCY - 1);
    const roomy = this.#views.isAnyHeld ? least : firstPast(ranked, slotLimit * (1 - HEADROOM));
    this.bias = Math.min(Math.max(this.bias, biasFor(least)), biasFor(roomy));

    const wanted = ranked.slice(0, least).filter(([, urgency]) => urgency > this.bias);
    this.wanted = new Set(wanted.map(([tile]) => tile));
    this.wantedSlotCount = wanted.reduce((sum, [tile]) => sum + tile.image.slotsPerTile, 0);
    this.isStale = false;
  }

  /** Among equals the resident come first, and so stay. */
  #rank(): [Tile, number][] {
    const urgencies = withAncestors(this.#views.all.map(({requests}) => requests));
    return [...urgencies].sort((a, b) => b[1] - a[1] || b[0].slots.length - a[0].slots.length);
  }
}

/** The index of the first tile that no longer fits. */
function firstPast(ranked: readonly [Tile, number][], slotLimit: number): number {
  let slotCount = 0;
  for (const [index, [tile]] of ranked.entries()) {
    slotCount += tile.image.slotsPerTile;
    if (slotCount > slotLimit) return index;
  }
  return ranked.length;
}

function areEqual(a: Requests, b: Requests): boolean {
  if (a.size !== b.size) return false;
  for (const [tile, urgency] of a) if (b.get(tile) !== urgency) return false;
  return true;
}
