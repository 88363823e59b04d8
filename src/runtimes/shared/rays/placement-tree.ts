import {EMPTY_LINK, TREE_NODE} from '../../../clusters/trees/format.ts';
import type {Bounds, WorldLayout} from '../../../device/index.ts';
import {
  type Block,
  combine,
  Feedback,
  type Gpu,
  type Heap,
  type Passes,
  type Resources,
  SizedBuffer,
  Uniform,
  WORD_BYTES
} from '../../gpu/index.ts';
import {TREELET, type TreeFitter, type Treelet, type TreeletList} from './fitting.ts';
import {JobList} from './job-list.ts';
import {INSTANCE, TOP_TREE, TREE_ITEM, type treeBuildBindings} from './layouts.ts';
import {CHUNK_ITEMS, CHUNK_SURVIVORS, KEY_BYTES, PlacementKernels} from './placement-kernels.ts';

/** A tree is rebuilt when refits have made it this many times as costly as it was new. */
const DECAY_LIMIT = 1.5;

type TreeResources = Resources<typeof treeBuildBindings>;

/** The items of each tier of a build. The last tier is one chunk. */
function tiersOf(itemCount: number): number[] {
  const tiers = itemCount > 0 ? [itemCount] : [];
  for (let count = itemCount; count > CHUNK_ITEMS; tiers.push(count)) {
    count = Math.ceil(count / CHUNK_ITEMS) * CHUNK_SURVIVORS;
  }
  return tiers;
}

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** A chunk makes at most a node for two items. */
function nodesFor(itemCount: number): number {
  return Math.ceil(itemCount / 2);
}

function placementTreeWords(itemCount: number, surfaceCount: number): number {
  const nodeWords = sum(tiersOf(itemCount).map(nodesFor)) * TREE_NODE.words;
  return nodeWords + itemCount * INSTANCE.words + surfaceCount;
}

/** The tree over a world's placements (TLAS), built and refitted on the GPU. */
export class PlacementTree {
  /** Whether refits have made it so costly that it should be rebuilt. */
  hasDecayed = false;
  /** Whether it reaches into the meshes' trees, and so must be rebuilt when one of those is. */
  isParted = false;
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #fitter: TreeFitter;
  readonly #kernels: PlacementKernels;
  readonly #feedback: Feedback;
  readonly #uniform;
  readonly #scratch;
  readonly #tiers: TreeletList[] = [];
  #block: Block | undefined;
  #itemCount = 0;
  #roots = 0;
  #build: {chunkCount: number; cost?: number} = {chunkCount: 0};

