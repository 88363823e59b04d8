import {type ClusterMesh, PAGE_WORDS, ROOT_PAGE} from '../../../clusters/format.ts';
import {type Block, type Gpu, Heap, RangeAllocator} from '../../gpu/index.ts';

/** A mesh in the pool. Its root page is resident for as long as it is. */
export interface PooledMesh {
  readonly clusters: ClusterMesh;
  /** The number of its first page among all the pool's, then the address of each page or 0. */
  readonly table: Block;
  readonly firstPageNumber: number;
  /** By page; unset where it is not resident. */
  readonly blocks: (Block | undefined)[];
  /** By page: how many resident pages depend on it. */
  readonly dependents: Uint32Array;
  /** By page: when a view last wanted it. */
  readonly lastWanted: Uint32Array;
  residentCount: number;
}

/** The room that a page takes. Most take the same, so that evicting one makes room for another. */
export function slotWordsOf({pages}: ClusterMesh, page: number): number {
  return pages[page].length > PAGE_WORDS * 0.75 ? PAGE_WORDS : pages[page].length;
}

/** The pages that are on the GPU, in one buffer with their page tables. It decides nothing itself. */
export class PagePool {
  readonly heap: Heap;
  readonly meshes = new Set<PooledMesh>();
  /** Rises whenever a page comes or goes. */
  version = 0;
  /** Pages of all meshes. */
  residentCount = 0;
  missingCount = 0;
  readonly #pageNumbers = new RangeAllocator();
  readonly #staleTables = new Set<PooledMesh>();

  constructor(gpu: Gpu) {
    this.heap = new Heap(gpu, 'geometry pages');
  }

  /** One more than the highest page number. */
  get pageNumberCount(): number {
    return this.#pageNumbers.top;
  }

  /** Undefined if even its root has no room within `limitBytes`. */
  add(clusters: ClusterMesh, limitBytes: number): PooledMesh | undefined {
    const pageCount = clusters.pages.length;
    const table = this.heap.allocate(1 + pageCount, limitBytes);
    if (!table) return undefined;
    const mesh: PooledMesh = {
      clusters,
      table,
      firstPageNumber: this.#pageNumbers.allocate(pageCount, Infinity) as number,
      blocks: Array(pageCount),
      dependents: new Uint32Array(pageCount),
      lastWanted: new Uint32Array(pageCount),
      residentCount: 0
    };
    this.meshes.add(mesh);
    this.missingCount += pageCount;
    if (this.install(mesh, ROOT_PAGE, limitBytes)) return mesh;
    this.remove(mesh);
    return undefined;
  }

  remove(mesh: PooledMesh): void {
    for (const block of mesh.blocks) this.heap.free(block);
    this.heap.free(mesh.table);
    this.#pageNumbers.free(mesh.firstPageNumber, mesh.blocks.length);
    this.missingCount -= mesh.blocks.length - mesh.residentCount;
    this.residentCount -= mesh.residentCount;
    this.meshes.delete(mesh);
    this.#staleTables.delete(mesh);
  }

  canInstall({clusters, blocks}: PooledMesh, page: number): boolean {
    return !blocks[page] && clusters.dependencies[page].every(other => blocks[other]);
  }

  canEvict({blocks, dependents}: PooledMesh, page: number): boolean {
    return page !== ROOT_PAGE && blocks[page] !== undefined && dependents[page] === 0;
  }

  /** Returns whether there was room. */
  install(mesh: PooledMesh, page: number, limitBytes: number): boolean {
    const block = this.heap.allocate(slotWordsOf(mesh.clusters, page), limitBytes);
    if (!block) return false;
    this.heap.write(block.address, mesh.clusters.pages[page]);
    this.#setBlock(mesh, page, block);
    return true;
  }

  evict(mesh: PooledMesh, page: number): void {
    this.heap.free(mesh.blocks[page]);
    this.#setBlock(mesh, page, undefined);
  }

  /** Records the uploads. Call it between passes. */
  flush(limitBytes: number): void {
    for (const {table, firstPageNumber, blocks} of this.#staleTables) {
      const words = new Uint32Array(table.length);
      words[0] = firstPageNumber;
      for (const [page, block] of blocks.entries()) words[1 + page] = block?.address ?? 0;
      this.heap.write(table.address, words);
    }
    this.#staleTables.clear();
    this.heap.flush(limitBytes);
  }

  #setBlock(mesh: PooledMesh, page: number, block: Block | undefined): void {
    const change = block ? 1 : -1;
    this.version++;
    mesh.blocks[page] = block;
    mesh.residentCount += change;
    this.residentCount += change;
    this.missingCount -= change;
    for (const other of mesh.clusters.dependencies[page]) mesh.dependents[other] += change;
    this.#staleTables.add(mesh);
  }
}
