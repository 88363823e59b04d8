import type {Buffer} from '@luma.gl/core';
import {vec3} from '@math.gl/core';
import {
  combine,
  Feedback,
  merge,
  nativeBuffer,
  type Passes,
  type Resources,
  readBuffer,
  Uniform,
  WORD_BYTES,
  Words
} from '../../gpu/index.ts';
import {
  type PatchJob,
  PatchRenderer,
  type RuntimeContext,
  type SceneTables,
  TileRequests
} from '../../shared/index.ts';
import type {IlluminationJob, Structure} from '../job.ts';
import {bufferBytes} from '../memory.ts';
import type {Ladder} from '../rays/ladder.ts';
import {CARD_BATCH, CardBudget} from './budget.ts';
import {CardPool} from './card-pool.ts';
import {CardTables} from './card-tables.ts';
import {CardChanges} from './changes.ts';
import {cardKernels, URGENCY_STEPS} from './kernels.ts';
import {
  CARD_POOL,
  CARD_TALLIES,
  CARD_TEXELS,
  type cacheBindings,
  REQUEST_SLOTS
} from './layouts.ts';
import {SharedCube} from './shared-cube.ts';

export {cacheBindings, cacheSource} from './layouts.ts';

/** In texels. It is small, since a coarse level may join the two faces of a thin wall. */
const CAPTURE_ERROR = 0.125;
/** One for each link. Each group of lights takes one of them, and at least two are left to gather light. */
const LEAST_RAYS_PER_TEXEL = 4;

type Plan = ReturnType<CardBudget['plan']> & {raysPerTexel: number};

/** The light on the world's surfaces, for rays to look up. Cards are made where rays ask for them. */
export class SurfaceCache implements Structure {
  readonly #context: RuntimeContext;
  readonly #passes: Passes;
  readonly #kernels;
  readonly #pool: CardPool;
  readonly #patches: PatchRenderer;
  readonly #tileRequests: TileRequests;
  readonly #feedback: Feedback;
  readonly #tallies: Buffer;
  readonly #settings;
  readonly #changes = new CardChanges();
  readonly #sharedCube = new SharedCube();
  #budget = new CardBudget();
  #tables: CardTables | undefined;
  #captureBytes = 0;

  constructor(context: RuntimeContext, passes: Passes) {
    const {gpu, scenes} = context;
    this.#context = context;
    this.#passes = passes;
    this.#kernels = cardKernels(gpu);
    this.#pool = new CardPool(gpu);
    this.#patches = new PatchRenderer(gpu, scenes.streamer);
    this.#tileRequests = new TileRequests(gpu, scenes.textures);
    this.#feedback = new Feedback(gpu);
    const tallyWords = CARD_TALLIES.words + URGENCY_STEPS;
    this.#tallies = gpu.createBuffer('card tallies', tallyWords * WORD_BYTES);
    this.#settings = new Uniform(gpu, CARD_POOL);
  }

  get bytes(): number {
    return this.#pool.bytes + this.#captureBytes;
  }

