/** Draws directions from the BSDF. */
export const bsdfSamplingWgsl = /* wgsl */ `
// In radians: the width of a cone that stands for the cosine lobe.
const DIFFUSE_SPREAD = 1.0;

struct BsdfSample {
  direction: vec3f,
  // The value over the density, and its diffuse part.
  weight: vec3f,
  diffuseWeight: vec3f,
  // 0 if the light is absorbed.
  density: f32,
  isTransmitted: bool,
  isDiffuse: bool,
  // The width of the lobe that was drawn from, in radians.
  spread: f32,
}

struct LobeSample {
  direction: vec3f,
  // The same draw from a lobe that LEAST_ALPHA has not widened, so that mirrors are sharp.
  sharpDirection: vec3f,
  isTransmitted: bool,
  spread: f32,
}

// Malley's method.
fn sampleCosineLobe(normal: vec3f, random: vec2f) -> vec3f {
  let angle = 2.0 * PI * random.y;
  return tangentsAround(normal) * vec3f(sqrt(random.x) * vec2f(cos(angle), sin(angle)), sqrt(1.0 - random.x));
}

fn leaveFacet(layers: Layers, view: vec3f, facet: vec3f, isTransmitted: bool) -> vec3f {
  let reflected = reflect(-view, facet);
  if !isTransmitted {
    return reflected;
  }
  let cosine = dot(view, facet);
  let refracted = (facet * cosine - view) / layers.relativeIor - facet * refractedCosine(cosine, layers.relativeIor);
  return select(vec3f(reflected.xy, -reflected.z), refracted, layers.isSolid);
}

fn sampleMicrofacets(layers: Layers, isCoat: bool, random: vec3f) -> LobeSample {
  var facets = layers.base;
  if isCoat {
    facets = layers.coat;
  }
  let facet = sampleVisibleFacet(facets, random.xy);
  let isTransmitted = HAS_TRANSMISSION && !isCoat && random.z < splitAtFacet(layers, dot(facets.view, facet)).transmissionChance;
  let outward = vec3f(0.0, 0.0, select(1.0, -1.0, isTransmitted));
  let left = leaveFacet(layers, facets.view, facet, isTransmitted);
  // It would meet another facet, which the lobe's gain accounts for.
  if dot(left, outward) <= 0.0 && (isCoat || !isLossless(layers, isTransmitted)) {
    return LobeSample();
  }
  let direction = foldedAbove(left, outward);
  let sharpFacet = normalize(vec3f(facet.xy * facets.blur, facet.z));
  let sharp = foldedAbove(leaveFacet(layers, facets.view, sharpFacet, isTransmitted), outward);
  let spread = min(2.0 * max(facets.alpha.x, facets.alpha.y) * facets.blur, DIFFUSE_SPREAD);
  return LobeSample(normalize(facets.frame * direction), normalize(facets.frame * sharp), isTransmitted, spread);
}

fn sampleLayeredBsdf(shading: Shading, layers: Layers, random: vec3f) -> BsdfSample {
  let chances = chancesOf(layers.lobes);
  let isDiffuse = !HAS_SPECULAR || random.z < chances.cosine;
  var lobe: LobeSample;
  if isDiffuse {
    let direction = sampleCosineLobe(shading.normal, random.xy);
    lobe = LobeSample(direction, direction, false, DIFFUSE_SPREAD);
  } else {
    let withinBase = (random.z - chances.cosine - chances.coat) / max(chances.base, 1e-20);
    lobe = sampleMicrofacets(layers, HAS_CLEARCOAT && random.z < chances.cosine + chances.coat, vec3f(random.xy, saturate(withinBase)));
  }
  let scattered = evaluateLayers(layers, shading.normal, lobe.direction, lobe.isTransmitted);
  if all(lobe.direction == vec3f()) || scattered.density < 1e-20 {
    return BsdfSample();
  }
  // A shading normal sends some rays to the wrong side of the face. Dropping them would darken it
  // and following them would leak, so they are mirrored back.
  let direction = foldedAbove(lobe.sharpDirection, select(shading.faceNormal, -shading.faceNormal, lobe.isTransmitted));
  let weight = select(shading.baseColor, scattered.value / scattered.density, HAS_SPECULAR);
  let diffuseWeight = select(shading.baseColor, scattered.diffuse / scattered.density, HAS_SPECULAR);
  return BsdfSample(direction, weight, diffuseWeight, scattered.density, lobe.isTransmitted, isDiffuse, lobe.spread);
}

// Of the random numbers, x and y choose the direction and z the lobe.
fn sampleBsdf(shading: Shading, toView: vec3f, random: vec3f) -> BsdfSample {
  return sampleLayeredBsdf(shading, layersOf(shading, toView), random);
}
`;
