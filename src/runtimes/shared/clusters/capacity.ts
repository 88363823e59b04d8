import {MAX_CLUSTER_TRIANGLES} from '../../../clusters/format.ts';
import {areAlike, type FieldValues, type Gpu, WORD_BYTES} from '../../gpu/index.ts';
import {type COUNTERS, ITEM, QUEUED_TRIANGLE_BYTES, Traversal} from './layouts.ts';

/** Beyond one cluster a placement. A 4K view at one pixel of error selects about a third of this. */
const FIRST_CLUSTER_BUDGET = 1 << 18;
const FIRST_TRIANGLE_BUDGET = 1 << 18;
const GROWTH = 4;
/** What a payload can address. */
const MAX_VISIBLE = 2 ** 32 / MAX_CLUSTER_TRIANGLES;
/** An overflow is retried at this many times the error, and at no less than `LEAST_COARSER_ERROR`. */
const COARSENING = 4;
const LEAST_COARSER_ERROR = 1;
/** No error coarsens what surrounds the camera, and one that rose for ever would take as long to fall. */
const LARGEST_ERROR = 4096;
/** A raised error comes down by this factor while the lists are emptier than `RELAXED_SHARE`. */
const RELAXATION = 0.8;
const RELAXED_SHARE = 0.4;
const NEGLIGIBLE_ERROR = 1 / 256;

export type Counters = FieldValues<(typeof COUNTERS)['declared']>;

export interface Workload {
  /** Placements times views. */
  rootCount: number;
  /** No selection is larger. */
  clusterCount: number;
  /** The most entries that one triangle takes in their queue. */
  bandCount: number;
  pixelError: number;
  maxVisibleClusters: number;
  /** Set where drawings are kept: an overflow then coarsens its own, and none that follow. */
  keepsError?: boolean;
  /** Alike for selections that should come out alike at one error. */
  subject: readonly unknown[];
}

/** The sizes of one frame's lists, and the errors that it selects at. */
export interface Plan {
  queueCapacity: number;
  visibleCapacity: number;
  triangleCapacity: number;
  pixelError: number;
  coarserPixelError: number;
  mayOverflow: boolean;
  /** Whether the lists may not grow any more. */
  isAtLimit: boolean;
  keepsError: boolean;
  subject: Workload['subject'];
  /** Counts what the planner had learnt when it made this. */
  revision: number;
}

/**
 * Sizes the lists from what earlier frames needed. The GPU mends an overflow within its frame; this
 * sees that it does not recur, with longer lists or, where there can be none, a larger error.
 */
export class CapacityPlanner {
  readonly #gpu: Gpu;
  #clusterBudget = FIRST_CLUSTER_BUDGET;
  #triangleBudget = FIRST_TRIANGLE_BUDGET;
  #leastError = 0;
  /** The error before it last came down, the clusters that it selected, and what then overflowed. */
  #relaxed: {from: number; count: number; overflowed?: Plan['subject']} = {from: 0, count: 0};
  #limit = 0;
  #revision = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Rises with what it learns. */
  get revision(): number {
    return this.#revision;
  }

  plan(workload: Workload): Plan {
    const {rootCount, clusterCount, bandCount, pixelError, maxVisibleClusters, keepsError} =
      workload;
    const largestList = this.#gpu.largestBinding / (ITEM.words * WORD_BYTES);
    // The two queues of branches share a buffer.
    const room = Math.min(Math.min(largestList, MAX_VISIBLE) - rootCount, largestList / 2);
    if (room < 1) {
      throw new Error(
        `${rootCount} placements, counted once a view, are more than this device can list.`
      );
    }
    const {budgetLimitBytes} = this.#gpu.memory;
    const affordable = Math.floor(budgetLimitBytes / (ITEM.words * WORD_BYTES));
    const limit = Math.min(maxVisibleClusters, room, affordable);
    const budget = Math.min(rootCount + this.#clusterBudget, limit);
    const mayOverflow = clusterCount > budget;
    if (!mayOverflow || limit !== this.#limit) {
      this.#leastError = 0;
      this.#relaxed.from = 0;
    }
    this.#limit = limit;

    const error = Math.max(pixelError, this.#leastError);
    return {
      queueCapacity: Math.max(Math.min(budget, clusterCount), 1),
      visibleCapacity: mayOverflow ? budget + rootCount : clusterCount,
      triangleCapacity: Math.min(
        this.#triangleBudget,
        clusterCount * MAX_CLUSTER_TRIANGLES * bandCount,
        Math.floor(budgetLimitBytes / QUEUED_TRIANGLE_BYTES)
      ),
      pixelError: error,
      coarserPixelError: Math.max(error * COARSENING, LEAST_COARSER_ERROR),
      mayOverflow,
      isAtLimit: budget === limit,
      keepsError: keepsError ?? false,
      subject: workload.subject,
      revision: this.#revision
    };
  }

  /** Learns from a frame that was made to `plan`. Returns whether the next plan will be a better one. */
  observe(plan: Plan, counters: Counters): boolean {
    const before = this.#lessons();
    if (counters.queued > plan.triangleCapacity) {
      const largest = Math.floor(this.#gpu.largestBinding / QUEUED_TRIANGLE_BYTES);
      this.#triangleBudget = Math.max(this.#triangleBudget, Math.min(2 * counters.queued, largest));
    }
    if (counters.traversal === Traversal.main) this.#relax(plan, counters);
    else if (!plan.isAtLimit)
      this.#clusterBudget = Math.max(this.#clusterBudget, plan.queueCapacity * GROWTH);
    else if (!plan.keepsError) this.#coarsen(plan);
    if (before !== this.#lessons()) this.#revision++;
    // A frame's counters may come twice, by feedback and by request, in either order.
    return this.#revision !== plan.revision;
  }

  #lessons(): string {
    return [this.#clusterBudget, this.#triangleBudget, this.#leastError].join();
  }

  #coarsen({pixelError, coarserPixelError, subject}: Plan): void {
    const relaxed = this.#relaxed;
    const wasStepTooFar = pixelError < relaxed.from;
    if (wasStepTooFar) relaxed.overflowed = subject;
    const error = wasStepTooFar ? relaxed.from : Math.min(coarserPixelError, LARGEST_ERROR);
    this.#leastError = Math.max(this.#leastError, error);
  }

  /** A step that overflowed is not tried again on the same view, which would never come to rest. */
  #relax({pixelError, queueCapacity, subject}: Plan, {large, small, deferred}: Counters): void {
    const count = large + small + deferred;
    if (count >= RELAXED_SHARE * queueCapacity || pixelError !== this.#leastError) return;
    if (count === this.#relaxed.count && areAlike(subject, this.#relaxed.overflowed)) return;
    this.#relaxed = {from: pixelError, count};
    this.#leastError = pixelError > NEGLIGIBLE_ERROR ? pixelError * RELAXATION : 0;
  }
}
