import {vec3} from '@math.gl/core';
import type {Vector3} from '../../../device/index.ts';
import {type Block, type Gpu, Heap, merge, WORD_BYTES} from '../../gpu/index.ts';
import type {
  FieldDetail,
  MeshField,
  PageStreamer,
  PooledMesh,
  SceneTables
} from '../../shared/index.ts';
import type {Focus, IlluminationJob} from '../job.ts';
import {
  cutOf,
  detailOf,
  draftOf,
  previewOf,
  sizeOf,
  triangleCountOf,
  weightOf,
  willDo
} from './detail.ts';
import {type BuildRequest, FieldBuilds} from './field-builds.ts';
import {PageWishes} from './page-wishes.ts';
import type {FieldQuality} from './quality.ts';

/** In one frame, unless it is refining: the meshes whose detail is reviewed, and those that are cut. */
const REVIEWS_PER_FRAME = 32;
const CUTS_PER_FRAME = 32;
/** A review looks at every range, so moves start one only after a frame for so many of those. */
const RANGES_PER_FRAME = 512;
/** Until a mesh has kept its pose for so many frames it gets drafts, of which so many are built at once. */
const STILL_FRAMES = 8;
const MOST_DRAFTS = 4;
/** A cut has at most one triangle for this many words that its field may take, and keeps within these. */
const WORDS_PER_TRIANGLE = 4;
const [FEWEST_TRIANGLES, MOST_TRIANGLES] = [256, 128_000];
/** Whatever their weights, meshes share this much of the memory evenly. */
const EVEN_SHARE = 1 / 2;

/** A field that is on the GPU. */
export interface ResidentField extends Omit<MeshField, 'words'> {
  block: Block;
  /** The mesh's `deformationVersion` and the origin of its grid, as they were when it was ordered. */
  pose: number;
  origin: Vector3;
}

interface Order extends Pick<ResidentField, 'pose' | 'origin'> {
  detail: FieldDetail;
  triangleCount: number;
  isDraft: boolean;
  isDone: boolean;
  isExact: boolean;
}

interface Entry {
  mesh: PooledMesh;
  size: number;
  slots: number[];
  wanted?: FieldDetail;
  weight: number;
  field?: ResidentField;
  /** What it has or is about to have. */
  order?: Order;
  /** Its latest, and the frame that brought that. */
  pose: number;
  posedAt: number;
}

/** Keeps a distance field for each mesh of a world, as fine as the focus and the memory allow. */
export class MeshFields {
  /** How many meshes have had their first field. */
  arrivalCount = 0;
  readonly heap: Heap;
  readonly wishes: PageWishes<Entry>;
  readonly #builds: FieldBuilds;
  #entries = new Map<PooledMesh, Entry>();
  #meshes: unknown;
  #totalWeight = 0;
  /** Those whose wanted detail is to be found anew, and what it was last found for. */
  #unreviewed: Entry[] = [];
  #reviewed: (Focus & {quality: FieldQuality; frameIndex: number; version: number}) | undefined;
  readonly #outdated = new Set<Entry>();
  #arrivals: {entry: Entry; order: Order; field: MeshField | undefined}[] = [];
  #changedSlots: number[] = [];
  #shapeVersion = 0;
  #draftCount = 0;

  constructor(gpu: Gpu, streamer: PageStreamer) {
    this.heap = new Heap(gpu, 'mesh fields');
    this.wishes = new PageWishes(streamer);
    this.#builds = new FieldBuilds(gpu, streamer.pool);
  }

  fieldOf(mesh: PooledMesh | undefined): ResidentField | undefined {
    return mesh && this.#entries.get(mesh)?.field;
  }

