import {PAGE_WORDS} from '../../../clusters/format.ts';
import type {LoadedPage, PagedMesh, StreamedMesh} from '../../../clusters/streamed.ts';
import {type Gpu, SharedCache, WORD_BYTES} from '../../gpu/index.ts';
import {Claims} from '../streaming/claims.ts';
import {ReadQueue} from '../streaming/read-queue.ts';
import {clearStretch, evictOldest, shrink} from './page-eviction.ts';
import {
  describePage,
  guessedBytes,
  type Page,
  PagePool,
  type PooledMesh,
  pageAtHand
} from './page-pool.ts';
import {type Ranking, rankPages} from './page-ranking.ts';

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
  readonly #gpu: Gpu;
  readonly #reads: ReadQueue<Page, LoadedPage>;
  /** By view, the urgency of each page by its number. */
  readonly #demands = new Claims<Float32Array>();
  /** Pages that views want, that have room and have not failed, and are yet to be installed. */
  #pending: Page[] = [];
  /** The pool's version when its meshes or its budget last changed. */
  #upsetVersion = 0;
  #unfilled: PooledMesh[] = [];
  #budgetBytes = Infinity;
  #streamedBytes = 0;
  #time = 0;
  #hasNewDemand = false;
  #hasLostPages = false;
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

  get pendingCount(): number {
    return this.#pending.length;
  }

  /** Takes what a view wants, by page number. */
  demand(view: object, urgencies: Float32Array): void {
    this.#demands.renew(view, urgencies);
    this.#hasNewDemand = true;
  }

  forget(view: object): void {
    if (this.#demands.forget(view)) this.#hasNewDemand = true;
  }

  /** Call it before acquiring meshes, whose roots keep to it where they can. */
  setBudget(budgetBytes: number): void {
    const limited = Math.min(budgetBytes, this.#gpu.largestBinding);
    if (limited === this.#budgetBytes) return;
    shrink(this.pool, limited);
    this.#budgetBytes = limited;
    this.#unfilled = [...this.pool.meshes];
    this.#upsetVersion = this.pool.version;
    this.#hasNewDemand = true;
  }

  /** Installs and evicts pages, and records the uploads. Call it between passes. */
  update(): void {
    if (this.#hasNewDemand || (this.pendingCount > 0 && !this.#installArrivals()))
      this.#serveDemand();
    this.#fillFreeRoom();
    this.pool.flush(this.#budgetBytes, this.#streamedBytes);
  }

  /**
   * Until the returned function is called, a view is waited for: if the pool is short, it takes it
   * from those that are not. Pages that have failed get one more try.
   */
  beginSettling(view: object): () => void {
    const release = this.#demands.hold(view);
    const resumeRetries = this.#reads.beginSettling();
    return () => {
      release();
      resumeRetries();
    };
  }

  /** Whether a page that this view wants is still to come. */
  isPendingFor(view: object): boolean {
    return this.#pending.some(this.#isWantedBy(view));
  }

  /** Whether a view that was drawn at that version of the pool may now find more in it. */
  hasNewsFor(view: object, version: number): boolean {
    const news = [...this.pool.resident].filter(page => page.version > version);
    return this.#upsetVersion > version || news.some(this.#isWantedBy(view));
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
    for (let words = PAGE_WORDS; !mesh && this.pool.resident.size > 0; words *= 2) {
      evictOldest(this.pool, words * WORD_BYTES);
      mesh = this.pool.add(clusters, this.#budgetBytes);
    }
    mesh ??= this.pool.add(clusters, Infinity);
    if (!mesh) {
      throw new Error(
        `The coarsest levels of ${this.pool.meshes.size} meshes already fill the ` +
          `${this.#gpu.largestBinding} bytes that this device allows; merge some of the meshes.`
      );
    }
    this.#unfilled.push(mesh);
    this.#upsetVersion = this.pool.version;
    this.#reserveFor(mesh, 1);
    return mesh;
  }

  #remove(mesh: PooledMesh): void {
    this.pool.remove(mesh);
    this.#reserveFor(mesh, -1);
    // Its page numbers may go to another mesh.
    for (const urgencies of this.#demands.all) {
      urgencies.fill(0, mesh.firstPageNumber, mesh.firstPageNumber + mesh.pageCount);
    }
    this.#hasNewDemand = true;
  }

  /** A pool that grew as pages arrived would be copied again and again, each time in some frame. */
  #reserveFor({clusters}: PooledMesh, sign: number): void {
    if (!('pages' in clusters)) this.#streamedBytes += sign * guessedBytes(clusters);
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

  #isWantedBy(view: object): (page: Page) => boolean {
    const urgencies = this.#demands.of(view) ?? [];
    return ({mesh, index}) => urgencies[mesh.firstPageNumber + index] > 0;
  }

  /**
   * Splits the wanted pages where the budget ends. Those within it are resident, missing or lost to
   * a failed read. The resident ones past it, and the idle ones, are spare, least needed last.
   */
  #divide({wanted, idle}: Ranking) {
    const {pool} = this;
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
    return {wanted, missing, lost, spare: spare.concat(idle), isFull: room === -Infinity};
  }

  #contentsOf(page: Page): LoadedPage | undefined {
    return pageAtHand(page) ?? this.#reads.peek(page);
  }

  /**
   * Goes on down the last ranking, which would otherwise be made again for every few pages read.
   * Returns false where that no longer holds: a page has failed, has no room, or needs another.
   */
  #installArrivals(): boolean {
    if (this.isFull || this.#hasLostPages) return false;
    const waiting = new Set<Page>();
    const next = this.#pending.slice(0, READ_AHEAD);
    let words = 0;
    for (const page of next) {
      if (this.#reads.hasFailed(page)) return false;
      if (page.block) continue;
      const contents = words < WORDS_PER_FRAME && this.#contentsOf(page);
      if (contents) describePage(page, contents);
      const lacking = page.dependencies.filter(({block}) => !block);
      if (!lacking.every(other => waiting.has(other))) return false;
      if (!contents || lacking.length > 0) waiting.add(page);
      else if (this.pool.install(page, contents, this.#budgetBytes)) words += page.slotWords;
      else return false;
    }
    this.#pending.splice(0, next.length, ...waiting);
    this.#reads.want(this.#pending.slice(0, READ_AHEAD).filter(page => !pageAtHand(page)));
    this.#canGoOnAtOnce = words > 0;
    return true;
  }

  #serveDemand(): void {
    this.#hasNewDemand = false;
    const ranking =
      this.pool.missingCount > 0 && rankPages(this.pool, this.#demands.all, ++this.#time);
    if (!ranking) {
      this.#reads.want([]);
      [this.isFull, this.#pending] = [false, []];
      return;
    }
    const division = this.#divide(ranking);
    if (division.isFull && this.#demands.isAnyHeld && this.#demands.keepOnlyHeld()) {
      this.#serveDemand();
      return;
    }
    const {wanted, missing, lost, spare, isFull} = division;
    const pending: Page[] = [];
    const displaced: Page[] = [];
    let words = 0;
    let homeless: Page | undefined;
    const isReady = (page: Page) => page.dependencies.every(({block}) => block);
    for (const page of missing) {
      const contents = words < WORDS_PER_FRAME && this.#contentsOf(page);
      if (!contents || !isReady(page)) {
        pending.push(page);
        continue;
      }
      if (!this.#installOver(page, contents, spare)) {
        // The free room lies in gaps too small, so less urgent pages make way, and come back later.
        const kept = wanted.slice(0, wanted.indexOf(page));
        displaced.push(...clearStretch(this.pool, page.slotWords, kept, this.#budgetBytes));
        if (!isReady(page) || !this.pool.install(page, contents, this.#budgetBytes)) {
          homeless = page;
          break;
        }
      }
      words += page.slotWords;
    }
    // A page with no place is kept, or it would be read again and again.
    const toRead = [...pending, ...(homeless ? [homeless] : [])].filter(page => !pageAtHand(page));
    const toRetry = [...lost].filter(page => this.#reads.hasFailed(page));
    this.#reads.want([...toRead.slice(0, READ_AHEAD), ...toRetry]);
    this.isFull = isFull || homeless !== undefined;
    this.#hasLostPages = lost.size > 0;
    this.#pending = pending.concat(displaced);
    this.#canGoOnAtOnce = words > 0 || displaced.length > 0;
  }

  #installOver(page: Page, contents: LoadedPage, spare: Page[]): boolean {
    while (!this.pool.install(page, contents, this.#budgetBytes)) {
      const victim = spare.pop();
      if (!victim) return false;
      if (victim.block && victim.dependents === 0 && !page.dependencies.includes(victim))
        this.pool.evict(victim);
    }
    return true;
  }
}
