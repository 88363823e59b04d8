/** Evaluates the BSDF. Directions point away from the surface. */
export const bsdfWgsl = /* wgsl */ `
// Times the light's cosine.
struct BsdfValue {
  value: vec3f,
  // The two parts of the value.
  diffuse: vec3f,
  specular: vec3f,
  // With which sampleBsdf gives this direction, per solid angle.
  density: f32,
  isTransmitted: bool,
}

struct LobeValue {
  value: vec3f,
  density: f32,
}

// How often each way of sampling is taken.
struct LobeChances {
  cosine: f32,
  base: f32,
  coat: f32,
}

fn chancesOf(lobes: Lobes) -> LobeChances {
  if !HAS_SPECULAR {
    return LobeChances(1.0, 0.0, 0.0);
  }
  let weights = vec3f(
    maxComponent(lobes.diffuse + lobes.sheen),
    maxComponent(lobes.specular + lobes.transmitted),
    lobes.clearcoat);
  let chances = weights / max(weights.x + weights.y + weights.z, 1e-20);
  return LobeChances(chances.x, chances.y, chances.z);
}

// What one facet of the base does with the light that meets it.
struct FacetSplit {
  reflected: vec3f,
  transmitted: vec3f,
  transmissionChance: f32,
}

fn splitAtFacet(layers: Layers, cosine: f32) -> FacetSplit {
  let slants = slantsOf(layers, cosine);
  let reflected = fresnelAt(layers.reflection, slants.x);
  if !HAS_TRANSMISSION {
    return FacetSplit(reflected, vec3f(), 0.0);
  }
  let transmitted = fresnelAt(layers.transmission, slants.y);
  // Total internal reflection is total however weak the material's reflection is otherwise.
  if layers.isSolid && refractedCosine(cosine, layers.relativeIor) == 0.0 {
    return FacetSplit(reflected + transmitted, vec3f(), 0.0);
  }
  let through = maxComponent(transmitted);
  return FacetSplit(reflected, transmitted, through / max(through + maxComponent(reflected), 1e-20));
}

// By the one facet that joins two directions: Walter et al. 2007. A thin wall transmits the mirror
// image of its reflection. Radiance is not rescaled by the index of refraction, which cancels on
// the way out of a closed solid.
fn evaluateFacet(layers: Layers, light: vec3f, isTransmitted: bool) -> LobeValue {
  let view = layers.base.view;
  // From under the surface, the light may lie exactly opposite the view.
  var facet = normalizeOr(view + vec3f(light.xy, select(light.z, -light.z, isTransmitted)), vec3f());
  // The change from a density of facets to one of directions, times the view's cosine to the facet.
  var jacobian = 0.25;
  if isTransmitted && layers.isSolid {
    let across = view + layers.relativeIor * light;
    facet = normalize(across) * signNotZero(across.z);
    let cosines = max(vec2f(dot(view, facet), -dot(light, facet)), vec2f());
    jacobian = cosines.x * cosines.y * layers.relativeIor * layers.relativeIor / dot(across, across);
  }
  if facet.z <= 0.0 {
    return LobeValue();
  }
  let split = splitAtFacet(layers, dot(view, facet));
  let density = visibleFacetDensity(layers.base, facet) * jacobian;
  return LobeValue(
    select(split.reflected, split.transmitted, isTransmitted) * density,
    select(1.0 - split.transmissionChance, split.transmissionChance, isTransmitted) * density);
}

fn evaluateBase(layers: Layers, toLight: vec3f, isTransmitted: bool) -> LobeValue {
  var light = toLight * layers.base.frame;
  var sum: LobeValue;
  if select(light.z, -light.z, isTransmitted) <= 0.0 {
    return sum;
  }
  let isMirrored = isLossless(layers, isTransmitted);
  let litShare = select(litFacetShare(layers.base, light), 1.0, isMirrored);
  for (var side = 0; side < select(1, 2, isMirrored); side++) {
    let part = evaluateFacet(layers, light, isTransmitted);
    sum = LobeValue(sum.value + part.value * litShare, sum.density + part.density);
    light.z = -light.z;
  }
  return sum;
}

fn evaluateClearcoat(layers: Layers, toLight: vec3f) -> LobeValue {
  let light = toLight * layers.coat.frame;
  if light.z <= 0.0 {
    return LobeValue();
  }
  let facet = normalize(layers.coat.view + light);
  let fresnel = mix(CLEARCOAT_REFLECTANCE, 1.0, schlickSlant(dot(light, facet)));
  let density = visibleFacetDensity(layers.coat, facet) / 4.0;
  return LobeValue(vec3f(layers.coatFactor * fresnel * density * litFacetShare(layers.coat, light)), density);
}

// The distribution of Conty Estevez and Kulla, 2017, with the visibility of Neubelt and Pettineo, 2013.
fn evaluateSheen(layers: Layers, toLight: vec3f) -> vec3f {
  let view = layers.base.view;
  let light = toLight * layers.base.frame;
  if light.z <= 0.0 {
    return vec3f();
  }
  let exponent = 1.0 / (layers.sheenRoughness * layers.sheenRoughness);
  let sine = max(length(normalize(view + light).xy), 1e-6);
  let fibres = (2.0 + exponent) * pow(sine, exponent) / (2.0 * PI);
  return layers.sheenFactor * fibres * light.z / (4.0 * (light.z + view.z - light.z * view.z));
}

fn evaluateLayers(layers: Layers, normal: vec3f, toLight: vec3f, isTransmitted: bool) -> BsdfValue {
  let chances = chancesOf(layers.lobes);
  let lambert = select(max(dot(normal, toLight), 0.0) / PI, 0.0, isTransmitted);
  var diffuse = layers.lobes.diffuse * lambert;
  var specular = vec3f();
  var density = chances.cosine * lambert;
  if HAS_SPECULAR {
    let base = evaluateBase(layers, toLight, isTransmitted);
    specular = base.value;
    density += chances.base * base.density;
  }
  if HAS_CLEARCOAT && layers.coatFactor > 0.0 && !isTransmitted {
    let coat = evaluateClearcoat(layers, toLight);
    specular += coat.value;
    density += chances.coat * coat.density;
  }
  if HAS_SHEEN && layers.sheenRoughness > 0.0 && lambert > 0.0 {
    diffuse += evaluateSheen(layers, toLight);
  }
  return BsdfValue(diffuse + specular, diffuse, specular, density, isTransmitted);
}

// For many lights at one point, with the layers made once.
fn evaluateLayeredBsdf(shading: Shading, layers: Layers, toLight: vec3f) -> BsdfValue {
  let isBehind = dot(shading.smoothNormal, toLight) < 0.0;
  if isBehind && !(HAS_TRANSMISSION && shading.transmission > 0.0) {
    return BsdfValue();
  }
  return evaluateLayers(layers, shading.normal, toLight, HAS_TRANSMISSION && isBehind);
}

fn evaluateBsdf(shading: Shading, toView: vec3f, toLight: vec3f) -> BsdfValue {
  return evaluateLayeredBsdf(shading, layersOf(shading, toView), toLight);
}
`;
