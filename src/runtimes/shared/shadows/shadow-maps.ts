import type {GpuStatistics} from '../../../device/index.ts';
import {
  areAlike,
  combine,
  merge,
  nativeBuffer,
  type Passes,
  type Resource,
  type Resources,
  SizedBuffer,
  Uniform
} from '../../gpu/index.ts';
import type {SceneStorage, SceneTables} from '../scene/scene-tables.ts';
import {TileRequests} from '../textures/tile-requests.ts';
import {CasterChanges} from './caster-changes.ts';
import {centerAndSize, originNear, poseOfView} from './framing.ts';
import {CHANGE, SHADOW_SETTINGS, type shadowBindings} from './layouts.ts';
import {PageCensus} from './page-census.ts';
import {type LightVisitor, PageChooser} from './page-chooser.ts';
import {PageRenderer} from './page-renderer.ts';
import {PageSweep} from './page-sweep.ts';
import {type Patch, ShadowLights} from './shadow-lights.ts';
import {type PoolShape, ShadowPool, shapeOfPool} from './shadow-pool.ts';
import type {ShadowJob} from './shadows.ts';

/** The near plane of the cubes, as a share of the scene's radius. */
const NEAREST_SHARE = 2 ** -30;
/** What cached pages have asked of a full pool of geometry or tiles is forgotten this often. */
const DEMAND_FRAMES = 64;

/** Virtual shadow maps: pages are drawn when pixels need them, and kept until what they show changes. */
export class ShadowMaps {
  readonly tileRequests: TileRequests;
  readonly #storage: SceneStorage;
  readonly #passes: Passes;
  readonly #chooser: PageChooser;
  readonly #renderer: PageRenderer;
  readonly #census: PageCensus;
  readonly #settings;
  readonly #changeBoxes: SizedBuffer;
  readonly #lights = new ShadowLights();
  readonly #sweep = new PageSweep();
  #casters: CasterChanges | undefined;
  #pool: ShadowPool | undefined;
  #job: ShadowJob | undefined;
  /** All that the last choice of pages depended on. */
  #inputs: unknown[] = [];
  /** The geometry and the images that provisional pages, and those that show materials, last found. */
  #offered = {geometry: [] as number[], textures: 0};
  #time = 0;
  #isAtRest = false;

  constructor(storage: SceneStorage, passes: Passes, lights: LightVisitor, pageView: object) {
    const {gpu, streamer, textures} = storage;
    this.#storage = storage;
    this.#passes = passes;
    this.#chooser = new PageChooser(gpu, lights);
    this.#renderer = new PageRenderer(gpu, streamer, pageView);
    this.#census = new PageCensus(gpu);
    this.#settings = new Uniform(gpu, SHADOW_SETTINGS);
    this.#changeBoxes = new SizedBuffer(gpu, 'changed casters');
    this.tileRequests = new TileRequests(gpu, textures);
  }

