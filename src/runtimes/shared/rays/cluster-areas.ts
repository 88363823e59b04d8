// Areas in the square of a mesh's own unit, at rest.

import {vec3} from '@math.gl/core';
import {RECORD} from '../../../clusters/format.ts';
import {surfaceArea} from '../../../clusters/trees/binary-tree.ts';
import {trianglesOnGrid} from '../../../clusters/trees/cluster-trees.ts';
import type {Words} from '../../gpu/index.ts';
import type {CutCluster} from '../geometry/resident-cut.ts';

/** A turned square has about this share of half its box's area. */
const AREA_PER_BOX = 0.5;

export function triangleAreasOf({page, offset, triangleCount}: CutCluster): number[] {
  const {positions, indices} = trianglesOnGrid(page.words as Words, offset);
  const pointAt = (corner: number) => [
    ...positions.subarray(3 * indices[corner], 3 * indices[corner] + 3)
  ];
  return Array.from({length: triangleCount}, (_, triangle) => {
    const [a, b, c] = [0, 1, 2].map(corner => pointAt(3 * triangle + corner));
    const normal = vec3.cross([], vec3.subtract(b, b, a), vec3.subtract(c, c, a));
    return (vec3.length(normal) / 2) * page.mesh.clusters.step ** 2;
  });
}

/** From its box, without decoding it. */
export function guessedAreaOf({page, offset}: CutCluster): number {
  const {i32} = page.words as Words;
  const {boxMin, boxMax} = RECORD.offsets;
  const side = (axis: number) => i32[offset + boxMax + axis] - i32[offset + boxMin + axis];
  return AREA_PER_BOX * surfaceArea(side(0), side(1), side(2)) * page.mesh.clusters.step ** 2;
}
