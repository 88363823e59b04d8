import type {Plan} from '../clusters/capacity.ts';
import {Traversal} from '../clusters/layouts.ts';
import type {SelectionOutcome} from '../clusters/selection.ts';
import {SWEEP_TURNS} from './layouts.ts';

/**
 * A frame whose casters overflow lists that may not grow draws its pages coarse. The following
 * frames then take turns to draw a part of them again, which fits.
 */
export class PageSweep {
  /** Whether even a part has not fitted. */
  hasFailed = false;
  #turnsLeft = 0;
  readonly #turns = new WeakSet<Plan>();
  readonly #observed = new WeakSet<Plan>();

  get isUnderWay(): boolean {
    return this.#turnsLeft > 0;
  }

  observe(outcome: SelectionOutcome | undefined): void {
    if (!outcome || this.#observed.has(outcome.plan)) return;
    const {plan, counters} = outcome;
    this.#observed.add(plan);
    if (!plan.isAtLimit || counters.traversal === Traversal.main) return;
    this.hasFailed = this.#turns.has(plan);
    if (!this.hasFailed) this.#turnsLeft = SWEEP_TURNS;
  }

  /** For coarse pages that are left over, since not every frame's outcome is observed. */
  catchUp(): void {
    if (!this.isUnderWay && !this.hasFailed) this.#turnsLeft = SWEEP_TURNS;
  }

  /** The part that a frame of this plan draws again, counted from 1; 0 for none. */
  takeTurn(plan: Plan): number {
    if (!this.isUnderWay) return 0;
    this.#turns.add(plan);
    return this.#turnsLeft--;
  }
}
