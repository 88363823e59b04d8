/** Finds where a refracted ray meets a picture of the backdrop, and reads that with its blur. */
export const lookupWgsl = /* wgsl */ `
const MARCH_STEPS = 16u;
const BISECTIONS = 5u;

// A ray that is behind a surface by less than this share of its distance has met it.
const SURFACE_DEPTH = 0.1;

struct Probe {
  position: vec2f,
  // Whether the point is on the screen and within reach. If not, the position is the nearest that is.
  isInReach: bool,
  // Of the ray's point, and of the picture's surface at its position.
  distance: f32,
  surfaceDistance: f32,
}

struct RayEnd {
  position: vec2f,
  // 0 if it meets nothing.
  distance: f32,
  // Whether it leaves the scene in a direction that the picture does not show.
  escapes: bool,
}

fn surfaceDistanceAt(view: View, position: vec2f, picture: u32) -> f32 {
  if picture == PICTURE_OPAQUE {
    return stackAt(view, position).distance;
  }
  return filmsAt(view, position).distance;
}

// The bent ray at its last layer's distance over the nearness. Even steps of that are even on the screen.
fn probeAt(view: View, center: vec2f, passage: Passage, nearness: f32, picture: u32) -> Probe {
  let along = passage.lastBend / max(nearness, 1.0 / BACKGROUND_REMOVE);
  let aside = passage.distance * passage.shift + (along - passage.distance) * passage.turn;
  let point = rayThrough(view, center).origin + along * passage.direction + aside;
  let projected = view.pixelFromWorld * vec4f(point, 1.0);
  let shift = select(vec2f(), projected.xy / projected.w - center, projected.w > 0.0);
  let share = min(f32(MAX_REFRACTION_SHIFT) / max(length(shift), 1e-6), 1.0);
  let position = center + share * shift;
  let isInReach = projected.w > 0.0 && share == 1.0 && all(position >= vec2f()) && all(position < vec2f(view.size));
  return Probe(position, isInReach, distanceTo(view, point), surfaceDistanceAt(view, position, picture));
}

// Whether the ray has gone into a surface since it was at a distance, and not just behind one.
fn hasEntered(probe: Probe, since: f32) -> bool {
  return probe.surfaceDistance > since * (1.0 - SURFACE_DEPTH) && probe.surfaceDistance < probe.distance;
}

// McGuire and Mara, "Efficient GPU Screen-Space Ray Tracing", 2014. Where what the ray meets is
// hidden, what lay behind the ray when it was last in sight stands in.
fn whereRayEnds(view: View, center: vec2f, passage: Passage, picture: u32) -> RayEnd {
  if passage.lastBend == 0.0 {
    return RayEnd(center, 0.0, false);
  }
  var probe: Probe;
  var nearness = 1.0;
  var stride = 1.0 / f32(MARCH_STEPS);
  var since = passage.firstBend;
  var bisections = 0u;
  var lastInSight = center;
  while nearness > 0.0 && bisections < BISECTIONS {
    probe = probeAt(view, center, passage, nearness - stride, picture);
    if hasEntered(probe, since) {
      stride *= 0.5;
      bisections++;
    } else {
      nearness -= stride;
      since = probe.distance;
      if probe.surfaceDistance == 0.0 || probe.surfaceDistance > probe.distance {
        lastInSight = probe.position;
      }
      // What seemed a hit was an edge, so the march goes on at its full stride.
      if bisections > 0u && fract(nearness * f32(MARCH_STEPS)) == 0.0 {
        stride = 1.0 / f32(MARCH_STEPS);
        bisections = 0u;
      }
    }
  }
  let endsOnBackground = probe.surfaceDistance == 0.0;
  let isHit = bisections == BISECTIONS;
  let escapes = !isHit && select(stackAt(view, center).distance == 0.0, !probe.isInReach, endsOnBackground);
  let isHidden = !endsOnBackground && probe.surfaceDistance < passage.firstBend;
  return RayEnd(select(lastInSight, probe.position, isHit && !isHidden), select(0.0, probe.distance, isHit), escapes);
}

// As the picture would show it there: the background, or the visible environments.
fn seenOnEscaping(view: View, passage: Passage) -> vec4f {
  // Past this spread, an environment is read from its blurred levels alone.
  const SHARP_SPREAD = 0.02;
  let direction = normalize(passage.direction + passage.turn);
  let sharp = backdropAlong(view, direction, lighting.background);
  let spread = sqrt(passage.variance);
  var blurred = vec3f();
  var blurredShare = 0.0;
  for (var index = lightSummary().sunCount; HAS_ENVIRONMENT && index < lightSummary().farCount; index++) {
    let light = lightAt(index);
    if light.isVisible != 0u {
      blurred += blurredEnvironment(light, direction, saturate(0.5 * spread));
      blurredShare = saturate(spread / SHARP_SPREAD);
    }
  }
  return vec4f(mix(sharp.rgb, blurred, blurredShare), sharp.a);
}

fn stackAt(view: View, position: vec2f) -> Stack {
  return unpackStack(textureLoad(stacks, clampToSize(vec2i(position), view.size), 0));
}

// Filtering 32-bit floats is an optional feature.
fn backdropLevelAt(picture: u32, position: vec2f, level: u32) -> vec4f {
  let inLevel = position / f32(1u << level) - 0.5;
  let last = vec2i(textureDimensions(backdrop, level)) - 1;
  var sum = vec4f();
  for (var index = 0; index < 4; index++) {
    let corner = vec2i(index % 2, index / 2);
    let weights = abs(vec2f(1 - corner) - fract(inLevel));
    sum += weights.x * weights.y * textureLoad(backdrop, clamp(vec2i(floor(inLevel)) + corner, vec2i(), last), picture, level);
  }
  return sum;
}

// The variance is of where a ray is at a distance, as a share of that.
fn blurLevelOf(view: View, variance: f32, distance: f32) -> f32 {
  // Of a level, in its own texels: a quarter from the halvings and a sixth from interpolation.
  const LEVEL_VARIANCE = 0.25 + 1.0 / 6.0;
  let pixelsPerShare = view.pixelsPerUnit * select(distance, 1.0, view.perspective != 0.0);
  let deviation = min(sqrt(variance) * pixelsPerShare, 1e6);
  return min(0.5 * log2(1.0 + deviation * deviation / LEVEL_VARIANCE), f32(textureNumLevels(backdrop) - 1u));
}

fn blurredAt(picture: u32, position: vec2f, level: f32) -> vec4f {
  return mix(backdropLevelAt(picture, position, u32(level)), backdropLevelAt(picture, position, u32(ceil(level))), fract(level));
}
`;
