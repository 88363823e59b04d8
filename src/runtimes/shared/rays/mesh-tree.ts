import {RECORD, ROOT_PAGE} from '../../../clusters/format.ts';
import {BOX_FLOATS} from '../../../clusters/trees/binary-tree.ts';
import {clusterTreeOf, type PageTrees} from '../../../clusters/trees/cluster-trees.ts';
import {layOutCutTree} from '../../../clusters/trees/cut-tree.ts';
import {EMPTY_LINK, TREE_NODE} from '../../../clusters/trees/format.ts';
import {openLargeClusters} from '../../../clusters/trees/open-clusters.ts';
import {buildWideTree, TREE_WIDTH} from '../../../clusters/trees/wide-tree.ts';
import {NO_ID} from '../../../device/index.ts';
import type {Block, Words} from '../../gpu/index.ts';
import {type Cut, type CutCluster, levelAt, selectResidentCut} from '../geometry/resident-cut.ts';
import {type ClusterTrees, wordsOfTrees} from './cluster-trees.ts';
import type {ClusterFit, Treelet} from './fitting.ts';
import type {Sight} from './sight.ts';
import type {TraceableMesh, TraceablePage} from './traceable-mesh.ts';

/** The urgency of a page that mends next to nothing. */
const LEAST_PIXELS = 1e-6;

export interface Tolerance {
  pixelError: number;
  /** Unless it is -1, this decides instead. */
  lodLevel: number;
}

export interface Selection extends Cut {
  pages: Set<TraceablePage>;
  /** About what its trees take. */
  words: number;
}

const NOTHING: Selection = {clusters: [], wanted: new Map(), pages: new Set(), words: 0};

function boxesOf(clusters: readonly CutCluster[]): Float32Array {
  const boxes = new Float32Array(clusters.length * BOX_FLOATS);
  for (const [index, {page, offset}] of clusters.entries()) {
    const {i32} = page.words as Words;
    for (let axis = 0; axis < 3; axis++) {
      boxes[index * BOX_FLOATS + axis] = i32[offset + RECORD.offsets.boxMin + axis];
      boxes[index * BOX_FLOATS + axis + 3] = i32[offset + RECORD.offsets.boxMax + axis];
    }
  }
  return boxes;
}

/** The tree over one cut of a mesh (cluster BLAS), which all its placements in a frame share. */
export class MeshTree {
  readonly mesh: TraceableMesh;
  /** The link that rays start from. Empty until it is assembled. */
  root = EMPTY_LINK;
  selection = NOTHING;
  readonly #trees: ClusterTrees;
  #block: Block | undefined;
  #treelet: Treelet | undefined;
  #fittedVersion: number | undefined;

  constructor(trees: ClusterTrees, mesh: TraceableMesh) {
    this.#trees = trees;
    this.mesh = mesh;
  }

  get rootWords(): Words {
    return this.mesh.pooled.page(ROOT_PAGE).words as Words;
  }

  get isAssembled(): boolean {
    return this.root !== EMPTY_LINK;
  }

  /** Whether a page of its cut has left the pool, so that it must not be traced as it is. */
  get isBroken(): boolean {
    return !this.isAssembled || [...this.selection.pages].some(page => !this.mesh.holds(page));
  }

  /** @param sight Unset, all wanted pages are as urgent. */
  select({pixelError, lodLevel}: Tolerance, sight: Sight | undefined): Selection {
    const {mesh} = this;
    const cut = selectResidentCut(mesh.pooled, {
      isUsable: page => mesh.isUsable(page),
      urgencyOf(page, offset) {
        const pixels = Math.max(sight?.pixelsOf(page, offset) ?? 1, LEAST_PIXELS);
        const isTooCoarse = lodLevel < 0 ? pixels > pixelError : levelAt(page, offset) > lodLevel;
        return isTooCoarse ? pixels : 0;
      }
    });
    const pages = new Set(cut.clusters.map(({page}) => mesh.pages.get(page) as TraceablePage));
    let words = (cut.clusters.length * TREE_NODE.words) / 2;
    for (const page of pages) words += wordsOfTrees(page);
    return {clusters: cut.clusters, wanted: cut.wanted, pages, words};
  }

  /** Takes a selection. If its clusters are others, the tree is empty until it is assembled. */
  adopt(selection: Selection): void {
    const old = this.selection;
    const isSame =
      !this.isBroken &&
      selection.clusters.length === old.clusters.length &&
      selection.clusters.every(
        ({page, offset}, index) =>
          page === old.clusters[index].page && offset === old.clusters[index].offset
      );
    if (!isSame) this.#dismantle();
    for (const page of selection.pages) this.#trees.retain(page);
    for (const page of old.pages) this.#trees.release(page);
    this.selection = isSame ? {...selection, clusters: old.clusters} : selection;
  }

  /** Returns whether there was room. */
  assemble(): boolean {
    const trees = this.#trees;
    const {clusters, pages} = this.selection;
    if (![...pages].every(page => trees.place(page))) return false;
    const places = clusters.map(cluster => {
      const page = this.mesh.pages.get(cluster.page) as TraceablePage;
      return {page, index: page.records.indexOf(cluster.offset)};
    });
    const roots = places.map(({page, index}) => trees.rootOf(page, index));
    if (roots.length === 1) {
      this.root = roots[0];
      return true;
    }

    const {boxes, targets} = openLargeClusters({boxes: boxesOf(clusters), targets: roots}, at => {
      const {page, index} = places[at];
      return clusterTreeOf(page, page.trees as PageTrees, index);
    });
    const tree = buildWideTree(boxes, targets.length);
    this.#block = trees.heap.allocate((tree.length / TREE_WIDTH) * TREE_NODE.words);
    if (!this.#block) return false;
    const firstNode = this.#block.address / TREE_NODE.words;
    const {words, nodeCount, rankCount} = layOutCutTree(tree, firstNode, targets);
    trees.heap.write(this.#block.address, words);
    const ofPlacements = {perUnit: 0, firstItem: 0, itemCount: 0, firstSurvivor: 0};
    this.#treelet = {firstNode, nodeCount, rankCount, costSlot: NO_ID, ...ofPlacements};
    this.root = firstNode;
    return true;
  }

  /** Adds what is new or deformed to the lists. Returns whether the tree's boxes are changing. */
  collectFits(clusters: ClusterFit[], treelets: Treelet[]): boolean {
    const {deformationVersion} = this.mesh.pooled;
    if (this.#fittedVersion === deformationVersion) return false;
    this.#fittedVersion = deformationVersion;
    for (const page of this.selection.pages) this.#trees.collectFits(page, clusters);
    if (this.#treelet) treelets.push(this.#treelet);
    return true;
  }

  free(): void {
    this.#dismantle();
    for (const page of this.selection.pages) this.#trees.release(page);
    this.selection = NOTHING;
  }

  #dismantle(): void {
    this.#trees.heap.free(this.#block);
    this.#block = this.#treelet = this.#fittedVersion = undefined;
    this.root = EMPTY_LINK;
  }
}
