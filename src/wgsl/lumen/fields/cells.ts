/** The cells that mesh fields and the global field are both made of. Lengths are in cells. */
export const cellsWgsl = /* wgsl */ `
const BOX_STEPS = (1u << BOX_BITS) - 1u;
const BOX_SHIFTS = vec3u(0u, 1u, 2u) * BOX_BITS;
const BRICK_SHIFTS = vec3u(0u, 1u, 2u) * BRICK_SHIFT;
const LAST_IN_BRICK = vec3i(i32(BRICK_SIDE) - 1);

struct FieldBox {
  low: vec3f,
  high: vec3f,
}

// The points of a box whose product with the normal lies in the range. They count from the middle of the cell.
struct Slab {
  box: FieldBox,
  // The sizes of its parts add up to one.
  normal: vec3f,
  range: vec2f,
}

// Distances along it are the world's, whatever its space.
struct FieldRay {
  origin: vec3f,
  direction: vec3f,
  perDirection: vec3f,
}

struct Leap {
  cell: vec3i,
  distance: f32,
}

// None in an empty cell.
fn slabCountOf(cell: u32) -> u32 {
  return cell & 3u;
}

// How many cells are empty from this one on, along all the axes of an octant at once.
fn distanceOfCell(cell: u32, octant: u32) -> i32 {
  return 1 + i32(extractBits(cell, CELL_PAYLOAD + octant * DISTANCE_BITS, DISTANCE_BITS));
}

fn octantOf(ray: FieldRay) -> u32 {
  return dot(vec3u(ray.perDirection < vec3f()), vec3u(1u, 2u, 4u));
}

fn indexInBrick(cell: vec3i) -> u32 {
  return dot(vec3u(cell & LAST_IN_BRICK) << BRICK_SHIFTS, vec3u(1u));
}

fn cellOfIndex(index: u32) -> vec3i {
  return vec3i(vec3u(index) >> BRICK_SHIFTS) & LAST_IN_BRICK;
}

fn unpackBoxCorner(word: u32) -> vec3f {
  return vec3f((vec3u(word) >> BOX_SHIFTS) & vec3u(BOX_STEPS)) * (1.0 / f32(BOX_STEPS)) - 0.5;
}

fn unpackSlabNormal(word: u32) -> vec3f {
  let across = unpack2x16snorm(word);
  return vec3f(across, 1.0 - abs(across.x) - abs(across.y));
}

// It is widened by what rounding may move a point along each axis.
fn unpackSlab(row: vec4u, blur: vec3f) -> Slab {
  let normal = unpackSlabNormal(row.z);
  let range = unpack2x16snorm(row.w) + vec2f(-1.0, 1.0) * dot(abs(normal), blur);
  return Slab(FieldBox(unpackBoxCorner(row.x) - blur, unpackBoxCorner(row.y) + blur), normal, range);
}

fn fieldRay(origin: vec3f, direction: vec3f) -> FieldRay {
  return FieldRay(origin, direction, reciprocalOfDirection(direction));
}

fn scaledRay(ray: FieldRay, scale: f32) -> FieldRay {
  return FieldRay(ray.origin * scale, ray.direction * scale, ray.perDirection * (1.0 / scale));
}

fn rayInCell(ray: FieldRay, cell: vec3i) -> FieldRay {
  return FieldRay(ray.origin - (vec3f(cell) + 0.5), ray.direction, ray.perDirection);
}

fn cellAlong(ray: FieldRay, distance: f32, first: vec3i, last: vec3i) -> vec3i {
  return clamp(vec3i(floor(ray.origin + distance * ray.direction)), first, last);
}

// These narrow a span of a ray. It is empty if it ends before it starts.
fn spanInBox(ray: FieldRay, box: FieldBox, span: vec2f) -> vec2f {
  let toLow = (box.low - ray.origin) * ray.perDirection;
  let toHigh = (box.high - ray.origin) * ray.perDirection;
  return vec2f(max(maxComponent(min(toLow, toHigh)), span.x), min(minComponent(max(toLow, toHigh)), span.y));
}

fn spanBetweenFaces(ray: FieldRay, slab: Slab, span: vec2f) -> vec2f {
  let slope = dot(slab.normal, ray.direction);
  let toFaces = (slab.range - dot(slab.normal, ray.origin)) / select(slope, 1e-30, abs(slope) < 1e-30);
  return vec2f(max(min(toFaces.x, toFaces.y), span.x), min(max(toFaces.x, toFaces.y), span.y));
}

fn spanInSlab(ray: FieldRay, slab: Slab, span: vec2f) -> vec2f {
  return spanBetweenFaces(ray, slab, spanInBox(ray, slab.box, span));
}

// Out of the cube of empty cells ahead, as far as that lies between two others. Whole numbers decide
// where the ray goes on, so rounding can neither hold it nor send it back.
fn leapFrom(ray: FieldRay, cell: vec3i, emptyCount: i32, first: vec3i, last: vec3i) -> Leap {
  let isReversed = ray.perDirection < vec3f();
  let way = select(vec3i(1), vec3i(-1), isReversed);
  let far = clamp(cell + way * (emptyCount - 1), first, last);
  let exits = (vec3f(far + vec3i(!isReversed)) - ray.origin) * ray.perDirection;
  let exit = minComponent(exits);
  // Not a comparison for equality, which a NaN would fail on every axis.
  return Leap(select(far + way, cellAlong(ray, exit, min(cell, far), max(cell, far)), exits > vec3f(exit)), exit);
}
`;
