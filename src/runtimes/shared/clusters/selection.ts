import type {Buffer} from '@luma.gl/core';
import {
  BufferUsage,
  combine,
  Feedback,
  type Gpu,
  nativeBuffer,
  readBuffer,
  SizedBuffer,
  Uniform,
  WORD_BYTES,
  Words
} from '../../gpu/index.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import type {View} from '../view/view.ts';
import {CapacityPlanner, type Counters, type Plan} from './capacity.ts';
import type {TargetShape} from './cluster-target.ts';
import {
  COUNTERS,
  DRAW_BYTES,
  FINE_SNAPPING,
  FIRST_PAGE_COUNTER,
  ITEM,
  SETTINGS,
  SURFACE_SETS,
  type SurfaceSet
} from './layouts.ts';
import {BAND_ROWS, THREAD_LIMIT} from './limits.ts';

export interface ClusterOptions {
  pixelError: number;
  /** -1 selects by `pixelError`. */
  lodLevel: number;
  occlusionCulling: boolean;
  softwareRasterLimit: number;
  /** The most pixels across that one thread scans. Unset, what suits a plain pixel. */
  threadRasterLimit?: number;
  maxVisibleClusters: number;
}

export interface SelectionRequest {
  scene: SceneTables;
  options: ClusterOptions;
  surfaces: SurfaceSet;
  views: Buffer;
  /** The most that there may be, where a kernel makes them. */
  viewCount: number;
  target: TargetShape;
  hasPreviousDepth: boolean;
  /** The same views, where the host makes them. */
  cameras?: readonly View[];
  /** Set where a kernel makes the views, and what they show is kept from frame to frame. */
  cache?: {
    /** Whether the pages that earlier selections wanted are still wanted. */
    keepsDemand: boolean;
    /** Whether each view shows one placement. */
    hasPatches?: boolean;
  };
}

/** How a selection went. */
export interface SelectionOutcome {
  plan: Plan;
  counters: Counters;
  /** Whether the next plan will be a better one. */
  canImprove: boolean;
}

const ITEM_BYTES = ITEM.words * WORD_BYTES;
/** Of the many small views that a kernel makes, a placement is taken to be in no more than this. */
const MADE_VIEWS_PER_PLACEMENT = 16;

/** The lists that culling fills. It learns how long they must be, and tells the streamer what is wanted. */
export class ClusterSelection {
  /** Of the selection that was read last. */
  latest: SelectionOutcome | undefined;
  readonly #gpu: Gpu;
  readonly #streamer: PageStreamer;
  readonly #pageView: object;
  readonly #planner: CapacityPlanner;
  readonly #feedback: Feedback;
  readonly #settings;
  readonly #draws: Buffer;
  readonly #lists;
  #last: {plan: Plan; counters: Buffer; pageCount: number} | undefined;

