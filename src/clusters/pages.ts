import {type EncodedGroup, NO_GROUP} from './encode-group.ts';
import {type ClusterMesh, PAGE_WORDS, RECORD, ROOT_PAGE} from './format.ts';
import {type Branch, buildHierarchy} from './hierarchy.ts';
import {Words} from './layout.ts';
import type {Steps} from './steps.ts';

/** Where a block of records, or one record, begins. */
interface Address {
  page: number;
  offset: number;
}

const NO_WORDS = new Uint32Array(0);

/** A branch whose record has its place, but is not written yet. */
interface Placed {
  branch: Branch;
  home: Address;
}

/** A level of this depth has at most eight groups, which any view of it needs nearly all of. */
const SMALL_LEVEL_DEPTH = 2;

/**
 * Lays a hierarchy out from coarse to fine, each level's nodes before its groups. So all that must
 * be resident before a group, which is its parents and the nodes that lead to it, comes before it.
 *
 * A page depends on all that anything in it depends on. Nodes among the groups would chain each
 * page to the one before, so those of a large level have pages of their own, breadth first.
 */
class PageWriter {
  readonly pages: Uint32Array[] = [];
  readonly dependencies: Set<number>[] = [];
  readonly #step: number;
  /** For each group not yet placed, where its parents' records are. */
  readonly #parentRecords = new Map<number, Address[]>();
  /** Words used of the last page, which is `draft` until it is closed. */
  #length = 0;
  readonly #draft: Uint32Array;

  constructor(step: number, wordCount: number) {
    this.#step = step;
    this.#draft = new Uint32Array(Math.min(wordCount, PAGE_WORDS));
  }

  *write(root: EncodedGroup, top: Branch | undefined): Steps {
    this.#placeGroup(root);
    this.#closePage();
    if (!top) return;
    const home = {page: ROOT_PAGE, offset: RECORD.words};
    for (const level of yield* this.#writeNodes(
      {branch: top, home},
      ({isOneLevel}) => isOneLevel
    )) {
      const isLarge = level.branch.depth > SMALL_LEVEL_DEPTH;
      if (isLarge) this.#closePage();
      const groups = yield* this.#writeNodes(level, branch => 'group' in branch);
      if (isLarge) this.#closePage();
      for (const group of groups) {
        this.#writeBranch(group);
        yield;
      }
    }
    this.#closePage();
  }

  #closePage(): void {
    if (this.#length === 0) return;
    this.pages[this.pages.length - 1] = this.#draft.slice(0, this.#length);
    this.#draft.fill(0, 0, this.#length);
    this.#length = 0;
  }

  #reserve(length: number): Address {
    if (this.#length + length > PAGE_WORDS) this.#closePage();
    if (this.#length === 0) {
      this.pages.push(this.#draft);
      this.dependencies.push(new Set());
    }
    this.#length += length;
    return {page: this.pages.length - 1, offset: this.#length - length};
  }

  /** Writes the nodes from `top` down, and returns the branches where it stopped, in the tree's order. */
  *#writeNodes(top: Placed, stopsAt: (branch: Branch) => boolean): Steps<Placed[]> {
    let front = [top];
    while (!front.every(({branch}) => stopsAt(branch))) {
      const next: Placed[] = [];
      for (const placed of front) {
        next.push(...(stopsAt(placed.branch) ? [placed] : this.#writeBranch(placed)));
        yield;
      }
      front = next;
    }
    return front;
  }

  /** Places what a branch leads to, and returns the branches among that. */
  #writeBranch({branch, home}: Placed): Placed[] {
    const {box, sphere, error, level} = branch;
    const isGroup = 'group' in branch;
    const count = isGroup ? branch.group.sources.length : branch.children.length;
    const {page, offset} = isGroup
      ? this.#placeGroup(branch.group)
      : this.#reserve(count * RECORD.words);
    this.dependencies[page].add(home.page);
    RECORD.write(new Words(this.pages[home.page]), home.offset, {
      boxMin: box,
      page,
      boxMax: box.slice(3),
      offset,
      lodSphere: sphere,
      error,
      step: this.#step,
      count,
      vertexCount: 0,
      level,
      positionWidths: 0,
      streams: 0
    });
    return (isGroup ? [] : branch.children).map((child, index) => ({
      branch: child,
      home: {page, offset: offset + index * RECORD.words}
    }));
  }

  #placeGroup(group: EncodedGroup): Address {
    const {page, offset} = this.#reserve(group.words.length);
    this.#draft.set(group.words, offset);
    // Or a large mesh would be in memory twice.
    group.words = NO_WORDS;

    for (const parent of this.#parentRecords.get(group.id) ?? []) {
      this.pages[parent.page][parent.offset + RECORD.offsets.page] = page;
      this.dependencies[page].add(parent.page);
    }
    this.#parentRecords.delete(group.id);
    for (const [index, source] of group.sources.entries()) {
      if (source === NO_GROUP) continue;
      const records = this.#parentRecords.get(source) ?? [];
      records.push({page, offset: offset + index * RECORD.words});
      this.#parentRecords.set(source, records);
    }
    return {page, offset};
  }
}

/** Takes the groups' words from them. `groups` ends with the one that the root came from. */
export function* writePages(
  root: EncodedGroup,
  groups: readonly EncodedGroup[],
  step: number
): Steps<Pick<ClusterMesh, 'pages' | 'dependencies' | 'depth'>> {
  const top = groups.length > 0 ? yield* buildHierarchy(groups) : undefined;
  // A tree has fewer nodes than leaves, so at most two records a group.
  const wordCount = groups.reduce((sum, {words}) => sum + words.length + 2 * RECORD.words, 0);
  const writer = new PageWriter(step, Math.max(wordCount, root.words.length));
  yield* writer.write(root, top);
  return {
    pages: writer.pages,
    dependencies: writer.dependencies.map((others, page) =>
      [...others].filter(other => other !== page).sort((a, b) => a - b)
    ),
    depth: top?.depth ?? 0
  };
}
