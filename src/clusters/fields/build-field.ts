// Builds a distance field from a cut of a mesh, dividing first the cells whose contours fit worst.

import {RECORD} from '../format.ts';
import {Words} from '../layout.ts';
import {type PageClusters, trianglesOnGrid} from '../trees/cluster-trees.ts';
import {CONTOUR_ROUNDING, type Cube, fitContour} from './contour.ts';
import {
  BRICK_CELLS,
  BRICK_SHIFT,
  BRICK_SIDE,
  type FieldDetail,
  type MeshField,
  MOST_TIERS,
  toleranceAt
} from './format.ts';
import {areaAlong, boxOf, divideFragments, type Fragment} from './fragments.ts';
import {layOutField, type SurfaceCell} from './lay-out.ts';

/** A cell this many tolerances wide is not divided, however badly it fits. */
const LEAF_TOLERANCES = 6;

export interface FieldOrder {
  /** The clusters of a watertight cut. */
  pages: PageClusters[];
  detail: FieldDetail;
  /** The field keeps to this, but for its root's contour. */
  mostWords: number;
}

interface Candidate extends Cube {
  cell: SurfaceCell;
  fragments: Fragment[];
}

const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1]
];

function fragmentsOf(pages: readonly PageClusters[]): Fragment[] {
  const fragments: Fragment[] = [];
  for (const {words, records} of pages) {
    const page = new Words(words);
    for (const offset of records) {
      const record = RECORD.read(page, offset);
      const error = record.level > 0 ? record.error * record.step : 0;
      const {positions, indices} = trianglesOnGrid(page, offset);
      for (let first = 0; first < indices.length; first += 3) {
        const points: number[] = [];
        for (let at = 0; at < 9; at++) {
          points.push(positions[indices[first + Math.floor(at / 3)] * 3 + (at % 3)] * record.step);
        }
        const shown = AXES.map(axis => areaAlong(points, axis));
        const area = Math.hypot(shown[0], shown[1], shown[2]);
        if (area > 0) fragments.push({points, normal: shown.map(part => part / area), error});
      }
    }
  }
  return fragments;
}

/** Cauchy: a convex body's is a quarter of its area. An open surface is closed with a lid first. */
function meanShadowOf(fragments: readonly Fragment[]): number {
  let area = 0;
  const lid = [0, 0, 0];
  for (const {points, normal} of fragments) {
    const own = areaAlong(points, normal);
    area += own;
    for (let axis = 0; axis < 3; axis++) lid[axis] += own * normal[axis];
  }
  return (area + Math.hypot(...lid)) / 4;
}

class FieldTree {
  readonly top: SurfaceCell;
  wordCount: number;
  isExact = true;
  readonly #detail: FieldDetail;
  readonly #size: number;
  readonly #thinnest: number;
  /** By the logarithm of what dividing them is worth. */
  readonly #candidates: Candidate[][] = [];

  constructor(fragments: Fragment[], root: Cube, thinnest: number, detail: FieldDetail) {
    this.#detail = detail;
    this.#size = root.side;
    this.#thinnest = thinnest;
    this.top = this.#cellOf(fragments, root);
    this.wordCount = this.top.contour.length;
  }

  refine(mostWords: number): void {
    const candidates = this.#candidates;
    while (candidates.length > 0) {
      const next = candidates.at(-1)?.pop();
      if (!next) candidates.pop();
      else if (!this.#divide(next, mostWords)) return;
    }
  }

  #divide({cell, fragments, low, side}: Candidate, mostWords: number): boolean {
    let words = BRICK_CELLS;
    const brick = divideFragments(fragments, low, side).map((parts, index) => {
      if (!parts) return undefined;
      const corner = low.map(
        (least, axis) =>
          least + (((index >> (axis * BRICK_SHIFT)) % BRICK_SIDE) * side) / BRICK_SIDE
      );
      const child = this.#cellOf(parts, {low: corner, side: side / BRICK_SIDE});
      words += child.contour.length;
      return child;
    });
    if (this.wordCount + words > mostWords) {
      this.isExact = false;
      return false;
    }
    this.wordCount += words;
    cell.brick = brick;
    return true;
  }

  #cellOf(fragments: Fragment[], cube: Cube): SurfaceCell {
    const {low, side} = cube;
    const center = low.map(least => least + side / 2);
    const tolerance = toleranceAt(this.#detail, center, side, this.#size);
    const contour = fitContour(fragments, cube, tolerance);
    let error = 0;
    for (const fragment of fragments) error = Math.max(error, fragment.error);
    const cell = {contour: contour.words, error: error / side};

    // Rays are clipped to the mesh's box as well, so rounding does not thicken a flat mesh.
    const misfit = Math.max(contour.misfit, Math.min(CONTOUR_ROUNDING * side, this.#thinnest));
    const isDivisible =
      side > LEAF_TOLERANCES * tolerance && side * BRICK_SIDE ** MOST_TIERS > this.#size;
    if (misfit > tolerance && isDivisible) {
      const rank = Math.floor(2 * Math.log2((misfit * side) / tolerance ** 2));
      this.#candidates[rank] ??= [];
      this.#candidates[rank].push({cell, fragments, low, side});
    } else if (misfit + error > 0) this.isExact = false;
    return cell;
  }
}

export function buildField({pages, detail, mostWords}: FieldOrder): MeshField {
  const fragments = fragmentsOf(pages);
  if (fragments.length === 0) {
    const nothing = [0, 0, 0];
    const words = new Uint32Array(0);
    return {low: nothing, size: 0, extent: nothing, shadow: 0, root: 0, words, isExact: false};
  }
  const {low, high} = boxOf(fragments);
  const sides = high.map((most, axis) => most - low[axis]);
  const size = Math.max(...sides);
  const tree = new FieldTree(fragments, {low, side: size}, Math.min(...sides), detail);
  tree.refine(mostWords);
  return {
    low,
    size,
    extent: sides.map(side => side / size),
    shadow: meanShadowOf(fragments),
    isExact: tree.isExact,
    ...layOutField(tree.top, tree.wordCount)
  };
}
