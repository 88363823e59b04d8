/** Tells the glass that rays go straight on through, shadow rays too. */
export const clearPaneWgsl = /* wgsl */ `
const CLEAR_ROUGHNESS = 0.1;
// A ray through an edge meets both its triangles, this near each other by their distance.
const SAME_CROSSING = 0x1p-20;

fn isClearPane(shading: Shading) -> bool {
  return HAS_TRANSMISSION && shading.transmission > 0.0 && !shading.isSolid && shading.roughness <= CLEAR_ROUGHNESS;
}
`;

/** Decides which hits count. Call `takeRole` before each traversal. */
export const judgeWgsl = /* wgsl */ `
// The glass that a ray goes straight on through, and that multiplies its tint.
const THROUGH_NO_GLASS = 0u;
const THROUGH_CLEAR_PANES = 1u;
const THROUGH_PANES = 2u;
const THROUGH_ALL_GLASS = 3u;
// With less transmission, frosted or solid glass stops a ray that would bring the light it reflects.
const MOSTLY_GLASS = 0.5;

struct RayRole {
  // Only the camera looks through the backs of single-sided surfaces, so that they cast shadows.
  isFromCamera: bool,
  // Whether any surface that stops it will do.
  seeksOccluder: bool,
  through: u32,
  // Decides, for each blended surface, whether the ray stops there. With 0 it always does.
  seed: u32,
  tint: vec3f,
}

var<private> rayRole: RayRole;
// How far along the ray it last passed a surface that takes some of its light.
var<private> lastPassed: f32;

fn takeRole(role: RayRole) {
  rayRole = role;
  lastPassed = 0.0;
}

fn passesThrough(material: Material, query: RayQuery, hit: Hit) -> bool {
  let hasAlpha = (HAS_MASKS || HAS_BLENDING) && (material.isMasked | material.isBlended) != 0u;
  let leastRole = select(THROUGH_CLEAR_PANES, THROUGH_ALL_GLASS, material.isSolid != 0u);
  let mayTint = HAS_TRANSMISSION && material.isTransmissive != 0u && rayRole.through >= leastRole;
  if !hasAlpha && !mayTint {
    return false;
  }
  if material.isMasked == 0u {
    if abs(hit.distance - lastPassed) <= SAME_CROSSING * hit.distance {
      return true;
    }
    lastPassed = hit.distance;
  }
  let sample = pointOfHit(views[0], hit, query.direction, Beam()).sample;
  // A sphere's two sides are one primitive.
  let identity = hash(hit.placement + hash(select(hit.primitive, bitcast<u32>(hit.distance), isSphereHit(hit))));
  let threshold = select(unitFromBits(hash(rayRole.seed + identity)), 0.0, rayRole.seed == 0u);
  if hasAlpha && opacityOf(material, sample) <= threshold {
    return true;
  }
  if !mayTint {
    return false;
  }
  let shading = evaluateMaterial(material, sample);
  let isGlass = rayRole.seeksOccluder || shading.transmission * (1.0 - shading.metallic) >= MOSTLY_GLASS;
  if !isClearPane(shading) && !(isGlass && rayRole.through >= THROUGH_PANES) {
    return false;
  }
  let tint = rayRole.tint * tintOfGlass(shading, query.direction);
  let passes = maxComponent(tint) > 0.0;
  rayRole.tint = select(rayRole.tint, tint, passes);
  return passes;
}

fn judgeHit(query: RayQuery, hit: Hit, isFront: bool) -> u32 {
  let mayCull = HAS_SINGLE_SIDED && rayRole.isFromCamera && !isFront;
  if mayCull || HAS_MASKS || HAS_BLENDING || (HAS_TRANSMISSION && rayRole.through != THROUGH_NO_GLASS) {
    let material = materialAt(surfaceAt(placementAt(hit.placement).surface).material);
    if (mayCull && material.isSingleSided > material.isSolid) || passesThrough(material, query, hit) {
      return HIT_IGNORED;
    }
  }
  return select(HIT_NEAREST, HIT_FINAL, rayRole.seeksOccluder);
}
`;
