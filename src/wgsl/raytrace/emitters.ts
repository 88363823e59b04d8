/** Samples the surfaces that emit. */
export const emittersWgsl = /* wgsl */ `
struct EmitterPoint {
  placement: Placement,
  // On a mesh, with the weights of its later corners; on a sphere, its place there.
  triangle: HitTriangle,
  onUnitSphere: vec3f,
  isOnSphere: bool,
  position: vec3f,
  frontNormal: vec3f,
  // One over its density by area.
  area: f32,
  material: u32,
}

fn emitterSummary() -> EmitterSummary {
  return unpackEmitterSummary(emitters[0]);
}

fn hasEmitters() -> bool {
  return HAS_EMISSION && emitterSummary().emitterCount > 0u;
}

// Every row starts with the sum of its table's probabilities so far, which ends at 1.
fn sumAt(row: u32) -> f32 {
  return bitcast<f32>(emitters[row].x);
}

// Returns a row, and the bits of its probability.
fn pickRow(first: u32, count: u32, random: f32) -> vec2u {
  var low = first;
  for (var left = count; left > 1u;) {
    let half = left / 2u;
    low += select(0u, half, sumAt(low + half - 1u) <= random);
    left -= half;
  }
  return vec2u(low, bitcast<u32>(sumAt(low) - select(sumAt(low - 1u), 0.0, low == first)));
}

fn pointOnSphere(view: View, placement: Placement, random: vec2f) -> EmitterPoint {
  let height = 1.0 - 2.0 * random.x;
  let angle = 2.0 * PI * random.y;
  let local = vec3f(sqrt(1.0 - height * height) * vec2f(cos(angle), sin(angle)), height);
  let size = largestEntryOf(axesOf(placement));
  let areaNormal = normalTransformOf(placement) * local;
  var point: EmitterPoint;
  point.position = relativeTo(view, placement.translationHigh, placement.translationLow) + axesOf(placement) * local;
  point.onUnitSphere = local;
  point.isOnSphere = true;
  point.frontNormal = normalizeOr(areaNormal, local);
  point.area = 4.0 * PI * length(areaNormal) * size * size;
  return point;
}

fn pointOnMesh(view: View, placement: Placement, emitter: Emitter, bits: u32, random: vec2f) -> EmitterPoint {
  // A mesh's patches follow a row that counts them.
  let picked = pickRow(emitter.patches + 1u, emitters[emitter.patches].x, unitFromBits(bits));
  let part = unpackEmitterPatch(emitters[picked.x]);
  let cluster = openCluster(pageAddress(surfaceAt(placement.surface).mesh, part.page) + part.record);
  let triangle = part.firstTriangle + hash(bits) % part.triangleCount;
  let placed = placeTriangle(view, placement, cluster, triangle);
  let root = sqrt(random.x);
  var point: EmitterPoint;
  point.triangle = HitTriangle(cluster, triangle, root * vec2f(1.0 - random.y, random.y));
  point.position = placed.origin + placed.edges * point.triangle.barycentrics;
  point.frontNormal = placed.plane.normal * handednessOf(placement);
  point.area = 0.5 * length(cross(placed.edges[0], placed.edges[1])) * f32(part.triangleCount) / bitcast<f32>(picked.y);
  return point;
}

// The same numbers give the same point, wherever it is seen from.
fn pointOnEmitters(view: View, choice: u32, random: vec2f, seenFrom: vec3f) -> EmitterPoint {
  let picked = pickRow(emitterSummary().firstEmitter, emitterSummary().emitterCount, unitFromBits(choice));
  let emitter = unpackEmitter(emitters[picked.x]);
  let placement = placementAt(emitter.firstPlacement + hash(choice) % emitter.placementCount);
  var point: EmitterPoint;
  if HAS_SPHERES && emitter.patches == 0u {
    point = pointOnSphere(view, placement, random);
    let isFront = dot(seenFrom - point.position, point.frontNormal) > 0.0;
    let center = relativeTo(view, placement.translationHigh, placement.translationLow);
    // From outside, the near side hides the far one, unless light passes through it.
    let material = materialAt(surfaceAt(placement.surface).material);
    let isSeeThrough = (material.isMasked | material.isTranslucent) != 0u;
    point.area *= f32(isFront || isSeeThrough || distance(center, seenFrom) < largestStretchOf(placement));
  } else {
    point = pointOnMesh(view, placement, emitter, hash(~choice), random);
  }
  point.placement = placement;
  point.area *= select(f32(emitter.placementCount) / bitcast<f32>(picked.y), 0.0, placement.isHidden != 0u);
  point.material = surfaceAt(placement.surface).material;
  return point;
}

// The emission of a point under its maps, less what passes through it, and the way clear of it.
fn emissionAtPoint(view: View, point: EmitterPoint, direction: vec3f) -> mat2x3f {
  let at = pointOfPrimitive(view, point.placement, point.isOnSphere, point.onUnitSphere, point.triangle, direction, Beam());
  let material = materialAt(point.material);
  return mat2x3f(emissionOf(material, at.sample) * opacityOf(material, at.sample), at.sample.faceNormal * at.clearance);
}

// In solid angle, as if points were picked exactly by their power. That is near enough to weigh
// the two ways of finding an emitter by, as long as both take it.
fn emitterDensity(material: Material, distance: f32, cosine: f32) -> f32 {
  return luminanceOf(material.emissive) * emitterSummary().perEmittedPower * distance * distance / max(abs(cosine), 1e-6);
}

fn emitsTowards(material: Material, isFront: bool) -> bool {
  return isFront || material.isSingleSided == 0u;
}
`;