  /** Returns the slots whose meshes have another field or pose. The heap is yet to be flushed. */
  update(job: IlluminationJob, quality: FieldQuality): number[] {
    this.#followMeshes(job.scene);
    this.#followPoses(job);
    this.#install();
    this.#review(job, quality);
    for (const entry of this.wishes.takeAnswered()) this.#outdated.add(entry);
    if (this.#outdated.size > 0) this.#order(job, quality);
    this.wishes.publish();
    return this.#changedSlots.splice(0);
  }

  /** Resolves to whether another update would bring better fields. */
  async refine(): Promise<boolean> {
    await this.#builds.finish();
    return this.#arrivals.length + this.#outdated.size > 0 || this.wishes.isWaiting;
  }

  release(): void {
    for (const entry of this.#entries.values()) this.#drop(entry);
    this.#entries.clear();
    this.wishes.publish();
  }

  destroy(): void {
    this.#builds.destroy();
    this.heap.destroy();
  }

  #followMeshes({surfaces: {meshes}}: SceneTables): void {
    if (meshes === this.#meshes) return;
    this.#meshes = meshes;
    const before = this.#entries;
    this.#entries = new Map();
    for (const [slot, mesh] of meshes.entries()) {
      if (!mesh) continue;
      const pose = mesh.deformationVersion;
      const entry = this.#entries.get(mesh) ??
        before.get(mesh) ?? {mesh, size: sizeOf(mesh), slots: [], weight: 0, pose, posedAt: 0};
      if (!this.#entries.has(mesh)) entry.slots = [];
      entry.slots.push(slot);
      this.#entries.set(mesh, entry);
    }
    for (const [mesh, entry] of before) if (!this.#entries.has(mesh)) this.#drop(entry);
    this.#unreviewed = [];
    this.#reviewed = undefined;
  }

  #drop(entry: Entry): void {
    this.heap.free(entry.field?.block);
    entry.field = entry.order = undefined;
    this.#totalWeight -= entry.weight;
    this.#outdated.delete(entry);
    this.wishes.forget(entry);
  }

  /** The field of an earlier pose stays until the next comes: without it, light would pass a waving wall. */
  #followPoses({scene: {surfaces}, frameIndex}: IlluminationJob): void {
    if (surfaces.shapeVersion === this.#shapeVersion) return;
    this.#shapeVersion = surfaces.shapeVersion;
    for (const {pooled} of surfaces.deformed.values()) {
      const entry = this.#entries.get(pooled);
      if (!entry || entry.pose === pooled.deformationVersion) continue;
      entry.pose = pooled.deformationVersion;
      entry.posedAt = frameIndex;
      this.#changedSlots.push(...entry.slots);
      if (entry.wanted) this.#outdated.add(entry);
    }
  }

  #install(): void {
    for (const {entry, order, field} of this.#arrivals.splice(0)) {
      if (order.isDraft) this.#draftCount--;
      if (order !== entry.order) continue;
      Object.assign(order, {isDone: true, isExact: field?.isExact ?? false});
      this.#replaceField(entry, order, field);
      if (!this.#isUpToDate(entry) || this.wishes.has(entry)) this.#outdated.add(entry);
    }
  }

  #replaceField(entry: Entry, {pose, origin}: Order, field: MeshField | undefined): void {
    if (field && !entry.field) this.arrivalCount++;
    this.heap.free(entry.field?.block);
    entry.field = undefined;
    this.#changedSlots.push(...entry.slots);
    const block = field && this.heap.allocate(field.words.length);
    if (!block) return;
    const {words, ...rest} = field;
    this.heap.write(block.address, words);
    entry.field = {...rest, block, pose, origin};
  }

  #isUpToDate({order, wanted, size, pose}: Entry): boolean {
    if (order?.pose !== pose || order.isDraft) return false;
    return order.isExact || willDo(order.detail, wanted as FieldDetail, size);
  }

  /** Goes through the meshes, a few in a frame, whenever the focus or the placements have moved. */
  #review(
    {scene: {world}, focus, frameIndex, isRefining}: IlluminationJob,
    quality: FieldQuality
  ): void {
    const last = this.#reviewed;
    const pause = Math.floor(world.layout.ranges.length / RANGES_PER_FRAME);
    const heedsMoves = isRefining || frameIndex > (last?.frameIndex ?? 0) + pause;
    const isDue =
      last?.radius !== focus.radius ||
      last.quality !== quality ||
      vec3.distance(last.center, focus.center) > focus.radius ||
      (heedsMoves && world.changesSince(last.version).transforms);
    if (isDue && (isRefining || this.#unreviewed.length === 0)) {
      this.#unreviewed = [...this.#entries.values()];
      this.#reviewed = merge(focus, {quality, frameIndex, version: world.version});
    } else if (last && heedsMoves && !isDue) last.version = world.version;

    // Memory is shared by weight, so after a change of meshes all are weighed at once.
    for (const entry of this.#unreviewed.splice(isRefining || !last ? 0 : -REVIEWS_PER_FRAME)) {
      if ((entry.order?.isExact && entry.pose === 0) || (!last && entry.wanted && !isRefining))
        continue;
      const surfaces = entry.slots.map(slot => world.layout.surfaces[slot]);
      entry.wanted = detailOf(entry.mesh, world.layout, surfaces, focus, quality.tolerance);
      this.#totalWeight -= entry.weight;
      entry.weight = weightOf(entry.mesh, entry.wanted);
      this.#totalWeight += entry.weight;
      if (!this.#isUpToDate(entry)) this.#outdated.add(entry);
    }
  }

  #order(job: IlluminationJob, {meshBytes}: FieldQuality): void {
    const {frameIndex, isRefining} = job;
    const requests: BuildRequest[] = [];
    let cutCount = 0;
    for (const entry of this.#outdated) {
      const isDraft = !isRefining && entry.pose > 0 && frameIndex < entry.posedAt + STILL_FRAMES;
      const hasDraft = entry.order?.pose === entry.pose;
      if (isDraft && (hasDraft || this.#draftCount === MOST_DRAFTS)) continue;
      if (!isRefining && cutCount++ === CUTS_PER_FRAME) break;
      this.#outdated.delete(entry);
      // It is looked at again when the field that is being built arrives.
      if (entry.order?.isDone === false) continue;
      const request = this.#requestOf(entry, job, meshBytes / WORD_BYTES, isDraft);
      if (request) requests.push(request);
    }
    this.#builds.start(requests);
  }

  /** None if the field is as good as the pages allow, or if it will do until more of them have come. */
  #requestOf(
    entry: Entry,
    {scene, isRefining}: IlluminationJob,
    allWords: number,
    isDraft: boolean
  ): BuildRequest | undefined {
    let detail = entry.wanted as FieldDetail;
    if (isDraft) detail = draftOf(detail);
    if (!entry.order && !isRefining) detail = previewOf(detail, entry.size);
    const share =
      EVEN_SHARE / this.#entries.size + ((1 - EVEN_SHARE) * entry.weight) / this.#totalWeight;
    const room = allWords - this.heap.usedBytes / WORD_BYTES + (entry.field?.block.length ?? 0);
    const mostWords = Math.min(share * allWords, room);
    const mostTriangles = Math.max(mostWords / WORDS_PER_TRIANGLE, FEWEST_TRIANGLES);
    const cut = cutOf(entry.mesh, detail, Math.min(mostTriangles, MOST_TRIANGLES));
    const triangleCount = triangleCountOf(cut);
    if (this.wishes.note(entry, cut) && entry.order && !isDraft) return undefined;
    if (this.#isUpToDate(entry) && triangleCount <= (entry.order?.triangleCount ?? 0)) {
      return undefined;
    }
    const origin = scene.surfaces.originOf(entry.slots[0]);
    const {pose} = entry;
    const order = {detail, triangleCount, pose, origin, isDraft, isDone: false, isExact: false};
    if (isDraft) this.#draftCount++;
    entry.order = order;
    return {cut, detail, mostWords, receive: field => this.#arrivals.push({entry, order, field})};
  }
}
