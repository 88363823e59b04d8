/** Shades the G-buffer with direct and indirect light, and keeps what it reflects for the next frame's rays. */
export const shadeWgsl = /* wgsl */ `
// Only the sharpest lobe has light of its own. One under a coat is between that and the diffuse one.
fn reflectedIndirectLight(shading: Shading, lobes: Lobes, toView: vec3f, light: IndirectLight) -> vec3f {
  let sharpest = glossyLobeOf(shading, toView).roughness;
  let ofBase = mix(light.glossy.rgb, light.diffuse.rgb, saturate((shading.roughness - sharpest) / 0.4));
  return (lobes.diffuse + lobes.sheen) * light.diffuse.rgb + lobes.specular * ofBase + lobes.clearcoat * light.glossy.rgb;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn shade(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let distance = geometryAt(pixel).distance;
  var reflected = vec3f();
  var color = vec3f();
  if distance > 0.0 {
    let shading = shadingAt(pixel);
    reflected = shading.baseColor;
    if !shading.isUnlit {
      let toView = -directionThrough(view, pixel);
      let layers = layersOf(shading, toView);
      let direct = directLight(view, pixel, shading, layers, positionSeenAt(view, pixel, distance), toView);
      reflected = direct + reflectedIndirectLight(shading, layers.lobes, toView, indirectLightAt(pixel));
    }
    color = fogged(fogTo(view, pixel, distance), shading.emission + reflected, distance);
  }
  textureStore(lastLight, pixel, vec4u(bitcast<u32>(distance), packRadiance(reflected), 0u, 0u));
  textureStore(radiance, pixel, seenPast(view, pixel, distance, vec4f(color, 1.0)));
}
`;
