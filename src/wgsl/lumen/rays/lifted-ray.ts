export const liftedRayWgsl = /* wgsl */ `
// In heights, how far a ray's origin may go towards the camera.
const LONGEST_RETREAT = 3.0;

// Only the way to the camera is known to be free. Along its normal, a ray could enter the far side of a groove.
fn liftOf(view: View, ray: WorldRay, height: f32) -> vec3f {
  if !ray.startsOnScreen || ray.kind != RAY_GATHER {
    return height * ray.normal;
  }
  let toView = select(-view.forward, -normalize(ray.origin), view.perspective != 0.0);
  let facing = max(dot(toView, ray.normal), 0.0);
  let retreat = min(height / max(facing, 1.0 / LONGEST_RETREAT), 0.5 * dot(ray.origin, view.forward));
  return retreat * toView + (height - retreat * facing) * ray.normal;
}

// A ray that starts clear of its surface by a tracer's own error too. It still ends at its light.
fn liftedRay(view: View, ray: WorldRay, error: f32) -> WorldRay {
  var lifted = ray;
  lifted.origin += liftOf(view, ray, ray.clearance + error);
  if isShadowRay(ray) && ray.reach < FAR_AWAY {
    let toLight = ray.origin + ray.reach * ray.direction - lifted.origin;
    lifted.direction = normalizeOr(toLight, ray.direction);
    lifted.reach = length(toLight);
  }
  return lifted;
}
`;
