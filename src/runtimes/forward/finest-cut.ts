import type {Words} from '../gpu/index.ts';
import {
  type Cut,
  levelAt,
  type PooledMesh,
  RECORD,
  ROOT_PAGE,
  selectResidentCut
} from '../shared/index.ts';

/** An urgency of 0 would leave a flat part coarse. */
const LEAST_URGENCY = 1e-12;

export interface FinestCut extends Cut {
  triangleCount: number;
  vertexCount: number;
}

/**
 * The finest clusters of a mesh that are resident, down to `finestLevel`. With no view to go by, a
 * page's urgency is the error that it mends as a share of the root's, so all meshes refine evenly.
 */
export function finestCut(mesh: PooledMesh, finestLevel: number): FinestCut {
  const errorAt = ({f32}: Words, offset: number) => f32[offset + RECORD.offsets.error];
  const rootError = errorAt(mesh.page(ROOT_PAGE).words as Words, 0) || 1;
  const cut = selectResidentCut(mesh, {
    urgencyOf: (words, offset) =>
      levelAt(words, offset) > finestLevel
        ? Math.max(errorAt(words, offset) / rootError, LEAST_URGENCY)
        : 0,
    isUsable: page => page.block !== undefined
  });
  return {
    ...cut,
    triangleCount: cut.clusters.reduce((sum, {triangleCount}) => sum + triangleCount, 0),
    vertexCount: cut.clusters.reduce((sum, {vertexCount}) => sum + vertexCount, 0)
  };
}
