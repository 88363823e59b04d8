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
struct RayRole {
  // Only the camera looks through the backs of single-sided surfaces, so that they cast shadows.
  isFromCamera: bool,
  // Whether any surface that stops it will do.
  seeksOccluder: bool,
  // Whether it goes on through clear panes, which multiply its tint.
  takesTint: bool,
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
  let mayTint = HAS_TRANSMISSION && rayRole.takesTint && material.isTransmissive > material.isSolid;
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
  rayRole.tint *= lobesOf(shading, -query.direction).transmitted;
  return isClearPane(shading) && maxComponent(rayRole.tint) > 0.0;
}

fn judgeHit(query: RayQuery, hit: Hit, isFront: bool) -> u32 {
  let mayCull = HAS_SINGLE_SIDED && rayRole.isFromCamera && !isFront;
  if mayCull || HAS_MASKS || HAS_BLENDING || (HAS_TRANSMISSION && rayRole.takesTint) {
    let material = materialAt(surfaceAt(placementAt(hit.placement).surface).material);
    if (mayCull && material.isSingleSided > material.isSolid) || passesThrough(material, query, hit) {
      return HIT_IGNORED;
    }
  }
  return select(HIT_NEAREST, HIT_FINAL, rayRole.seeksOccluder);
}
`;
