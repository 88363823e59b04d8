/** Integrals of lobes over the hemisphere, as polynomials fitted to quadratures of those lobes. */
export const albedoFitsWgsl = /* wgsl */ `
const GGX_LOSS_FIT = mat4x4f(
  -0.0952, 2.3974, -4.7429, 2.4702,
  -1.2782, 3.2964, -1.9629, -0.1542,
  13.2914, -37.7219, 38.6413, -14.0613,
  -5.5436, 14.5494, -13.0166, 3.9493);
// The fit's largest error. With it the albedo is an upper bound, so dividing by it adds no energy.
const GGX_LOSS_MARGIN = 1.0075;

const FRESNEL_COSINE_FIT = mat4x4f(
  -0.0172, -0.0634, 0.5733, -0.243,
  0.4605, 4.2979, -4.6617, 1.4015,
  -4.6018, 3.9198, -3.1861, 1.6698,
  2.8216, -4.9571, 5.7639, -2.7165);

const SHEEN_LOGARITHM_FIT = mat4x4f(
  1.9298, -0.2656, -1.396, 0.1459,
  -7.4416, -1.7043, 2.6737, -0.8016,
  8.8604, 2.5411, -1.2702, -1.7447,
  -3.8089, -1.1733, -0.9408, 2.5337);
// That fit's largest error.
const SHEEN_MARGIN = 0.02;

fn bicubicFit(coefficients: mat4x4f, x: f32, y: f32) -> f32 {
  return dot(vec4f(1.0, x, x * x, x * x * x), coefficients * vec4f(1.0, y, y * y, y * y * y));
}

// What perfectly reflecting facets return in one bounce. The rest meets a second facet.
fn singleBounceAlbedo(viewCosine: f32, alpha: f32) -> f32 {
  let masking = alpha / (alpha + viewCosine);
  return min((1.0 - masking * bicubicFit(GGX_LOSS_FIT, masking, alpha)) * GGX_LOSS_MARGIN, 1.0);
}

// An upper bound too, from the two isotropic lobes that this one lies between.
fn facetAlbedo(facets: Microfacets) -> f32 {
  let view = facets.view;
  let smoother = singleBounceAlbedo(view.z, facets.alpha.y);
  if !HAS_ANISOTROPY {
    return smoother;
  }
  let alongRougher = view.x * view.x;
  let between = mix(smoother, singleBounceAlbedo(view.z, facets.alpha.x), 0.479 * view.z + 0.954 * alongRougher);
  return min(between + 1.091 * (facets.alpha.x - facets.alpha.y) * alongRougher * alongRougher, 1.0);
}

// The cosine at which Schlick's Fresnel term is its mean over the lobe.
fn meanFresnelCosine(viewCosine: f32, alpha: f32) -> f32 {
  let roughness = sqrt(alpha);
  return saturate(viewCosine + roughness * bicubicFit(FRESNEL_COSINE_FIT, alpha / (alpha + viewCosine), roughness));
}

// Passes 1 at grazing angles.
fn sheenAlbedo(viewCosine: f32, roughness: f32) -> f32 {
  return exp(bicubicFit(SHEEN_LOGARITHM_FIT, sqrt(viewCosine / roughness), roughness));
}
`;
