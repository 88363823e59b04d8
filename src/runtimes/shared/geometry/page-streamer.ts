import {PAGE_WORDS} from '../../../clusters/format.ts';
import type {LoadedPage, PagedMesh, StreamedMesh} from '../../../clusters/streamed.ts';
import {type Gpu, SharedCache, WORD_BYTES} from '../../gpu/index.ts';
import {ReadQueue} from '../streaming/read-queue.ts';
import {
  describePage,
  guessedBytes,
  type Page,
  PagePool,
  type PooledMesh,
  pageAtHand
} from './page-pool.ts';
import {rankPages} from './page-ranking.ts';

/** A view that has not reported for this many reports of others no longer holds pages. */
const DEMAND_LIFETIME = 16;
/** Uploads on demand in one frame, so that streaming never makes a frame long. */
const WORDS_PER_FRAME = 32 * PAGE_WORDS;
/** Only this many of the most urgent missing pages are read, since a moving view soon wants others. */
const READ_AHEAD = 128;

/**
 * Decides which pages are resident. Meshes in memory are whole while there is room. Otherwise views
 * say which pages they want: the most urgent come first, and the least recently wanted go first.
 */
export class PageStreamer {
  readonly pool: PagePool;
  /** Acquiring a mesh makes its root resident, past the budget if need be. */
  readonly meshes = new SharedCache<PagedMesh, PooledMesh>(
    clusters => this.#add(clusters),
    mesh => this.#remove(mesh)
  );
  /** Whether views want pages that have no room. */
  isFull = false;
  /** Pages that views want, that have room and have not failed, and are yet to be installed. */
  pendingCount = 0;
  readonly #gpu: Gpu;
  readonly #reads: ReadQueue<Page, LoadedPage>;
  readonly #demands = new Map<object, {urgencies: Float32Array; time: number}>();
  #unfilled: PooledMesh[] = [];
  #budgetBytes = Infinity;
  #streamedBytes = 0;
  #time = 0;
  #hasNewDemand = false;
  #canGoOnAtOnce = false;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.pool = new PagePool(gpu);
    this.#reads = new ReadQueue({
      sourceOf: ({mesh}) => mesh,
      read: ({mesh, index}, signal) => (mesh.clusters as StreamedMesh).readPage(index, signal),
      reportFailure: (_, cause) =>
        gpu.report({
          severity: 'warning',
          message: `Some geometry is drawn coarser, as its pages cannot be read: ${cause}`
        })
    });
  }

  /** Takes what a view wants, by page number. */
  demand(view: object, urgencies: Float32Array): void {
    this.#demands.set(view, {urgencies, time: ++this.#time});
    this.#hasNewDemand = true;
  }

  forget(view: object): void {
    this.#demands.delete(view);
  }

  /** Call it before acquiring meshes, whose roots keep to it where they can. */
  setBudget(budgetBytes: number): void {
    const limited = Math.min(budgetBytes, this.#gpu.largestBinding);
    if (limited === this.#budgetBytes) return;
    if (this.pool.heap.topBytes > limited) this.#evictAll();
    this.#budgetBytes = limited;
    this.#unfilled = [...this.pool.meshes];
  }

  /** Installs and evicts pages, and records the uploads. Call it between passes. */
  update(): void {
    if (this.#hasNewDemand || this.pendingCount > 0) this.#serveDemand();
    this.#fillFreeRoom();
    this.pool.flush(this.#budgetBytes, this.#streamedBytes);
  }

  /** Tries the pages that have failed again, without waiting for their turn. */
  retry(): void {
    this.#reads.retry();
  }

  /** Resolves when another `update` may install pending pages. */
  async progress(): Promise<void> {
    if (!this.#canGoOnAtOnce) await this.#reads.nextChange();
    // Pages arrive in bursts; this lets a burst end, and the page run.
    await new Promise(resolve => setTimeout(resolve));
  }

  destroy(): void {
    this.#reads.want([]);
    this.pool.heap.destroy();
  }

  #add(clusters: PagedMesh): PooledMesh {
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
    this.#reserveFor(mesh, 1);
    return mesh;
  }

  #remove(mesh: PooledMesh): void {
    this.pool.remove(mesh);
    this.#reserveFor(mesh, -1);
    // Its page numbers may go to another mesh.
    for (const {urgencies} of this.#demands.values()) {
      urgencies.fill(0, mesh.firstPageNumber, mesh.firstPageNumber + mesh.pageCount);
    }
    this.#hasNewDemand = true;
  }

  /** A pool that grew as pages arrived would be copied again and again, each time in some frame. */
  #reserveFor({clusters}: PooledMesh, sign: number): void {
    if (!('pages' in clusters)) this.#streamedBytes += sign * guessedBytes(clusters);
  }

  /** Leaves only the roots. Returns whether there was anything else. */
  #evictAll(): boolean {
    if (this.pool.resident.size === 0) return false;
    for (const page of [...this.pool.resident].sort((a, b) => b.index - a.index))
      this.pool.evict(page);
    this.#unfilled = [...this.pool.meshes];
    return true;
  }

  /** New meshes in memory take what room is free, coarse pages first, so that they need no round trip. */
  #fillFreeRoom(): void {
    let meshes = this.#unfilled.filter(mesh => this.pool.meshes.has(mesh));
    this.#unfilled = [];
    for (let index = 1; meshes.length > 0; index++) {
      meshes = meshes.filter(mesh => {
        if (index === mesh.pageCount || !('pages' in mesh.clusters)) return false;
        const page = mesh.page(index);
        return (
          page.block || this.pool.install(page, pageAtHand(page) as LoadedPage, this.#budgetBytes)
        );
      });
    }
  }

  #currentDemands(): Float32Array[] {
    for (const [view, {time}] of this.#demands) {
      if (time + DEMAND_LIFETIME < this.#time) this.#demands.delete(view);
    }
    return Array.from(this.#demands.values(), ({urgencies}) => urgencies);
  }

  /**
   * Splits the wanted pages where the budget ends. Those within it are resident, missing or lost to
   * a failed read. The resident ones past it, and the idle ones, are spare, least needed last.
   */
  #divide() {
    const {pool} = this;
    const {wanted, idle} = rankPages(pool, this.#currentDemands(), this.#time);
    let room = (this.#budgetBytes - pool.heap.usedBytes) / WORD_BYTES;
    for (const page of pool.resident) room += page.slotWords;

    const missing: Page[] = [];
    const lost = new Set<Page>();
    const spare: Page[] = [];
    for (const page of wanted) {
      if (this.#reads.hasFailed(page) || page.dependencies.some(other => lost.has(other))) {
        lost.add(page);
        continue;
      }
      const contents = page.block ? undefined : this.#contentsOf(page);
      if (contents) describePage(page, contents);
      const fits = room >= page.slotWords;
      room -= fits ? page.slotWords : Infinity;
      if (fits && !page.block) missing.push(page);
      if (!fits && page.block) spare.push(page);
    }
    return {missing, lost, spare: spare.concat(idle), isFull: room === -Infinity};
  }

  #contentsOf(page: Page): LoadedPage | undefined {
    return pageAtHand(page) ?? this.#reads.peek(page);
  }

  #serveDemand(): void {
    this.#hasNewDemand = false;
    if (this.pool.missingCount === 0) {
      this.#reads.want([]);
      [this.isFull, this.pendingCount] = [false, 0];
      return;
    }
    const {missing, lost, spare, isFull} = this.#divide();
    const pending: Page[] = [];
    let words = 0;
    let homeless: Page | undefined;
    for (const page of missing) {
      const contents = words < WORDS_PER_FRAME && this.#contentsOf(page);
      if (!contents || !page.dependencies.every(({block}) => block)) pending.push(page);
      else if (this.#installOver(page, contents, spare)) words += page.slotWords;
      else homeless = page;
      if (homeless) break;
    }
    // The room that is left may lie in gaps too small. Such a page is kept, or it would be read again and again.
    const toRead = [...pending, ...(homeless ? [homeless] : [])].filter(page => !pageAtHand(page));
    const toRetry = [...lost].filter(page => this.#reads.hasFailed(page));
    this.#reads.want([...toRead.slice(0, READ_AHEAD), ...toRetry]);
    this.isFull = isFull || homeless !== undefined;
    this.pendingCount = pending.length;
    this.#canGoOnAtOnce = words > 0;
  }

  #installOver(page: Page, contents: LoadedPage, spare: Page[]): boolean {
    while (!this.pool.install(page, contents, this.#budgetBytes)) {
      const victim = spare.pop();
      if (!victim) return false;
      if (victim.dependents === 0 && !page.dependencies.includes(victim)) this.pool.evict(victim);
    }
    return true;
  }
}
