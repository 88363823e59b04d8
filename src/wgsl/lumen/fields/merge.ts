/** Merges the mesh fields in each cell into one contour, with a slab for the surfaces that face most along each axis. */
export const mergeFieldsWgsl = /* wgsl */ `
const NO_OWNER = NO_ID;
// Where two placements share a slab, only their own fields tell which a ray meets. With more than these, that costs too much.
const MOST_TOLD_APART = 3u;

var<private> mergedBox = FieldBox(vec3f(1.0), vec3f(-1.0));
var<private> mergedNormals: vec3u;
var<private> mergedRanges: array<vec2f, 3>;
// Places in the cell's list: of the placement being merged, and of each slab's first.
var<private> merging: u32;
var<private> owners = vec3u(NO_OWNER);
var<private> sharesSlab: bool;

// Of the part of a slab within a box, along another normal. It is exact where the two are parallel.
fn rangeOfPiece(box: FieldBox, slab: Slab, normal: vec3f) -> vec2f {
  let along = dot(normal, slab.normal) / dot(slab.normal, slab.normal);
  let bySlab = select(slab.range, slab.range.yx, along < 0.0) * along + rangeAlong(box, normal - along * slab.normal);
  let byBox = rangeAlong(box, normal);
  return vec2f(max(bySlab.x, byBox.x), min(bySlab.y, byBox.y));
}

fn takePiece(box: FieldBox, slab: Slab) -> bool {
  let parts = abs(slab.normal);
  let axis = select(select(2u, 1u, parts.y >= parts.z), 0u, parts.x >= max(parts.y, parts.z));
  if owners[axis] == NO_OWNER {
    owners[axis] = merging;
    mergedNormals[axis] = pack2x16snorm(slab.normal.xy * signNotZero(slab.normal.z));
    mergedRanges[axis] = vec2f(1.0, -1.0);
  }
  let range = rangeOfPiece(box, slab, unpackSlabNormal(mergedNormals[axis]));
  mergedRanges[axis] = vec2f(min(mergedRanges[axis].x, range.x), max(mergedRanges[axis].y, range.y));
  mergedBox = FieldBox(min(mergedBox.low, box.low), max(mergedBox.high, box.high));
  sharesSlab |= owners[axis] != merging;
  return true;
}

fn packCorner(steps: vec3f) -> u32 {
  return dot(vec3u(clamp(steps, vec3f(), vec3f(f32(BOX_STEPS)))) << BOX_SHIFTS, vec3u(1u));
}

// Returns the slabs' count and owners, as a cell's word has them.
fn storeContour(record: u32) -> u32 {
  atomicStore(&globalField[record], packCorner(floor((mergedBox.low + 0.5) * f32(BOX_STEPS))));
  atomicStore(&globalField[record + 1u], packCorner(ceil((mergedBox.high + 0.5) * f32(BOX_STEPS))));
  var cell = 0u;
  for (var axis = 0u; axis < 3u; axis++) {
    if owners[axis] != NO_OWNER {
      let slab = slabCountOf(cell);
      atomicStore(&globalField[record + 2u + 2u * slab], mergedNormals[axis]);
      atomicStore(&globalField[record + 3u + 2u * slab], pack2x16snorm(mergedRanges[axis]));
      cell += 1u + (owners[axis] << (CELL_PAYLOAD + slab * OWNER_BITS));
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
  var cell = 0u;
  if !isEmptyBox(mergedBox) {
    needsMeshes |= sharesSlab && merging <= MOST_TOLD_APART;
    let isCrowded = atomicLoad(&globalField[record + RECORD_CROWD_BOX]) != 0u;
    cell = storeContour(record) | select(0u, CELL_NEEDS_MESHES, needsMeshes) | select(0u, CELL_IS_CROWDED, isCrowded);
    atomicOr(&globalField[brickAddressOf(brick.number, BRICK_RUNS)], runsOfBox(vec3u(cellOfIndex(index)), vec3u(cellOfIndex(index))));
  }
  atomicStore(&globalField[fields.cells + number], cell);
}
`;
