import {Layout} from '../gpu/index.ts';
import {type CutCluster, guessedAreaOf, triangleAreasOf} from '../shared/index.ts';

/** Triangles of one cluster, of which any is as likely. */
export const EMITTER_PATCH = new Layout('EmitterPatch', {
  /** The probabilities of its mesh's patches up to and with this one. */
  sum: 'f32',
  page: 'u32',
  record: 'u32',
  firstTriangle: 16,
  triangleCount: 16
});

/** In a cut of more clusters, a patch is a whole cluster, and otherwise one triangle. */
const MOST_CLUSTERS_BY_TRIANGLE = 512;
/** Goes to all alike, since what has no area at rest may have some in another pose. */
const EVEN_SHARE = 1 / 64;

export interface MeshPatches {
  /** A row that counts them, and then their own. */
  words: Uint32Array;
  /** In the square of the mesh's unit. */
  area: number;
}

/** The running sums of probabilities that follow these weights. None is 0, and the last sum is 1. */
export function sumsOf(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  let sum = 0;
  return weights.map((weight, index) => {
    sum += weight;
    const even = (index + 1) / weights.length;
    return total > 0 ? (sum / total) * (1 - EVEN_SHARE) + even * EVEN_SHARE : even;
  });
}

/** Makes the table by which points are spread over a cut's area. */
export function patchesOf(clusters: readonly CutCluster[]): MeshPatches {
  const isByTriangle = clusters.length <= MOST_CLUSTERS_BY_TRIANGLE;
  const patches = clusters.flatMap(cluster => {
    const place = {page: cluster.page.index, record: cluster.offset};
    if (!isByTriangle) {
      const {triangleCount} = cluster;
      return {...place, firstTriangle: 0, triangleCount, area: guessedAreaOf(cluster)};
    }
    return triangleAreasOf(cluster).map((area, firstTriangle) => {
      return {...place, firstTriangle, triangleCount: 1, area};
    });
  });
  const areas = patches.map(({area}) => area);
  const sums = sumsOf(areas);
  const words = new Uint32Array((1 + patches.length) * EMITTER_PATCH.words);
  words[0] = patches.length;
  const rows = patches.map((patch, index) => Object.assign(patch, {sum: sums[index]}));
  words.set(EMITTER_PATCH.pack(rows), EMITTER_PATCH.words);
  return {words, area: areas.reduce((sum, area) => sum + area, 0)};
}
