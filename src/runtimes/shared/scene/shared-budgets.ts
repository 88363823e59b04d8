import type {ANARIFrame} from '../../../device/index.ts';
import {Claims} from '../streaming/claims.ts';

export interface Budgets {
  geometryBudgetBytes: number;
  textureBudgetBytes: number;
}

/**
 * Sizes the pools that frames share. Frames in use get the largest of their budgets, however
 * unevenly they take turns, or each would evict what the others need. When a frame is new or settles,
 * the others count only from their next turn, so that one that lies idle does not lift its limit.
 */
export class SharedBudgets {
  readonly #claims = new Claims<Budgets>();
  readonly #known = new WeakSet<ANARIFrame>();

  /** The budgets that hold for this update of a frame. */
  takeTurn(frame: ANARIFrame, own: Budgets): Budgets {
    if (!this.#known.has(frame)) this.#claims.keepOnlyHeld();
    this.#known.add(frame);
    this.#claims.renew(frame, own);
    const largest = (name: keyof Budgets) =>
      Math.floor(Math.max(...this.#claims.all.map(each => each[name])));
    return {
      geometryBudgetBytes: largest('geometryBudgetBytes'),
      textureBudgetBytes: largest('textureBudgetBytes')
    };
  }

  /** The frame's budgets count until the returned function is called. */
  beginSettling(frame: ANARIFrame): () => void {
    const release = this.#claims.hold(frame);
    this.#claims.keepOnlyHeld();
    return release;
  }

  forget(frame: ANARIFrame): void {
    this.#claims.forget(frame);
  }
}
