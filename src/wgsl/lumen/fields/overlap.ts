/**
 * Walks the part of a mesh field that lies in a cell of the global field. Needs `fn takePiece(piece:
 * Slab) -> bool`, which gets each slab in that cell's space, and says whether to go on.
 */
export const overlapWgsl = /* wgsl */ `
// A cell of the global field, as a mesh field sees it.
struct Overlap {
  center: vec3f,
  // Around it, from its centre.
  box: FieldBox,
  blur: vec3f,
  fieldFromCell: mat3x3f,
  cellFromField: mat3x3f,
}

fn intersectionOf(a: FieldBox, b: FieldBox) -> FieldBox {
  return FieldBox(max(a.low, b.low), min(a.high, b.high));
}

fn isEmptyBox(box: FieldBox) -> bool {
  return !all(box.low <= box.high);
}

fn transformedBox(box: FieldBox, axes: mat3x3f) -> FieldBox {
  let center = axes * (0.5 * (box.low + box.high));
  let reach = absoluteOf(axes) * (0.5 * (box.high - box.low));
  return FieldBox(center - reach, center + reach);
}

fn rangeAlong(box: FieldBox, normal: vec3f) -> vec2f {
  return 0.5 * (dot(normal, box.low + box.high) + vec2f(-1.0, 1.0) * dot(abs(normal), box.high - box.low));
}

const NO_BOX = FieldBox(vec3f(1.0), vec3f(-1.0));
const WHOLE_CELL = FieldBox(vec3f(-0.5 - CELL_MARGIN), vec3f(0.5 + CELL_MARGIN));

fn overlapOf(placed: PlacedField, center: vec3f, cellSize: f32) -> Overlap {
  let inField = placed.fieldFromWorld * (center - placed.corner);
  let blur = blurOf(placed, center);
  let fieldFromCell = placed.fieldFromWorld * cellSize;
  let bounds = FieldBox(-inField - blur, placed.field.extent - inField + blur);
  let box = intersectionOf(transformedBox(WHOLE_CELL, fieldFromCell), bounds);
  return Overlap(inField, box, blur, fieldFromCell, placed.worldFromField * (1.0 / cellSize));
}

// The part of a slab of the mesh field that lies in the global cell, in that one's space. Its box may be empty.
fn pieceOf(overlap: Overlap, row: u32, scale: f32, place: vec3i) -> Slab {
  let own = unpackSlab(meshFields[row], overlap.blur * scale);
  let toMiddle = vec3f(place) + 0.5 - overlap.center * scale;
  let inField = intersectionOf(FieldBox((own.box.low + toMiddle) / scale, (own.box.high + toMiddle) / scale), overlap.box);
  let box = intersectionOf(transformedBox(inField, overlap.cellFromField), WHOLE_CELL);
  let gradient = own.normal * overlap.fieldFromCell * scale;
  let perLength = 1.0 / dot(abs(gradient), vec3f(1.0));
  let piece = Slab(box, gradient * perLength, (own.range + dot(own.normal, toMiddle)) * perLength);
  let range = rangeAlong(box, piece.normal);
  if isEmptyBox(inField) || range.x > piece.range.y || range.y < piece.range.x {
    return Slab(NO_BOX, piece.normal, piece.range);
  }
  return piece;
}

// The first and last cell of a tier that it reaches, within the brick of a place.
fn reachInBrick(overlap: Overlap, scale: f32, place: vec3i) -> array<vec3i, 2> {
  let first = place & ~LAST_IN_BRICK;
  let last = place | LAST_IN_BRICK;
  let low = vec3i(floor((overlap.center + overlap.box.low - overlap.blur) * scale));
  let high = vec3i(floor((overlap.center + overlap.box.high + overlap.blur) * scale));
  return array(clamp(low, first, last), clamp(high, first, last));
}

// Depth first, down to cells no larger than the global one. Returns whether \`takePiece\` stopped it.
fn walkOverlap(placed: PlacedField, center: vec3f, cellSize: f32) -> bool {
  let overlap = overlapOf(placed, center, cellSize);
  // A stretched placement's cells are measured along their longest side, or a thin wall would never be divided.
  let narrowest = minComponent(absoluteOf(overlap.fieldFromCell) * vec3f(1.0));
  let width = min(maxComponent(overlap.box.high - overlap.box.low), narrowest);
  var tier = 0u;
  var place = vec3i();
  var goesOn = !isEmptyBox(overlap.box);
  while goesOn {
    var scale = f32(1u << (tier * BRICK_SHIFT));
    var cell = placed.field.root;
    if tier > 0u {
      cell = cellInBrick(brickRows[tier - 1u], place);
    }
    let isDivided = hasBrick(cell) && width * scale <= 1.0;
    var descends = false;
    for (var index = 0u; index < slabCountOf(cell) && !descends; index++) {
      let piece = pieceOf(overlap, contourRowOf(placed.field, cell) + index, scale, place);
      if isEmptyBox(piece.box) {
        continue;
      }
      descends = isDivided;
      if !isDivided && !takePiece(piece) {
        return true;
      }
    }
    if descends {
      brickRows[tier] = brickRowOf(placed.field, cell);
      tier++;
      place = reachInBrick(overlap, scale * f32(BRICK_SIDE), place << vec3u(BRICK_SHIFT))[0];
      continue;
    }
    goesOn = false;
    while tier > 0u && !goesOn {
      let reach = reachInBrick(overlap, scale, place);
      let isLast = place >= reach[1];
      goesOn = !all(isLast);
      let carried = vec3(true, isLast.x, isLast.x && isLast.y);
      place = select(place, select(place + 1, reach[0], isLast), carried);
      if !goesOn {
        tier--;
        place >>= vec3u(BRICK_SHIFT);
        scale /= f32(BRICK_SIDE);
      }
    }
  }
  return false;
}
`;
