/**
 * Follows a pixel's ray through transmissive layers towards the opaque picture behind them. The layers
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
  // Whether a solid that is never left ends there, as water does at its bed, and not at its thickness.
  reachesBackdrop: bool,
  // Where the ray meets the backdrop, from where the straight one does, and the variance of that.
  shift: vec3f,
  variance: f32,
  // The variance of its direction, and the mean distance of the layers that caused it.
  scatter: f32,
  scatterDistance: f32,
  // How it has turned in all, and the distances of the first and last layers that bent it.
  turn: vec3f,
  firstBend: f32,
  lastBend: f32,
  medium: Medium,
}

// As a share of the way to the backdrop, so that no square of a length leaves the range of floats.
fn remainingShare(passage: Passage, distance: f32) -> f32 {
  return max(1.0 - distance / passage.distance, 0.0);
}

fn bend(passage: ptr<function, Passage>, turn: vec3f, distance: f32) {
  passage.shift += turn * remainingShare(*passage, distance);
  passage.turn += turn;
  passage.firstBend = select(passage.firstBend, distance, passage.lastBend == 0.0);
  passage.lastBend = distance;
}

// Bends the ray at a layer. Light takes the same way out of a solid as in, so an exit undoes the
// turn of an entry there. The shading's relative index is that of entering.
fn crossLayer(passage: ptr<function, Passage>, shading: Shading, distance: f32) -> vec3f {
  let direction = passage.direction;
  // Refraction through a microfacet turns a ray by this share of its tilt; a thin wall mirrors it.
  let turnPerTilt = select(2.0, abs(1.0 - 1.0 / shading.relativeIor), shading.isSolid);
  let spread = shading.opacity * shading.roughness * shading.roughness * turnPerTilt;
  let share = remainingShare(*passage, distance);
  passage.variance += spread * spread * share * share;
  passage.scatter += spread * spread;
  passage.scatterDistance = mix(passage.scatterDistance, distance, spread * spread / max(passage.scatter, 1e-30));
  if !shading.isSolid {
    return vec3f(1.0);
  }

  let refracted = normalizeOr(refract(direction, shading.normal, 1.0 / shading.relativeIor), direction);
  let turn = shading.opacity * (refracted - direction * dot(refracted, direction));
  bend(passage, select(-turn, turn, shading.isFront), distance);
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

// Of where the ray is at a distance short of the backdrop, as a share of that distance.
fn varianceAt(passage: Passage, distance: f32) -> f32 {
  let share = max(1.0 - passage.scatterDistance / distance, 0.0);
  return passage.scatter * share * share;
}

// If the ray never leaves it.
fn endOfMedium(passage: Passage) -> f32 {
  let medium = passage.medium;
  return select(min(medium.entryDistance + medium.thickness, passage.distance), passage.distance, passage.reachesBackdrop);
}

// What the solid that the ray is in lets through from a surface inside it.
fn transmittanceInto(passage: Passage, distance: f32) -> vec3f {
  return transmittanceOver(passage.medium.absorption, max(min(distance, endOfMedium(passage)) - passage.medium.entryDistance, 0.0));
}

fn endPassage(passage: ptr<function, Passage>) -> vec3f {
  let medium = passage.medium;
  let end = endOfMedium(*passage);
  if medium.isInside && !passage.reachesBackdrop {
    bend(passage, -medium.turn, end);
  }
  return leaveMedium(passage, end, medium.turn);
}
`;
