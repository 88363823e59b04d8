import {vec3} from '@math.gl/core';
import {type Span, type Vector3, visitParts} from '../../../device/index.ts';
import {areAlike, type Gpu, WORD_BYTES, type Words} from '../../gpu/index.ts';
import type {PooledMesh} from '../geometry/page-pool.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import {levelAt} from '../geometry/resident-cut.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import type {View} from '../view/view.ts';
import {type ClusterTrees, wordsOfTrees} from './cluster-trees.ts';
import {MeshTree, type Selection, type Tolerance} from './mesh-tree.ts';
import {MOST_PIXELS, Sight} from './sight.ts';

/** Cuts that could only be better wait this many times as long as the last ones took to make. */
const PATIENCE = 8;
/** Of the trees' buffer. The rest allows for gaps. */
const USABLE_SHARE = 0.9;
/** The error that the first step of coarsening gives. Each further step multiplies it by √2. */
const FIRST_RAISED_ERROR = 1 / 32;

export interface CutRequest extends Tolerance {
  scene: SceneTables;
  view: View;
  /** For the trees of these cuts. */
  budgetBytes: number;
  /** The placements that have moved or changed their visibility, or `all` in a new layout. */
  moved: readonly Span[] | 'all';
  /** Whether to select now, and as if afresh. */
  isUrgent: boolean;
}

interface Entry {
  tree: MeshTree;
  slots: number[];
  /** What its cut was selected with: the mesh's version, and where the camera was and may go. */
  meshVersion: number;
  eye: Vector3;
  leeway: number;
  sight?: Sight;
}

/** Chooses each mesh's cut for one frame, keeps their trees within a budget, and asks for pages. */
export class MeshCuts {
  /** Rises whenever a surface's root is another. */
  version = 0;
  /** The error that the cuts were selected at, which a full budget raises. */
  pixelError = 0;
  readonly #gpu: Gpu;
  readonly #trees: ClusterTrees;
  readonly #streamer: PageStreamer;
  #entries = new Map<PooledMesh, Entry>();
  readonly #outdated = new Set<Entry>();
  #surfaces: unknown;
  #settings: unknown[] = [];
  #treesVersion = 0;
  /** Those whose cuts depend on where their placements and the camera are. */
  #sighted: Entry[] = [];
  #coarsening = 0;
  #notBefore = 0;
  #demand = new Float32Array(0);

  constructor(gpu: Gpu, trees: ClusterTrees, streamer: PageStreamer) {
    this.#gpu = gpu;
    this.#trees = trees;
    this.#streamer = streamer;
  }

  get isCoarsened(): boolean {
    return this.#coarsening > 0;
  }

