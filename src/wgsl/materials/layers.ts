/**
 * glTF's layers, from the top: clearcoat, sheen, then a metal or a dielectric over a diffuse or
 * transmitting base. Each passes on what it does not reflect, so together they add no energy.
 */
export const layersWgsl = /* wgsl */ `
const CLEARCOAT_REFLECTANCE = 0.04;
// Below this the lobe is a rim too thin to sample.
const LEAST_SHEEN_ROUGHNESS = 0.15;
// Between equal media no facet tells one direction from another.
const LEAST_IOR_STEP = 1e-3;
// In nanometres. A thinner film fades out, since the model does not meet the bare base at 0.
const THINNEST_FILM = 10.0;

// The integral of each lobe over the sphere, for one view.
struct Lobes {
  diffuse: vec3f,
  sheen: vec3f,
  specular: vec3f,
  // About which one lookup in a prefiltered sky is best reflected.
  specularNormal: vec3f,
  clearcoat: f32,
  // Through this one interface; a solid has a second on its far side.
  transmitted: vec3f,
}

// All of the BSDF that does not depend on the light. Factors include the layers above.
struct Layers {
  lobes: Lobes,
  base: Microfacets,
  reflection: Fresnel,
  transmission: Fresnel,
  isSolid: bool,
  relativeIor: f32,
  clearShare: f32,
  coat: Microfacets,
  coatFactor: f32,
  sheenFactor: vec3f,
  sheenRoughness: f32,
}

// Of the base's reflection and of its transmission. The clear part of a solid follows Fresnel's
// equations, and everything else Schlick's fit to them.
fn slantsOf(layers: Layers, cosine: f32) -> vec2f {
  if HAS_TRANSMISSION && layers.isSolid {
    let exact = dielectricSlant(cosine, layers.relativeIor);
    return vec2f(mix(schlickSlant(cosine), exact, layers.clearShare), exact);
  }
  return vec2f(schlickSlant(cosine));
}

// Light in a solid meets its surface many times, and a little lost at each would leave frosted
// glass dark. So there, no facet shadows another, and what leaves one on the wrong side of the
// surface is mirrored back. Nothing is lost, at the price of reciprocity.
fn isLossless(layers: Layers, isTransmitted: bool) -> bool {
  return HAS_TRANSMISSION && layers.isSolid && (isTransmitted || layers.relativeIor < 1.0);
}

// Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019.
fn withLaterBounces(fresnel: Fresnel, singleBounce: f32) -> Fresnel {
  let gain = 1.0 + fresnel.headOn * (1.0 / singleBounce - 1.0);
  return Fresnel(fresnel.headOn * gain, fresnel.grazing * gain);
}

fn scaledFresnel(fresnel: Fresnel, factor: f32) -> Fresnel {
  return Fresnel(fresnel.headOn * factor, fresnel.grazing * factor);
}

fn mixFresnel(first: Fresnel, second: Fresnel, share: f32) -> Fresnel {
  return Fresnel(mix(first.headOn, second.headOn, share), mix(first.grazing, second.grazing, share));
}

// Each of these returns the share of light that goes on to the next.
fn addClearcoat(layers: ptr<function, Layers>, shading: Shading, toView: vec3f) -> f32 {
  let alpha = shading.clearcoatRoughness * shading.clearcoatRoughness;
  let coat = microfacetsOf(tangentsAround(visibleNormal(shading.clearcoatNormal, toView)), vec2f(alpha), toView);
  let fresnel = mix(CLEARCOAT_REFLECTANCE, 1.0, schlickSlant(meanFresnelCosine(coat.view.z, alpha)));
  layers.coat = coat;
  layers.coatFactor = shading.clearcoat;
  layers.lobes.clearcoat = shading.clearcoat * fresnel * singleBounceAlbedo(coat.view.z, alpha);
  return 1.0 - layers.lobes.clearcoat;
}

fn addSheen(layers: ptr<function, Layers>, shading: Shading, arriving: f32) -> f32 {
  layers.sheenRoughness = max(shading.sheenRoughness, LEAST_SHEEN_ROUGHNESS);
  let albedo = sheenAlbedo(layers.base.view.z, layers.sheenRoughness);
  layers.sheenFactor = arriving * shading.sheenColor / max(albedo + SHEEN_MARGIN, 1.0);
  layers.lobes.sheen = layers.sheenFactor * albedo;
  return arriving - maxComponent(layers.sheenFactor) * (albedo + SHEEN_MARGIN);
}

fn baseMicrofacets(shading: Shading, toView: vec3f) -> Microfacets {
  var frame = tangentsAround(visibleNormal(shading.normal, toView));
  var alpha = vec2f(shading.roughness * shading.roughness);
  if HAS_ANISOTROPY && shading.anisotropy > 0.0 {
    frame[0] = normalizeOr(acrossNormal(shading.anisotropyAxis, frame[2]), frame[0]);
    frame[1] = cross(frame[2], frame[0]);
    alpha.x = mix(alpha.x, 1.0, shading.anisotropy * shading.anisotropy);
  }
  return microfacetsOf(frame, alpha, toView);
}

// McAuley, "Rendering the World of Far Cry 4", 2015: grooves reflect like cylinders.
fn bentSpecularNormal(shading: Shading, frame: mat3x3f, toView: vec3f) -> vec3f {
  if !HAS_ANISOTROPY {
    return frame[2];
  }
  let onCylinder = normalizeOr(acrossNormal(toView, frame[1]), frame[2]);
  return normalize(mix(frame[2], onCylinder, shading.anisotropy * (1.0 - shading.roughness)));
}

fn addBase(layers: ptr<function, Layers>, shading: Shading, arriving: f32) {
  let isInside = isLossless(*layers, false);
  let singleBounce = select(facetAlbedo(layers.base), 1.0, isInside);
  let meanCosine = meanFresnelCosine(layers.base.view.z, sqrt(layers.base.alpha.x * layers.base.alpha.y));
  let meanSlants = slantsOf(*layers, meanCosine);

  var dielectric = Fresnel(shading.specular * shading.dielectricReflectance, vec3f(shading.specular));
  var metal = Fresnel(shading.baseColor, vec3f(1.0));
  if HAS_IRIDESCENCE && shading.iridescence > 0.0 {
    let below = mix(dielectric.headOn, metal.headOn, shading.metallic);
    let film = filmReflectance(meanCosine, shading.iridescenceIor, shading.iridescenceThickness, below);
    let share = shading.iridescence * saturate(shading.iridescenceThickness / THINNEST_FILM);
    dielectric = mixFresnel(dielectric, Fresnel(film, film), share);
    metal = mixFresnel(metal, Fresnel(film, film), share);
  }
  let gloss = withLaterBounces(dielectric, singleBounce);
  // From inside a solid, only its clear part has a gloss.
  let glossyShare = select(1.0, shading.transmission, isInside);
  let reflection = mixFresnel(scaledFresnel(gloss, glossyShare), withLaterBounces(metal, singleBounce), shading.metallic);
  layers.reflection = scaledFresnel(reflection, arriving);
  layers.lobes.specular = fresnelAt(layers.reflection, meanSlants.x) * singleBounce;

  let underDielectric = arriving * (1.0 - shading.metallic);
  let underGloss = underDielectric * saturate(1.0 - maxComponent(fresnelAt(gloss, schlickSlant(meanCosine))) * singleBounce);
  layers.lobes.diffuse = shading.baseColor * select(underGloss, underDielectric, isInside);
  if HAS_TRANSMISSION && shading.transmission > 0.0 {
    // Light crosses a solid's surface twice, and takes its colour once.
    let tint = shading.transmission * select(shading.baseColor, sqrt(shading.baseColor), layers.isSolid);
    let factor = tint * underDielectric / select(singleBounce, 1.0, layers.isSolid);
    layers.transmission = Fresnel(factor * (1.0 - maxComponent(dielectric.headOn)), factor * (1.0 - maxComponent(dielectric.grazing)));
    layers.lobes.transmitted = tint * underDielectric * saturate(1.0 - maxComponent(fresnelAt(gloss, meanSlants.y)) * singleBounce);
    layers.lobes.diffuse *= 1.0 - shading.transmission;
  }
}

fn layersOf(shading: Shading, toView: vec3f) -> Layers {
  var layers: Layers;
  if !HAS_SPECULAR {
    layers.lobes.diffuse = shading.baseColor;
    layers.lobes.specularNormal = shading.normal;
    return layers;
  }
  layers.base = baseMicrofacets(shading, toView);
  layers.lobes.specularNormal = bentSpecularNormal(shading, layers.base.frame, toView);
  layers.isSolid = shading.isSolid;
  layers.clearShare = select(shading.transmission, 1.0, shading.relativeIor < 1.0);
  layers.relativeIor = select(shading.relativeIor, 1.0 + LEAST_IOR_STEP, abs(shading.relativeIor - 1.0) < LEAST_IOR_STEP);
  var arriving = 1.0;
  if HAS_CLEARCOAT && shading.clearcoat > 0.0 {
    arriving = addClearcoat(&layers, shading, toView);
  }
  if HAS_SHEEN && maxComponent(shading.sheenColor) > 0.0 {
    arriving = addSheen(&layers, shading, arriving);
  }
  addBase(&layers, shading, arriving);
  return layers;
}

fn lobesOf(shading: Shading, toView: vec3f) -> Lobes {
  return layersOf(shading, toView).lobes;
}

// A straight ray leaves a solid as it would enter, and each side absorbs over half the thickness.
fn tintOfGlass(shading: Shading, direction: vec3f) -> vec3f {
  var entered = shading;
  var depth = 0.0;
  if shading.isSolid {
    entered.relativeIor = select(1.0 / shading.relativeIor, shading.relativeIor, shading.isFront);
    depth = 0.5 * shading.thickness;
  }
  return lobesOf(entered, -direction).transmitted * transmittanceOver(shading.absorption, depth);
}
`;