  constructor(gpu: Gpu, heap: Heap, fitter: TreeFitter) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#fitter = fitter;
    this.#kernels = new PlacementKernels(gpu);
    this.#feedback = new Feedback(gpu);
    this.#uniform = new Uniform(gpu, TOP_TREE);
    this.#scratch = {
      items: new SizedBuffer(gpu, 'tree items'),
      keys: new SizedBuffer(gpu, 'sort keys'),
      costs: new SizedBuffer(gpu, 'tree costs')
    };
  }

  /** For rays, and for the kernels that fit any treelet. */
  get resources() {
    const {items, costs} = this.#scratch;
    return {
      topTree: this.#uniform.buffer,
      items: items.fit(sum(tiersOf(this.#itemCount)) * TREE_ITEM.words * WORD_BYTES),
      costs: costs.fit(this.#build.chunkCount * WORD_BYTES)
    };
  }

  /** Gives up its room, for the next `layOut` to find anew. */
  free(): void {
    this.#heap.free(this.#block);
    this.#block = undefined;
  }

  /** Returns whether there is room for a build. Call it between passes, before the heap is flushed. */
  layOut(layout: WorldLayout, partBits: number, {min, max}: Bounds): boolean {
    const itemCount = layout.placementCount << partBits;
    this.free();
    this.#block = this.#heap.allocate(placementTreeWords(itemCount, layout.surfaces.length));
    if (!this.#block) return false;
    const isEmpty = min[0] > max[0];
    const sides = min.map((least, axis) => (isEmpty ? 0 : max[axis] - least));
    const instances = this.#block.address;
    const firstNode = (instances + itemCount * INSTANCE.words) / TREE_NODE.words;
    const {root, endNode} = this.#planTiers(itemCount, firstNode, Math.max(...sides) || 1);
    this.#itemCount = itemCount;
    this.#roots = endNode * TREE_NODE.words;
    this.#uniform.write({
      anchor: min.map((least, axis) => (isEmpty ? 0 : least + sides[axis] / 2)),
      root,
      sides,
      itemCount,
      partBits,
      instances,
      roots: this.#roots,
      indexMask: 2 ** Math.ceil(Math.log2(itemCount + 1)) - 1
    });
    this.hasDecayed = false;
    this.isParted = partBits > 0;
    return true;
  }

  /** The link to each surface's root. */
  writeRoots(links: Uint32Array): void {
    if (links.length > 0) this.#heap.write(this.#roots, links);
  }

  /** Needs an earlier `layOut`. */
  build(passes: Passes, trees: TreeResources): void {
    this.#build = {chunkCount: this.#build.chunkCount};
    const keys = this.#scratch.keys.fit(this.#itemCount * KEY_BYTES);
    const resources = combine(this.resources, trees, {keys});
    this.#record(passes, 'rebuild', resources, pass => {
      this.#kernels.sort(pass, resources, this.#itemCount);
      for (const [tier, chunks] of this.#tiers.entries()) {
        this.#kernels.agglomerate(pass, resources, tier, chunks);
      }
    });
  }

  refit(passes: Passes, trees: TreeResources): void {
    this.#record(passes, 'refit', combine(this.resources, trees));
  }

  destroy(): void {
    const scratch = Object.values(this.#scratch);
    for (const each of [this.#feedback, this.#uniform, ...scratch, ...this.#tiers]) each.destroy();
  }

  #planTiers(itemCount: number, firstNode: number, unit: number) {
    const counts = tiersOf(itemCount);
    this.#gpu.retire(...this.#tiers.splice(counts.length));
    const plan = {root: EMPTY_LINK, endNode: firstNode};
    let firstItem = 0;
    let chunkCount = 0;
    for (const [tier, count] of counts.entries()) {
      const chunks: Treelet[] = [];
      for (let first = 0; first < count; first += CHUNK_ITEMS) {
        const itemCount = Math.min(count - first, CHUNK_ITEMS);
        chunks.push({
          firstNode: plan.endNode,
          nodeCount: 0,
          rankCount: 0,
          costSlot: chunkCount++,
          perUnit: 1 / unit,
          firstItem: firstItem + first,
          itemCount,
          firstSurvivor: firstItem + count + chunks.length * CHUNK_SURVIVORS
        });
        plan.root = plan.endNode;
        plan.endNode += nodesFor(itemCount);
      }
      firstItem += count;
      this.#tiers[tier] ??= new JobList(this.#gpu, TREELET);
      this.#tiers[tier].write(chunks);
    }
    this.#build = {chunkCount};
    return plan;
  }

  #record(
    passes: Passes,
    stage: string,
    resources: TreeResources & PlacementTree['resources'],
    link?: (pass: GPUComputePassEncoder) => void
  ): void {
    if (this.#itemCount === 0) return;
    passes.compute(stage, pass => {
      this.#kernels.placeInstances(pass, resources, this.#itemCount);
      link?.(pass);
      for (const chunks of this.#tiers) this.#fitter.fitTreelets(pass, resources, chunks);
    });
    const build = this.#build;
    this.#feedback.record(resources.costs, contents => {
      const cost = sum(new Float32Array(contents, 0, build.chunkCount));
      build.cost ??= cost;
      if (build === this.#build && cost > DECAY_LIMIT * build.cost) this.hasDecayed = true;
    });
  }
}
