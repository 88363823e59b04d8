/** Enters placements in the lists of the cells that their surfaces pass through. */
export const enlistWgsl = /* wgsl */ `
const SIZE_STEPS_PER_OCTAVE = 6.0;
// In faces of a cell. It is opaque by then, and far from overflowing.
const DENSEST_CROWD = 1024.0;

// The first piece ends the walk: one is enough to be listed.
fn takePiece(piece: Slab) -> bool {
  return false;
}

// In cells, from the corner of the window.
fn boxInClipmap(view: View, clipmap: Clipmap, placed: PlacedField) -> FieldBox {
  let box = transformedBox(FieldBox(vec3f(), placed.field.extent), placed.worldFromField * (1.0 / clipmap.cellSize));
  let corner = (placed.corner - cornerOf(view, clipmap)) / clipmap.cellSize;
  return FieldBox(corner + box.low - 2.0 * CELL_MARGIN, corner + box.high + 2.0 * CELL_MARGIN);
}

fn entryOf(placement: u32, box: FieldBox) -> u32 {
  let sides = box.high - box.low;
  let size = clamp(128.0 + SIZE_STEPS_PER_OCTAVE * 0.5 * log2(dot(sides, sides.yzx)), 1.0, 255.0);
  return (u32(size) << ENTRY_SIZE_SHIFT) | placement;
}

// Keeps the list sorted without a lock, as in Maule et al., "Hybrid Transparency", 2013. Returns the entry that falls off its end.
fn insertEntry(record: u32, entry: u32) -> u32 {
  if entry < atomicLoad(&globalField[record + RECORD_CROWD_AREA - 1u]) {
    return entry;
  }
  var carried = entry;
  for (var word = RECORD_PLACEMENTS; word < RECORD_CROWD_AREA && carried != 0u; word++) {
    carried = min(carried, atomicMax(&globalField[record + word], carried));
  }
  return carried;
}

fn joinCrowd(view: View, clipmap: Clipmap, place: vec3i, record: u32, placement: u32) {
  let placed = placedFieldOf(view, placement);
  let whole = boxInClipmap(view, clipmap, placed);
  let part = FieldBox(saturate(whole.low - vec3f(place)), saturate(whole.high - vec3f(place)));
  let shares = (part.high - part.low) / (whole.high - whole.low);
  let cofactors = cofactorsOf(placed.worldFromField * (1.0 / clipmap.cellSize));
  let stretch = (length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2])) / 3.0;
  let veil = unpack4x8unorm(placed.field.veil);
  let blocked = select(1.0, veil.a * (1.0 - luminanceOf(veil.rgb)), placed.field.isVeil != 0u);
  let area = min(placed.field.shadow * stretch * shares.x * shares.y * shares.z * blocked, 1.0);
  if f32(atomicLoad(&globalField[record + RECORD_CROWD_AREA])) < DENSEST_CROWD * CROWD_STEPS_PER_AREA {
    atomicAdd(&globalField[record + RECORD_CROWD_AREA], u32(area * CROWD_STEPS_PER_AREA + 0.5));
  }
  let last = vec3u(BOX_BITS - 1u);
  let runs = runsOfBox(min(vec3u(part.low * f32(BOX_BITS)), last), min(vec3u(part.high * f32(BOX_BITS)), last));
  atomicOr(&globalField[record + RECORD_CROWD_BOX], runs);
}

fn enlistInCell(view: View, clipmap: Clipmap, place: vec3i, placed: PlacedField, entry: u32) {
  if !walkOverlap(placed, centerOfCell(view, clipmap, place), clipmap.cellSize) {
    return;
  }
  let record = recordAddressOf(cellNumberOf(clipmap, place));
  let dropped = insertEntry(record, entry);
  if dropped != 0u {
    joinCrowd(view, clipmap, place, record, placementOfEntry(dropped));
  }
}

fn queueAddressOf(item: u32) -> u32 {
  return 1u + update.listedCount + 2u * item;
}
`;

/** A thread a placement and level, or several where there are few. It queues what would take it long. */
export const findBricksWgsl = /* wgsl */ `
const MOST_CELLS_OF_A_THREAD = 8;

fn queueForBrick(placement: u32, name: u32) -> bool {
  let item = atomicAdd(&work[0], 1u);
  if item < update.queueCapacity {
    atomicStore(&work[queueAddressOf(item)], placement);
    atomicStore(&work[queueAddressOf(item) + 1u], name);
  }
  return item < update.queueCapacity;
}

fn nthPlace(index: i32, counts: vec3i) -> vec3i {
  return vec3i(index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y));
}

@compute @workgroup_size(PLACEMENT_GROUP)
fn findBricks(@builtin(global_invocation_id) thread: vec3u) {
  let level = thread.y / update.threadsPerPlacement;
  let clipmap = clipmapAt(level);
  let firstStale = placeOfName(clipmap.firstStale) << vec3u(BRICK_SHIFT);
  let lastStale = (placeOfName(clipmap.lastStale) << vec3u(BRICK_SHIFT)) + LAST_IN_BRICK;
  if thread.x >= scene.placementCount || firstStale.x > lastStale.x {
    return;
  }
  let view = views[0];
  let placed = placedFieldOf(view, thread.x);
  let box = boxInClipmap(view, clipmap, placed);
  let stale = intersectionOf(FieldBox(floor(box.low), floor(box.high)), FieldBox(vec3f(firstStale), vec3f(lastStale)));
  if !placed.exists || isEmptyBox(stale) {
    return;
  }
  let firstBrick = vec3i(stale.low) >> vec3u(BRICK_SHIFT);
  let bricks = (vec3i(stale.high) >> vec3u(BRICK_SHIFT)) - firstBrick + 1;
  for (var index = i32(thread.y % update.threadsPerPlacement); index < bricks.x * bricks.y * bricks.z; index += i32(update.threadsPerPlacement)) {
    let brick = firstBrick + nthPlace(index, bricks);
    if atomicLoad(&globalField[brickAddressOf(brickNumberOf(clipmap, brick), BRICK_STAMP)]) != update.stamp {
      continue;
    }
    let first = max(vec3i(stale.low), brick << vec3u(BRICK_SHIFT));
    let cells = min(vec3i(stale.high), first | LAST_IN_BRICK) - first + 1;
    let cellCount = cells.x * cells.y * cells.z;
    let isSmall = cellCount <= MOST_CELLS_OF_A_THREAD && maxComponent(box.high - box.low) < 1.0;
    if isSmall || !queueForBrick(thread.x, nameOfBrick(level, brick)) {
      for (var cell = 0; cell < cellCount; cell++) {
        enlistInCell(view, clipmap, first + nthPlace(cell, cells), placed, entryOf(thread.x, box));
      }
    }
  }
}
`;

/** A workgroup for each placement and brick in the queue. */
export const enlistQueuedWgsl = /* wgsl */ `
@compute @workgroup_size(BRICK_CELLS)
fn enlistQueued(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) index: u32) {
  let view = views[0];
  for (var item = group.x; item < min(atomicLoad(&work[0]), update.queueCapacity); item += groups.x) {
    let placement = atomicLoad(&work[queueAddressOf(item)]);
    let brick = brickOfName(atomicLoad(&work[queueAddressOf(item) + 1u]));
    let placed = placedFieldOf(view, placement);
    let entry = entryOf(placement, boxInClipmap(view, brick.clipmap, placed));
    enlistInCell(view, brick.clipmap, placeInBrick(brick, index), placed, entry);
  }
}
`;
