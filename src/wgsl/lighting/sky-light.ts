/** The light of the constant sky and of prefiltered environments, by the split sum of Karis 2013. */
export const skyLightWgsl = /* wgsl */ `
// Between the two images whose lobes are next to this one. The sharpest is the environment itself.
// Its sun is left out, being a light of its own.
fn blurredEnvironment(light: Light, direction: vec3f, alpha: f32) -> vec3f {
  let environment = loadEnvironment(light.link);
  var sharper = vec3u(environment.texels, environment.size);
  var blurrier = sharper;
  var alphas = vec2f();
  var address = environment.prefiltered;
  for (var level = 0u; level < PREFILTERED_LEVEL_COUNT && alphas.y <= alpha; level++) {
    let rows = u32(PREFILTERED_LEVELS[level].y);
    if PREFILTERED_LEVELS[level].x >= environment.leastAlpha {
      sharper = blurrier;
      blurrier = vec3u(address, 2u * rows, rows);
      alphas = vec2f(alphas.y, PREFILTERED_LEVELS[level].x);
    }
    address += 2u * rows * rows;
  }
  let place = placeInPanorama(light, direction);
  let share = saturate((alpha - alphas.x) / (alphas.y - alphas.x));
  let isNearSun = dot(direction * panoramaAxes(light), environment.toSun) > environment.reachCosine;
  var radiance = vec3f();
  for (var side = 0u; side < select(2u, 1u, share == 1.0); side++) {
    let image = select(sharper, blurrier, side == 0u);
    let rows = f32(image.z);
    let isOriginal = image.x == environment.texels;
    let down = select((place.y * (rows - 1.0) + 0.5) / rows, place.y, isOriginal);
    let texel = filterPanorama(image.x, image.yz, vec2f(place.x, down));
    radiance += select(texel, min(texel, environment.ceiling), isOriginal && isNearSun) * select(1.0 - share, share, side == 0u);
  }
  return light.emission * radiance;
}

// The mean radiance of the sky and every environment under a lobe. Its alpha may be COSINE_LOBE.
fn skyRadiance(direction: vec3f, alpha: f32) -> vec3f {
  var sum = lighting.sky;
  if HAS_ENVIRONMENT {
    for (var index = lightSummary().sunCount; index < lightSummary().farCount; index++) {
      sum += blurredEnvironment(lightAt(index), direction, alpha);
    }
  }
  return sum;
}

// What one lobe takes from the sky.
struct SkyLobe {
  direction: vec3f,
  alpha: f32,
  reflectance: vec3f,
}

// Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering", 2014: a rough lobe leans
// towards the normal, and a sharp one seen head on is less occluded than the whole sky.
fn reflectionLobe(normal: vec3f, toView: vec3f, roughness: f32, reflectance: vec3f, openSky: f32) -> SkyLobe {
  let alpha = saturate(roughness * roughness);
  let direction = mix(normal, reflect(-toView, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
  let openness = pow(max(dot(normal, toView), 1e-4) + openSky, exp2(-16.0 * alpha - 1.0)) - 1.0 + openSky;
  return SkyLobe(normalizeOr(direction, normal), alpha, reflectance * saturate(openness));
}

// openSky is the cosine-weighted share of directions that no surface blocks.
fn skyLight(shading: Shading, lobes: Lobes, toView: vec3f, openSky: f32) -> vec3f {
  var skyLobes: array<SkyLobe, 3>;
  skyLobes[0] = SkyLobe(shading.normal, COSINE_LOBE, (lobes.diffuse + lobes.sheen) * openSky);
  var count = 1u;
  if HAS_SPECULAR && maxComponent(lobes.specular) > 0.0 {
    skyLobes[count] = reflectionLobe(lobes.specularNormal, toView, shading.roughness, lobes.specular, openSky);
    count++;
  }
  if HAS_CLEARCOAT && lobes.clearcoat > 0.0 {
    skyLobes[count] = reflectionLobe(shading.clearcoatNormal, toView, shading.clearcoatRoughness, vec3f(lobes.clearcoat), openSky);
    count++;
  }
  var sum = vec3f();
  for (var index = 0u; index < count; index++) {
    sum += skyLobes[index].reflectance * skyRadiance(skyLobes[index].direction, skyLobes[index].alpha);
  }
  return sum * shading.occlusion;
}
`;
