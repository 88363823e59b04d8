/** A texel holds a distance, with the open share of the sky in its last bits. */
export const occlusionTexelWgsl = /* wgsl */ `
const OPEN_SKY_STEPS = 1023u;

fn packOpenSky(distance: f32, openSky: f32) -> u32 {
  return (bitcast<u32>(distance) & ~OPEN_SKY_STEPS) | u32(round(saturate(openSky) * f32(OPEN_SKY_STEPS)));
}

fn distanceInTexel(texel: u32) -> f32 {
  return bitcast<f32>(texel & ~OPEN_SKY_STEPS);
}

// Exactly 0 in the open, however inexact division is.
fn hiddenSkyInTexel(texel: u32) -> f32 {
  return f32(~texel & OPEN_SKY_STEPS) / f32(OPEN_SKY_STEPS);
}

fn isOnScreen(view: View, pixel: vec2i) -> bool {
  return all(vec2u(pixel) < view.size);
}
`;

/** Jimenez et al., "Practical Realtime Strategies for Accurate Indirect Occlusion", 2016. */
export const findOcclusionWgsl = /* wgsl */ `
const SLICES = 2u;
const STEPS = 6u;
// Unless it is given, the radius is this share of the depth or, without perspective, so many pixels.
const RADIUS_PER_DEPTH = 0.25;
const PARALLEL_RADIUS = 64.0;
// Occluders fade out over the end of the radius, so that what is far in front casts no halo.
const FADE_START = 0.5;
// As a sine. Below it, a neighbour may be of the same plane, seen through a rounded normal.
const LEAST_ELEVATION = 0.03;

struct Surroundings {
  pixel: vec2i,
  position: vec3f,
  normal: vec3f,
  toView: vec3f,
  radius: f32,
  pixelRadius: f32,
}

// The cosine, from the view, of the highest occluder along a direction on screen.
fn horizonCosine(view: View, around: Surroundings, along: vec2f, offset: f32, open: f32) -> f32 {
  var highest = open;
  for (var step = 0u; step < STEPS; step++) {
    let share = (f32(step) + offset) / f32(STEPS);
    let pixel = around.pixel + vec2i(round(along * mix(1.0, around.pixelRadius, share * share)));
    if !isOnScreen(view, pixel) {
      break;
    }
    let distance = geometryAt(vec2u(pixel)).distance;
    let toOccluder = (positionSeenAt(view, vec2u(pixel), distance) - around.position) / around.radius;
    let reach = length(toOccluder);
    if distance > 0.0 && dot(toOccluder, around.normal) > LEAST_ELEVATION * reach {
      let weight = saturate((1.0 - reach) / (1.0 - FADE_START));
      highest = max(highest, mix(open, dot(toOccluder, around.toView) / reach, weight));
    }
  }
  return min(highest, 1.0);
}

// Of the cosine to a normal, between the view and a horizon. Both angles are from the view.
fn arcIntegral(horizon: f32, normal: f32) -> f32 {
  return cos(normal) + 2.0 * horizon * sin(normal) - cos(2.0 * horizon - normal);
}

// The cosine-weighted sky that is open, and all of it, in the half plane of a unit vector across the view.
fn openSkyToward(view: View, around: Surroundings, aside: vec3f, offset: f32) -> vec2f {
  let onImage = aside - view.perspective * around.toView * dot(aside, view.forward) / dot(around.toView, view.forward);
  let along = normalize(vec2f(dot(onImage, view.imagePerX) / dot(view.imagePerX, view.imagePerX), dot(onImage, view.imagePerY) / dot(view.imagePerY, view.imagePerY)));
  let projected = vec2f(dot(around.normal, aside), max(dot(around.normal, around.toView), 1e-4));
  let normal = atan2(projected.x, projected.y);
  let open = -sin(normal);
  let highest = horizonCosine(view, around, along, offset, open);
  let whole = arcIntegral(normal + 0.5 * PI, normal);
  return length(projected) * vec2f(select(whole, arcIntegral(acos(highest), normal), highest > open), whole);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn findOcclusion(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  if any(thread.xy >= view.size) {
    return;
  }
  let geometry = geometryAt(thread.xy);
  if geometry.distance == 0.0 {
    textureStore(occlusionTexture, thread.xy, vec4u());
    return;
  }
  let position = positionSeenAt(view, thread.xy, geometry.distance);
  let toView = -directionThrough(view, thread.xy);
  let pixelWidth = pixelWidthAt(view, dot(position, view.forward));
  let automatic = select(PARALLEL_RADIUS, RADIUS_PER_DEPTH * view.pixelsPerUnit, view.perspective != 0.0);
  let pixelRadius = min(select(automatic, lighting.occlusionRadius / pixelWidth, lighting.occlusionRadius > 0.0), f32(OCCLUSION_MOST_RADIUS));
  let around = Surroundings(vec2i(thread.xy), position, geometry.faceNormal, toView, pixelRadius * pixelWidth, pixelRadius);

  // Every four by four pixels hold sixteen turns and offsets, which reading averages. The jitter
  // moves them between frames exactly when those are averaged too.
  let place = imagePixel(view, thread.xy) % 4u;
  let shift = fract(0.5 + vec2f(dot(view.jitter, vec2f(5.3, 2.9)), dot(view.jitter, vec2f(3.7, 6.1))));
  let turn = (f32(4u * ((place.x + place.y) % 4u) + place.x) + shift.x) / 16.0;
  let offset = fract(f32(4u * ((place.y + 2u * place.x + place.x / 2u) % 4u) + place.x) / 16.0 + shift.y + 1.0 / 32.0);
  let right = normalize(cross(view.imagePerY * view.pixelsPerUnit, toView));
  var sums = vec2f();
  for (var side = 0u; side < 2u * SLICES; side++) {
    let angle = PI * (f32(side) + turn) / f32(SLICES);
    sums += openSkyToward(view, around, cos(angle) * right + sin(angle) * cross(toView, right), offset);
  }
  textureStore(occlusionTexture, thread.xy, vec4u(packOpenSky(geometry.distance, sums.x / max(sums.y, 1e-12))));
}
`;

export const readOcclusionWgsl = /* wgsl */ `
// Neighbours count less as they leave the pixel's plane, and not at all from this many pixel widths.
const PLANE_TOLERANCE = 2.0;

// The cosine-weighted share of the sky that a pixel's surface sees.
fn openSkyAt(view: View, pixel: vec2u, position: vec3f, faceNormal: vec3f) -> f32 {
  const BLUR = i32(OCCLUSION_BLUR);
  const SIDE = 2 * BLUR + 1;
  let tolerance = PLANE_TOLERANCE * pixelWidthAt(view, dot(position, view.forward)) + 2e-4 * length(position);
  var sums = vec2f();
  for (var tap = 0; tap < SIDE * SIDE; tap++) {
    let offset = vec2i(tap % SIDE, tap / SIDE) - BLUR;
    let neighbour = clampToSize(vec2i(pixel) + offset, view.size);
    let texel = textureLoad(occlusionTexture, neighbour, 0).x;
    let height = dot(positionSeenAt(view, neighbour, distanceInTexel(texel)) - position, faceNormal);
    // Opposite edges of the window hold the same turns, and share their weight.
    let window = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(BLUR));
    let weight = select(0.0, window.x * window.y * saturate(1.0 - abs(height) / tolerance), texel != 0u);
    sums += weight * vec2f(hiddenSkyInTexel(texel), 1.0);
  }
  return 1.0 - select(0.0, sums.x / sums.y, sums.y > 0.0);
}
`;
