/**
 * Follows a pixel's ray through transmissive layers to the opaque picture behind them. The layers
 * are those along the straight ray, and each bends it as a thin prism would. That is exact for a
 * slab's shift and a sphere's turn, which are what the eye knows glass by.
 */
export const refractionWgsl = /* wgsl */ `
// The background is taken to be this many times as far as the nearest layer.
const BACKGROUND_REMOVE = 1e4;

// The solid that the ray is in.
struct Medium {
  isInside: bool,
  absorption: vec3f,
  thickness: f32,
  entryDistance: f32,
  // How the ray turned on entering.
  turn: vec3f,
  // The cosine of the angle of incidence over that of refraction.
  obliquity: f32,
}

struct Passage {
  direction: vec3f,
  // To the backdrop.
  distance: f32,
  // Where the ray meets the backdrop, from where the straight one does, and the variance of that.
  shift: vec3f,
  variance: f32,
  // Of the first layer that bent it.
  nearestBend: f32,
  medium: Medium,
}

// As a share of the way to the backdrop, so that no square of a length leaves the range of floats.
fn remainingShare(passage: Passage, distance: f32) -> f32 {
  return max(1.0 - distance / passage.distance, 0.0);
}

// Bends the ray at a layer. Light takes the same way out of a solid as in, so an exit undoes the
// turn of an entry there. The shading's relative index is that of entering.
fn crossLayer(passage: ptr<function, Passage>, shading: Shading, distance: f32) -> vec3f {
  let direction = passage.direction;
  let remaining = remainingShare(*passage, distance);
  // Refraction through a microfacet turns a ray by this share of its tilt; a thin wall mirrors it.
  let turnPerTilt = select(2.0, abs(1.0 - 1.0 / shading.relativeIor), shading.isSolid);
  let spread = shading.opacity * shading.roughness * shading.roughness * turnPerTilt * remaining;
  passage.variance += spread * spread;
  if !shading.isSolid {
    return vec3f(1.0);
  }

  let refracted = normalizeOr(refract(direction, shading.normal, 1.0 / shading.relativeIor), direction);
  let turn = shading.opacity * (refracted - direction * dot(refracted, direction));
  passage.shift += select(-remaining, remaining, shading.isFront) * turn;
  passage.nearestBend = min(passage.nearestBend, distance);
  if !shading.isFront && !passage.medium.isInside {
    // The camera is inside, unless a solid within this one has just been left.
    passage.medium.absorption = shading.absorption;
  }
  let transmittance = leaveMedium(passage, distance, turn);
  if shading.isFront {
    let obliquity = abs(dot(direction, shading.normal)) / max(abs(dot(refracted, shading.normal)), 1e-3);
    passage.medium = Medium(true, shading.opacity * shading.absorption, shading.thickness, distance, turn, max(obliquity, 1e-2));
  }
  return transmittance;
}

// Returns what the medium has let through. The bent path is the straight one times the obliquity
// in a slab, whose faces turn the ray alike, and over it in a sphere, whose faces turn it oppositely.
fn leaveMedium(passage: ptr<function, Passage>, distance: f32, exitTurn: vec3f) -> vec3f {
  let medium = passage.medium;
  let likeness = dot(normalizeOr(medium.turn, vec3f()), normalizeOr(exitTurn, vec3f()));
  let straight = max(distance - medium.entryDistance, 0.0);
  let bent = straight * select(1.0, pow(medium.obliquity, likeness), medium.isInside);
  passage.shift += medium.turn * ((bent - straight) / passage.distance);
  passage.medium = Medium();
  passage.medium.entryDistance = distance;
  return transmittanceOver(medium.absorption, bent);
}

// A solid that was never left ends at the backdrop, as water does at its bed, or else at its thickness.
fn endPassage(passage: ptr<function, Passage>, reachesBackdrop: bool) -> vec3f {
  let medium = passage.medium;
  let end = select(min(medium.entryDistance + medium.thickness, passage.distance), passage.distance, reachesBackdrop);
  passage.shift -= medium.turn * remainingShare(*passage, end);
  return leaveMedium(passage, end, medium.turn);
}

// In pixels. What the shifted ray would meet may be hidden by something in front of the glass.
fn shiftOnScreen(view: View, pixel: vec2u, passage: Passage) -> vec2f {
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  let projected = view.pixelFromWorld * vec4f(ray.origin + passage.distance * (passage.direction + passage.shift), 1.0);
  if all(passage.shift == vec3f()) || projected.w <= 0.0 {
    return vec2f();
  }
  let shift = projected.xy / projected.w - (vec2f(pixel) + 0.5);
  let limited = shift * min(f32(MAX_REFRACTION_SHIFT) / max(length(shift), 1e-6), 1.0);
  let distance = stackAt(view, vec2f(pixel) + 0.5 + limited).distance;
  return select(limited, vec2f(), distance != 0.0 && distance < passage.nearestBend);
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
