import {runJob} from '../../../building/pool.ts';
import {MAX_CLUSTER_TRIANGLES, ROOT_PAGE} from '../../../clusters/format.ts';
import {
  buildPageTrees,
  layOutPageTrees,
  type PageTrees
} from '../../../clusters/trees/cluster-trees.ts';
import {TREE_NODE} from '../../../clusters/trees/format.ts';
import {type Gpu, Heap, SharedCache} from '../../gpu/index.ts';
import type {Page, PagePool, PooledMesh} from '../geometry/page-pool.ts';
import type {ClusterFit} from './fitting.ts';
import {TraceableMesh, type TraceablePage} from './traceable-mesh.ts';

/** Built on the spot in one frame, all levels counted, so that a simple scene's first is whole. */
const INLINE_TRIANGLES = 72_000;
/** The same for a mesh that is too large for that, so that it does not start from its root. */
const PREVIEW_TRIANGLES = 10_000;
const JOB_TRIANGLES = 32_000;

interface Order {
  mesh: TraceableMesh;
  page: TraceablePage;
}

export function wordsOfTrees({trees, records}: TraceablePage): number {
  return (trees as PageTrees).roots[records.length] * TREE_NODE.words;
}

/**
 * The trees over the triangles of clusters (CLAS). Workers build them as a page comes into the
 * pool, and they go when it does. They are on the GPU only while a cut uses their page.
 */
export class ClusterTrees {
  /** Holds the other trees too. */
  readonly heap: Heap;
  readonly meshes = new SharedCache<PooledMesh, TraceableMesh>(
    pooled => this.#follow(pooled),
    mesh => this.#forget(mesh)
  );
  /** Rises when that of any mesh may have. */
  version = 0;
  readonly #gpu: Gpu;
  readonly #followed = new Map<PooledMesh, TraceableMesh>();
  readonly #jobs = new Set<Promise<void>>();
  readonly #unused = new Set<TraceablePage>();
  #newMeshes: TraceableMesh[] = [];
  #orders: Order[] = [];
  #pendingPageCount = 0;

  /** Make it before the pool has a mesh. */
  constructor(gpu: Gpu, pool: PagePool) {
    this.#gpu = gpu;
    this.heap = new Heap(gpu, 'ray-tracing trees', TREE_NODE.words);
    pool.keepsWords = true;
    pool.watchers.add(page => this.#noteChange(page));
  }

  get pendingPageCount(): number {
    return this.#pendingPageCount;
  }

  /** Builds the trees of the pages that have come, or sets workers to. Every root is usable after. */
  build(): void {
    let allowance = INLINE_TRIANGLES;
    for (const mesh of this.#newMeshes.splice(0)) {
      const isSmall = mesh.pooled.clusters.clusterCount * MAX_CLUSTER_TRIANGLES <= INLINE_TRIANGLES;
      const floor = isSmall ? 0 : Math.max(allowance - PREVIEW_TRIANGLES, 0);
      for (const page of mesh.pages.values()) {
        if (page.page.index !== ROOT_PAGE && allowance - page.triangleCount < floor) break;
        allowance -= page.triangleCount;
        page.trees = buildPageTrees(page);
      }
      mesh.noteTrees();
    }

    // Coarse pages of all meshes go first.
    const orders = this.#orders.splice(0).filter(({page}) => !page.trees);
    orders.sort((a, b) => a.page.page.index - b.page.page.index);
    for (let first = 0, next = 0; first < orders.length; first = next) {
      for (let triangles = 0; next < orders.length && triangles < JOB_TRIANGLES; next++) {
        triangles += orders[next].page.triangleCount + MAX_CLUSTER_TRIANGLES;
      }
      this.#start(orders.slice(first, next));
    }
  }

  /** Resolves when the builds that are under way have ended. */
  async finish(): Promise<void> {
    await Promise.all(this.#jobs);
  }

  retain(page: TraceablePage): void {
    page.cutCount++;
    this.#unused.delete(page);
  }

  /** The page keeps its place until `sweep`, in case the next cut has it too. */
  release(page: TraceablePage): void {
    if (--page.cutCount === 0) this.#unused.add(page);
  }

  sweep(): void {
    for (const page of this.#unused) {
      this.heap.free(page.block);
      page.block = page.fittedVersion = undefined;
    }
    this.#unused.clear();
  }

  /** Puts a retained page's trees on the GPU. Returns whether there was room. */
  place(page: TraceablePage): boolean {
    if (page.block) return true;
    page.block = this.heap.allocate(wordsOfTrees(page));
    if (!page.block) return false;
    const words = layOutPageTrees(page.trees as PageTrees, page.records, page.page.index);
    this.heap.write(page.block.address, words);
    return true;
  }

  /** Where a placed page has the root of one of its clusters, in nodes. */
  rootOf({block, trees}: TraceablePage, cluster: number): number {
    return (block?.address ?? 0) / TREE_NODE.words + (trees as PageTrees).roots[cluster];
  }

  /** Adds the trees of a placed page to `fits`, unless they fit its mesh's pose. */
  collectFits(page: TraceablePage, fits: ClusterFit[]): void {
    const {deformationVersion, table} = page.page.mesh;
    if (page.fittedVersion === deformationVersion) return;
    page.fittedVersion = deformationVersion;
    for (const cluster of page.records.keys()) {
      fits.push({root: this.rootOf(page, cluster), mesh: table.address});
    }
  }

  destroy(): void {
    this.#gpu.retire(this.heap);
  }

  #follow(pooled: PooledMesh): TraceableMesh {
    const mesh = new TraceableMesh(pooled);
    this.#followed.set(pooled, mesh);
    this.#newMeshes.push(mesh);
    for (const page of pooled.knownPages) if (page.block) this.#noteChange(page);
    return mesh;
  }

  #forget(mesh: TraceableMesh): void {
    this.#followed.delete(mesh.pooled);
    mesh.pages.clear();
  }

  #noteChange(page: Page): void {
    const mesh = this.#followed.get(page.mesh);
    if (!mesh) return;
    if (page.block) this.#orders.push({mesh, page: mesh.add(page)});
    else mesh.remove(page);
    this.version++;
  }

  #start(orders: Order[]): void {
    let current = orders;
    const prepare = () => {
      current = orders.filter(({mesh, page}) => mesh.holds(page));
      // A message would copy all of the buffer that a page lies in.
      return current.map(({page: {words, records}}) => ({words: words.slice(), records}));
    };
    const onFallback = (message: string) => this.#gpu.report({severity: 'performance', message});
    const job = runJob('buildPageTrees', prepare, {onFallback})
      .then(
        built => {
          for (const [index, {page}] of current.entries()) page.trees = built[index];
          for (const mesh of new Set(current.map(order => order.mesh))) mesh.noteTrees();
          this.version++;
        },
        error => {
          const message = `Some geometry is traced coarser, as building its trees failed: ${error}`;
          this.#gpu.report({severity: 'error', message});
        }
      )
      .finally(() => {
        this.#jobs.delete(job);
        this.#pendingPageCount -= orders.length;
      });
    this.#jobs.add(job);
    this.#pendingPageCount += orders.length;
  }
}
