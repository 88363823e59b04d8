/** Integrals of lobes over the hemisphere, as polynomials fitted to quadratures of those lobes. */
export const albedoFitsWgsl = /* wgsl */ `
const GGX_LOSS_FIT = mat4x4f(
  -0.0952, 2.3974, -4.7429, 2.4702,
  -1.2782, 3.2964, -1.9629, -0.1542,
  13.2914, -37.7219, 38.6413, -14.0613,
  -5.5436, 14.5494, -13.0166, 3.9493);
// The fit's largest error. With it the albedo is an upper bound, so dividing by it adds no energy.
const GGX_LOSS_MARGIN = 1.0075;

// What an anisotropic lobe returns beyond the isotropic one that stands for it.
const GROOVE_BEARING_FIT = mat4x4f(
  -0.0024, -0.0616, 0.2605, -0.6946,
  0.0371, 1.1371, 0.9647, 1.19,
  -0.0142, -2.1138, -2.3916, 0.724,
  -0.014, 1.7452, -1.3169, 0.6557);
const GROOVE_DEPTH_FIT = mat4x4f(
  0.0034, 0.0385, -0.0552, 0.0231,
  -0.0426, -0.6447, 0.9385, -0.3533,
  -0.0461, 2.197, -3.1342, 1.0866,
  0.1, -2.7249, 4.6036, -1.7833);
const GROOVE_SQUARED_BEARING_FIT = mat4x4f(
  -0.0026, -0.1624, 2.9396, -4.5014,
  0.0629, -0.1615, -3.2023, 6.2183,
  -0.0969, -0.3443, -1.114, 1.1339,
  0.0381, 1.1612, 1.9531, -3.4869);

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

// An upper bound too, from the isotropic lobe of the same mean square slope, at a view that is masked as much.
fn facetAlbedo(facets: Microfacets) -> f32 {
  if !HAS_ANISOTROPY {
    return singleBounceAlbedo(facets.view.z, facets.alpha.y);
  }
  let squares = facets.alpha * facets.alpha;
  let alpha = sqrt(0.5 * (squares.x + squares.y));
  let stretched = normalize(vec3f(facets.view.xy * facets.alpha, facets.view.z));
  let cosine = normalize(stretched * vec3f(1.0, 1.0, alpha)).z;
  // From 0 to 1 as facets turn into grooves, and from -1 for a view along those to 1 for one across them.
  let depth = (squares.x - squares.y) / (squares.x + squares.y);
  let bearing = depth * (stretched.x * stretched.x - stretched.y * stretched.y);
  let excess = bearing * GROOVE_BEARING_FIT + depth * depth * GROOVE_DEPTH_FIT + bearing * bearing * GROOVE_SQUARED_BEARING_FIT;
  return min(singleBounceAlbedo(cosine, alpha) * (1.0 + bicubicFit(excess, cosine, alpha)), 1.0);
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
