/**
 * Highlights of lights with a size. Once a GGX surface is stretched to an alpha of 1, its visible
 * facets are spread as a cosine about the view (Heitz, "Sampling the GGX Distribution of Visible
 * Normals", 2018). So the share of them that reflect a light is Lambert's formula over the stretched
 * half vectors of its outline. This needs no fitted table, and holds for anisotropic lobes too.
 */
export const highlightsWgsl = /* wgsl */ `
// Edges curve on the way to half vectors, so each is followed in steps.
const STEPS_PER_EDGE = 4u;
const STEPS_PER_CONE = 16u;
// Makes the polygon of those steps as large as its circle.
const CONE_POLYGON_GROWTH = 1.013;
// As a light's half vectors grow from the first of these shares of alpha to the second, its outline
// takes over from its centre.
const OUTLINE_WIDTHS = vec2f(0.12, 0.24);

fn outlineShare(outline: LightOutline, gloss: Gloss) -> f32 {
  let lobe = gloss.alpha * length(gloss.toView + outline.axis);
  return smoothstep(OUTLINE_WIDTHS.x, OUTLINE_WIDTHS.y, outline.sine / max(lobe, 1e-9));
}

// One step falls where the edge comes nearest to the mirror direction, which keeps reflected edges straight.
fn pointOnEdge(start: vec3f, end: vec3f, mirror: vec3f, step: u32) -> vec3f {
  let cosine = dot(start, end);
  let ends = vec2f(dot(mirror, start), dot(mirror, end));
  let weights = max(ends - cosine * ends.yx, vec2f());
  let middle = normalizeOr(start + end, mirror);
  let isBeside = min(weights.x, weights.y) > 0.0;
  let nearest = select(middle, normalizeOr(weights.x * start + weights.y * end, middle), isBeside);
  let share = select(0.5, f32(step / 2u), step % 2u == 0u);
  return normalizeOr(mix(select(start, end, step == 3u), nearest, share), nearest);
}

// The first step is on the side of the mirror direction.
fn pointOnCone(outline: ptr<function, LightOutline>, mirror: vec3f, step: u32) -> vec3f {
  let toward = normalizeOr(cross(cross(outline.axis, mirror), outline.axis), tangentsAround(outline.axis)[0]);
  let turn = 2.0 * PI * f32(step) / f32(STEPS_PER_CONE);
  let aside = cos(turn) * toward + sin(turn) * cross(outline.axis, toward);
  return normalize(outline.axis * sqrt(max(1.0 - outline.sine * outline.sine, 0.0)) + aside * (CONE_POLYGON_GROWTH * outline.sine));
}

fn stretchedFacetFor(facets: Microfacets, toLight: vec3f) -> vec3f {
  let light = toLight * facets.frame;
  let halfway = facets.view + normalizeOr(vec3f(light.xy, max(light.z, 0.0)), facets.view);
  return normalize(vec3f(halfway.xy / facets.alpha, halfway.z));
}

// Means over the visible facets that reflect a light.
struct Highlight {
  // How many they are, less those that others keep the light from.
  share: f32,
  // Between them and the view.
  cosine: f32,
}

fn pointOnOutline(outline: ptr<function, LightOutline>, mirror: vec3f, step: u32) -> vec3f {
  if HAS_AREA_LIGHTS && outline.cornerCount > 0u {
    let corner = step / STEPS_PER_EDGE;
    return pointOnEdge(outline.corners[corner], outline.corners[(corner + 1u) % outline.cornerCount], mirror, step % STEPS_PER_EDGE);
  }
  return pointOnCone(outline, mirror, step);
}

// The outline is a fan of triangles, each with the masking and the angle of its own mean facet.
fn highlightOf(outline: ptr<function, LightOutline>, facets: Microfacets) -> Highlight {
  let mirror = facets.frame * vec3f(-facets.view.xy, facets.view.z);
  let view = normalize(vec3f(facets.view.xy * facets.alpha, facets.view.z));
  let hub = stretchedFacetFor(facets, outline.incidence.toLight);
  let count = select(outline.cornerCount * STEPS_PER_EDGE, STEPS_PER_CONE, outline.cornerCount == 0u);
  var previous = hub;
  var previousSpoke = vec3f();
  var sums = vec2f();
  for (var step = 0u; step <= count; step++) {
    let stretched = stretchedFacetFor(facets, pointOnOutline(outline, mirror, step % count));
    let spoke = edgeVectorIrradiance(hub, stretched);
    let vector = previousSpoke + edgeVectorIrradiance(previous, stretched) - spoke;
    let share = dot(vector, view);
    let facet = normalizeOr(vec3f(vector.xy * facets.alpha, vector.z) * signNotZero(share), vec3f(0.0, 0.0, 1.0));
    let light = reflect(-facets.view, facet);
    let lit = share * litFacetShare(facets, vec3f(light.xy, max(light.z, 1e-3)));
    sums += lit * vec2f(1.0, dot(facets.view, facet));
    previous = stretched;
    previousSpoke = spoke;
  }
  return Highlight(saturate(2.0 * abs(sums.x) / (PI * (1.0 + view.z))), saturate(abs(sums.y) / max(abs(sums.x), 1e-20)));
}

// What the base and the clearcoat reflect of a light.
fn highlightsOf(outline: ptr<function, LightOutline>, layers: Layers) -> vec3f {
  var sum = vec3f();
  for (var lobe = 0u; lobe < select(1u, 2u, HAS_CLEARCOAT && layers.coatFactor > 0.0); lobe++) {
    var facets = layers.base;
    if lobe == 1u {
      facets = layers.coat;
    }
    let highlight = highlightOf(outline, facets);
    var reflectance = splitAtFacet(layers, highlight.cosine).reflected;
    if lobe == 1u {
      reflectance = vec3f(layers.coatFactor * mix(CLEARCOAT_REFLECTANCE, 1.0, schlickSlant(highlight.cosine)));
    }
    sum += highlight.share * reflectance;
  }
  return sum * outline.radiance;
}
`;
