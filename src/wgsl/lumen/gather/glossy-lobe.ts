export const glossyLobeWgsl = /* wgsl */ `
// The sharpest of a surface's reflections.
struct GlossyLobe {
  facets: Microfacets,
  roughness: f32,
  exists: bool,
}

fn glossyLobeOf(shading: Shading, toView: vec3f) -> GlossyLobe {
  if !HAS_SPECULAR {
    return GlossyLobe();
  }
  let hasBase = shading.specular + shading.metallic > 0.0;
  if HAS_CLEARCOAT && shading.clearcoat > 0.0 && (shading.clearcoatRoughness < shading.roughness || !hasBase) {
    let frame = tangentsAround(visibleNormal(shading.clearcoatNormal, toView));
    return GlossyLobe(microfacetsOf(frame, vec2f(shading.clearcoatRoughness * shading.clearcoatRoughness), toView), shading.clearcoatRoughness, true);
  }
  return GlossyLobe(baseMicrofacets(shading, toView), shading.roughness, hasBase && !shading.isUnlit);
}

fn sampleGlossyLobe(lobe: GlossyLobe, random: vec2f, faceNormal: vec3f) -> vec3f {
  let facets = lobe.facets;
  let facet = normalize(sampleVisibleFacet(facets, random) * vec3f(vec2f(facets.blur), 1.0));
  return foldedAbove(facets.frame * reflect(-facets.view, facet), faceNormal);
}
`;
