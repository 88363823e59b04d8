// Each instance leads to its entries in all committed worlds. In a large world, a commit's cost is
// that of its cache misses, and looking the instance up in a table would double them.

import type {ANARIInstance, InstanceState, Placements} from '../objects/instance.ts';
import {ANARIObject} from '../objects/object.ts';
import type {InstanceEntry, WorldLayout} from './world-layout.ts';

/** Its others follow through `earlierUse`. */
export function lastUseOf(instance: ANARIInstance): InstanceEntry | undefined {
  return ANARIObject.lastUseOf(instance) as InstanceEntry | undefined;
}

export function addUse(entry: InstanceEntry): void {
  if (!entry.instance) return;
  entry.earlierUse = lastUseOf(entry.instance);
  ANARIObject.setLastUse(entry.instance, entry);
}

export function removeUse(entry: InstanceEntry): void {
  if (!entry.instance) return;
  let later = lastUseOf(entry.instance);
  if (later === entry) ANARIObject.setLastUse(entry.instance, entry.earlierUse);
  else {
    while (later && later.earlierUse !== entry) later = later.earlierUse;
    if (later) later.earlierUse = entry.earlierUse;
  }
  entry.earlierUse = undefined;
}

/**
 * Commits are passed on in batches, as a short loop waits for many misses at once. A batch keeps
 * superseded states alive, so its limit is on their placements.
 */
const BATCH_PLACEMENTS = 1024;

/** Queues the entries of the instances that are committed, each in its own world. */
export class InstanceCommits {
  #uses: InstanceEntry[] = [];
  #states: InstanceState[] = [];
  #placementCount = 0;

  note(instance: ANARIInstance): void {
    const use = lastUseOf(instance);
    // A test of truth would read the entry, and wait for it.
    if (use === undefined) return;
    const {state} = instance;
    this.#uses.push(use);
    this.#states.push(state);
    this.#placementCount += state.count || 1;
    if (this.#placementCount >= BATCH_PLACEMENTS) this.flush();
  }

  /** Call it before any world is updated or closed. */
  flush(): void {
    const uses = this.#uses;
    if (uses.length === 0) return;
    for (let at = 0; at < uses.length; at++) {
      for (let use: InstanceEntry | undefined = uses[at]; use; use = use.earlierUse) {
        if (use.latest === use.placements) use.queue.push(use.index);
        use.latest = this.#states[at];
      }
    }
    this.#uses = [];
    this.#states = [];
    this.#placementCount = 0;
  }
}

/** Holds what `takeQueued` has read, or the compiler would drop the reads. */
const prefetched = new Float64Array(1);

function touch({count, transforms, attributes}: Placements): number {
  return count > 0 && !attributes ? transforms[0] + transforms[7] + transforms[15] : 0;
}

/**
 * Empties a world's queue, and returns those entries in world order. It also brings all that an
 * update reads of them into the cache, in loops so short that some ten misses overlap.
 */
export function takeQueued(queue: number[], {instances, ranges}: WorldLayout): InstanceEntry[] {
  const indices = new Int32Array(queue).sort();
  queue.length = 0;
  const entries = new Array<InstanceEntry>(indices.length);
  let sum = 0;
  for (let at = 0; at < indices.length; at++) entries[at] = instances[indices[at]];
  // Where there are very many instances, most have one range.
  for (let at = 0; at < indices.length; at++) sum += +(ranges[indices[at]] === undefined);
  for (let at = 0; at < entries.length; at++) sum += touch(entries[at].placements);
  for (let at = 0; at < entries.length; at++) sum += touch(entries[at].latest);
  for (let at = 0; at < entries.length; at++) {
    const own = entries[at].ranges;
    if (own.length > 0) sum += own[0].first + own[0].smallestSize + own[0].editedIn;
  }
  prefetched[0] = sum;
  return entries;
}
