// How fine a mesh's field must be, from how large and how near its placements are.

import {mat4, vec3} from '@math.gl/core';
import {
  boundsOfRange,
  distanceToBounds,
  type PlacementRange,
  type SurfaceEntry,
  type WorldLayout
} from '../../../device/index.ts';
import type {Words} from '../../gpu/index.ts';
import {
  type Cut,
  type FieldDetail,
  fieldFormat,
  levelAt,
  type Page,
  type PooledMesh,
  RECORD,
  ROOT_PAGE,
  selectResidentCut
} from '../../shared/index.ts';
import type {Focus} from '../job.ts';

/** Of a surface's ranges, of a range's placements and of a list's spheres, so many are measured. */
const SAMPLES = 16;
/** A mesh that is placed this seldom, and is wider than so many radii of the focus, is finest near it. */
const MOST_FOCI = 4;
const VAST_RADII = 8;
/** Detail falls off this much more slowly than it might, so that a field lasts while the focus moves. */
const FORESIGHT = 3;
/** A field is rebuilt when it is this many times coarser than is wanted, or finer. */
const [TOO_COARSE, TOO_FINE] = [2, 8];
/** Of a mesh's size: the tolerance of its first field. */
const PREVIEW_SHARE = 1 / 256;
/** The field of a mesh that is deforming is this many times coarser, to be quick. */
const DRAFT_COARSENESS = 8;
/** Cells are divided only along edges, so flat surfaces need few, however large they are. */
const MOST_CELLS_PER_TRIANGLE = 128;
/** A mesh of no more triangles is taken at full detail: simplifying walls opens gaps between them. */
const FEW_TRIANGLES = 2048;

function samplesOf(count: number): number[] {
  const length = Math.min(count, SAMPLES);
  return Array.from({length}, (_, index) => Math.floor((index * count) / length));
}

/** The range that is nearest a point, and a sample of the others. */
function tellingRangesOf(
  layout: WorldLayout,
  {ranges}: SurfaceEntry,
  point: readonly number[]
): Set<PlacementRange> {
  let [nearest, least] = [0, Infinity];
  for (let index = 0; index < ranges.length; index++) {
    const bounds = boundsOfRange(layout, ranges[index]);
    const distance = bounds ? distanceToBounds(point, bounds) : Infinity;
    if (distance < least) [nearest, least] = [index, distance];
  }
  return new Set(samplesOf(ranges.length).flatMap(index => [ranges[index], ranges[nearest]]));
}

function matricesOf({owner: {placements}}: PlacementRange): number[][] {
  return samplesOf(placements.count).map(index =>
    Array.from({length: 16}, (_, at) => placements.transforms[index * 16 + at])
  );
}

function stretchesOf(matrix: number[]): number[] {
  return mat4.getScaling([], matrix) as number[];
}

function largestRadiusOf({geometry: {sphereList}}: SurfaceEntry): number {
  if (!sphereList) return 1;
  return Math.max(0, ...samplesOf(sphereList.count).map(at => sphereList.spheres[at * 4 + 3]));
}

function isUsable({block}: Page): boolean {
  return block !== undefined;
}

function rootOf(mesh: PooledMesh): Words {
  return mesh.page(ROOT_PAGE).words as Words;
}

/** The longest side of its box. */
export function sizeOf(mesh: PooledMesh): number {
  // The root cluster may have shrunk to anything, but the branch above all others holds the mesh.
  const [root, top] = [0, RECORD.words].map(offset => RECORD.read(rootOf(mesh), offset));
  const {boxMin, boxMax} = top.count > 0 ? top : root;
  return Math.max(...[0, 1, 2].map(axis => boxMax[axis] - boxMin[axis])) * root.step;
}

/** @param share Of its remoteness, how far the field may stray. */
export function detailOf(
  mesh: PooledMesh,
  layout: WorldLayout,
  surfaces: readonly SurfaceEntry[],
  {center, radius}: Focus,
  share: number
): FieldDetail {
  const size = sizeOf(mesh);
  const detail: FieldDetail = {tolerance: size, slope: 0, foci: []};
  const matrices: number[][] = [];
  for (const surface of surfaces) {
    for (const range of tellingRangesOf(layout, surface, center)) {
      const bounds = boundsOfRange(layout, range);
      if (!bounds || range.count === 0) continue;
      const own = matricesOf(range);
      const stretch = Math.max(...own.flatMap(stretchesOf)) * largestRadiusOf(surface);
      const remoteness = Math.max(distanceToBounds(center, bounds) / FORESIGHT, radius);
      detail.tolerance = Math.min(detail.tolerance, (share * remoteness) / stretch);
      if (matrices.length <= MOST_FOCI) matrices.push(...own);
    }
  }
  const keepsShape = mesh.deformationVersion === 0 && !surfaces[0].geometry.sphereList;
  const isVast = size > (VAST_RADII * detail.tolerance) / share;
  if (!keepsShape || !isVast || matrices.length > MOST_FOCI) return detail;

  detail.slope = Infinity;
  for (const matrix of matrices) {
    const inverse = mat4.invert([], matrix);
    if (!inverse) return {...detail, slope: 0, foci: []};
    const inMesh = vec3.transformMat4([], center, inverse);
    const stretches = stretchesOf(matrix);
    const evenness = Math.min(...stretches) / Math.max(...stretches);
    detail.foci.push(mesh.clusters.origin.map((origin, axis) => inMesh[axis] - origin));
    detail.slope = Math.min(detail.slope, (evenness * share) / FORESIGHT);
  }
  return detail;
}

