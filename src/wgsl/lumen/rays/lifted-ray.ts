export const liftedRayWgsl = /* wgsl */ `
// A ray that starts clear of its surface by a tracer's own error too. It still ends at its light.
fn liftedRay(ray: WorldRay, error: f32) -> WorldRay {
  var lifted = ray;
  lifted.origin += ray.normal * (ray.clearance + error);
  if isShadowRay(ray) && ray.reach < FAR_AWAY {
    let toLight = ray.origin + ray.reach * ray.direction - lifted.origin;
    lifted.direction = normalizeOr(toLight, ray.direction);
    lifted.reach = length(toLight);
  }
  return lifted;
}
`;
