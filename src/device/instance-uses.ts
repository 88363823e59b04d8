// Each instance leads to its entries in all committed worlds. In a large world, a commit's cost is
// that of its cache misses, and looking the instance up in a table would double them.

import {ANARIInstance} from '../objects/instance.ts';
import type {InstanceEntry, WorldLayout} from './world-layout.ts';

/** Its others follow through `earlierUse`. */
export function lastUseOf(instance: ANARIInstance): InstanceEntry | undefined {
  return ANARIInstance.lastUseOf(instance) as InstanceEntry | undefined;
}

export function addUse(entry: InstanceEntry): void {
  if (!entry.instance) return;
  entry.earlierUse = lastUseOf(entry.instance);
  ANARIInstance.setLastUse(entry.instance, entry);
}

export function removeUse(entry: InstanceEntry): void {
  if (!entry.instance) return;
  let later = lastUseOf(entry.instance);
  if (later === entry) ANARIInstance.setLastUse(entry.instance, entry.earlierUse);
  else {
    while (later && later.earlierUse !== entry) later = later.earlierUse;
    if (later) later.earlierUse = entry.earlierUse;
  }
  entry.earlierUse = undefined;
}

/** Commits are passed on in batches of up to so many, as a short loop waits for many misses at once. */
const BATCH_LENGTH = 1024;

/** Queues the entries of the instances that are committed, each in its own world. */
export class InstanceCommits {
  #uses: InstanceEntry[] = [];

  note(instance: ANARIInstance): void {
    const use = lastUseOf(instance);
    if (use && this.#uses.push(use) === BATCH_LENGTH) this.flush();
  }

  /** Call it before any world is updated or closed. */
  flush(): void {
    if (this.#uses.length === 0) return;
    for (const last of this.#uses) {
      for (let use: InstanceEntry | undefined = last; use; use = use.earlierUse) {
        if (!use.isQueued) use.queue.push(use.index);
        use.isQueued = true;
      }
    }
    this.#uses = [];
  }
}

/** Holds what `takeQueued` has read, or the compiler would drop the reads. */
const prefetched = new Float64Array(1);

/**
 * Empties a world's queue, and returns those entries in world order. It also brings all that an
 * update reads of them into the cache, in loops so short that some ten misses overlap.
 */
export function takeQueued(queue: number[], {instances}: WorldLayout): InstanceEntry[] {
  const indices = new Int32Array(queue).sort();
  queue.length = 0;
  const entries = new Array<InstanceEntry>(indices.length);
  let sum = 0;
  for (let at = 0; at < indices.length; at++) {
    entries[at] = instances[indices[at]];
    entries[at].isQueued = false;
  }
  for (let at = 0; at < entries.length; at++) {
    const {transforms, attributes} = entries[at].placements;
    if (transforms.length > 0 && !attributes) sum += transforms[0] + transforms[7] + transforms[15];
  }
  for (let at = 0; at < entries.length; at++) {
    const own = entries[at].ranges;
    if (own.length > 0) sum += own[0].smallestSize + own[0].editedIn;
  }
  prefetched[0] = sum;
  return entries;
}
