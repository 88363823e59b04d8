/** What the filters know of the surface at a pixel's centre, in one texel. */
export const guideWgsl = /* wgsl */ `
struct Guide {
  // 0 for the background.
  distance: f32,
  normal: vec3f,
  faceNormal: vec3f,
  roughness: f32,
  metallic: f32,
  // How much the distance changes from one pixel to the next, at most.
  slope: f32,
  isVeil: bool,
}

fn packGuide(guide: Guide) -> vec4u {
  let bytes = pack4x8unorm(vec4f(guide.roughness, guide.metallic, 0.0, 0.0));
  return vec4u(
    bitcast<u32>(guide.distance),
    packNormal(guide.normal),
    packNormal(guide.faceNormal),
    bytes | packCoarseFloats(vec2f(0.0, select(guide.slope, -guide.slope, guide.isVeil))));
}

fn guideIn(image: texture_2d<u32>, pixel: vec2u) -> Guide {
  let texel = textureLoad(image, pixel, 0);
  let bytes = unpack4x8unorm(texel.w);
  let signedSlope = unpackCoarseFloats(texel.w).y;
  return Guide(
    bitcast<f32>(texel.x),
    unpackNormal(texel.y),
    unpackNormal(texel.z),
    bytes.x,
    bytes.y,
    abs(signedSlope),
    signedSlope < 0.0);
}

// Whether their light cannot be compared by where they lie.
fn areIncomparable(guide: Guide, other: Guide) -> bool {
  return guide.distance == 0.0 || other.distance == 0.0 || guide.isVeil != other.isVeil;
}

fn areBackground(guide: Guide, other: Guide) -> bool {
  return guide.distance == 0.0 && other.distance == 0.0;
}

// How unlike one surface another is, some pixels from it. Beyond 1, they hardly share their light.
fn mismatchOf(guide: Guide, other: Guide, pixelsApart: f32) -> f32 {
  const WHOLLY = 16.0;
  if areIncomparable(guide, other) {
    return select(WHOLLY, 0.0, areBackground(guide, other));
  }
  let depth = abs(other.distance - guide.distance) / (guide.slope * (pixelsApart + 1.0));
  return min(max(depth - 0.5, 0.0) + 4.0 * (1.0 - dot(other.normal, guide.normal)) + 2.0 * abs(other.metallic - guide.metallic), WHOLLY);
}

fn guideOfPath(path: PathResult) -> Guide {
  return Guide(path.distance, path.normal, path.normal, 0.0, path.metallic, 0.0, path.isVeiled);
}

// How far apart two surfaces are, measured across the first, in what a filter tolerates.
fn planeGap(view: View, pixel: vec2u, guide: Guide, otherPixel: vec2u, other: Guide) -> f32 {
  if areIncomparable(guide, other) {
    return select(1e3, 0.0, areBackground(guide, other));
  }
  let between = positionSeenAt(view, otherPixel, other.distance) - positionSeenAt(view, pixel, guide.distance);
  let pixelsApart = length(vec2f(otherPixel) - vec2f(pixel));
  return abs(dot(between, guide.faceNormal)) / (pixelWidthAt(view, guide.distance) * (1.0 + 0.5 * pixelsApart));
}

// A path goes through any point of its pixel, and so may hit what only a neighbour's centre shows.
fn ownerOf(pixel: vec2u, path: PathResult) -> vec2u {
  const CLEARLY_BETTER = 0.1;
  const NO_MATCH = 3.0;
  var owner = pixel;
  var least = min(mismatchOf(guideIn(guides, pixel), guideOfPath(path), 0.5) - CLEARLY_BETTER, NO_MATCH);
  for (var index = 0; index < 9 && least > 0.0; index++) {
    let other = clampToSize(vec2i(pixel) + stepAround(index, 1), film.size);
    let mismatch = mismatchOf(guideIn(guides, other), guideOfPath(path), 1.0);
    if mismatch < least {
      least = mismatch;
      owner = other;
    }
  }
  return owner;
}

// The offsets of a square of texels around one, row by row.
fn stepAround(index: i32, radius: i32) -> vec2i {
  return vec2i(index % (2 * radius + 1), index / (2 * radius + 1)) - radius;
}

// The pixel that this round sampled in one of the 3 by 3 cells around a pixel's own.
fn sampledNear(pixel: vec2u, index: i32) -> vec2u {
  return filmPixelOf(clampToSize(vec2i(filmCellOf(pixel)) + stepAround(index, 1), film.gridSize));
}

// Kopf et al., "Joint Bilateral Upsampling", 2007. Never 0, so that the least bad path fills a gap.
fn upscalingWeight(pixel: vec2u, guide: Guide, sampled: vec2u, path: PathResult) -> f32 {
  let apart = vec2f(sampled) - vec2f(pixel);
  let inCells = apart * vec2f(film.gridSize) / vec2f(film.size);
  return exp(-dot(inCells, inCells) - 2.0 * mismatchOf(guide, guideOfPath(path), length(apart)));
}
`;

