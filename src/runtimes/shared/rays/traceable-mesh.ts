import {RECORD, ROOT_PAGE} from '../../../clusters/format.ts';
import type {PageClusters, PageTrees} from '../../../clusters/trees/cluster-trees.ts';
import type {Block, Words} from '../../gpu/index.ts';
import type {Page, PooledMesh} from '../geometry/page-pool.ts';
import {countsAt} from '../geometry/resident-cut.ts';

/** The root's record, and the hierarchy's top. */
const ROOT_RECORDS = 2;

/** One stay of a page in the pool, with the trees of its clusters. */
export interface TraceablePage extends PageClusters {
  readonly page: Page;
  readonly triangleCount: number;
  /** Unset while they are being built. */
  trees?: PageTrees;
  /** Whether it has its trees, and so have all that it depends on. */
  isUsable: boolean;
  /** The trees are on the GPU while any cut uses them. */
  cutCount: number;
  block?: Block;
  /** The mesh's deformation version that they were fitted to. */
  fittedVersion?: number;
}

/** A mesh's resident pages as rays know them. */
export class TraceableMesh {
  readonly pooled: PooledMesh;
  readonly pages = new Map<Page, TraceablePage>();
  /** Rises when a page becomes usable, or a usable one leaves. */
  version = 0;
  /** By page, the offset and count of each run of records that its parents lead to. */
  readonly #runs = new Map([[ROOT_PAGE, new Map([[0, ROOT_RECORDS]])]]);
  /** In the order that they came, which is after those that they depend on. */
  #unusable: TraceablePage[] = [];

  constructor(pooled: PooledMesh) {
    this.pooled = pooled;
  }

  /** Takes in a page that has come, and finds its clusters. */
  add(page: Page): TraceablePage {
    const words = page.words as Words;
    const records: number[] = [];
    let triangleCount = 0;
    for (const [first, length] of this.#runsOf(page.index)) {
      for (let offset = first; offset < first + length * RECORD.words; offset += RECORD.words) {
        const {count, vertexCount} = countsAt(words, offset);
        if (vertexCount > 0) {
          records.push(offset);
          triangleCount += count;
        } else if (count > 0) {
          const runs = this.#runsOf(words.u32[offset + RECORD.offsets.page]);
          runs.set(words.u32[offset + RECORD.offsets.offset], count);
        }
      }
    }
    const added = {page, words: words.u32, records, triangleCount, isUsable: false, cutCount: 0};
    this.pages.set(page, added);
    this.#unusable.push(added);
    return added;
  }

  remove(page: Page): void {
    if (this.pages.get(page)?.isUsable) this.version++;
    this.pages.delete(page);
  }

  holds(page: TraceablePage): boolean {
    return this.pages.get(page.page) === page;
  }

  isUsable(page: Page): boolean {
    return this.pages.get(page)?.isUsable ?? false;
  }

  /** Call it when pages have got their trees. */
  noteTrees(): void {
    this.#unusable = this.#unusable.filter(waiting => {
      if (!this.holds(waiting)) return false;
      const {trees, page} = waiting;
      waiting.isUsable = !!trees && page.dependencies.every(other => this.isUsable(other));
      if (waiting.isUsable) this.version++;
      return !waiting.isUsable;
    });
  }

  #runsOf(page: number): Map<number, number> {
    const runs = this.#runs.get(page) ?? new Map();
    this.#runs.set(page, runs);
    return runs;
  }
}
