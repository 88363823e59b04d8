import type {ANARIMaterial, PlacementRange, SurfaceEntry} from '../../device/index.ts';
import type {PooledMesh, SceneTables} from '../shared/index.ts';
import type {MeshSpan} from './mesh-buffers.ts';

/** Which fragments a draw keeps: all, those of front faces, or those that its material does not cut out. */
type Kept = 'twoSided' | 'singleSided' | 'cutOut';

/** A small draw reads whole triangles instead of indexed vertices, and so can place vast ones. */
export type DrawKind = Kept | `${Kept}Small`;

/** Over all its placements. Up to here, the cost of a draw is that of issuing it. */
const SMALL_DRAW_TRIANGLES = 512;

/** One instanced draw. */
export interface Draw extends MeshSpan {
  kind: DrawKind;
  /** The address of its page table. */
  mesh: number;
  /** Of each slot that has its surface. */
  ranges: PlacementRange[][];
  firstInstance: number;
  placementCount: number;
}

/** For each of the layout's surfaces; unset where it has no draw. */
export function drawKindsOf(
  {world: {layout}}: SceneTables,
  includesTranslucent: boolean
): (DrawKind | undefined)[] {
  const triangleCounts = new Map<SurfaceEntry['surface'], number>();
  for (const {surface, geometry, placementCount} of layout.surfaces) {
    triangleCounts.set(
      surface,
      (triangleCounts.get(surface) ?? 0) + placementCount * geometry.triangleCount
    );
  }
  return layout.surfaces.map(({surface, isVisible, material}): DrawKind | undefined => {
    const {state} = layout.materials[material] as ANARIMaterial;
    if (!isVisible || (state.isTranslucent && !includesTranslucent)) return undefined;
    const sides = state.doubleSided ? 'twoSided' : 'singleSided';
    const kept = state.isMasked || state.isBlended ? 'cutOut' : sides;
    return (triangleCounts.get(surface) ?? 0) > SMALL_DRAW_TRIANGLES ? kept : `${kept}Small`;
  });
}

/** A draw for each distinct surface, however many groups and instances place it. */
export function listDraws(
  {world, surfaces}: SceneTables,
  kinds: readonly (DrawKind | undefined)[],
  spans: ReadonlyMap<PooledMesh, MeshSpan>
): Draw[] {
  const bySurface = new Map<SurfaceEntry['surface'], Draw>();
  for (const [slot, {surface, ranges, placementCount}] of world.layout.surfaces.entries()) {
    const kind = kinds[slot];
    const mesh = surfaces.meshes[slot];
    if (!kind || !mesh) continue;
    const draw = bySurface.get(surface) ?? {
      kind,
      ...(spans.get(mesh) as MeshSpan),
      mesh: mesh.table.address,
      ranges: [],
      firstInstance: 0,
      placementCount: 0
    };
    bySurface.set(surface, draw);
    draw.ranges.push(ranges);
    draw.placementCount += placementCount;
  }
  const draws = [...bySurface.values()].filter(({placementCount}) => placementCount > 0);
  let instanceCount = 0;
  for (const draw of draws) {
    draw.firstInstance = instanceCount;
    instanceCount += draw.placementCount;
  }
  return draws;
}

/** The placements of all the draws, one draw after another. */
export function placementsOf(draws: readonly Draw[]): Uint32Array {
  const placements = new Uint32Array(draws.reduce((sum, draw) => sum + draw.placementCount, 0));
  let at = 0;
  for (const ranges of draws.flatMap(draw => draw.ranges)) {
    for (const {first, count} of ranges) {
      for (let index = first; index < first + count; index++) placements[at++] = index;
    }
  }
  return placements;
}
