import type {ANARIFrame} from '../../../device/index.ts';

export interface Budgets {
  geometryBudgetBytes: number;
  textureBudgetBytes: number;
}

/**
 * Sizes the pools that frames share. Frames that render in turn get the largest of their budgets,
 * or each would evict what the others need. A frame that renders alone is held to its own.
 */
export class SharedBudgets {
  /** In the order of their last turns. */
  readonly #byFrame = new Map<ANARIFrame, Budgets>();

  /** The budgets that hold for this update of a frame. */
  takeTurn(frame: ANARIFrame, own: Budgets): Budgets {
    let {geometryBudgetBytes, textureBudgetBytes} = own;
    let isSinceLastTurn = false;
    for (const [other, budgets] of this.#byFrame) {
      isSinceLastTurn ||= other === frame;
      if (other === frame || !(isSinceLastTurn || other.isSettling)) continue;
      geometryBudgetBytes = Math.max(geometryBudgetBytes, budgets.geometryBudgetBytes);
      textureBudgetBytes = Math.max(textureBudgetBytes, budgets.textureBudgetBytes);
    }
    this.#byFrame.delete(frame);
    this.#byFrame.set(frame, own);
    return {geometryBudgetBytes, textureBudgetBytes};
  }

  forget(frame: ANARIFrame): void {
    this.#byFrame.delete(frame);
  }
}
