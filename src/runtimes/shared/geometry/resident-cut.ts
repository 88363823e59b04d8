// Selects a level of detail on the host, for runtimes that keep one cut for many frames and placements.

import {RECORD, ROOT_PAGE} from '../../../clusters/format.ts';
import type {Words} from '../../gpu/index.ts';
import type {Page, PooledMesh} from './page-pool.ts';

const {offsets} = RECORD;

export interface CutCluster {
  page: Page;
  /** Where its record is in that page. */
  offset: number;
  triangleCount: number;
  vertexCount: number;
}

export interface CutRule {
  /**
   * How many pixels of error refining a record would mend, or 0 if it is fine enough. It is asked
   * only of records above full detail, and must not shrink as their error, sphere and level grow.
   */
  urgencyOf(page: Words, offset: number): number;
  /** Whether a page may be used. That must imply the same of those that it depends on. */
  isUsable(page: Page): boolean;
}

export interface Cut {
  clusters: CutCluster[];
  /** The urgency of each page that the cut uses or lacks. */
  wanted: Map<Page, number>;
}

export function levelAt({u32}: Words, offset: number): number {
  return u32[offset + offsets.level] >>> 16;
}

export function countsAt({u32}: Words, offset: number) {
  const packed = u32[offset + offsets.count];
  return {count: packed & 0xff, vertexCount: (packed >>> 8) & 0xff};
}

/** The watertight surface that `rule` asks for, as far as its pages are usable. */
export function selectResidentCut(mesh: PooledMesh, rule: CutRule): Cut {
  const clusters: CutCluster[] = [];
  const wanted = new Map<Page, number>();

  /** Returns the page that refines a record, if that is wanted and usable. */
  const refinementOf = (words: Words, offset: number, urgency: number): Page | undefined => {
    if (urgency === 0) return undefined;
    const finer = mesh.page(words.u32[offset + offsets.page]);
    wanted.set(finer, Math.max(wanted.get(finer) ?? 0, urgency));
    return rule.isUsable(finer) ? finer : undefined;
  };
  const urgencyAt = (words: Words, offset: number) =>
    levelAt(words, offset) > 0 ? rule.urgencyOf(words, offset) : 0;

  const root = mesh.page(ROOT_PAGE);
  const rootWords = root.words as Words;
  const rootUrgency = urgencyAt(rootWords, 0);

  const visit = (page: Page, offset: number): void => {
    const words = page.words as Words;
    const {count, vertexCount} = countsAt(words, offset);
    // The branches above the top group always open, and say nothing of their pages' worth.
    const finer = refinementOf(words, offset, Math.min(urgencyAt(words, offset), rootUrgency));
    if (vertexCount > 0) {
      if (!finer) clusters.push({page, offset, triangleCount: count, vertexCount});
      else if (page === root) visit(root, RECORD.words);
      return;
    }
    const first = words.u32[offset + offsets.offset];
    for (let child = 0; finer && child < count; child++) visit(finer, first + child * RECORD.words);
  };
  visit(root, 0);
  return {clusters, wanted};
}
