/** Where the global field keeps its cells. Places count from the low corner of a clipmap's window. */
export const clipmapsWgsl = /* wgsl */ `
// Of a cell: how far past its own sides it holds surfaces, so that none is lost between two.
const CELL_MARGIN = 0x1p-10;

// A cell's record is its contour, the placements in it from the largest down, and the crowd of the others.
const RECORD_PLACEMENTS = MOST_SLABS * SLAB_WORDS;
const RECORD_CROWD_AREA = RECORD_PLACEMENTS + CELL_PLACEMENTS;
const RECORD_CROWD_BOX = RECORD_CROWD_AREA + 1u;
const CROWD_STEPS_PER_AREA = 65536.0;

// Bits of the word of a cell on a surface. Its payload says which of its placements each slab is of.
const CELL_NEEDS_MESHES = 1u << 2u;
const CELL_IS_CROWDED = 1u << 3u;
const OWNER_BITS = 4u;

// An entry of a cell's list sorts by its placement's size, and 0 ends the list.
const ENTRY_SIZE_SHIFT = 24u;

fn placementOfEntry(entry: u32) -> u32 {
  return entry & ((1u << ENTRY_SIZE_SHIFT) - 1u);
}

fn cornerOf(view: View, clipmap: Clipmap) -> vec3f {
  return relativeTo(view, clipmap.cornerHigh, clipmap.cornerLow);
}

fn lastCellOf(clipmap: Clipmap) -> vec3i {
  return vec3i(clipmap.brickCounts * BRICK_SIDE) - 1;
}

// Bricks wrap around, so that they stay where they are as the window moves.
fn brickNumberOf(clipmap: Clipmap, brick: vec3i) -> u32 {
  let counts = clipmap.brickCounts;
  let shifted = vec3u(brick) + clipmap.wrap;
  let wrapped = select(shifted, shifted - counts, shifted >= counts);
  return clipmap.firstBrick + wrapped.x + counts.x * (wrapped.y + counts.y * wrapped.z);
}

fn cellNumberOf(clipmap: Clipmap, place: vec3i) -> u32 {
  return brickNumberOf(clipmap, place >> vec3u(BRICK_SHIFT)) * BRICK_CELLS + indexInBrick(place);
}

fn recordAddressOf(cellNumber: u32) -> u32 {
  return fields.records + cellNumber * CELL_RECORD_WORDS;
}

// A run of bits an axis, so that boxes are joined by one atomic or.
fn runsOfBox(first: vec3u, last: vec3u) -> u32 {
  return dot(((vec3u(2u) << last) - (vec3u(1u) << first)) << BOX_SHIFTS, vec3u(1u));
}

// In steps, with the last one within it.
fn boxOfRuns(runs: u32) -> FieldBox {
  let bits = (vec3u(runs) >> BOX_SHIFTS) & vec3u(BOX_STEPS);
  return FieldBox(vec3f(firstTrailingBit(bits)), vec3f(firstLeadingBit(bits)));
}
`;
