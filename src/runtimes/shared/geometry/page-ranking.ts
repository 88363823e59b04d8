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
 *
 * @param demands For each view, the urgency of each page by its number.
 * @param time Is stamped on the wanted pages.
 */
export function rankPages(pool: PagePool, demands: readonly Float32Array[], time: number): Ranking {
  const urgencies = new Float32Array(pool.pageNumberCount);
  for (const demand of demands) {
    const count = Math.min(demand.length, urgencies.length);
    for (let number = 0; number < count; number++) {
      if (demand[number] > urgencies[number]) urgencies[number] = demand[number];
    }
  }
  for (const {mesh, index} of pool.resident) urgencies[mesh.firstPageNumber + index] *= HYSTERESIS;

  const wanted: Page[] = [];
  for (const mesh of pool.meshes) {
    const first = mesh.firstPageNumber;
    for (let index = mesh.pageCount - 1; index > ROOT_PAGE; index--) {
      const urgency = urgencies[first + index];
      if (urgency === 0) continue;
      const page = mesh.page(index);
      page.lastWanted = time;
      wanted.push(page);
      for (const other of page.dependencies) {
        urgencies[first + other.index] = Math.max(urgencies[first + other.index], urgency);
      }
    }
  }
  const urgencyOf = ({mesh, index}: Page) => urgencies[mesh.firstPageNumber + index];
  return {
    wanted: wanted.sort((a, b) => urgencyOf(b) - urgencyOf(a) || a.index - b.index),
    idle: [...pool.resident]
      .filter(page => urgencyOf(page) === 0)
      .sort((a, b) => b.lastWanted - a.lastWanted || a.index - b.index)
  };
}
