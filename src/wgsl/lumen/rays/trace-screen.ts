/** The first stage of the ladder: Uludag, "Hi-Z Screen-Space Cone-Traced Reflections", 2014. */
export const traceScreenWgsl = /* wgsl */ `
// Beyond so many, the next stage is quicker.
const SCREEN_STEPS = 16u;
const MIRROR_SCREEN_STEPS = 40u;
// In pixels: how far from what a pixel shows a ray may cross its plane, and still hit it.
const SCREEN_HIT_REACH = 4.0;
// A ray to an emitter ends this far along, so as not to hit the emitter.
const SCREEN_SHADOW_SHARE = 0.9;

struct ScreenHit {
  isHit: bool,
  pixel: vec2u,
  // To the hit, or as far as the ray is known to be free.
  distance: f32,
}

// A ray's path on screen, as pixel coordinates and nearness, from 0 to 1.
struct ScreenPath {
  start: vec3f,
  delta: vec3f,
  // Their homogeneous coordinate, and the length of the ray between them.
  ends: vec2f,
  length: f32,
}

fn screenPathOf(view: View, ray: WorldRay) -> ScreenPath {
  let depth = dot(ray.origin, view.forward);
  let approach = -dot(ray.direction, view.forward);
  // It stays in front of the camera, and within a distance at which floats are still fine.
  let farthest = 16.0 * pixelWidthAt(view, depth) * f32(max(view.size.x, view.size.y));
  let toCamera = select(FAR_AWAY, 0.9 * (depth - view.near) / approach, approach > 1e-6);
  let span = min(min(farthest, toCamera), ray.reach * select(1.0, SCREEN_SHADOW_SHARE, isShadowRay(ray)));
  let end = ray.origin + span * ray.direction;
  let first = view.pixelFromWorld * vec4f(ray.origin, 1.0);
  let last = view.pixelFromWorld * vec4f(end, 1.0);
  let start = vec3f(first.xy / first.w, nearnessOf(view, ray.origin));
  return ScreenPath(start, vec3f(last.xy / last.w, nearnessOf(view, end)) - start, vec2f(first.w, last.w), span);
}

fn distanceOnPath(path: ScreenPath, share: f32) -> f32 {
  return path.length * share * path.ends.x / mix(path.ends.y, path.ends.x, share);
}

const PASSES_IN_FRONT = 0u;
const MEETS_SURFACE = 1u;
const PASSES_BEHIND = 2u;

// Tests a stretch of a ray against a pixel's plane, which needs no guess at a thickness.
fn meetPixel(view: View, ray: WorldRay, stretch: vec2f, hit: ptr<function, ScreenHit>) -> u32 {
  let geometry = geometryAt(hit.pixel);
  if geometry.distance == 0.0 {
    return PASSES_IN_FRONT;
  }
  let position = positionSeenAt(view, hit.pixel, geometry.distance);
  let width = pixelWidthAt(view, geometry.distance);
  let height = dot(ray.origin - position, geometry.faceNormal);
  let descent = -dot(ray.direction, geometry.faceNormal);
  if height - descent * select(stretch.x, stretch.y, descent > 0.0) > -0.1 * width {
    return PASSES_IN_FRONT;
  }
  let crossing = height / max(descent, 1e-6);
  let slant = max(abs(dot(geometry.faceNormal, normalize(rayThrough(view, vec2f(hit.pixel)).direction))), 0.25);
  let isNear = distance(ray.origin + crossing * ray.direction, position) * slant < SCREEN_HIT_REACH * width;
  if descent > 0.0 && height > width && isNear {
    hit.distance = crossing;
    return MEETS_SURFACE;
  }
  return PASSES_BEHIND;
}

fn traceScreen(view: View, ray: WorldRay) -> ScreenHit {
  let path = screenPathOf(view, ray);
  let perPixel = 1.0 / select(path.delta.xy, vec2f(1e-6), abs(path.delta.xy) < vec2f(1e-6));
  let nudge = 0.01 * min(abs(perPixel.x), abs(perPixel.y));
  let pyramidSize = textureDimensions(depthPyramid);
  var hit: ScreenHit;
  // The first two pixels show the surface that it leaves.
  var share = 200.0 * nudge;
  var level = 1u;
  for (var step = 0u; step < select(SCREEN_STEPS, MIRROR_SCREEN_STEPS, ray.kind >= RAY_REFLECTION) && share < 1.0; step++) {
    let point = path.start + share * path.delta;
    if any(point.xy < vec2f()) || any(point.xy >= vec2f(view.size)) {
      break;
    }
    let cell = vec2u(point.xy) >> vec2u(level);
    let walls = (vec2f((cell + vec2u(perPixel > vec2f())) << vec2u(level)) - path.start.xy) * perPixel;
    let exit = min(min(walls.x, walls.y), 1.0);
    let surface = textureLoad(depthPyramid, cornerOfLevel(pyramidSize, level) + cell, 0).x;
    let isClear = min(point.z, path.start.z + exit * path.delta.z) > surface;
    if !isClear && level > 1u {
      level--;
      continue;
    }
    if !isClear {
      hit.pixel = min(vec2u(path.start.xy + 0.5 * (share + exit) * path.delta.xy), view.size - 1u);
      let meeting = meetPixel(view, ray, vec2f(distanceOnPath(path, share), distanceOnPath(path, exit)), &hit);
      hit.isHit = meeting == MEETS_SURFACE;
      if meeting != PASSES_IN_FRONT {
        break;
      }
    }
    hit.distance = distanceOnPath(path, exit);
    share = exit + nudge;
    level = min(level + u32(isClear), PYRAMID_LEVELS);
  }
  return hit;
}
`;
