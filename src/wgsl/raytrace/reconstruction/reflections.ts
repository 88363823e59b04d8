/** What a smooth surface reflects does not stay on it, and its history has to follow. */
export const reflectionsWgsl = /* wgsl */ `
const ROUGHEST_MIRROR = 0.5;

struct Reflection {
  // How far behind the surface the mirror image lies.
  imageDepth: f32,
  // The most specular illumination that this round's paths around a pixel make credible.
  brightest: f32,
}

// Of the normal, in radians over the surface's distance from the camera.
fn bendAt(pixel: vec2u, guide: Guide) -> f32 {
  var bend = 0.0;
  for (var axis = 0; axis < 2; axis++) {
    let other = guideIn(guides, clampToSize(vec2i(pixel) + vec2i(axis, 1 - axis), film.size));
    bend = max(bend, distance(other.normal, guide.normal) * guide.distance / guide.slope);
  }
  return bend;
}

fn reflectionAt(pixel: vec2u, guide: Guide) -> Reflection {
  // Below display white, paths that happened to find nothing would darken the history.
  var brightest = 1.0 / max(film.exposure * mix(0.04, 1.0, guide.metallic), 1e-30);
  var nearness = 0.0;
  var count = 0.0;
  for (var index = 0; index < 9; index++) {
    let path = guidedPathAt(sampledNear(pixel, index));
    brightest = max(brightest, luminancesOf(illuminationOf(path)).y);
    if path.specularDistance > 0.0 {
      nearness += guide.distance / path.specularDistance;
      count += 1.0;
    }
  }
  // The mirror equation: a convex surface brings the image closer.
  let depth = guide.distance * count / (nearness + 2.0 * bendAt(pixel, guide) * count);
  let sharpness = 1.0 - smoothstep(0.0, ROUGHEST_MIRROR, guide.roughness);
  return Reflection(select(0.0, sharpness * depth, count > 0.0), brightest);
}

// To the point of the surface in which the camera saw the same image a frame ago.
fn slideOfImage(view: View, pixel: vec2u, guide: Guide, motion: vec3f, imageDepth: f32) -> vec3f {
  let position = positionSeenAt(view, pixel, guide.distance) + motion;
  let behind = imageDepth * directionThrough(view, pixel);
  let sight = select(view.previousForward, normalize(position + behind - view.previousOrigin), view.perspective != 0.0);
  let facing = dot(sight, guide.faceNormal);
  return select(behind - sight * dot(behind, guide.faceNormal) / facing, vec3f(), abs(facing) < 1e-3);
}

// A thousandth of a highlight is still white, so the least slip in following it would leave a streak.
fn withoutOldHighlight(history: History, reflection: Reflection) -> History {
  let kept = min(reflection.brightest / max(luminanceOf(history.mean), 1e-30), 1.0);
  return History(kept * history.mean, kept * kept * history.variance, kept * history.recent, history.count);
}
`;
