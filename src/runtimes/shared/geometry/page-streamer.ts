import type {ClusterMesh} from '../../../clusters/format.ts';
import {type Gpu, SharedCache, WORD_BYTES} from '../../gpu/index.ts';
import {PagePool, type PooledMesh, slotWordsOf} from './page-pool.ts';

/** A view that has not reported for this many reports of others no longer holds pages. */
const DEMAND_LIFETIME = 16;
/** A page in use gives way only to one that mends this much more error, so that two never swap. */
const HYSTERESIS = 1.5;
/** Uploads on demand in one frame, so that streaming never makes a frame long. */
const BYTES_PER_FRAME = 8 << 20;

interface Page {
  mesh: PooledMesh;
  page: number;
  /** The pixels of error that it, or a page that depends on it, mends; 0 if no view wants it. */
  urgency: number;
  lastWanted: number;
}

/**
 * Decides which pages are resident. While all fit in the budget, all are. Otherwise views say
 * which they want, the most urgent come first, and the least recently wanted go first.
 */
export class PageStreamer {
  readonly pool: PagePool;
  /** Whether the last demand had pages that found no room. */
  isFull = false;
  readonly #gpu: Gpu;
  /** Acquiring a mesh makes its root resident, past the budget if need be. */
  readonly meshes = new SharedCache<ClusterMesh, PooledMesh>(
    clusters => this.#addRoot(clusters),
    mesh => this.pool.remove(mesh)
  );
  readonly #demands = new Map<object, {urgencies: Float32Array; time: number}>();
  #unfilled: PooledMesh[] = [];
  #budgetBytes = Infinity;
  #time = 0;
  #hasWork = false;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.pool = new PagePool(gpu);
  }

  /** Takes what a view wants, by page number. */
  demand(view: object, urgencies: Float32Array): void {
    this.#demands.set(view, {urgencies, time: ++this.#time});
    this.#hasWork = this.pool.missingCount > 0;
  }

  /** Call it before acquiring meshes, whose roots keep to it where they can. */
  setBudget(budgetBytes: number): void {
    const limited = Math.min(budgetBytes, this.#gpu.largestBinding);
    if (limited === this.#budgetBytes) return;
    if (limited < this.#budgetBytes && this.pool.heap.topBytes > limited) this.#evictAll();
    this.#budgetBytes = limited;
    this.#unfilled = [...this.pool.meshes];
  }

  /** Installs and evicts pages, and records the uploads. Call it between passes. */
  update(): void {
    if (this.#hasWork) this.#serveDemand();
    this.#fillFreeRoom();
    this.isFull &&= this.pool.missingCount > 0;
    this.pool.flush(this.#budgetBytes);
  }

  destroy(): void {
    this.pool.heap.destroy();
  }

  #addRoot(clusters: ClusterMesh): PooledMesh {
    let mesh = this.pool.add(clusters, this.#budgetBytes);
    if (!mesh && this.#evictAll()) mesh = this.pool.add(clusters, this.#budgetBytes);
    mesh ??= this.pool.add(clusters, Infinity);
    if (!mesh) {
      throw new Error(
        `The coarsest levels of ${this.pool.meshes.size} meshes already fill the ` +
          `${this.#gpu.largestBinding} bytes that this device allows; merge some of the meshes.`
      );
    }
    this.#unfilled.push(mesh);
    return mesh;
  }

  /** Leaves only the roots. Returns whether there was anything else. */
  #evictAll(): boolean {
    if (this.pool.residentCount === this.pool.meshes.size) return false;
    for (const mesh of this.pool.meshes) {
      for (let page = mesh.blocks.length - 1; page > 0; page--) {
        if (mesh.blocks[page]) this.pool.evict(mesh, page);
      }
    }
    this.#unfilled = [...this.pool.meshes];
    return true;
  }

  /** New meshes take what room is free, coarse pages first, so that they need no round trip. */
  #fillFreeRoom(): void {
    let meshes = this.#unfilled.filter(mesh => this.pool.meshes.has(mesh));
    this.#unfilled = [];
    for (let page = 1; meshes.length > 0; page++) {
      meshes = meshes.filter(
        mesh =>
          page < mesh.blocks.length &&
          (mesh.blocks[page] || this.pool.install(mesh, page, this.#budgetBytes))
      );
    }
  }

  /** All pages that are resident or wanted, but for the roots. */
  #survey(): Page[] {
    for (const [view, {time}] of this.#demands) {
      if (time + DEMAND_LIFETIME < this.#time) this.#demands.delete(view);
    }
    const demands = [...this.#demands.values()];
    const pages: Page[] = [];
    for (const mesh of this.pool.meshes) {
      const {lastWanted} = mesh;
      const inherited = new Float32Array(mesh.blocks.length);
      for (let page = inherited.length - 1; page > 0; page--) {
        let urgency = inherited[page];
        for (const {urgencies} of demands)
          urgency = Math.max(urgency, urgencies[mesh.firstPageNumber + page] ?? 0);
        if (urgency > 0) {
          lastWanted[page] = this.#time;
          for (const other of mesh.clusters.dependencies[page])
            inherited[other] = Math.max(inherited[other], urgency);
        }
        if (urgency > 0 || mesh.blocks[page])
          pages.push({mesh, page, urgency, lastWanted: lastWanted[page]});
      }
    }
    return pages;
  }

  #serveDemand(): void {
    // In this order a page comes after those it depends on, so both ends can be taken in turn.
    const pages = this.#survey().sort(
      (a, b) => b.urgency - a.urgency || b.lastWanted - a.lastWanted || a.page - b.page
    );
    const victims = pages.filter(({mesh, page}) => mesh.blocks[page]);
    let bytes = 0;
    this.isFull = false;
    for (const wanted of pages) {
      const {mesh, page, urgency} = wanted;
      if (urgency === 0 || bytes >= BYTES_PER_FRAME) break;
      if (!this.pool.canInstall(mesh, page)) continue;
      if (this.#installOver(wanted, victims))
        bytes += slotWordsOf(mesh.clusters, page) * WORD_BYTES;
      else this.isFull = true;
    }
    this.#hasWork = bytes >= BYTES_PER_FRAME;
  }

  #installOver({mesh, page, urgency}: Page, victims: Page[]): boolean {
    while (!this.pool.install(mesh, page, this.#budgetBytes)) {
      const victim = victims.at(-1);
      if (!victim || victim.urgency * HYSTERESIS >= urgency) return false;
      victims.pop();
      // A page in use goes only if that is sure to make room.
      const makesRoom =
        slotWordsOf(victim.mesh.clusters, victim.page) >= slotWordsOf(mesh.clusters, page);
      if ((victim.urgency === 0 || makesRoom) && this.pool.canEvict(victim.mesh, victim.page)) {
        this.pool.evict(victim.mesh, victim.page);
      }
    }
    return true;
  }
}
