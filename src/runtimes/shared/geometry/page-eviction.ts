// Evictions other than that of the least needed page, for when the room must be in a certain place.

import {ROOT_PAGE} from '../../../clusters/format.ts';
import {type Block, WORD_BYTES} from '../../gpu/index.ts';
import type {Page, PagePool} from './page-pool.ts';

function endOf({address, length}: Block): number {
  return address + length;
}

/** Evicts the pages that lie between two addresses, and all that depend on them. */
function clearSpan(pool: PagePool, start: number, end: number): Page[] {
  const leaving = new Set<Page>();
  for (const page of [...pool.resident].sort((a, b) => a.index - b.index)) {
    const block = page.block as Block;
    const isInside = block.address < end && endOf(block) > start;
    if (isInside || page.dependencies.some(other => leaving.has(other))) leaving.add(page);
  }
  for (const page of [...leaving].reverse()) pool.evict(page);
  return [...leaving];
}

/** Evicts pages, the least recently wanted and finest first, until they add up to `bytes`. */
export function evictOldest(pool: PagePool, bytes: number): void {
  const target = pool.heap.usedBytes - bytes;
  const pages = [...pool.resident].sort((a, b) => a.lastWanted - b.lastWanted || b.index - a.index);
  // A page that others still need waits for the next sweep.
  while (pool.heap.usedBytes > target && pool.resident.size > 0) {
    for (const page of pages) {
      if (pool.heap.usedBytes <= target) break;
      if (page.block && page.dependents === 0) pool.evict(page);
    }
  }
}

/** Brings the pool within a lower limit, as far as its roots and page tables allow. */
export function shrink(pool: PagePool, limitBytes: number): void {
  if (pool.heap.topBytes <= limitBytes) return;
  clearSpan(pool, limitBytes / WORD_BYTES, Infinity);
  evictOldest(pool, pool.heap.usedBytes - limitBytes);
}

/**
 * Where the free room lies in gaps too small, clears one stretch of `words` that has none of the
 * `kept` pages. Returns the pages that it evicted, which are none if there is no such stretch.
 */
export function clearStretch(
  pool: PagePool,
  words: number,
  kept: readonly Page[],
  limitBytes: number
): Page[] {
  const fixed = [...pool.meshes].flatMap(mesh => [mesh.table, mesh.page(ROOT_PAGE).block as Block]);
  const blocks = [...fixed, ...kept.flatMap(({block}) => block ?? [])];
  blocks.sort((a, b) => a.address - b.address);
  const roomEndAfter = (index: number) =>
    Math.min(blocks[index + 1]?.address ?? Infinity, limitBytes / WORD_BYTES);
  const before = blocks.find((block, index) => endOf(block) + words <= roomEndAfter(index));
  return before ? clearSpan(pool, endOf(before), endOf(before) + words) : [];
}
