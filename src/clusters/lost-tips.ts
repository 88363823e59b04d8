// A quadric measures distance to planes, and the planes around a horn or an antenna all pass close
// to its base. So the simplifier reports a thin tip's loss as its width, when it is its length.

import type {Patch} from './patch.ts';
import type {Simplification} from './simplify.ts';
import {faceNormal} from './source-mesh.ts';

/** At a tip, the faces' normals cancel to less than this share of their area. A box's corner has 0.58. */
const TIP_FLATNESS = 0.7;
/** Errors are typical distances, and the worst may be somewhat more. A lost tip is such a worst. */
const TIP_SHARE = 0.75;
/**
 * So a tip goes at last when it is a small part of a pixel wide. Scans are full of slivers and specks
 * that nobody sees, and holding on to them would take several times the triangles.
 */
const LARGEST_RAISE = 4;

/** The sites whose faces point all ways, or that have only one. */
function findTips(patch: Patch, sites: Uint32Array): (site: number) => boolean {
  const sums = new Float32Array(sites.length * 4);
  const valences = new Uint16Array(sites.length);
  const normal = new Float64Array(3);
  for (let triangle = 0; triangle < patch.primitives.length; triangle++) {
    const area = faceNormal(patch, triangle, normal);
    for (let corner = 0; corner < 3; corner++) {
      const site = sites[patch.indices[triangle * 3 + corner]];
      sums[site * 4] += normal[0];
      sums[site * 4 + 1] += normal[1];
      sums[site * 4 + 2] += normal[2];
      sums[site * 4 + 3] += area;
      valences[site]++;
    }
  }
  return site => {
    const squared = sums[site * 4] ** 2 + sums[site * 4 + 1] ** 2 + sums[site * 4 + 2] ** 2;
    return valences[site] === 1 || squared < (TIP_FLATNESS * sums[site * 4 + 3]) ** 2;
  };
}

/** To the plane where the point lies over the triangle, and otherwise to the nearest edge. */
function squaredDistance(
  mesh: Pick<Patch, 'positions' | 'indices'>,
  triangle: number,
  vertex: number,
  normal: Float64Array
): number {
  const {positions, indices} = mesh;
  const area = faceNormal(mesh, triangle, normal);
  let isOver = area > 0;
  let toEdges = Infinity;
  let height = 0;
  for (let edge = 0; edge < 3; edge++) {
    const from = indices[triangle * 3 + edge] * 3;
    const to = indices[triangle * 3 + ((edge + 1) % 3)] * 3;
    const x = positions[vertex * 3] - positions[from];
    const y = positions[vertex * 3 + 1] - positions[from + 1];
    const z = positions[vertex * 3 + 2] - positions[from + 2];
    const u = positions[to] - positions[from];
    const v = positions[to + 1] - positions[from + 1];
    const w = positions[to + 2] - positions[from + 2];
    const along = Math.min(Math.max((x * u + y * v + z * w) / (u * u + v * v + w * w || 1), 0), 1);
    toEdges = Math.min(toEdges, (x - along * u) ** 2 + (y - along * v) ** 2 + (z - along * w) ** 2);
    isOver &&=
      normal[0] * (v * z - w * y) + normal[1] * (w * x - u * z) + normal[2] * (u * y - v * x) >= 0;
    height = (normal[0] * x + normal[1] * y + normal[2] * z) / area;
  }
  return isOver ? height * height : toEdges;
}

/**
 * A simplification's error, raised for the tips that it has lost.
 *
 * @param sites For each of the patch's vertices, its first at the same position.
 */
export function errorWithLostTips(
  patch: Patch,
  sites: Uint32Array,
  {indices, error}: Simplification
): number {
  const isTip = findTips(patch, sites);
  const count = indices.length / 3;
  const triangleAt = new Int32Array(sites.length).fill(-1);
  for (let corner = 0; corner < indices.length; corner++)
    triangleAt[sites[indices[corner]]] = corner / 3;

  const simplified = {positions: patch.positions, indices};
  const normal = new Float64Array(3);
  const farthestCounted = ((LARGEST_RAISE * error) / TIP_SHARE) ** 2;
  let farthest = (error / TIP_SHARE) ** 2;
  let start = 0;
  for (let site = 0; site < sites.length && farthest < farthestCounted; site++) {
    // Vertices and triangles both run cluster by cluster, so the search starts near the last kept one.
    if (triangleAt[site] >= 0) start = triangleAt[site];
    if (triangleAt[site] >= 0 || sites[site] !== site || !isTip(site)) continue;
    let nearest = Infinity;
    for (let step = 0; step < count && nearest > farthest; step++) {
      const offset = step % 2 === 0 ? step >> 1 : count - 1 - (step >> 1);
      nearest = Math.min(
        nearest,
        squaredDistance(simplified, (start + offset) % count, site, normal)
      );
    }
    farthest = Math.max(farthest, nearest);
  }
  return Math.sqrt(Math.min(farthest, farthestCounted)) * TIP_SHARE;
}
