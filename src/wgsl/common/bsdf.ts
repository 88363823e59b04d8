/** glTF 2.0's metallic-roughness model (appendix B), with KHR_materials_specular and _ior. */
export const bsdfWgsl = /* wgsl */ `
// A perfect mirror would reflect a point light at no pixel, or infinitely at one.
const LEAST_ALPHA = 0.002;
const LEAST_COSINE = 1e-4;

// A material at one point.
struct Shading {
  normal: vec3f,
  baseColor: vec3f,
  metallic: f32,
  roughness: f32,
  // Scales the dielectric's reflection, which head on is dielectricReflectance.
  specular: f32,
  dielectricReflectance: vec3f,
  occlusion: f32,
  emission: vec3f,
  isUnlit: bool,
}

// Walter et al. 2007. The sine comes from a cross product, which keeps its precision at the peak.
fn ggxDistribution(normal: vec3f, halfway: vec3f, alpha: f32) -> f32 {
  let across = cross(normal, halfway);
  let along = alpha * dot(normal, halfway);
  let root = alpha / (dot(across, across) + along * along);
  return root * root / PI;
}

// Heitz 2014: height-correlated Smith masking, over the microfacet model's denominator.
fn smithVisibility(viewCosine: f32, lightCosine: f32, alpha: f32) -> f32 {
  let squared = alpha * alpha;
  let viewTerm = lightCosine * sqrt(mix(viewCosine * viewCosine, 1.0, squared));
  let lightTerm = viewCosine * sqrt(mix(lightCosine * lightCosine, 1.0, squared));
  return 0.5 / (viewTerm + lightTerm);
}

// Combines the lobes. Reflectance F0 comes back as F0 * fresnel.x + fresnel.y.
fn layerLobes(shading: Shading, fresnel: vec2f, diffuseLobe: f32, specularLobe: f32) -> vec3f {
  let dielectric = shading.specular * (shading.dielectricReflectance * fresnel.x + fresnel.y);
  let metal = shading.baseColor * fresnel.x + fresnel.y;
  let diffuse = shading.baseColor * (1.0 - maxComponent(dielectric)) * (1.0 - shading.metallic);
  return diffuse * diffuseLobe + mix(dielectric, metal, shading.metallic) * specularLobe;
}

// The BSDF times the light's cosine. Both directions point away from the surface.
fn reflectedShare(shading: Shading, toView: vec3f, toLight: vec3f) -> vec3f {
  let lightCosine = dot(shading.normal, toLight);
  if lightCosine <= 0.0 {
    return vec3f();
  }
  let viewCosine = max(dot(shading.normal, toView), LEAST_COSINE);
  let halfway = normalizeOr(toView + toLight, shading.normal);
  let alpha = max(shading.roughness * shading.roughness, LEAST_ALPHA);
  let specularLobe = ggxDistribution(shading.normal, halfway, alpha) * smithVisibility(viewCosine, lightCosine, alpha);
  // Schlick 1994.
  let slant = saturate(1.0 - dot(toView, halfway));
  let grazing = slant * slant * slant * slant * slant;
  return layerLobes(shading, vec2f(1.0 - grazing, grazing), 1.0 / PI, specularLobe) * lightCosine;
}

// The share of a constant sky that is reflected to the view. The specular lobe's integral is the
// fit in Karis, "Physically Based Shading on Mobile", 2014.
fn skyReflectance(shading: Shading, toView: vec3f) -> vec3f {
  let viewCosine = saturate(dot(shading.normal, toView));
  let fit = shading.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
  let grazing = min(fit.x * fit.x, exp2(-9.28 * viewCosine)) * fit.x + fit.y;
  return layerLobes(shading, max(vec2f(-1.04, 1.04) * grazing + fit.zw, vec2f()), 1.0, 1.0);
}
`;
