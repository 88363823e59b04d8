/** The GGX distribution of normals, with Smith's masking. Vectors here are in its own frame. */
export const microfacetsWgsl = /* wgsl */ `
// A perfect mirror would reflect a point light at no pixel, or infinitely at one.
const LEAST_ALPHA = 0.002;
const LEAST_VIEW_COSINE = 0.005;

// A rough surface, as one viewer sees it.
struct Microfacets {
  // Tangent, bitangent and normal.
  frame: mat3x3f,
  alpha: vec2f,
  // Below 1 where the surface is smoother than LEAST_ALPHA.
  blur: f32,
  view: vec3f,
}

// A shading normal may face away from the viewer, where no microfacet would be seen.
fn visibleNormal(normal: vec3f, toView: vec3f) -> vec3f {
  return normalizeOr(normal + toView * max(LEAST_VIEW_COSINE - dot(normal, toView), 0.0), toView);
}

fn microfacetsOf(frame: mat3x3f, alpha: vec2f, toView: vec3f) -> Microfacets {
  let view = toView * frame;
  let blur = min(max(alpha.x, alpha.y) / LEAST_ALPHA, 1.0);
  return Microfacets(frame, max(alpha, vec2f(LEAST_ALPHA)), blur, vec3f(view.xy, max(view.z, LEAST_VIEW_COSINE / 2.0)));
}

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
fn facetDensity(facets: Microfacets, facet: vec3f) -> f32 {
  let stretched = vec3f(facet.xy / facets.alpha, facet.z);
  let squared = dot(stretched, stretched);
  return 1.0 / (PI * facets.alpha.x * facets.alpha.y * squared * squared);
}

fn stretchedLength(facets: Microfacets, direction: vec3f) -> f32 {
  return length(vec3f(direction.xy * facets.alpha, direction.z));
}

// The density of the facets that the viewer sees, over the cosine between view and facet.
fn visibleFacetDensity(facets: Microfacets, facet: vec3f) -> f32 {
  return 2.0 * facetDensity(facets, facet) / (facets.view.z + stretchedLength(facets, facets.view));
}

// The share of those that the light reaches too. Heitz, "Understanding the Masking-Shadowing
// Function in Microfacet-Based BRDFs", 2014: the height-correlated form.
fn litFacetShare(facets: Microfacets, light: vec3f) -> f32 {
  let viewLength = stretchedLength(facets, facets.view);
  let height = abs(light.z);
  return height * (facets.view.z + viewLength) / (height * viewLength + facets.view.z * stretchedLength(facets, light));
}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
fn sampleVisibleFacet(facets: Microfacets, random: vec2f) -> vec3f {
  let view = normalize(vec3f(facets.view.xy * facets.alpha, facets.view.z));
  let height = mix(1.0, -view.z, random.x);
  let angle = 2.0 * PI * random.y;
  let facet = view + vec3f(sqrt(saturate(1.0 - height * height)) * vec2f(cos(angle), sin(angle)), height);
  return normalize(vec3f(facet.xy * facets.alpha, max(facet.z, 1e-6)));
}
`;
