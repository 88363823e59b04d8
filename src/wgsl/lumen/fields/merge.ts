/** Merges the mesh fields in each cell into one contour, with a slab for the surfaces that face most along each axis. */
export const mergeFieldsWgsl = /* wgsl */ `
const NO_OWNER = NO_ID;

var<private> merged: array<Slab, MOST_SLABS>;
// Places in the cell's list: of the placement being merged, and of each slab's first.
var<private> merging: u32;
var<private> owners = vec3u(NO_OWNER);
// Then only their own fields tell which of its placements a ray meets, if any.
var<private> sharesSlab: bool;

// Along another normal. It is exact where the two are parallel.
fn rangeOfPiece(piece: Slab, normal: vec3f) -> vec2f {
  let along = dot(normal, piece.normal) / dot(piece.normal, piece.normal);
  let byFaces = select(piece.range, piece.range.yx, along < 0.0) * along + rangeAlong(piece.box, normal - along * piece.normal);
  let byBox = rangeAlong(piece.box, normal);
  return vec2f(max(byFaces.x, byBox.x), min(byFaces.y, byBox.y));
}

fn packSlabNormal(normal: vec3f) -> u32 {
  return pack2x16snorm(normal.xy);
}

fn takePiece(piece: Slab) -> bool {
  let parts = abs(piece.normal);
  let axis = select(select(2u, 1u, parts.y >= parts.z), 0u, parts.x >= max(parts.y, parts.z));
  var slab = merged[axis];
  if owners[axis] == NO_OWNER {
    owners[axis] = merging;
    slab = Slab(NO_BOX, unpackSlabNormal(packSlabNormal(piece.normal * signNotZero(piece.normal.z))), vec2f(1.0, -1.0));
  }
  let range = rangeOfPiece(piece, slab.normal);
  let box = FieldBox(min(slab.box.low, piece.box.low), max(slab.box.high, piece.box.high));
  merged[axis] = Slab(box, slab.normal, vec2f(min(slab.range.x, range.x), max(slab.range.y, range.y)));
  sharesSlab |= owners[axis] != merging;
  return true;
}

fn packCorner(steps: vec3f) -> u32 {
  return dot(vec3u(clamp(steps, vec3f(), vec3f(f32(BOX_STEPS)))) << BOX_SHIFTS, vec3u(1u));
}

fn storeSlab(address: u32, slab: Slab) {
  atomicStore(&globalField[address], packCorner(floor((slab.box.low + 0.5) * f32(BOX_STEPS))));
  atomicStore(&globalField[address + 1u], packCorner(ceil((slab.box.high + 0.5) * f32(BOX_STEPS))));
  atomicStore(&globalField[address + 2u], packSlabNormal(slab.normal));
  atomicStore(&globalField[address + 3u], pack2x16snorm(slab.range));
}

// Returns the slabs' count and owners, as a cell's word has them.
fn storeContour(record: u32) -> u32 {
  var cell = 0u;
  for (var axis = 0u; axis < MOST_SLABS; axis++) {
    if owners[axis] != NO_OWNER {
      storeSlab(record + slabCountOf(cell) * SLAB_WORDS, merged[axis]);
      cell += 1u + (owners[axis] << (CELL_PAYLOAD + slabCountOf(cell) * OWNER_BITS));
    }
  }
  return cell;
}

@compute @workgroup_size(BRICK_CELLS)
fn mergeFields(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let view = views[0];
  let brick = listedBrick(group.x);
  let number = brick.number * BRICK_CELLS + index;
  let record = recordAddressOf(number);
  // A veil must let rays through, and an emitter must not swell.
  var needsMeshes = false;
  for (; merging < CELL_PLACEMENTS; merging++) {
    let entry = atomicLoad(&globalField[record + RECORD_PLACEMENTS + merging]);
    if entry == 0u {
      break;
    }
    let placed = placedFieldOf(view, placementOfEntry(entry));
    needsMeshes |= (placed.field.isVeil | placed.field.isEmissive) != 0u;
    walkOverlap(placed, centerOfCell(view, brick.clipmap, placeInBrick(brick, index)), brick.clipmap.cellSize);
  }
  var cell = storeContour(record);
  if cell != 0u {
    let isCrowded = atomicLoad(&globalField[record + RECORD_CROWD_BOX]) != 0u;
    cell |= select(0u, CELL_NEEDS_MESHES, needsMeshes || sharesSlab) | select(0u, CELL_IS_CROWDED, isCrowded);
    atomicOr(&globalField[brickAddressOf(brick.number, BRICK_RUNS)], runsOfBox(vec3u(cellOfIndex(index)), vec3u(cellOfIndex(index))));
  }
  atomicStore(&globalField[fields.cells + number], cell);
}
`;