  /** @param pageView The key under which it asks the streamer for pages. */
  constructor(gpu: Gpu, streamer: PageStreamer, pageView: object) {
    this.#gpu = gpu;
    this.#streamer = streamer;
    this.#pageView = pageView;
    this.#planner = new CapacityPlanner(gpu);
    this.#feedback = new Feedback(gpu);
    this.#settings = new Uniform(gpu, SETTINGS);
    this.#draws = gpu.createBuffer('hardware draws', 2 * DRAW_BYTES, BufferUsage.indirect);
    this.#lists = {
      counters: new SizedBuffer(gpu, 'cluster counters'),
      queue: new SizedBuffer(gpu, 'branch queues'),
      deferred: new SizedBuffer(gpu, 'deferred records'),
      visible: new SizedBuffer(gpu, 'visible clusters')
    };
  }

  get lastPlan(): Plan | undefined {
    return this.#last?.plan;
  }

  /** Rises when the lists have been found too short. */
  get revision(): number {
    return this.#planner.revision;
  }

  /** Sizes and clears the lists. Call it between passes. */
  begin(request: SelectionRequest) {
    const {scene, options, viewCount, cache} = request;
    const {pool} = this.#streamer;
    const plan = this.#plan(request);
    const pageCount = pool.missingCount > 0 ? pool.pageNumberCount : 0;
    const pagesEnd = FIRST_PAGE_COUNTER + pageCount;
    const viewCounters = cache && pageCount > 0 ? viewCount : 0;
    this.#writeSettings(request, plan, pageCount > 0, viewCounters > 0 ? pagesEnd : 0);

    const lists = this.#lists;
    const own = {
      views: request.views,
      settings: this.#settings.buffer,
      draws: this.#draws,
      pyramid: request.target.pyramid.texture,
      counters: lists.counters.fit((pagesEnd + viewCounters) * WORD_BYTES),
      queue: lists.queue.fit(2 * plan.queueCapacity * ITEM_BYTES),
      deferred: lists.deferred.fit(options.occlusionCulling ? plan.queueCapacity * ITEM_BYTES : 0),
      visible: lists.visible.fit(plan.visibleCapacity * ITEM_BYTES)
    };
    const counters = nativeBuffer(own.counters);
    if (cache?.keepsDemand && pageCount > 0) {
      this.#gpu.encoder.clearBuffer(counters, 0, FIRST_PAGE_COUNTER * WORD_BYTES);
      this.#gpu.encoder.clearBuffer(counters, pagesEnd * WORD_BYTES);
    } else this.#gpu.encoder.clearBuffer(counters);

    this.#last = {plan, counters: own.counters, pageCount};
    return {
      plan,
      resources: combine(scene.resources, own),
      placementCount: scene.world.layout.placementCount,
      viewCount,
      depth: scene.surfaces.depth
    };
  }

  /** Has the counters read back later. Call it after the passes, and to renew a demand that stands. */
  end(): void {
    const last = this.#last;
    if (last) this.#feedback.record(last.counters, contents => this.#learn(last, contents));
  }

  /** Submits, and waits for the last selection's counters. */
  async read(): Promise<SelectionOutcome | undefined> {
    const last = this.#last;
    return last && this.#learn(last, await readBuffer(this.#gpu, last.counters));
  }

  destroy(): void {
    this.#streamer.forget(this.#pageView);
    const lists = Object.values(this.#lists);
    for (const resource of [this.#feedback, this.#settings, this.#draws, ...lists])
      resource.destroy();
  }

  #plan({scene, options, viewCount, target, cameras = [], cache}: SelectionRequest): Plan {
    const {placementCount} = scene.world.layout;
    const {placedClusterCount} = scene.surfaces;
    // Not the matrices, which have each frame's jitter in them.
    const aims = cameras.map(({origin, forward, pixelsPerUnit}) => [
      origin,
      forward,
      pixelsPerUnit
    ]);
    const mostRoots = this.#gpu.largestBinding / ITEM_BYTES / 2;
    const cachedRoots = cache?.hasPatches ? viewCount : placementCount * MADE_VIEWS_PER_PLACEMENT;
    const mostRows = Math.min(options.softwareRasterLimit + 1, target.size[1]);
    return this.#planner.plan({
      pixelError: options.pixelError,
      maxVisibleClusters: options.maxVisibleClusters,
      rootCount: cache ? Math.min(cachedRoots, mostRoots) : placementCount * viewCount,
      clusterCount: placedClusterCount * viewCount,
      bandCount: Math.ceil(mostRows / BAND_ROWS),
      keepsError: cache !== undefined,
      subject: [aims, options.lodLevel, placedClusterCount]
    });
  }

  #writeSettings(
    {options, surfaces, target, hasPreviousDepth, cache}: SelectionRequest,
    plan: Plan,
    requestsPages: boolean,
    firstViewCounter: number
  ): void {
    this.#settings.write({
      queueCapacity: plan.queueCapacity,
      visibleCapacity: plan.visibleCapacity,
      triangleCapacity: plan.triangleCapacity,
      pixelError: plan.pixelError,
      coarserPixelError: plan.coarserPixelError,
      viewportCenter: target.viewport.center,
      clipPerPixel: target.viewport.clipPerPixel,
      snapping: FINE_SNAPPING,
      targetWidth: target.size[0],
      targetHeight: target.size[1],
      pixelWords: target.pixelWords,
      softwareLimit: Math.min(options.softwareRasterLimit, target.viewport.guard),
      threadLimit: options.threadRasterLimit ?? THREAD_LIMIT,
      // A forced level that does not fit gives way to an error that does.
      level: plan.pixelError > options.pixelError ? -1 : options.lodLevel,
      cullsOccluded: Number(options.occlusionCulling),
      hasPreviousDepth: Number(options.occlusionCulling && hasPreviousDepth),
      hasPatches: Number(cache?.hasPatches ?? false),
      requestsPages: Number(requestsPages),
      surfaces: SURFACE_SETS.indexOf(surfaces),
      firstViewCounter
    });
  }

  #learn(
    {plan, pageCount}: {plan: Plan; pageCount: number},
    contents: ArrayBuffer
  ): SelectionOutcome {
    const words = new Words(new Uint32Array(contents));
    const counters = COUNTERS.read(words, 0);
    const urgencies = words.f32.subarray(FIRST_PAGE_COUNTER, FIRST_PAGE_COUNTER + pageCount);
    this.#streamer.demand(this.#pageView, urgencies);
    this.latest = {plan, counters, canImprove: this.#planner.observe(plan, counters)};
    return this.latest;
  }
}
