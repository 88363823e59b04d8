import {
  ATTRIBUTE_NAMES,
  copiesOf,
  type GeometryState,
  type InstanceAttributes,
  type InstanceEntry,
  NO_ID,
  type PlacementRange,
  type Placements,
  rangeIndexOf,
  type Span,
  type Vector3,
  valueAt,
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

/** Writes the transforms of a span of a range's placements, from word `start`. */
export function packTransforms(
  {f32}: Words,
  start: number,
  {first, count}: Span,
  {geometry, placements: {transforms}}: {geometry: GeometryState; placements: Placements},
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

/** Packs those of a range's placements that lie within `span`, whose words begin at `spanStart`. */
function packRange(
  words: Words,
  spanStart: number,
  span: Span,
  range: PlacementRange,
  layout: WorldLayout,
  sources: PlacementSources
) {
  const {u32} = words;
  const {geometry, isVisible} = layout.surfaces[range.surface];
  const {sphereList} = geometry;
  const {placements, firstId} = range.owner;
  const {visible, ids, attributes} = placements;
  const origin = sources.originOf(range.surface);
  const attributeAddress = sources.attributesOf(range.owner);
  const copies = copiesOf(geometry);
  const first = Math.max(span.first - range.first, 0);
  const end = Math.min(range.count, span.first + span.count - range.first);
  const start = spanStart + (range.first + first - span.first) * PLACEMENT.words;
  packTransforms(words, start, {first, count: end - first}, {geometry, placements}, origin);
  for (let index = first, at = start; index < end; index++, at += PLACEMENT.words) {
    const placement = Math.floor(index / copies);
    const sphere = index - placement * copies;
    const hasSize = !sphereList || sphereList.spheres[sphere * 4 + 3] > 0;
    u32[at + offsets.surface] = range.surface;
    u32[at + offsets.instanceId] = ids ? valueAt(ids, placement) : firstId + placement;
    u32[at + offsets.primitiveId] = sphereList ? sphere : NO_ID;
    u32[at + offsets.attributeMask] = attributes
      ? attributeWord(attributes, attributeAddress, placement)
      : 0;
    u32[at + offsets.isHidden] = isVisible && valueAt(visible, placement) && hasSize ? 0 : 1;
  }
}

/** Packs the placements of some spans, one after another. */
export function packPlacements(
  layout: WorldLayout,
  spans: readonly Span[],
  sources: PlacementSources
): Uint32Array {
  const words = new Words(spans.reduce((sum, {count}) => sum + count, 0) * PLACEMENT.words);
  const {ranges, rangeStarts} = layout;
  let start = 0;
  for (const span of spans) {
    const end = span.first + span.count;
    for (let index = rangeIndexOf(layout, span.first); rangeStarts[index] < end; index++) {
      packRange(words, start, span, ranges[index], layout, sources);
    }
    start += span.count * PLACEMENT.words;
  }
  return words.u32;
}
