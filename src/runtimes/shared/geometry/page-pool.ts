import {PAGE_WORDS, ROOT_PAGE} from '../../../clusters/format.ts';
import type {LoadedPage, PagedMesh} from '../../../clusters/streamed.ts';
import {type Block, type Gpu, Heap, RangeAllocator, WORD_BYTES, Words} from '../../gpu/index.ts';

/** About what a cluster takes. */
const CLUSTER_WORDS = 384;

/** One page of a mesh in the pool, resident or not. */
export interface Page {
  readonly mesh: PooledMesh;
  readonly index: number;
  /** Unset where it is not resident. */
  block?: Block;
  /** The contents of a resident page, where the pool keeps them. */
  words?: Words;
  /** These two are known once it has been read. Until then, a guess and none. */
  slotWords: number;
  dependencies: readonly Page[];
  /** How many resident pages depend on it. */
  dependents: number;
  /** When a view last wanted it. */
  lastWanted: number;
  /** The pool's version when it last came or went. */
  version: number;
}

/** A mesh in the pool. Its root page is resident for as long as it is. */
export class PooledMesh {
  readonly clusters: PagedMesh;
  readonly pageCount: number;
  /** The number of its first page among all the pool's, then the address of each page or 0. */
  readonly table: Block;
  readonly firstPageNumber: number;
  /** Rises whenever a pose has rewritten its pages on the GPU. The host's keep the rest pose. */
  deformationVersion = 0;
  /** Those that were ever asked for, which of a huge mesh are few. */
  readonly #pages: (Page | undefined)[] = [];

  constructor(clusters: PagedMesh, table: Block, firstPageNumber: number) {
    this.clusters = clusters;
    this.pageCount = pageCountOf(clusters);
    this.table = table;
    this.firstPageNumber = firstPageNumber;
  }

  get knownPages(): Page[] {
    return Object.values(this.#pages) as Page[];
  }

  addressOf(index: number): number {
    return this.#pages[index]?.block?.address ?? 0;
  }

  page(index: number): Page {
    this.#pages[index] ??= {
      mesh: this,
      index,
      slotWords: guessedWords(this.clusters),
      dependencies: [],
      dependents: 0,
      lastWanted: 0,
      version: 0
    };
    return this.#pages[index];
  }
}

function pageCountOf(mesh: PagedMesh): number {
  return 'pages' in mesh ? mesh.pages.length : mesh.pageCount;
}

/** About what a mesh's pages take in all, which is not known before they arrive. */
export function guessedBytes({clusterCount}: PagedMesh): number {
  return clusterCount * CLUSTER_WORDS * WORD_BYTES;
}

function guessedWords({clusterCount}: PagedMesh): number {
  return Math.min(clusterCount * CLUSTER_WORDS, PAGE_WORDS);
}

/** A page's contents, if they are in memory. */
export function pageAtHand({mesh: {clusters}, index}: Page): LoadedPage | undefined {
  if ('pages' in clusters)
    return {words: clusters.pages[index], dependencies: clusters.dependencies[index]};
  return index === ROOT_PAGE ? {words: clusters.root, dependencies: []} : undefined;
}

/** Notes what a page's contents say about it. */
export function describePage(page: Page, {words, dependencies}: LoadedPage): void {
  // Most pages take the same room, so that evicting one makes room for another.
  page.slotWords =
    words.length > PAGE_WORDS * 0.75 ? Math.max(words.length, PAGE_WORDS) : words.length;
  page.dependencies = dependencies.map(index => page.mesh.page(index));
}

/** The pages that are on the GPU, in one buffer with their page tables. It decides nothing itself. */
export class PagePool {
  readonly heap: Heap;
  readonly meshes = new Set<PooledMesh>();
  /** The resident pages, but for the roots. */
  readonly resident = new Set<Page>();
  /** Rises whenever a page comes or goes. */
  version = 0;
  /** Set before a mesh is added, it keeps resident pages on the host as well. */
  keepsWords = false;
  /** Hear of each page that has come or gone, but for those that go with their mesh. */
  readonly watchers = new Set<(page: Page) => void>();
  /** By page number. */
  readonly owners: (PooledMesh | undefined)[] = [];
  readonly #pageNumbers = new RangeAllocator();
  #finerPageCount = 0;
  /** By mesh, the first and last page whose table entry has changed. */
  readonly #staleEntries = new Map<PooledMesh, [number, number]>();

