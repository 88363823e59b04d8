import type {Cluster, Group} from './cluster.ts';
import type {Dag} from './dag.ts';
import {encodeCluster} from './encode-cluster.ts';
import {type ClusterMesh, PAGE_WORDS, RECORD, type RecordValues, ROOT_PAGE} from './format.ts';
import {type Branch, buildHierarchy} from './hierarchy.ts';
import {roundUp, Words} from './layout.ts';
import type {VertexTable} from './vertex-table.ts';
import {type Box, sphereOfBox} from './volumes.ts';

/** Where a block of records begins. */
interface Address {
  page: number;
  offset: number;
}

interface Page {
  blocks: Words[];
  length: number;
  dependencies: Set<number>;
}

export interface PageSource {
  table: VertexTable;
  step: number;
  withPrimitiveIds: boolean;
}

const scratch = new Words(2 * PAGE_WORDS);

/**
 * Lays a hierarchy out depth first, from coarse to fine. So all that must be resident before a
 * group, which is its parents and the nodes that lead to it, comes before it.
 */
class PageWriter {
  readonly pages: Page[] = [];
  readonly #source: PageSource;
  /** For each group not yet placed, where its parents' records are. */
  readonly #parentRecords = new Map<Group, {block: Words; at: number; page: number}[]>();

  constructor(source: PageSource) {
    this.#source = source;
  }

  writeRoot(root: Cluster, top: Branch | undefined): void {
    const {block} = this.#placeClusters([root], 2);
    if (!top) return;
    this.#openPage();
    this.#writeBranch(top, block, RECORD.words, ROOT_PAGE);
  }

  #openPage(): void {
    this.pages.push({blocks: [], length: 0, dependencies: new Set()});
  }

  #place(block: Words): Address {
    const last = this.pages.at(-1);
    if (!last || last.length + block.u32.length > PAGE_WORDS) this.#openPage();
    const page = this.pages.length - 1;
    const offset = this.pages[page].length;
    this.pages[page].blocks.push(block);
    this.pages[page].length += block.u32.length;
    return {page, offset};
  }

  #writeBranch(branch: Branch, block: Words, at: number, ownPage: number): void {
    const address =
      'group' in branch ? this.#placeGroup(branch.group) : this.#placeNode(branch.children);
    this.pages[address.page].dependencies.add(ownPage);
    RECORD.write(block, at, {
      ...this.#boundsOf(branch.box, branch),
      ...address,
      count: 'group' in branch ? branch.group.clusters.length : branch.children.length,
      vertexCount: 0,
      positionWidths: 0,
      streams: 0
    });
  }

  #placeNode(children: Branch[]): Address {
    const block = new Words(children.length * RECORD.words);
    const address = this.#place(block);
    for (const [index, child] of children.entries()) {
      this.#writeBranch(child, block, index * RECORD.words, address.page);
    }
    return address;
  }

  #placeGroup(group: Group): Address {
    const {address} = this.#placeClusters(group.clusters, group.clusters.length);
    for (const {block, at, page} of this.#parentRecords.get(group) ?? []) {
      block.u32[at + RECORD.offsets.page] = address.page;
      this.pages[address.page].dependencies.add(page);
    }
    this.#parentRecords.delete(group);
    return address;
  }

  #placeClusters(clusters: Cluster[], recordCount: number): {block: Words; address: Address} {
    const {table, withPrimitiveIds} = this.#source;
    let end = recordCount * RECORD.words;
    scratch.u32.fill(0, 0, end);
    for (const [index, cluster] of clusters.entries()) {
      const at = index * RECORD.words;
      const encoded = encodeCluster(cluster, table, withPrimitiveIds, scratch, end);
      const fullDetail = {sphere: sphereOfBox(cluster.box), error: 0, level: 0};
      RECORD.write(scratch, at, {
        ...this.#boundsOf(cluster.box, cluster.source ?? fullDetail),
        page: ROOT_PAGE,
        offset: end - at,
        count: cluster.primitives.length,
        vertexCount: cluster.vertices.length,
        positionWidths: encoded.positionWidths,
        streams: encoded.streams
      });
      end = encoded.end;
    }
    // Shaders load records in rows of four words.
    const block = new Words(roundUp(end, 4));
    block.u32.set(scratch.u32.subarray(0, end));
    const address = this.#place(block);

    for (const [index, {source}] of clusters.entries()) {
      if (!source) continue;
      const records = this.#parentRecords.get(source) ?? [];
      records.push({block, at: index * RECORD.words, page: address.page});
      this.#parentRecords.set(source, records);
    }
    return {block, address};
  }

  #boundsOf(box: Box, {sphere, error, level}: Pick<Group, 'sphere' | 'error' | 'level'>) {
    const {step} = this.#source;
    const bounds = {boxMin: box, boxMax: box.slice(3), lodSphere: sphere, error, level, step};
    return bounds satisfies Partial<RecordValues>;
  }
}

function join({blocks, length}: Page): Uint32Array {
  const words = new Uint32Array(length);
  let at = 0;
  for (const {u32} of blocks) {
    words.set(u32, at);
    at += u32.length;
  }
  return words;
}

export function writePages(
  {groups, root}: Dag,
  source: PageSource
): Pick<ClusterMesh, 'pages' | 'dependencies' | 'depth'> {
  const top = groups.length > 0 ? buildHierarchy(groups) : undefined;
  const writer = new PageWriter(source);
  writer.writeRoot(root, top);
  return {
    pages: writer.pages.map(join),
    dependencies: writer.pages.map(({dependencies}, page) =>
      [...dependencies].filter(other => other !== page).sort((a, b) => a - b)
    ),
    depth: top?.depth ?? 0
  };
}
