// Where a point falls in a light's maps. A sun has a clipmap: levels that are unbounded grids, fixed
// in the world. A local light has a cube with a pyramid on each face. On level n, a texel is 2^n
// wide: in the world for a sun, and at distance 1 for a cube.

/** Needs the binding `shadowMaps`. */
export const shadowMapsWgsl = /* wgsl */ `
const SHADOW_PAGE_SIDE = f32(SHADOW_PAGE_SIZE);

struct ShadowPage {
  light: u32,
  face: u32,
  level: i32,
  // Counted in pages. A sun's wrap around, far from the world's origin.
  at: vec2u,
}

struct ShadowPlace {
  page: ShadowPage,
  // In texels.
  inPage: vec2f,
}

// Where a level is at its light's origin: a page, and texels from that page's corner.
struct ShadowGrid {
  page: vec2u,
  offset: vec2f,
}

fn shadowLightAt(index: u32) -> ShadowLight {
  return loadShadowLight(SHADOW_FIRST_LIGHT + index * SHADOW_LIGHT_WORDS);
}

fn isSun(light: ShadowLight) -> bool {
  return light.kind == SHADOW_KIND_SUN;
}

fn powerOfTwo(exponent: i32) -> f32 {
  return bitcast<f32>((exponent + 127) << 23u);
}

fn shadowFaceOf(light: ShadowLight, fromLight: vec3f) -> u32 {
  let size = abs(fromLight);
  let faces = vec3u(0u, 2u, 4u) + vec3u(fromLight < vec3f());
  let face = select(select(faces.z, faces.y, size.y >= size.z), faces.x, size.x >= max(size.y, size.z));
  return select(face, 0u, isSun(light));
}

// Across, down and along a map.
fn shadowAxesOf(light: ShadowLight, face: u32) -> mat3x3f {
  if isSun(light) {
    return mat3x3f(light.right, light.up, light.forward);
  }
  let axis = vec3f(vec3u(face / 2u) == vec3u(0u, 1u, 2u));
  return mat3x3f(axis.zxy, axis.yzx, axis * select(1.0, -1.0, face % 2u == 1u));
}

// What the width of a level's texels is multiplied by at a point.
fn shadowSpreadAt(light: ShadowLight, fromLight: vec3f) -> f32 {
  return select(max(maxComponent(abs(fromLight)), 1e-30), 1.0, isSun(light));
}

fn shadowGridOf(light: ShadowLight, level: i32) -> ShadowGrid {
  if !isSun(light) {
    return ShadowGrid(vec2u(), vec2f(powerOfTwo(-level)));
  }
  let row = shadowMaps[light.grids / 4u + u32(light.coarsestLevel - level)];
  return ShadowGrid(row.xy, bitcast<vec2f>(row.zw));
}

fn shadowPlaceOf(lightIndex: u32, light: ShadowLight, level: i32, fromLight: vec3f) -> ShadowPlace {
  let face = shadowFaceOf(light, fromLight);
  let grid = shadowGridOf(light, level);
  let onMap = (fromLight * shadowAxesOf(light, face)).xy / shadowSpreadAt(light, fromLight);
  var texel = onMap * powerOfTwo(-level) + grid.offset;
  if !isSun(light) {
    texel = clamp(texel, vec2f(), 2.0 * grid.offset - 0.5);
  }
  let pages = floor(texel / SHADOW_PAGE_SIDE);
  let inPage = min(texel - pages * SHADOW_PAGE_SIDE, vec2f(SHADOW_PAGE_SIDE - 1.0 / 256.0));
  return ShadowPlace(ShadowPage(lightIndex, face, level, grid.page + bitcast<vec2u>(vec2i(pages))), inPage);
}

// The inverse: where a place is along the first two of its map's axes.
fn shadowCoordinatesOf(light: ShadowLight, place: ShadowPlace) -> vec2f {
  let grid = shadowGridOf(light, place.page.level);
  let corner = vec2f(bitcast<vec2i>(place.page.at - grid.page)) * SHADOW_PAGE_SIDE - grid.offset;
  return (corner + place.inPage) * powerOfTwo(place.page.level);
}

// The point that a place shows at a depth along its map's axis, from the light's origin.
fn shadowPointAt(light: ShadowLight, place: ShadowPlace, depth: f32) -> vec3f {
  let across = shadowCoordinatesOf(light, place) * select(depth, 1.0, isSun(light));
  return shadowAxesOf(light, place.page.face) * vec3f(across, depth);
}

fn keyOfShadowPage(page: ShadowPage) -> vec3u {
  return vec3u(page.at, (page.light << 11u) | (page.face << 8u) | u32(page.level + 128));
}

fn shadowPageOfKey(key: vec3u) -> ShadowPage {
  return ShadowPage(key.z >> 11u, (key.z >> 8u) & 7u, i32(key.z & 0xffu) - 128, key.xy);
}

// Pages are found through a hash table. A key is too long for an atomic, so a second hash stands for it.
struct ShadowProbe {
  slot: u32,
  // Never 0, which marks an empty slot.
  fingerprint: u32,
}

// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020: pcg3d.
fn firstShadowProbe(key: vec3u) -> ShadowProbe {
  var v = key * 1664525u + 1013904223u;
  for (var round = 0; round < 2; round++) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> vec3u(16u);
  }
  return ShadowProbe(v.x & (shadowSettings.slotCount - 1u), max(v.z, 1u));
}

fn nextShadowSlot(slot: u32) -> u32 {
  return (slot + 1u) & (shadowSettings.slotCount - 1u);
}
`;

