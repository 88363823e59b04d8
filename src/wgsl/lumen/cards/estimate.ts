/** What is known of a surface that no card covers. */
export const estimateWgsl = /* wgsl */ `
fn cachedLightAt(view: View, hit: WorldHit) -> CachedLight {
  let material = materialAt(surfaceAt(placementAt(hit.placement).surface).material);
  return CachedLight(material.baseColor.rgb, material.emissive, vec3f(), vec3f(), NO_ID);
}
`;