/** Light with the surface's colour divided out, so that filtering it leaves textures sharp. */
export const illuminationWgsl = /* wgsl */ `
// The diffuse lobes' in the first column, and the specular lobes' in the second.
alias Illumination = mat2x3f;

fn reflectancesOf(path: PathResult) -> Illumination {
  const DIELECTRIC = vec3f(0.04);
  // Even a black metal reflects at a grazing angle.
  return Illumination(path.albedo * (1.0 - path.metallic) + ADDED_ALBEDO, DIELECTRIC + path.albedo * path.metallic);
}

fn illuminationOf(path: PathResult) -> Illumination {
  let reflectances = reflectancesOf(path);
  return Illumination(
    min(path.diffuse / reflectances[0], vec3f(LARGEST_STEP)),
    min(path.specular / reflectances[1], vec3f(LARGEST_STEP)));
}

fn luminancesOf(light: Illumination) -> vec2f {
  return vec2f(luminanceOf(light[0]), luminanceOf(light[1]));
}

fn scaledLobes(light: Illumination, factors: vec2f) -> Illumination {
  return Illumination(light[0] * factors.x, light[1] * factors.y);
}

// Light, and a number for each lobe: the variance of an estimate, or the paths in a history.
struct LobeTexel {
  light: Illumination,
  values: vec2f,
}

fn packLobeTexel(lobes: LobeTexel) -> vec4u {
  return vec4u(
    packCoarseFloats(lobes.light[0].rg),
    packCoarseFloats(lobes.light[1].rg),
    packCoarseFloats(vec2f(lobes.light[0].b, lobes.light[1].b)),
    packCoarseFloats(lobes.values));
}

fn lobesIn(image: texture_2d<u32>, pixel: vec2u) -> LobeTexel {
  let texel = textureLoad(image, pixel, 0);
  let blue = unpackCoarseFloats(texel.z);
  let light = Illumination(vec3f(unpackCoarseFloats(texel.x), blue.x), vec3f(unpackCoarseFloats(texel.y), blue.y));
  return LobeTexel(light, unpackCoarseFloats(texel.w));
}
`;

export const writeGuidesWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn writeGuides(@builtin(global_invocation_id) thread: vec3u) {
  const MOST_GRAZING = 0.05;
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let texels = texelsAt(pixel);
  let geometry = unpackGeometry(texels);
  let shading = unpackShading(texels);
  let facing = abs(dot(geometry.faceNormal, directionThrough(view, pixel)));
  let slope = pixelWidthAt(view, geometry.distance) / max(facing, MOST_GRAZING);
  var guide = Guide(geometry.distance, shading.normal, geometry.faceNormal, shading.roughness, shading.metallic, slope, false);
  if isVeilAt(pixel) {
    // The more it hides, the wider it is filtered, and the more its history stays with it.
    guide = Guide(geometry.distance, geometry.faceNormal, geometry.faceNormal, opacityAt(pixel), 1.0, slope, true);
  }
  textureStore(output, pixel, packGuide(guide));
}
`;
