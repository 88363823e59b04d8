/** Finds where a refracted ray meets the opaque picture, and reads that with its blur. */
export const lookupWgsl = /* wgsl */ `
const MARCH_STEPS = 16u;
const BISECTIONS = 5u;

struct Probe {
  position: vec2f,
  isBehindBackdrop: bool,
}

// The bent ray at its last layer's distance over the nearness. Even steps of that are even on the screen.
fn probeAt(view: View, center: vec2f, passage: Passage, nearness: f32) -> Probe {
  let along = passage.lastBend / max(nearness, 1.0 / BACKGROUND_REMOVE);
  let aside = passage.distance * passage.shift + (along - passage.distance) * passage.turn;
  let point = rayThrough(view, center).origin + along * passage.direction + aside;
  let projected = view.pixelFromWorld * vec4f(point, 1.0);
  let shift = projected.xy / projected.w - center;
  let limited = shift * min(f32(MAX_REFRACTION_SHIFT) / max(length(shift), 1e-6), 1.0);
  let position = center + select(vec2f(), limited, projected.w > 0.0);
  let distance = stackAt(view, position).distance;
  return Probe(position, distance > passage.firstBend && distance < distanceTo(view, point));
}

// McGuire and Mara, "Efficient GPU Screen-Space Ray Tracing", 2014. Where something in front of the
// glass hides what the ray meets, the straight ray stands in for it.
fn whereRayEnds(view: View, center: vec2f, passage: Passage) -> vec2f {
  if passage.lastBend == 0.0 {
    return center;
  }
  var before = 1.0;
  var after = 0.0;
  for (var step = 1u; step < MARCH_STEPS && after == 0.0; step++) {
    let nearness = 1.0 - f32(step) / f32(MARCH_STEPS);
    if probeAt(view, center, passage, nearness).isBehindBackdrop {
      after = nearness;
    } else {
      before = nearness;
    }
  }
  for (var step = 0u; step < BISECTIONS; step++) {
    let middle = 0.5 * (before + after);
    let isBehind = probeAt(view, center, passage, middle).isBehindBackdrop;
    after = select(after, middle, isBehind);
    before = select(middle, before, isBehind);
  }
  let position = probeAt(view, center, passage, after).position;
  let distance = stackAt(view, position).distance;
  return select(position, center, distance != 0.0 && distance < passage.firstBend);
}

fn stackAt(view: View, position: vec2f) -> Stack {
  return unpackStack(textureLoad(stacks, clampToSize(vec2i(position), view.size), 0));
}

// Filtering 32-bit floats is an optional feature.
fn backdropLevelAt(position: vec2f, level: u32) -> vec4f {
  let inLevel = position / f32(1u << level) - 0.5;
  let last = vec2i(textureDimensions(backdrop, level)) - 1;
  var sum = vec4f();
  for (var index = 0; index < 4; index++) {
    let corner = vec2i(index % 2, index / 2);
    let weights = abs(vec2f(1 - corner) - fract(inLevel));
    sum += weights.x * weights.y * textureLoad(backdrop, clamp(vec2i(floor(inLevel)) + corner, vec2i(), last), level);
  }
  return sum;
}

fn blurredBackdropAt(view: View, position: vec2f, passage: Passage) -> vec4f {
  // Of a level, in its own texels: a quarter from the halvings and a sixth from interpolation.
  const LEVEL_VARIANCE = 0.25 + 1.0 / 6.0;
  let pixelsPerShare = view.pixelsPerUnit * mix(passage.distance, 1.0, view.perspective);
  let deviation = min(sqrt(passage.variance) * pixelsPerShare, 1e6);
  let lastLevel = textureNumLevels(backdrop) - 1u;
  let level = min(0.5 * log2(1.0 + deviation * deviation / LEVEL_VARIANCE), f32(lastLevel));
  let finer = u32(level);
  return mix(backdropLevelAt(position, finer), backdropLevelAt(position, min(finer + 1u, lastLevel)), fract(level));
}
`;
