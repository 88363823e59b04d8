/** What the kernels that update the global field share. Each works on the bricks that the host lists. */
export const fieldUpdateWgsl = /* wgsl */ `
// A brick's own words: the update that last emptied it, and the runs of its cells that hold a surface.
const BRICK_STAMP = 0u;
const BRICK_RUNS = 1u;

struct Brick {
  clipmap: Clipmap,
  place: vec3i,
  number: u32,
}

fn clipmapRow(row: u32) -> vec4u {
  let at = 4u * row;
  return vec4u(atomicLoad(&globalField[at]), atomicLoad(&globalField[at + 1u]), atomicLoad(&globalField[at + 2u]), atomicLoad(&globalField[at + 3u]));
}

fn clipmapAt(level: u32) -> Clipmap {
  let row = level * CLIPMAP_WORDS / 4u;
  return unpackClipmap(clipmapRow(row), clipmapRow(row + 1u), clipmapRow(row + 2u), clipmapRow(row + 3u));
}

// A brick's name has a byte for each of its coordinates, and one for its level.
fn placeOfName(name: u32) -> vec3i {
  return vec3i((vec3u(name) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu));
}

fn nameOfBrick(level: u32, place: vec3i) -> u32 {
  return dot(vec4u(vec3u(place), level) << vec4u(0u, 8u, 16u, 24u), vec4u(1u));
}

fn brickOfName(name: u32) -> Brick {
  let clipmap = clipmapAt(name >> 24u);
  return Brick(clipmap, placeOfName(name), brickNumberOf(clipmap, placeOfName(name)));
}

// The work begins with the length of the queue, then has the names of the bricks, and then the queue.
fn listedBrick(index: u32) -> Brick {
  return brickOfName(atomicLoad(&work[1u + index]));
}

fn brickAddressOf(number: u32, word: u32) -> u32 {
  return fields.bricks + number * BRICK_RECORD_WORDS + word;
}

fn placeInBrick(brick: Brick, index: u32) -> vec3i {
  return (brick.place << vec3u(BRICK_SHIFT)) + cellOfIndex(index);
}

fn centerOfCell(view: View, clipmap: Clipmap, place: vec3i) -> vec3f {
  return cornerOf(view, clipmap) + (vec3f(place) + 0.5) * clipmap.cellSize;
}
`;

export const emptyBricksWgsl = /* wgsl */ `
@compute @workgroup_size(BRICK_CELLS)
fn emptyBricks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let brick = listedBrick(group.x);
  let record = recordAddressOf(brick.number * BRICK_CELLS + index);
  for (var word = RECORD_PLACEMENTS; word < CELL_RECORD_WORDS; word++) {
    atomicStore(&globalField[record + word], 0u);
  }
  if index == 0u {
    atomicStore(&globalField[brickAddressOf(brick.number, BRICK_STAMP)], update.stamp);
    atomicStore(&globalField[brickAddressOf(brick.number, BRICK_RUNS)], 0u);
  }
}
`;

/** Gives each empty cell its distance in each octant, to the boxes around the surfaces of the bricks nearby. */
export const measureDistancesWgsl = /* wgsl */ `
const NEARBY_SIDE = 2u * DISTANCE_BRICKS + 1u;
const NEARBY_COUNT = NEARBY_SIDE * NEARBY_SIDE * NEARBY_SIDE;
const FARTHEST_CELLS = f32(1u << DISTANCE_BITS);

var<workgroup> boxes: array<FieldBox, NEARBY_COUNT>;
var<workgroup> boxCount: atomic<u32>;

fn collectBox(brick: Brick, nearby: u32) {
  let offset = vec3i(vec3u(nearby, nearby / NEARBY_SIDE, nearby / (NEARBY_SIDE * NEARBY_SIDE)) % NEARBY_SIDE) - i32(DISTANCE_BRICKS);
  if any(vec3u(brick.place + offset) >= brick.clipmap.brickCounts) {
    return;
  }
  let runs = atomicLoad(&globalField[brickAddressOf(brickNumberOf(brick.clipmap, brick.place + offset), BRICK_RUNS)]);
  if runs != 0u {
    let box = boxOfRuns(runs);
    let corner = vec3f(offset) * f32(BRICK_SIDE);
    boxes[atomicAdd(&boxCount, 1u)] = FieldBox(corner + box.low, corner + box.high);
  }
}

@compute @workgroup_size(BRICK_CELLS)
fn measureDistances(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
  let brick = listedBrick(group.x);
  for (var nearby = index; nearby < NEARBY_COUNT; nearby += BRICK_CELLS) {
    collectBox(brick, nearby);
  }
  workgroupBarrier();
  let address = fields.cells + brick.number * BRICK_CELLS + index;
  if slabCountOf(atomicLoad(&globalField[address])) > 0u {
    return;
  }
  // Of the four octants that go up z, and of those that go down.
  var up = vec4f(FARTHEST_CELLS);
  var down = up;
  for (var at = 0u; at < atomicLoad(&boxCount); at++) {
    let low = boxes[at].low - vec3f(cellOfIndex(index));
    let high = boxes[at].high - vec3f(cellOfIndex(index));
    let ahead = select(low, vec3f(FARTHEST_CELLS), high < vec3f());
    let behind = select(-high, vec3f(FARTHEST_CELLS), low > vec3f());
    let across = max(vec2f(ahead.x, behind.x).xyxy, vec2f(ahead.y, behind.y).xxyy);
    up = min(up, max(across, vec4f(ahead.z)));
    down = min(down, max(across, vec4f(behind.z)));
  }
  const SHIFTS = CELL_PAYLOAD + vec4u(0u, 1u, 2u, 3u) * DISTANCE_BITS;
  let bits = (vec4u(max(up - 1.0, vec4f())) << SHIFTS) | (vec4u(max(down - 1.0, vec4f())) << (SHIFTS + 4u * DISTANCE_BITS));
  atomicStore(&globalField[address], dot(bits, vec4u(1u)));
}
`;
