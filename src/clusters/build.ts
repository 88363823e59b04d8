// The build as a whole: divide the mesh into chunks, reduce each for some levels, divide what
// remains along other borders, and repeat, at last a level at a time, until one chunk is left. It
// says which chunks may be reduced side by side and leaves it to its caller how, so the bytes never
// depend on the threads.

import {
  CHUNK_CLUSTERS,
  type Chunk,
  type Division,
  type LooseCluster,
  type ReducedChunk
} from './chunk.ts';
import {divideClusters, divideGroups} from './divide-clusters.ts';
import {divideSource} from './divide-source.ts';
import type {EncodedGroup} from './encode-group.ts';
import type {ClusterMesh} from './format.ts';
import {writePages} from './pages.ts';
import {reduceChunk} from './reduce-chunk.ts';
import {checkShape, type EncodingOptions, type SourceMesh} from './source-mesh.ts';
import {type Steps, withoutPauses} from './steps.ts';
import {type Encoding, survey, usedVertices} from './survey.ts';
import {VertexTable} from './vertex-table.ts';

export {builderReady} from './reduce-chunk.ts';

/** More than any chunk has. */
const GROUP_IDS_PER_CHUNK = 2 ** 28;
/** A stage that leaves this share of its clusters has nearly every vertex on a border. */
const STALLED_SHARE = 0.75;
const GROWTH_WHEN_STALLED = 8;
/** So few clusters would make too few spatial chunks to keep many cores busy. */
const MOST_GROUPED_CLUSTERS = 2560;
/** So few are not worth sharing out. The coverage fit needs a level about this fine. */
const LAST_CHUNK_CLUSTERS = 80;
/** A large mesh's thin parts are not down to tips before this, so it is spared the search. */
const MOST_TIPPED_CLUSTERS = 160;

export const EMPTY_MESH: ClusterMesh = {
  origin: [0, 0, 0],
  step: 1,
  pages: [],
  dependencies: [],
  depth: 0,
  clusterCount: 0,
  levelCount: 0,
  triangleCount: 0,
  sourceTriangleCount: 0
};

/** Until `mesh` is set: pass every chunk through `reduceChunk`, and the results to `advance`. */
export class StagedBuild {
  mesh: ClusterMesh | undefined;
  stage = 0;
  readonly #encoding: Encoding;
  readonly #sourceTriangleCount: number;
  readonly #groups: EncodedGroup[] = [];
  #division: Division;
  #chunkSize = CHUNK_CLUSTERS;
  #earlierChunks = 0;
  #remainingClusters = Infinity;
  #triangleCount = 0;

  static *begin(source: SourceMesh, options: EncodingOptions): Steps<StagedBuild> {
    checkShape(source, options);
    const isUsed = yield* usedVertices(source);
    const encoding = yield* survey(source, isUsed, options);
    const division = yield* divideSource(source, isUsed, encoding.grid);
    return new StagedBuild(encoding, division, source.indices.length / 3);
  }

  private constructor(encoding: Encoding, division: Division, sourceTriangleCount: number) {
    this.#sourceTriangleCount = sourceTriangleCount;
    this.#encoding = encoding;
    this.#division = division;
  }

  /** Of this stage. */
  get chunkCount(): number {
    return this.#division.count;
  }

  *gather(chunk: number): Steps<Chunk> {
    const firstGroupId = (this.#earlierChunks + chunk) * GROUP_IDS_PER_CHUNK;
    const keepsTips = this.chunkCount === 1 || this.#remainingClusters <= MOST_TIPPED_CLUSTERS;
    const contents = yield* this.#division.gather(chunk);
    return {encoding: this.#encoding, firstGroupId, keepsTips, ...contents};
  }

  /** @param results In the order of their chunks. */
  *advance(results: ReducedChunk[]): Steps {
    for (const {groups, triangleCount} of results) {
      for (const group of groups) this.#groups.push(group);
      this.#triangleCount += triangleCount;
    }
    if (this.chunkCount === 1) {
      this.mesh = yield* this.#assemble(results[0].root);
      return;
    }
    const clusters = results.flatMap(({remainder}) => remainder);
    const hasStalled = clusters.length > this.#remainingClusters * STALLED_SHARE;
    if (hasStalled) this.#chunkSize *= GROWTH_WHEN_STALLED;
    this.#remainingClusters = clusters.length;
    this.#earlierChunks += this.chunkCount;
    this.stage++;
    this.#division = yield* this.#divide(clusters);
  }

  #divide(clusters: LooseCluster[]): Steps<Division> {
    const {streams} = this.#encoding;
    const chunkSize = this.#chunkSize;
    const hasNeverStalled = chunkSize === CHUNK_CLUSTERS;
    const isFew = clusters.length > LAST_CHUNK_CLUSTERS && clusters.length <= MOST_GROUPED_CLUSTERS;
    if (isFew && hasNeverStalled) return divideGroups(clusters, streams);
    const stride = VertexTable.strideOf(streams);
    return divideClusters(clusters, {stride, stage: this.stage, chunkSize});
  }

  *#assemble(root: EncodedGroup | undefined): Steps<ClusterMesh> {
    const {grid} = this.#encoding;
    const sourceTriangleCount = this.#sourceTriangleCount;
    if (!root) return {...structuredClone(EMPTY_MESH), ...grid, sourceTriangleCount};
    return {
      sourceTriangleCount,
      ...grid,
      ...(yield* writePages(root, this.#groups, grid.step)),
      clusterCount: this.#groups.reduce((sum, {sources}) => sum + sources.length, 1),
      levelCount: root.level + 1,
      triangleCount: this.#triangleCount
    };
  }
}

/** Builds a mesh in one go, on this thread. `builderReady` must have resolved. */
export function buildClustersNow(source: SourceMesh, options: EncodingOptions = {}): ClusterMesh {
  const build = withoutPauses(StagedBuild.begin(source, options));
  while (!build.mesh) {
    const results = Array.from({length: build.chunkCount}, (_, chunk) =>
      reduceChunk(withoutPauses(build.gather(chunk)))
    );
    withoutPauses(build.advance(results));
  }
  return build.mesh;
}
