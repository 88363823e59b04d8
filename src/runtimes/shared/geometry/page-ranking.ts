import {ROOT_PAGE} from '../../../clusters/format.ts';
import type {Page, PagePool} from './page-pool.ts';

/** A page in use gives way only to one that mends this much more error, so that two never swap. */
const HYSTERESIS = 1.5;

export interface Ranking {
  /** Most urgent first. Each comes after those it depends on. */
  wanted: Page[];
  /** Resident, but wanted by no view. Most recently wanted first, so again after their dependencies. */
  idle: Page[];
}

/**
 * Orders pages by the pixels of error that they, or the pages that depend on them, mend.
 * Returns nothing if all that are wanted are resident, when their order decides nothing.
 *
 * @param demands For each view, the urgency of each page by its number.
 * @param time Is stamped on the wanted pages.
 */
export function rankPages(
  pool: PagePool,
  demands: readonly Float32Array[],
  time: number
): Ranking | undefined {
  const urgencies = new Float32Array(pool.pageNumberCount);
  for (const demand of demands) {
    const count = Math.min(demand.length, urgencies.length);
    for (let number = 0; number < count; number++) {
      if (demand[number] > urgencies[number]) urgencies[number] = demand[number];
    }
  }
  for (const {mesh, index} of pool.resident) urgencies[mesh.firstPageNumber + index] *= HYSTERESIS;

  const wanted: Page[] = [];
  for (let number = urgencies.length - 1; number >= 0; number--) {
    const urgency = urgencies[number];
    const mesh = urgency > 0 && pool.owners[number];
    if (!mesh || number === mesh.firstPageNumber + ROOT_PAGE) continue;
    const first = mesh.firstPageNumber;
    const page = mesh.page(number - first);
    page.lastWanted = time;
    wanted.push(page);
    for (const other of page.dependencies) {
      urgencies[first + other.index] = Math.max(urgencies[first + other.index], urgency);
    }
  }
  if (wanted.every(({block}) => block)) return undefined;

  const urgencyOf = ({mesh, index}: Page) => urgencies[mesh.firstPageNumber + index];
  return {
    wanted: wanted.reverse().sort((a, b) => urgencyOf(b) - urgencyOf(a) || a.index - b.index),
    idle: [...pool.resident]
      .filter(page => urgencyOf(page) === 0)
      .sort((a, b) => b.lastWanted - a.lastWanted || a.index - b.index)
  };
}