  get pageViews(): object[] {
    return [this.#patches];
  }

  /** Read it after `begin`. */
  get resources(): Resources<typeof cacheBindings> {
    const {cards, lists} = this.#pool;
    return {cardPool: this.#settings.buffer, cards, cardLists: lists};
  }

  prepare({features}: SceneTables): void {
    this.#patches.prepare(features);
    this.#kernels.capture(features);
    this.#kernels.queue(features);
  }

  /** Makes room for the frame's cards, and plans its work on them. */
  begin(job: IlluminationJob): Plan {
    const {scene, views} = job;
    const {gpu, scenes} = this.#context;
    const pool = this.#pool;
    const cube = this.#sharedCube;
    const tables = this.#tablesOf(scene);
    tables.update();
    const {hasWorldChanged, hasSightChanged} = this.#changes.advance(job, scenes);
    if (hasWorldChanged) this.#budget.disturb();
    if (hasSightChanged) this.#budget.lookElsewhere();
    cube.follow(scene.world.around(views.views[0].origin).bounds);

    const {HAS_EMISSION, HAS_LOCAL_LIGHTS} = scene.features;
    const raysPerTexel = LEAST_RAYS_PER_TEXEL + Number(HAS_EMISSION && HAS_LOCAL_LIGHTS);
    const plan = this.#budget.plan(job, raysPerTexel, pool.mostCardsBeside(tables));
    pool.begin(plan.capacity, tables);
    gpu.encoder.clearBuffer(nativeBuffer(this.#tallies));
    const {materials, moves, moveCount} = tables.offsets;
    this.#settings.write(
      merge(plan, pool.listAddresses, this.#changes.versions, {
        raysPerTexel,
        sharedCorner: vec3.subtract([], cube.corner, views.views[0].origin),
        sharedSide: cube.side,
        sharedVersion: cube.version,
        surfaces: pool.tableAddress,
        materials: pool.tableAddress + materials,
        moves: pool.tableAddress + moves,
        moveCount
      })
    );
    return merge(plan, {raysPerTexel});
  }

  /** @param job Has this cache's resources too. */
  update(job: IlluminationJob, plan: Plan, ladder: Ladder): void {
    this.#capture(job, plan);
    this.#light(job, plan, ladder);
    const budget = this.#budget;
    this.#feedback.record(this.#tallies, contents => observe(budget, contents));
  }

  async refine(): Promise<boolean> {
    if (!this.#tables) return false;
    const budget = this.#budget;
    const {gpu} = this.#context;
    const [contents] = await Promise.all([readBuffer(gpu, this.#tallies), this.#patches.settle()]);
    observe(budget, contents);
    return !budget.isSettled;
  }

  settleTextures(): Promise<void> {
    return this.#tileRequests.settle();
  }

  release(): void {
    this.#tables?.close();
  }

  destroy(): void {
    this.release();
    const buffers = [this.#feedback, this.#tallies, this.#settings];
    for (const part of [this.#pool, this.#patches, this.#tileRequests, ...buffers]) part.destroy();
  }

  /** Cards belong to one world. */
  #tablesOf(scene: SceneTables): CardTables {
    if (this.#tables?.scene === scene) return this.#tables;
    this.release();
    this.#pool.clear();
    this.#budget = new CardBudget();
    this.#tables = new CardTables(scene);
    return this.#tables;
  }

  #capture(job: IlluminationJob, plan: Plan): void {
    const {scene, options} = job;
    const {keepsPages, keepsTiles} = this.#changes;
    const patches = this.#patches.begin({
      scene,
      mostPatches: plan.mostTurns,
      pixelError: CAPTURE_ERROR,
      lodLevel: options.lodLevel > 0 ? options.lodLevel : -1,
      keepsDemand: keepsPages
    });
    const record = (requests: object) =>
      this.#passes.compute('cardCapture', pass => {
        this.#schedule(pass, job, patches);
        this.#patches.draw(pass, patches, scene.features);
        const resources = combine(patches.resources, requests, {cards: this.#pool.cards});
        this.#kernels.capture(scene.features).dispatch(pass, resources, plan.turnCount);
      });
    this.#tileRequests.collect(record, {keeps: keepsTiles});
    this.#patches.end();
    const {views, pixels, queue, visible} = patches.resources;
    this.#captureBytes = bufferBytes([views, pixels, queue, visible] as Buffer[]);
  }

  #schedule(pass: GPUComputePassEncoder, job: IlluminationJob, patches: PatchJob): void {
    const {review, admit, choose} = this.#kernels;
    const {counters, views: patchViews} = patches.resources;
    const own = {tallies: this.#tallies, counters, patchViews};
    const resources = combine(job.resources, own);
    const batches = this.#pool.capacity / CARD_BATCH;
    review.dispatch(pass, resources, batches);
    admit.dispatch(pass, resources, REQUEST_SLOTS / CARD_BATCH);
    choose.dispatch(pass, resources, batches);
  }

  #light(job: IlluminationJob, {turnCount, raysPerTexel}: Plan, ladder: Ladder): void {
    const {queue, light} = this.#kernels;
    const {rays, trace} = ladder.batchOf(turnCount * raysPerTexel * CARD_TEXELS);
    const resources = combine(job.resources, {rays});
    this.#passes.compute('cardLighting', pass => {
      queue(job.scene.features).dispatch(pass, resources, turnCount);
      trace(pass);
      light.dispatch(pass, resources, turnCount);
    });
  }
}

function observe(budget: CardBudget, contents: ArrayBuffer): void {
  budget.observe(CARD_TALLIES.read(new Words(new Uint32Array(contents)), 0));
}
