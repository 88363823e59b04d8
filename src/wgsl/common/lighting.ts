/** Shades the G-buffer under the scene's lights and a constant sky. */
export const lightingWgsl = /* wgsl */ `
fn shade(view: View, shading: Shading, position: vec3f, toView: vec3f) -> vec3f {
  if shading.isUnlit {
    return shading.baseColor + shading.emission;
  }
  var sum = shading.emission + sky.ambient * shading.occlusion * skyReflectance(shading, toView);
  for (var index = 0u; index < scene.lightCount; index++) {
    let incidence = incidenceAt(view, lightAt(index), position);
    sum += incidence.irradiance * reflectedShare(shading, toView, incidence.toLight);
  }
  return sum;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn light(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let texels = texelsAt(pixel);
  let distance = unpackGeometry(texels).distance;
  if distance == 0.0 {
    textureStore(radiance, pixel, sky.background);
    return;
  }
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  let direction = normalize(ray.direction);
  let color = shade(view, unpackShading(texels), ray.origin + distance * direction, -direction);
  textureStore(radiance, pixel, vec4f(color, 1.0));
}
`;
