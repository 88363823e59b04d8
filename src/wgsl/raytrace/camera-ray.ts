/** From a camera's ray to a query, with its clipping planes. */
export const cameraRayWgsl = /* wgsl */ `
// An orthographic camera's near plane may lie behind it, and its rays then start there.
fn depthOfOrigin(view: View) -> f32 {
  return min(view.near, 0.0);
}

fn reachOfCamera(view: View, direction: vec3f) -> f32 {
  return (min(view.far, FAR_AWAY) - depthOfOrigin(view)) / dot(direction, view.forward);
}

fn cameraQuery(view: View, ray: Ray) -> RayQuery {
  let direction = normalize(ray.direction);
  let start = max(view.near, 0.0) * length(ray.direction);
  return RayQuery(ray.origin + ray.direction * depthOfOrigin(view), direction, start, reachOfCamera(view, direction), vec2u(NO_ID));
}
`;