/**
 * What a texel holds. Its key sorts by nearness to the light: the depth negated for a sun, and its
 * reciprocal for a cube. The low bits say how far the caster may be from the surface that the view draws.
 * Where there are sheer casters, two more planes hold the key of the first of them, with the share
 * of light that it passes, and what all of them absorb.
 */
export const shadowTexelWgsl = /* wgsl */ `
const SHADOW_PLANE_WORDS = SHADOW_PAGE_SIZE * SHADOW_PAGE_SIZE;
const SHADOW_PLANE_FIRST_SHEER = 1u;
const SHADOW_PLANE_ABSORBED = 2u;

// Errors are rounded up to a power of two, from a sixteenth of a texel.
const SHADOW_ERROR_MASK = 15u;
const SHADOW_ERROR_SHIFT = 23u;
const SHADOW_LEAST_ERROR = 127u - 4u;
// Set where the view may draw the caster from a coarser level.
const SHADOW_COARSER_BIT = 16u;
const SHADOW_DETAIL_MASK = SHADOW_ERROR_MASK | SHADOW_COARSER_BIT;
const SHADOW_SHARE_SHIFT = 5u;
const SHADOW_SHARE_STEPS = 63u;
const SHADOW_SHARE_MASK = SHADOW_SHARE_STEPS << SHADOW_SHARE_SHIFT;
const SHADOW_ABSORBED_STEPS = 1023u;

fn shadowKey(nearness: f32, errorTexels: f32, mayBeCoarser: bool) -> u32 {
  let error = clamp((bitcast<u32>(errorTexels) >> SHADOW_ERROR_SHIFT) + 1u, SHADOW_LEAST_ERROR, SHADOW_LEAST_ERROR + SHADOW_ERROR_MASK);
  return (orderedBits(nearness) & ~SHADOW_DETAIL_MASK) | select(0u, SHADOW_COARSER_BIT, mayBeCoarser) | (error - SHADOW_LEAST_ERROR);
}

fn nearnessOfShadowKey(key: u32) -> f32 {
  return floatOfOrderedBits(key & ~SHADOW_DETAIL_MASK);
}

fn errorOfShadowKey(key: u32) -> f32 {
  return bitcast<f32>(((key & SHADOW_ERROR_MASK) + SHADOW_LEAST_ERROR) << SHADOW_ERROR_SHIFT);
}

fn greyOfShare(share: vec3f) -> f32 {
  return dot(share, vec3f(1.0 / 3.0));
}

fn withSheerShare(key: u32, share: f32) -> u32 {
  return (key & ~SHADOW_SHARE_MASK) | (u32(round(share * f32(SHADOW_SHARE_STEPS))) << SHADOW_SHARE_SHIFT);
}

fn sheerShareOfKey(key: u32) -> f32 {
  return f32((key & SHADOW_SHARE_MASK) >> SHADOW_SHARE_SHIFT) / f32(SHADOW_SHARE_STEPS);
}

// As what is absorbed, so that a cleared texel passes all.
fn packPassingShare(share: vec3f) -> u32 {
  return dot(vec3u(round((1.0 - share) * f32(SHADOW_ABSORBED_STEPS))), vec3u(1u, 1u << 10u, 1u << 20u));
}

fn unpackPassingShare(packed: u32) -> vec3f {
  let steps = (vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(SHADOW_ABSORBED_STEPS);
  return 1.0 - vec3f(steps) / f32(SHADOW_ABSORBED_STEPS);
}
`;

/** A point whose shadows are wanted. Asking for pages and reading them start from the same one. */
export const shadowReceiverWgsl = /* wgsl */ `
struct ShadowReceiver {
  position: vec3f,
  // On the viewer's side; 0 for a point in the air.
  faceNormal: vec3f,
  // Out of any crease that it is seen in: halfway between that normal and the way to the viewer.
  outwards: vec3f,
  // The width of a pixel there.
  footprint: f32,
  // Levels coarser than that, for a light that matters little.
  coarseness: f32,
  // From 0 to 1.
  noise: f32,
  originHigh: vec3f,
  originLow: vec3f,
}

fn shadowReceiverAt(view: View, pixel: vec2u, position: vec3f, faceNormal: vec3f) -> ShadowReceiver {
  let footprint = pixelWidthAt(view, dot(position, view.forward));
  // Jimenez, "Next Generation Post Processing in Call of Duty", 2014: interleaved gradient noise.
  // The jitter turns it from frame to frame exactly when frames are averaged.
  let gradient = fract(dot(vec2f(imagePixel(view, pixel) % 1024u), vec2f(0.06711056, 0.00583715)));
  let noise = fract(52.9829189 * gradient + dot(view.jitter, vec2f(7.31, 3.17)));
  let toView = select(-view.forward, normalizeOr(-position, vec3f()), view.perspective != 0.0);
  let outwards = normalizeOr(faceNormal + toView, vec3f()) * dot(faceNormal, faceNormal);
  return ShadowReceiver(position, faceNormal, outwards, footprint, 0.0, noise, view.originHigh, view.originLow);
}

fn receiverFromLight(light: ShadowLight, receiver: ShadowReceiver) -> vec3f {
  return receiver.position - differenceOfPairs(light.originHigh, light.originLow, receiver.originHigh, receiver.originLow);
}

// The level whose texels are nearest in size to the receiver's pixel.
fn wantedShadowLevel(light: ShadowLight, receiver: ShadowReceiver, fromLight: vec3f) -> i32 {
  let level = log2(max(receiver.footprint / shadowSpreadAt(light, fromLight), 1e-30)) + receiver.coarseness;
  return clamp(i32(round(level)), light.finestLevel, light.coarsestLevel);
}
`;