/** Whether a field that was built with one detail will do where another is wanted. */
export function willDo(built: FieldDetail, wanted: FieldDetail, size: number): boolean {
  const [had, needed] = [built, wanted].map(detail =>
    (wanted.foci.length > 0 ? wanted.foci : [[0, 0, 0]]).map(focus =>
      fieldFormat.toleranceAt(detail, focus, wanted.foci.length > 0 ? 0 : Infinity, size)
    )
  );
  return (
    (built.foci.length === 0 || wanted.foci.length > 0) &&
    had.every((own, at) => own < TOO_COARSE * needed[at] && own * TOO_FINE > needed[at])
  );
}

/** What to build first, so that light is not let through for seconds. It is the same where that is quick. */
export function previewOf(wanted: FieldDetail, size: number): FieldDetail {
  const preview = {tolerance: PREVIEW_SHARE * size, slope: 0, foci: []};
  return preview.tolerance > TOO_COARSE * wanted.tolerance ? preview : wanted;
}

export function draftOf(wanted: FieldDetail): FieldDetail {
  return {...wanted, tolerance: DRAFT_COARSENESS * wanted.tolerance};
}

/** About how many cells a field needs, to share memory by. */
export function weightOf(mesh: PooledMesh, {tolerance, slope}: FieldDetail): number {
  const size = sizeOf(mesh);
  const finest = fieldFormat.toleranceAt({tolerance, slope, foci: []}, [0, 0, 0], 0, size);
  const ofSize = Math.min(size / finest, 1 / slope, 4096) ** 2;
  return Math.min(ofSize, MOST_CELLS_PER_TRIANGLE * mesh.clusters.triangleCount);
}

export function triangleCountOf({clusters}: Cut): number {
  return clusters.reduce((sum, {triangleCount}) => sum + triangleCount, 0);
}

/** The host has only the errors of the rest pose, so a deformed mesh is cut by level. */
function posedCutOf(mesh: PooledMesh, mostTriangles: number): Cut {
  // Each level has about half the triangles of the one below.
  const finest = Math.max(Math.floor(Math.log2(mesh.clusters.triangleCount / mostTriangles)), 0);
  for (let level = finest; ; level++) {
    const cut = selectResidentCut(mesh, {
      isUsable,
      urgencyOf: (page, offset) => Math.max(levelAt(page, offset) - level, 0)
    });
    if (cut.clusters.length === 1 || triangleCountOf(cut) <= mostTriangles) return cut;
  }
}

/** The resident cut that is as fine as the detail asks, or as near that as so many triangles allow. */
export function cutOf(mesh: PooledMesh, detail: FieldDetail, mostTriangles: number): Cut {
  const size = sizeOf(mesh);
  if (mesh.deformationVersion > 0) {
    const enough = Math.max(weightOf(mesh, detail), FEW_TRIANGLES);
    return posedCutOf(mesh, Math.min(enough, mostTriangles));
  }
  const {step, triangleCount} = mesh.clusters;
  const {error, lodSphere} = RECORD.offsets;
  const isTakenWhole = triangleCount <= Math.min(FEW_TRIANGLES, mostTriangles);
  for (let coarsening = 1; ; coarsening *= 2) {
    const cut = selectResidentCut(mesh, {
      isUsable,
      urgencyOf({f32}, offset) {
        if (isTakenWhole) return 1;
        const at = offset + lodSphere;
        const middle = [f32[at] * step, f32[at + 1] * step, f32[at + 2] * step];
        const tolerance = fieldFormat.toleranceAt(detail, middle, f32[at + 3] * step, size);
        const excess = (f32[offset + error] * step) / (tolerance * coarsening);
        return excess > 1 ? excess : 0;
      }
    });
    if (isTakenWhole || cut.clusters.length === 1 || triangleCountOf(cut) <= mostTriangles) {
      return cut;
    }
  }
}