  constructor(gpu: Gpu) {
    this.heap = new Heap(gpu, 'geometry pages');
  }

  /** One more than the highest page number. */
  get pageNumberCount(): number {
    return this.#pageNumbers.top;
  }

  get missingCount(): number {
    return this.#finerPageCount - this.resident.size;
  }

  /** Undefined if even its root has no room within `limitBytes`. */
  add(clusters: PagedMesh, limitBytes: number): PooledMesh | undefined {
    const pageCount = pageCountOf(clusters);
    const table = this.heap.allocate(1 + pageCount, limitBytes);
    if (!table) return undefined;
    const mesh = new PooledMesh(
      clusters,
      table,
      this.#pageNumbers.allocate(pageCount, Infinity) as number
    );
    this.meshes.add(mesh);
    this.#setOwner(mesh, mesh);
    this.#finerPageCount += pageCount - 1;
    // Tables and roots that are written in the order of their addresses go up in one copy.
    const words = new Uint32Array(table.length);
    this.heap.write(table.address, words);
    const root = mesh.page(ROOT_PAGE);
    if (!this.install(root, pageAtHand(root) as LoadedPage, limitBytes))
      return void this.remove(mesh);

    words.set([mesh.firstPageNumber, mesh.addressOf(ROOT_PAGE)]);
    this.#staleEntries.delete(mesh);
    return mesh;
  }

  remove(mesh: PooledMesh): void {
    for (const page of mesh.knownPages) {
      this.heap.free(page.block);
      this.resident.delete(page);
    }
    this.heap.free(mesh.table);
    this.#pageNumbers.free(mesh.firstPageNumber, mesh.pageCount);
    this.#finerPageCount -= mesh.pageCount - 1;
    this.meshes.delete(mesh);
    this.#setOwner(mesh, undefined);
    this.#staleEntries.delete(mesh);
  }

  /** Returns whether there was room. The page's dependencies must be resident. */
  install(page: Page, contents: LoadedPage, limitBytes: number): boolean {
    describePage(page, contents);
    // Roots may lie past the limit, and leave more room below it than they allow.
    if (this.heap.usedBytes + page.slotWords * WORD_BYTES > limitBytes) return false;
    page.block = this.heap.allocate(page.slotWords, limitBytes);
    if (!page.block) return false;
    this.heap.write(page.block.address, contents.words);
    if (this.keepsWords) page.words = new Words(contents.words);
    if (page.index !== ROOT_PAGE) this.resident.add(page);
    this.#noteChange(page, 1);
    return true;
  }

  /** No resident page may depend on it. */
  evict(page: Page): void {
    this.heap.free(page.block);
    page.block = undefined;
    page.words = undefined;
    this.resident.delete(page);
    this.#noteChange(page, -1);
  }

  /** Records the uploads. Call it between passes. */
  flush(limitBytes: number, reservedBytes: number): void {
    for (const [mesh, [first, last]] of this.#staleEntries) {
      const addresses = new Uint32Array(last + 1 - first);
      for (let index = first; index <= last; index++)
        addresses[index - first] = mesh.addressOf(index);
      this.heap.write(mesh.table.address + 1 + first, addresses);
    }
    this.#staleEntries.clear();
    this.heap.flush(limitBytes, reservedBytes);
  }

  #setOwner({firstPageNumber, pageCount}: PooledMesh, owner: PooledMesh | undefined): void {
    for (let index = 0; index < pageCount; index++) this.owners[firstPageNumber + index] = owner;
  }

  #noteChange(page: Page, change: number): void {
    const {mesh, index, dependencies} = page;
    page.version = ++this.version;
    for (const dependency of dependencies) dependency.dependents += change;
    const [first, last] = this.#staleEntries.get(mesh) ?? [index, index];
    this.#staleEntries.set(mesh, [Math.min(first, index), Math.max(last, index)]);
    for (const watcher of this.watchers) watcher(page);
  }
}
