export const mathWgsl = /* wgsl */ `
const PI = 3.14159265358979;
const NO_ID = 0xffffffffu;
// The distance to a far light, and the reach of a ray that has no end.
const FAR_AWAY = 1e30;
const LARGEST_HALF = 65504.0;

fn maxComponent(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

fn minComponent(v: vec3f) -> f32 {
  return min(v.x, min(v.y, v.z));
}

// Between two points that are each the sum of two floats. The large parts must cancel first, and a
// compiler may regroup a sum, as Metal's does, but not across a minimum.
fn differenceOfPairs(high: vec3f, low: vec3f, otherHigh: vec3f, otherLow: vec3f) -> vec3f {
  return min(high - otherHigh, vec3f(3e38)) + (low - otherLow);
}

// ITU-R BT.709.
fn luminanceOf(color: vec3f) -> f32 {
  return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Dividing by the largest component first keeps the square from leaving the range of floats.
fn normalizeOr(v: vec3f, fallback: vec3f) -> vec3f {
  let largest = maxComponent(abs(v));
  if largest < 1e-36 {
    return fallback;
  }
  return normalize(v / largest);
}

fn clampToSize(texel: vec2i, size: vec2u) -> vec2u {
  return vec2u(clamp(texel, vec2i(), vec2i(size) - 1));
}

fn signNotZero(value: f32) -> f32 {
  return select(1.0, -1.0, value < 0.0);
}

// For a ray's tests against boxes: finite, though the ray be parallel to an axis.
fn reciprocalOfDirection(direction: vec3f) -> vec3f {
  let least = maxComponent(abs(direction)) * 0x1p-40;
  return 1.0 / select(direction, vec3f(least), abs(direction) < vec3f(least));
}

// Mirrors a direction that would enter a surface.
fn foldedAbove(direction: vec3f, normal: vec3f) -> vec3f {
  return direction - 2.0 * min(dot(direction, normal), 0.0) * normal;
}

fn absoluteOf(matrix: mat3x3f) -> mat3x3f {
  return mat3x3f(abs(matrix[0]), abs(matrix[1]), abs(matrix[2]));
}

fn largestEntryOf(matrix: mat3x3f) -> f32 {
  return maxComponent(max(abs(matrix[0]), max(abs(matrix[1]), abs(matrix[2]))));
}

// At a size at which the products of its entries neither overflow nor vanish.
fn scaledToOne(matrix: mat3x3f) -> mat3x3f {
  return matrix * (1.0 / max(largestEntryOf(matrix), 1e-36));
}

// The inverse transpose times the determinant. It exists for a singular matrix too.
fn cofactorsOf(matrix: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
}

fn inverseOf(matrix: mat3x3f) -> mat3x3f {
  let perSize = 1.0 / largestEntryOf(matrix);
  let scaled = matrix * perSize;
  let rows = cofactorsOf(scaled);
  return transpose(rows) * (perSize / dot(scaled[0], rows[0]));
}

// The cross product of an edge's ends. Both triangles take them in the same order, and so round alike.
fn edgeThrough(a: vec3f, b: vec3f) -> vec3f {
  let isInOrder = select(select(a.z < b.z, a.y < b.y, a.y != b.y), a.x < b.x, a.x != b.x);
  let first = select(b, a, isInOrder);
  return cross(first, select(a, b, isInOrder) - first) * select(-1.0, 1.0, isInOrder);
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
fn octahedralFromUnit(v: vec3f) -> vec2f {
  let onOctahedron = v.xy / (abs(v.x) + abs(v.y) + abs(v.z));
  let folded = (1.0 - abs(onOctahedron.yx)) * vec2f(signNotZero(v.x), signNotZero(v.y));
  return select(onOctahedron, folded, v.z < 0.0);
}

fn unitFromOctahedral(encoded: vec2f) -> vec3f {
  let z = 1.0 - abs(encoded.x) - abs(encoded.y);
  let fold = max(-z, 0.0);
  return normalize(vec3f(encoded + select(vec2f(-fold), vec2f(fold), encoded < vec2f()), z));
}

fn packNormal(normal: vec3f) -> u32 {
  return pack2x16snorm(octahedralFromUnit(normal));
}

fn unpackNormal(packed: u32) -> vec3f {
  return unitFromOctahedral(unpack2x16snorm(packed));
}

// IEC 61966-2-1, mirrored below zero and continued above one as extended canvases expect.
fn srgbFromLinear(linear: vec3f) -> vec3f {
  let magnitude = abs(linear);
  let curve = 1.055 * pow(max(magnitude, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
  return sign(linear) * select(curve, 12.92 * magnitude, magnitude <= vec3f(0.0031308));
}

fn linearFromSrgb(encoded: vec3f) -> vec3f {
  return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020: PCG.
fn hash(value: u32) -> u32 {
  let state = value * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
  return (word >> 22u) ^ word;
}

// From 0 to just under 1.
fn unitFromBits(bits: u32) -> f32 {
  return f32(bits >> 8u) * 0x1p-24;
}
`;