  get trees(): MeshTree[] {
    return Array.from(this.#entries.values(), ({tree}) => tree);
  }

  treeOf(mesh: PooledMesh | undefined): MeshTree | undefined {
    return mesh && this.#entries.get(mesh)?.tree;
  }

  /** Leaves every mesh with an assembled tree. The heap is yet to be flushed. */
  update(request: CutRequest): void {
    let mustSelect = this.#followSurfaces(request.scene);
    this.#trees.build();
    mustSelect = this.#findOutdated(request) || mustSelect;
    const start = performance.now();
    if (mustSelect || (this.#outdated.size > 0 && start >= this.#notBefore)) {
      this.#selectWithinBudget(request);
      this.#notBefore = start + (performance.now() - start) * PATIENCE;
    }
    if (this.#streamer.pool.missingCount > 0) this.#streamer.demand(this, this.#demand);
  }

  /** Gives up the room of all trees. The next update selects and assembles them again. */
  vacate(): void {
    for (const tree of this.trees) tree.free();
    this.#trees.sweep();
    this.#outdateAll();
    this.#settings = [];
  }

  free(): void {
    for (const entry of this.#entries.values()) this.#drop(entry);
    this.#entries.clear();
    this.#trees.sweep();
    this.#streamer.forget(this);
  }

  /** Returns whether the meshes are others. */
  #followSurfaces({surfaces: {meshes}, world}: SceneTables): boolean {
    if (meshes === this.#surfaces) return false;
    this.#surfaces = meshes;
    const before = this.#entries;
    this.#entries = new Map();
    for (const [slot, mesh] of meshes.entries()) {
      if (!mesh || world.layout.surfaces[slot].geometry.sphereList) continue;
      const entry = this.#entries.get(mesh) ?? before.get(mesh) ?? this.#add(mesh);
      if (!this.#entries.has(mesh)) entry.slots = [];
      entry.slots.push(slot);
      this.#entries.set(mesh, entry);
    }
    for (const [mesh, entry] of before) if (!this.#entries.has(mesh)) this.#drop(entry);
    this.version++;
    return true;
  }

  #add(mesh: PooledMesh): Entry {
    const tree = new MeshTree(this.#trees, this.#trees.meshes.acquire(mesh));
    const entry: Entry = {tree, slots: [], meshVersion: -1, eye: [0, 0, 0], leeway: Infinity};
    this.#outdated.add(entry);
    return entry;
  }

  #drop(entry: Entry): void {
    entry.tree.free();
    this.#outdated.delete(entry);
    this.#trees.meshes.release(entry.tree.mesh.pooled);
  }

  /** Returns whether any of them cannot wait. */
  #findOutdated(request: CutRequest): boolean {
    const {scene, view, pixelError, lodLevel, budgetBytes, moved, isUrgent} = request;
    const isSighted = this.#needsSight(pixelError) || this.isCoarsened;
    const lens = isSighted ? [view.perspective, view.pixelsPerUnit] : [];
    const settings = [pixelError, lodLevel, budgetBytes, lens];
    const hasOtherSettings = !areAlike(settings, this.#settings);
    let cannotWait = hasOtherSettings || isUrgent;
    if (hasOtherSettings || (isSighted && isUrgent)) this.#outdateAll();
    this.#settings = settings;

    if (isSighted) {
      if (moved === 'all') this.#outdateAll();
      else this.#outdateMoved(scene, moved);
    }
    for (const entry of this.#sighted) {
      const isCurrent = this.#entries.get(entry.tree.mesh.pooled) === entry;
      if (isCurrent && vec3.distance(entry.eye, view.origin) > entry.leeway)
        this.#outdated.add(entry);
    }
    if (this.#treesVersion === this.#trees.version) return cannotWait;
    this.#treesVersion = this.#trees.version;
    for (const entry of this.#entries.values()) {
      if (entry.meshVersion === entry.tree.mesh.version) continue;
      this.#outdated.add(entry);
      cannotWait ||= entry.tree.isBroken;
    }
    return cannotWait;
  }

  #outdateMoved({world: {layout}, surfaces}: SceneTables, moved: readonly Span[]): void {
    visitParts(layout, moved, range => {
      const mesh = surfaces.meshes[range.surface];
      const entry = mesh && this.#entries.get(mesh);
      if (!entry || this.#outdated.has(entry)) return;
      if (entry.sight?.isUpsetBy(range.owner) ?? true) this.#outdated.add(entry);
    });
  }

  #outdateAll(): void {
    for (const entry of this.#entries.values()) this.#outdated.add(entry);
  }

  /** At full detail, with every page at hand, the camera has no say. */
  #needsSight(pixelError: number): boolean {
    return pixelError > 0 || this.#streamer.pool.missingCount > 0;
  }

  /** Finds the least coarsening at which the trees fit, and assembles them. */
  #selectWithinBudget(request: CutRequest): void {
    const sights = new Map<Entry, Sight>();
    const room = this.#roomInWords();
    const fits = ({words, sharedWords}: {words: number; sharedWords: number}) =>
      words * WORD_BYTES <= request.budgetBytes && words - sharedWords <= room;
    const selectAt = (coarsening: number) => this.#select(request, coarsening, sights);
    if (this.isCoarsened) this.#outdateAll();

    let chosen = selectAt(this.#coarsening);
    while (fits(chosen) && chosen.coarsening > 0) {
      const finer = selectAt(chosen.coarsening - 1);
      if (!fits(finer)) break;
      chosen = finer;
    }
    while (!fits(chosen) && !chosen.isCoarsest) {
      this.#outdateAll();
      chosen = selectAt(chosen.coarsening + 1);
    }
    while (!this.#assemble(chosen.selections)) {
      if (chosen.isCoarsest) {
        throw new Error(
          `The coarsest levels of ${this.#entries.size} meshes and the world's placements need more than ` +
            `the ${this.#gpu.largestBinding} bytes that one buffer may hold on this device; ` +
            'create it with RECOMMENDED_DEVICE_PROPS.'
        );
      }
      this.#outdateAll();
      chosen = selectAt(chosen.coarsening + 1);
    }
    this.#coarsening = chosen.coarsening;
    this.pixelError = chosen.pixelError;
    this.#noteSelected(request.view, sights);
  }

  #roomInWords(): number {
    const ownWords = this.trees.reduce((sum, {selection}) => sum + selection.words, 0);
    const freeBytes = this.#gpu.largestBinding * USABLE_SHARE - this.#trees.heap.usedBytes;
    return ownWords + freeBytes / WORD_BYTES;
  }

  #select(request: CutRequest, coarsening: number, sights: Map<Entry, Sight>) {
    const raised = Math.max(request.pixelError, FIRST_RAISED_ERROR) * Math.SQRT2 ** coarsening;
    const tolerance = coarsening > 0 ? {pixelError: raised, lodLevel: -1} : request;
    const {surfaces} = request.scene.world.layout;
    const selections = new Map<MeshTree, Selection>();
    let words = 0;
    // Of the pages that only other frames have on the GPU, and so take no more room.
    let sharedWords = 0;
    for (const entry of this.#entries.values()) {
      const {tree, slots} = entry;
      if (this.#outdated.has(entry)) {
        const {pooled} = tree.mesh;
        if (this.#needsSight(tolerance.pixelError) && pooled.pageCount > 1 && !sights.has(entry)) {
          const placed = slots.map(slot => surfaces[slot]);
          sights.set(entry, new Sight(pooled, tree.rootWords, placed, request.view));
        }
        // The host has the errors of the rest pose, which say nothing of another.
        const isExact = pooled.deformationVersion > 0 && coarsening === 0;
        const own = isExact ? {pixelError: 0, lodLevel: request.lodLevel} : tolerance;
        selections.set(tree, tree.select(own, sights.get(entry)));
      }
      words += (selections.get(tree) ?? tree.selection).words;
      for (const page of selections.get(tree)?.pages ?? []) {
        if (page.block && !tree.selection.pages.has(page)) sharedWords += wordsOfTrees(page);
      }
    }
    const {pixelError} = tolerance;
    const isCoarsest = pixelError >= MOST_PIXELS;
    return {selections, words, sharedWords, coarsening, pixelError, isCoarsest};
  }

  #assemble(selections: Map<MeshTree, Selection>): boolean {
    for (const [tree, selection] of selections) tree.adopt(selection);
    this.#trees.sweep();
    const changed = this.trees.filter(tree => !tree.isAssembled);
    if (changed.length > 0) this.version++;
    return changed.every(tree => tree.assemble());
  }

  #noteSelected(view: View, sights: Map<Entry, Sight>): void {
    for (const entry of this.#outdated) {
      const sight = sights.get(entry);
      entry.meshVersion = entry.tree.mesh.version;
      entry.sight = sight;
      entry.eye = view.origin;
      entry.leeway = Infinity;
      for (const {page, offset} of sight ? entry.tree.selection.clusters : []) {
        const words = page.words as Words;
        if (levelAt(words, offset) === 0) continue;
        entry.leeway = Math.min(entry.leeway, (sight as Sight).leewayOf(words, offset));
      }
    }
    this.#outdated.clear();
    this.#sighted = [...this.#entries.values()].filter(({leeway}) => leeway < Infinity);

    this.#demand = new Float32Array(this.#streamer.pool.pageNumberCount);
    for (const {selection} of this.trees) {
      for (const [{mesh, index}, urgency] of selection.wanted) {
        this.#demand[mesh.firstPageNumber + index] = urgency;
      }
    }
    this.#streamer.demand(this, this.#demand);
  }
}
