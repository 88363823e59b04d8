/** A path's state, and the light that it meets by chance. */
export const pathWgsl = /* wgsl */ `
// A pair of random numbers is drawn for each use at each surface, after the camera's two.
const DIMENSION_PIXEL = 0u;
const DIMENSION_LENS = 1u;
const DIMENSION_LIGHT = 0u;
const DIMENSION_LOBE = 1u;
const DIMENSION_CHOICES = 2u;
const DIMENSION_ALPHA = 3u;
const DIMENSIONS_PER_SURFACE = 4u;

struct Path {
  sequence: Sequence,
  query: RayQuery,
  isAlive: bool,
  // What light along the ray is multiplied by, and the share of that which is the first surface's diffuse.
  throughput: vec3f,
  diffuseShare: vec3f,
  // Surfaces met so far, and those of them that did not just let the ray through.
  surfaceCount: u32,
  bounceCount: u32,
  // With which the ray's direction was drawn; 0 while it is the camera's.
  density: f32,
  // That of the receiver that the ray left.
  horizon: vec3f,
  // Of the ray's cone at its origin, and per unit of its length.
  width: f32,
  spread: f32,
  // Of the solid that the ray is in.
  absorption: vec3f,
}

fn dimensionOf(path: Path, purpose: u32) -> u32 {
  return (path.surfaceCount + 1u) * DIMENSIONS_PER_SURFACE + purpose;
}

fn isFromCamera(path: Path) -> bool {
  return path.density == 0.0;
}

fn beginPath(view: View, task: PathTask) -> Path {
  let place = imagePixel(view, task.pixel);
  var path: Path;
  path.sequence = Sequence(hash(place.x + hash(place.y + hash(task.seed))), task.sampleIndex);
  let pixel = vec2f(task.pixel) + stratifiedPair(path.sequence, DIMENSION_PIXEL);
  var ray = rayThrough(view, pixel);
  if view.apertureRadius > 0.0 {
    ray = rayThroughLens(view, pixel, stratifiedPair(path.sequence, DIMENSION_LENS));
  }
  path.query = cameraQuery(view, ray);
  path.isAlive = true;
  path.throughput = vec3f(1.0);
  // The pixel's own area is integrated by its samples, so images are filtered over less.
  let footprint = 0.5 / view.pixelsPerUnit;
  path.width = footprint * (1.0 - view.perspective);
  path.spread = footprint * view.perspective;
  return path;
}

// Veach's power heuristic.
fn shareOfStrategy(own: f32, other: f32) -> f32 {
  let ratio = min(other / own, 1e18);
  return 1.0 / (1.0 + ratio * ratio);
}

fn receiverOf(path: Path) -> Receiver {
  return Receiver(path.query.origin, path.horizon, vec3f());
}

// What is left to a ray of a light or, for NO_ID, an emitter, that next-event estimation also finds.
fn shareOfRay(view: View, path: Path, index: u32, density: f32) -> f32 {
  if isFromCamera(path) {
    return 1.0;
  }
  return shareOfStrategy(path.density, density * chanceOfSource(view, receiverOf(path), index));
}

fn gather(result: ptr<function, PathResult>, path: Path, radiance: vec3f) {
  let light = path.throughput * radiance;
  if path.surfaceCount == 0u {
    result.direct += light;
  } else {
    result.diffuse += light * path.diffuseShare;
    result.specular += light * (1.0 - path.diffuseShare);
  }
}

// Lights cast no shadows, so a ray takes all that it crosses. Returns whether a camera's ends on one.
fn gatherLightSurfaces(result: ptr<function, PathResult>, view: View, path: Path, reach: f32) -> bool {
  let ray = Ray(path.query.origin, path.query.direction);
  for (var after = path.query.start; HAS_AREA_LIGHTS;) {
    let hit = hitLight(view, ray, after, reach, isFromCamera(path));
    if hit.index == NO_ID {
      break;
    }
    gather(result, path, hit.radiance * shareOfRay(view, path, hit.index, hit.density));
    if isFromCamera(path) {
      return true;
    }
    after = hit.distance;
  }
  return false;
}

// The camera sees the background, through glass too, where all other rays see the sky.
fn gatherSurroundings(result: ptr<function, PathResult>, view: View, path: Path) {
  let isSeenThrough = path.bounceCount == 0u;
  var behind = select(vec4f(transport.sky, 1.0), transport.background, isSeenThrough);
  var lights = vec4f();
  for (var index = 0u; index < farLightsToMeet(); index++) {
    let light = lightAt(index);
    let hit = meetFarLight(view, index, path.query.direction);
    if hit.index != NO_ID && (light.isVisible != 0u || !isSeenThrough) {
      lights = vec4f(lights.rgb + hit.radiance * shareOfRay(view, path, index, hit.density), 1.0);
      behind = select(behind, vec4f(), isSeenThrough && light.kind == LIGHT_HDRI);
    }
  }
  gather(result, path, behind.rgb + lights.rgb);
  result.alpha -= (1.0 - max(behind.a, lights.a)) * saturate(luminanceOf(path.throughput));
}

fn gatherEmission(result: ptr<function, PathResult>, view: View, path: Path, at: Interaction) {
  var radiance = select(vec3f(), at.shading.baseColor, at.shading.isUnlit);
  if HAS_EMISSION && at.material.isEmissive != 0u && emitsTowards(at.material, at.shading.isFront) {
    let density = emitterDensity(at.material, at.hit.distance, dot(at.shading.faceNormal, path.query.direction));
    radiance += at.shading.emission * shareOfRay(view, path, NO_ID, density);
  }
  gather(result, path, radiance);
}

// A hit, with its material evaluated.
struct Interaction {
  hit: Hit,
  point: HitPoint,
  material: Material,
  shading: Shading,
}

fn interactionAt(view: View, hit: Hit, direction: vec3f, width: f32) -> Interaction {
  let point = pointOfHit(view, hit, direction, beamOfCone(direction, width));
  let material = materialAt(point.surface.material);
  return Interaction(hit, point, material, evaluateMaterial(material, point.sample));
}
`;
