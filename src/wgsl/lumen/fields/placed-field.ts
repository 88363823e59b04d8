/** A placement's mesh field. Its space is that of its root cell, from 0 to 1. Needs the binding `meshFields`. */
export const placedFieldWgsl = /* wgsl */ `
// Of its size: the thickness that a flattened placement is given, so that it has an inverse.
const FLATTENED_THICKNESS = 0x1p-13;
// Of the terms that a position in a field is the sum of.
const FIELD_ROUNDING = 0x1p-21;

struct PlacedField {
  field: SurfaceField,
  // Where its origin is, relative to the view.
  corner: vec3f,
  worldFromField: mat3x3f,
  fieldFromWorld: mat3x3f,
  // What it was given in the world, if it is flattened.
  thickness: f32,
  // The sizes of the terms of its corner.
  terms: vec3f,
  exists: bool,
}

fn placedFieldOf(view: View, index: u32) -> PlacedField {
  let placement = placementAt(index);
  let field = loadSurfaceField(fields.surfaces + placement.surface * SURFACE_FIELD_WORDS);
  let size = largestEntryOf(axesOf(placement)) * field.size;
  var shape = shapeOf(placement);
  var cofactors = cofactorsOf(shape);
  var volume = dot(shape[0], cofactors[0]);
  let area = largestEntryOf(cofactors);
  let translation = relativeTo(view, placement.translationHigh, placement.translationLow);
  let corner = translation + axesOf(placement) * field.low;
  let terms = abs(translation) + absoluteOf(axesOf(placement)) * abs(field.low);

  let isFlattened = abs(volume) < FLATTENED_THICKNESS * area;
  if isFlattened {
    // The cofactors of a flat matrix map just what it loses to just where it does not reach.
    shape += cofactors * (signNotZero(volume) * FLATTENED_THICKNESS / area);
    cofactors = cofactorsOf(shape);
    volume = dot(shape[0], cofactors[0]);
  }
  let exists = placement.isHidden == 0u && abs(volume * size) > 1e-30;
  let thickness = select(0.0, 4.0 * FLATTENED_THICKNESS * size, isFlattened);
  return PlacedField(field, corner, shape * size, transpose(cofactors) * (1.0 / (volume * size)), thickness, terms, exists);
}

// How far rounding may move a point of the world in the field. Axis by axis, so that a wide floor stays thin.
fn blurOf(placed: PlacedField, position: vec3f) -> vec3f {
  return FIELD_ROUNDING * (absoluteOf(placed.fieldFromWorld) * (abs(position) + placed.terms) + placed.field.extent);
}

fn hasBrick(cell: u32) -> bool {
  return extractBits(cell, CELL_HAS_BRICK, 1u) != 0u;
}

// In cells: how far the triangles that a leaf was made from may lie from the true surface.
fn errorOfLeaf(cell: u32) -> f32 {
  return ldexp(1.0, i32(extractBits(cell, CELL_ERROR, CELL_PAYLOAD - CELL_ERROR)) - i32(ERROR_BIAS));
}

fn contourRowOf(field: SurfaceField, cell: u32) -> u32 {
  return field.firstRow + (cell >> CELL_PAYLOAD);
}

fn brickRowOf(field: SurfaceField, cell: u32) -> u32 {
  return contourRowOf(field, cell) + slabCountOf(cell);
}

fn cellInBrick(brickRow: u32, cell: vec3i) -> u32 {
  let index = indexInBrick(cell);
  return meshFields[brickRow + index / 4u][index % 4u];
}

// The brick that a walk is in at each tier.
var<private> brickRows: array<u32, MOST_TIERS>;
`;
