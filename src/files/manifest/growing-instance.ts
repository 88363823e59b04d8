import {checkLimit} from '../limits.ts';
import {checkPlacements, type ModelInstance} from '../model.ts';
import type {Addition, InstanceEntry} from './chunk.ts';

/** Puts the values of several runs of rising indices into the order of all those indices. */
class Merger {
  readonly count: number;
  readonly #runs: number[][];
  readonly #rankOf: Uint32Array;

  constructor(runs: number[][], limit: number) {
    this.#runs = runs;
    const end = runs.reduce((most, run) => Math.max(most, (run.at(-1) ?? -1) + 1), 0);
    if (end > limit) throw new Error('An instance has more than it declares.');
    const ranks = new Uint32Array(end);
    for (const run of runs) {
      for (const index of run) if (ranks[index]++) throw new Error('An instance repeats itself.');
    }
    let count = 0;
    for (let index = 0; index < end; index++) if (ranks[index]) ranks[index] = count++;
    this.count = count;
    this.#rankOf = ranks;
  }

  /** @param lists For each run, as many numbers an index as the others have. */
  merge(lists: ArrayLike<number>[]): Float64Array {
    const merged = new Float64Array(lists.reduce((sum, {length}) => sum + length, 0));
    const size = merged.length / this.count || 0;
    for (const [at, run] of this.#runs.entries()) {
      const list = lists[at];
      if (size % 1 !== 0 || list.length !== run.length * size) {
        throw new Error("An instance's lists do not add up.");
      }
      for (let item = 0; item < run.length; item++) {
        const to = this.#rankOf[run[item]] * size;
        for (let part = 0; part < size; part++) merged[to + part] = list[item * size + part];
      }
    }
    return merged;
  }
}

/** An instance whose surfaces and placements arrive in several chunks. */
export class GrowingInstance {
  readonly #index: number;
  readonly #entry: InstanceEntry;
  readonly #additions: Addition[] = [];
  #missingCount: number;

  constructor(index: number, entry: InstanceEntry) {
    checkLimit('placements of one instance', entry.placementCount);
    checkLimit('objects of one kind', entry.surfaceCount);
    this.#index = index;
    this.#entry = entry;
    this.#missingCount = entry.surfaceCount + entry.placementCount;
  }

  get isWhole(): boolean {
    return this.#missingCount === 0;
  }

  add(addition: Addition): void {
    if (addition.slots.length !== addition.surfaces.length) {
      throw new Error(`The surfaces of instance ${this.#index} do not add up.`);
    }
    checkPlacements(this.#index, addition.transforms);
    this.#additions.push(addition);
    this.#missingCount -= addition.slots.length + addition.placements.length;
  }

  /** What has arrived, in the order that it has in the whole instance. */
  snapshot(): ModelInstance {
    const {surfaceCount, placementCount, ...instance} = this.#entry;
    const each = <Value>(pick: (addition: Addition) => Value) => this.#additions.map(pick);
    const slots = new Merger(
      each(({slots}) => slots),
      surfaceCount
    );
    const placements = new Merger(
      each(({placements}) => placements),
      placementCount
    );
    for (const name of Object.keys(this.#additions[0]?.lists ?? {})) {
      const list = [...placements.merge(each(({lists}) => lists?.[name] ?? []))];
      instance.parameters = {...instance.parameters, [name]: list};
    }
    return {
      ...instance,
      surfaces: [...slots.merge(each(({surfaces}) => surfaces))],
      transforms: placements.merge(each(({transforms}) => transforms))
    };
  }
}
