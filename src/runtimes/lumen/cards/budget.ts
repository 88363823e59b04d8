import {clamp} from '@math.gl/core';
import {type FieldValues, roundUp} from '../../gpu/index.ts';
import type {IlluminationJob} from '../job.ts';
import type {Quality} from '../parameters.ts';
import {type CARD_TALLIES, CARD_TEXELS} from './layouts.ts';

export type Tallies = FieldValues<(typeof CARD_TALLIES)['declared']>;

/** Texels across a span as long as its distance; cards in the pool; rays a frame. */
const BUDGETS: Record<Quality, {texels: number; cards: number; rays: number}> = {
  low: {texels: 24, cards: 8192, rays: 256 << 10},
  medium: {texels: 48, cards: 32768, rays: 768 << 10},
  high: {texels: 80, cards: 49152, rays: 1536 << 10}
};

/** A frame with fewer pixels along its shorter side than this has coarser cards, down to a share. */
const SMALL_FRAME = {side: 720, leastShare: 0.25};

/** Pools and turns come in multiples of this, which is also a workgroup of the schedule. */
export const CARD_BATCH = 64;
const FIRST_CAPACITY = 1024;
/** Tallies come some frames late, so there is room for this many times the cards that they show. */
const HEADROOM = 1.5;
/** Past the first share of the largest pool cards get coarser, and below the second finer again. */
const CROWDED_SHARE = 0.9;
const ROOMY_SHARE = 0.4;
const COARSENING = {up: 1.03, down: 0.99, most: 16};
/** In frames, how long a card outlasts its last use. */
const LIFETIMES = {roomy: 120, crowded: 8};
/** Each round lights every card once. After so many, bounces have about converged. */
const SETTLED_ROUNDS = 24;
/** From this round on, cards only follow the view, and get this share of their turns. */
const CALM = {rounds: 20, share: 0.2};
/** While cards come at more than this share of their number a frame, so many rounds are still to go. */
const DISCOVERY = {share: 0.03, rounds: 16};
/** A new card needs so many before rays can read it. */
const FIRST_TURNS = 3;
/** Settling ends after this many frames, however many cards there are. */
const MOST_SETTLING_FRAMES = 160;

/** Sizes the pool and each frame's work from what earlier frames counted, and tells when light has settled. */
export class CardBudget {
  #tallies: Tallies | undefined;
  #capacity = 0;
  #coarseness = 1;
  #rounds = 0;
  #frames = 0;

  get isSettled(): boolean {
    const isUnused = this.#frames > 1 && this.#tallies?.live === 0;
    return isUnused || this.#rounds >= SETTLED_ROUNDS || this.#frames >= MOST_SETTLING_FRAMES;
  }

  /** Light has to settle anew. */
  disturb(): void {
    this.#rounds = 0;
    this.#frames = 0;
  }

  /** Rays may ask for other cards. */
  lookElsewhere(): void {
    this.#rounds = Math.min(this.#rounds, CALM.rounds);
    this.#frames = 0;
  }

  observe(tallies: Tallies): void {
    this.#tallies = tallies;
    if (tallies.asked > DISCOVERY.share * tallies.live)
      this.#rounds = Math.min(this.#rounds, SETTLED_ROUNDS - DISCOVERY.rounds);
  }

  /** Call it once a frame. */
  plan({options, gBuffer, isRefining}: IlluminationJob, raysPerTexel: number, mostCards: number) {
    const {texels, cards, rays} = BUDGETS[options.quality];
    const share = clamp(Math.min(...gBuffer.size) / SMALL_FRAME.side, SMALL_FRAME.leastShare, 1);
    const largest = Math.min(cards, Math.floor(mostCards / CARD_BATCH) * CARD_BATCH);
    const {live = 0, asked = 0} = this.#tallies ?? {};
    const expected = HEADROOM * (live + asked);
    const wanted = 2 ** Math.ceil(Math.log2(Math.max(expected, FIRST_CAPACITY)));
    const capacity = Math.min(Math.max(this.#capacity, wanted), largest);
    const isCrowded = live > CROWDED_SHARE * largest;
    if (isCrowded) this.#coarseness = Math.min(this.#coarseness * COARSENING.up, COARSENING.most);
    else if (live < ROOMY_SHARE * largest)
      this.#coarseness = Math.max(this.#coarseness * COARSENING.down, 1);

    const mostTurns = Math.min(Math.floor(rays / (raysPerTexel * CARD_TEXELS)), capacity);
    const isCalm = this.#rounds >= CALM.rounds && !isRefining;
    const due = isCalm
      ? CALM.share * Math.min(expected, mostTurns) + FIRST_TURNS * asked
      : expected;
    const turnCount = live > 0 ? Math.min(roundUp(due, CARD_BATCH), mostTurns) : mostTurns;
    this.#capacity = capacity;
    this.#rounds += Math.min(turnCount / live, 1);
    this.#frames++;
    return {
      capacity,
      mostTurns,
      turnCount,
      texelPerDistance: this.#coarseness / (share * texels),
      lifetime: isCrowded ? LIFETIMES.crowded : LIFETIMES.roomy
    };
  }
}