  get resources(): Resources<typeof shadowBindings> | undefined {
    return (
      this.#pool && {
        shadowSettings: this.#settings.buffer,
        shadowMaps: this.#pool.buffers.shadowMaps
      }
    );
  }

  prepare({features}: SceneTables): void {
    this.#chooser.prepare(features);
    this.#renderer.prepare(features);
  }

  render(job: ShadowJob): void {
    const {streamer, textures} = this.#storage;
    const {scene, options} = job;
    const pool = this.#poolFor(job);
    const inputs = [
      pool,
      scene,
      scene.world.version,
      scene.surfaces.shapeVersion,
      this.#geometryOnOffer,
      textures.version,
      poseOfView(job.views.views[0]),
      options === this.#job?.options ? this.#inputs.at(-1) : Object.values(options)
    ];
    this.#planSweep();
    this.#isAtRest = !this.#sweep.isUnderWay && areAlike(inputs, this.#inputs);
    this.#inputs = inputs;
    if (this.#isAtRest) this.#collectTiles(scene, true, () => {});
    else this.#drawPages(job, pool);
    this.#job = job;
    // A demand lapses unless it is renewed.
    if (!this.#isAtRest || streamer.pool.missingCount > 0 || !this.#census.isKnown)
      this.#renderer.selection.end();
    this.#census.end();
  }

  async refine(): Promise<boolean> {
    const [job, pool] = [this.#job, this.#pool];
    if (!job || !pool) return false;
    const [outcome] = await Promise.all([this.#renderer.selection.read(), this.#census.read()]);
    this.#planSweep();
    return outcome?.canImprove || this.#sweep.isUnderWay || !pool.has(this.#shapeFor(job));
  }

  async readStatistics(): Promise<Partial<GpuStatistics>> {
    if (!this.#pool) return {};
    const shadowBytes = this.#pool.buffers.shadowMaps.byteLength;
    const isAtRest = this.#isAtRest;
    const {resident, redrawn} = await this.#census.read();
    return {
      shadowBytes,
      residentShadowPageCount: resident,
      redrawnShadowPageCount: isAtRest ? 0 : redrawn
    };
  }

  shortfalls(): string[] {
    const {latest} = this.#census;
    // A pool that is about to grow is not full.
    const isAtLimit = this.#job && latest?.pageCount === this.#shapeFor(this.#job).pageCount;
    return [
      isAtLimit &&
        latest?.coarsening &&
        'the pool of shadow pages is full, so shadows are coarser; raise "shadowBudgetBytes".',
      isAtLimit &&
        latest &&
        latest.missing > latest.redrawn &&
        'there are more lights than this device can shadow; create it with RECOMMENDED_DEVICE_PROPS.',
      this.#sweep.hasFailed &&
        'the lists of shadow casters are full, so their detail is lowered; raise "maxVisibleClusters".'
    ].filter(shortfall => typeof shortfall === 'string');
  }

  destroy(): void {
    this.#casters?.close();
    const parts = [
      this.#renderer,
      this.#census,
      this.#settings,
      this.#changeBoxes,
      this.tileRequests,
      this.#pool
    ];
    for (const part of parts) part?.destroy();
  }

  /** Another whenever a provisional page could be drawn better. */
  get #geometryOnOffer(): number[] {
    return [this.#storage.streamer.pool.version, this.#renderer.selection.revision];
  }

  #planSweep(): void {
    this.#sweep.observe(this.#renderer.selection.latest);
    if (this.#census.isKnown && this.#census.latest?.overflowed) this.#sweep.catchUp();
  }

  #shapeFor({scene, gBuffer, options}: ShadowJob): PoolShape {
    return shapeOfPool(this.#storage.gpu, {
      pixelCount: gBuffer.size[0] * gBuffer.size[1],
      lights: this.#lights,
      hasSheerCasters: scene.materials.hasTranslucency,
      budgetBytes: options.shadowBudgetBytes,
      mostRequested: this.#census.mostRequested
    });
  }

  /** With the local lights in it, and no page of another world or another level of detail. */
  #poolFor(job: ShadowJob): ShadowPool {
    const {gpu} = this.#storage;
    const {scene} = job;
    const hasOtherLights = scene.lights.rows !== this.#lights.rows;
    if (hasOtherLights) this.#lights.update(scene.lights.rows);
    const shape = this.#shapeFor(job);
    const old = this.#pool;
    const pool = old?.has(shape) ? old : new ShadowPool(gpu, shape);
    this.#pool = pool;
    if (pool !== old) gpu.retire(old);
    if (pool !== old || hasOtherLights) this.#upload(pool, [this.#lights.packLocal()]);

    const detailOf = (of?: ShadowJob) => [
      of?.options.pixelError,
      of?.options.lodLevel,
      of?.options.maxVisibleClusters
    ];
    if (scene !== this.#casters?.scene || !areAlike(detailOf(job), detailOf(this.#job)))
      gpu.encoder.clearBuffer(nativeBuffer(pool.buffers.pages));
    return pool;
  }

  #upload({buffers}: ShadowPool, patches: Patch[]): void {
    for (const [address, words] of patches)
      this.#storage.gpu.uploads.write(buffers.shadowMaps, address, words);
  }

  /** Uploads the boxes of what has changed, and says which other pages are in doubt. */
  #takeChanges(scene: SceneTables, pool: ShadowPool) {
    const {gpu, streamer, textures} = this.#storage;
    if (this.#casters?.scene !== scene) {
      this.#casters?.close();
      this.#casters = new CasterChanges(scene);
    }
    const {words, hasOtherMaterials, hasOtherMeshes, hasLostStandIn} = this.#casters.take();
    if (hasLostStandIn) gpu.encoder.clearBuffer(nativeBuffer(pool.buffers.pages));
    const buffer = this.#changeBoxes.fit(words.byteLength);
    gpu.uploads.write(buffer, 0, words);

    const before = this.#offered;
    const now = {geometry: this.#geometryOnOffer, textures: textures.version};
    const isDue = ++this.#time % DEMAND_FRAMES === 0;
    this.#offered = now;
    const doubts = {
      changeCount: words.length / CHANGE.words,
      hasFinerGeometry: Number(
        hasOtherMeshes || !areAlike(now.geometry, before.geometry) || (isDue && streamer.isFull)
      ),
      hasOtherMaterials: Number(
        hasOtherMaterials || now.textures !== before.textures || (isDue && textures.isFull)
      )
    };
    return {changes: buffer, doubts};
  }

  #drawPages(
    {scene, views, gBuffer, options, lightResources, layers}: ShadowJob,
    pool: ShadowPool
  ): void {
    const {center, halfSize} = centerAndSize(scene.world.around(views.views[0].origin).bounds);
    const radius = Math.hypot(...halfSize) || 1;
    const origin = originNear(views.views[0], center);
    const {changes, doubts} = this.#takeChanges(scene, pool);
    const job = this.#renderer.begin(scene, pool, options, !doubts.hasFinerGeometry);
    this.#upload(pool, this.#lights.packSuns(origin, radius));
    this.#settings.write(
      merge(pool.shape, doubts, {
        sceneCenter: center.map((value, axis) => value - origin[axis]),
        sceneHalfSize: halfSize,
        nearest: radius * NEAREST_SHARE,
        viewError: (options.lodLevel ?? -1) < 0 ? (options.pixelError ?? 0) : 0,
        lightCount: this.#lights.rows.length,
        holdsAllRoots: Number(this.#lights.rootCount <= pool.shape.pageCount),
        layerCount: layers?.count ?? 0,
        time: this.#time,
        sweepTurn: this.#sweep.takeTurn(job.plan)
      })
    );
    this.#storage.gpu.encoder.clearBuffer(nativeBuffer(pool.buffers.requests));
    this.#census.begin(pool.shape.pageCount);

    const own = {shadowSettings: this.#settings.buffer, tallies: this.#census.buffer, changes};
    const forPages = combine(own, job.resources, pool.buffers);
    const forPixels = combine(lightResources, forPages, gBuffer.textures, {
      views: views.buffer,
      layerKeys: layers?.keys ?? changes
    });
    this.#collectTiles(scene, !doubts.hasOtherMaterials, requests =>
      this.#passes.compute('shadows', pass => {
        this.#chooser.mark(pass, forPixels, scene.features, gBuffer.size);
        this.#chooser.place(pass, forPages, pool.shape);
        this.#renderer.draw(pass, job, combine(forPages, requests), scene.features);
      })
    );
  }

  #collectTiles(
    {materials}: SceneTables,
    keeps: boolean,
    record: (requests?: Record<string, Resource>) => void
  ): void {
    if (materials.hasMasks || materials.hasTranslucency) this.tileRequests.collect(record, {keeps});
    else record();
  }
}
