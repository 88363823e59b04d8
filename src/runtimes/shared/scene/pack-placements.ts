import {
  ATTRIBUTE_NAMES,
  copiesOf,
  countOf,
  type GeometryState,
  type InstanceAttributes,
  type InstanceEntry,
  NO_ID,
  type Placements,
  type Span,
  type Vector3,
  valueAt,
  visitParts,
  type WorldLayout
} from '../../../device/index.ts';
import {Words} from '../../gpu/index.ts';
import {PLACEMENT} from './layouts.ts';

const {offsets} = PLACEMENT;

/** What placements take from the other tables. */
export interface PlacementSources {
  /** The grid origin of a surface's mesh, which is folded in here, in double precision. */
  originOf(surface: number): Vector3;
  attributesOf(owner: InstanceEntry): number;
}

/** The word that holds `attributeMask` and `attributeRow`. */
function attributeWord(
  {mask, values, rowLength}: InstanceAttributes,
  address: number,
  placement: number
): number {
  const row = (address + ((placement * rowLength) % values.length)) / 4;
  return mask | (row << ATTRIBUTE_NAMES.length);
}

/** Writes the transforms of some of a range's placements, from word `start`. */
export function packTransforms(
  {f32}: Words,
  start: number,
  first: number,
  count: number,
  geometry: GeometryState,
  {transforms}: Placements,
  origin: Vector3
): void {
  const spheres = geometry.sphereList?.spheres;
  const copies = copiesOf(geometry);
  let x = origin[0];
  let y = origin[1];
  let z = origin[2];
  let scale = 1;
  for (let index = first, at = start; index < first + count; index++, at += PLACEMENT.words) {
    const placement = Math.floor(index / copies);
    if (spheres) {
      const sphere = (index - placement * copies) * 4;
      x = spheres[sphere];
      y = spheres[sphere + 1];
      z = spheres[sphere + 2];
      scale = spheres[sphere + 3];
    }
    for (let row = 0; row < 3; row++) {
      const from = placement * 16 + row;
      f32[at + offsets.axisX + row] = transforms[from] * scale;
      f32[at + offsets.axisY + row] = transforms[from + 4] * scale;
      f32[at + offsets.axisZ + row] = transforms[from + 8] * scale;
      const translation =
        transforms[from] * x +
        transforms[from + 4] * y +
        transforms[from + 8] * z +
        transforms[from + 12];
      f32[at + offsets.translationHigh + row] = translation;
      f32[at + offsets.translationLow + row] = translation - Math.fround(translation);
    }
  }
}

/** Packs the placements of some spans, one after another. */
export function packPlacements(
  layout: WorldLayout,
  spans: readonly Span[],
  sources: PlacementSources,
  words = new Words(countOf(spans) * PLACEMENT.words)
): Uint32Array {
  const {u32} = words;
  let at = 0;
  visitParts(layout, spans, ({surface, owner}, first, count) => {
    const {geometry, isVisible} = layout.surfaces[surface];
    const {sphereList} = geometry;
    const {placements, firstId} = owner;
    const {visible, ids, attributes} = placements;
    const attributeAddress = sources.attributesOf(owner);
    const copies = copiesOf(geometry);
    packTransforms(words, at, first, count, geometry, placements, sources.originOf(surface));
    for (let index = first; index < first + count; index++, at += PLACEMENT.words) {
      const placement = Math.floor(index / copies);
      const sphere = index - placement * copies;
      const hasSize = !sphereList || sphereList.spheres[sphere * 4 + 3] > 0;
      u32[at + offsets.surface] = surface;
      u32[at + offsets.instanceId] = ids ? valueAt(ids, placement) : firstId + placement;
      u32[at + offsets.primitiveId] = sphereList ? sphere : NO_ID;
      u32[at + offsets.attributeMask] = attributes
        ? attributeWord(attributes, attributeAddress, placement)
        : 0;
      u32[at + offsets.isHidden] = isVisible && valueAt(visible, placement) && hasSize ? 0 : 1;
    }
  });
  return u32;
}
