/** Gives a pixel the colour that its latest path would have had without noise. */
export const composeWgsl = /* wgsl */ `
// Beside a new path of the pixel's own: for one that it has had before, or that it borrows.
const SECONDHAND_WEIGHT = 0.25;

struct Sample {
  color: vec4f,
  // From the pixel's centre.
  offset: vec2f,
  // In frames: 1 on average.
  weight: f32,
  // The share of its light that is specular.
  gloss: f32,
}

// What a path's direct light is proportional to, beside its surface's own.
fn directFactorOf(path: PathResult) -> vec3f {
  return select(vec3f(1.0), reflectancesOf(path)[0], denoising.hasSharpLight != 0u && path.distance != 0.0);
}

// For a pixel that has had no path yet: its centre, with what the G-buffer lacks from paths nearby.
fn pathThroughCentre(pixel: vec2u) -> PathResult {
  let guide = guideIn(guides, pixel);
  var seen = vec4f();
  var total = 0.0;
  for (var index = 0; index < 9; index++) {
    let sampled = sampledNear(pixel, index);
    let near = guidedPathAt(sampled);
    let weight = upscalingWeight(pixel, guide, sampled, near);
    seen += weight * vec4f((near.direct - ownLightAt(sampled, near.distance)) / directFactorOf(near), near.alpha);
    total += weight;
  }
  var path: PathResult;
  path.alpha = seen.a / total;
  path.albedo = saturate(unpackShading(texelsAt(pixel)).baseColor);
  path.metallic = guide.metallic;
  path.normal = guide.normal;
  path.distance = guide.distance;
  path.direct = max(seen.rgb / total, vec3f()) * directFactorOf(path) + ownLightAt(pixel, guide.distance);
  if guide.isVeil {
    return veiledPath(path, guide);
  }
  return path;
}

fn ownLightAt(pixel: vec2u, distance: f32) -> vec3f {
  let shading = unpackShading(texelsAt(pixel));
  return select(shading.emission + select(vec3f(), shading.baseColor, shading.isUnlit), vec3f(), distance == 0.0);
}

fn noiselessSampleAt(pixel: vec2u) -> Sample {
  let count = textureLoad(filmTallies, pixel, 0).x;
  var path = guidedPathAt(pixel);
  var offset = vec2f();
  if count == 0.0 {
    path = pathThroughCentre(pixel);
  } else {
    offset = taskAt(pixel, count - 1.0).offset;
  }
  var scattered = Illumination();
  if path.distance != 0.0 {
    let light = lobesIn(estimates, ownerOf(pixel, path)).light;
    let reflectances = reflectancesOf(path);
    scattered = Illumination(light[0] * reflectances[0], light[1] * reflectances[1]);
  }
  let color = path.direct + scattered[0] + scattered[1];
  return Sample(
    vec4f(fogged(film.fog, color, path.distance), path.alpha),
    offset,
    select(SECONDHAND_WEIGHT, 1.0, filmSamples(pixel)) / mix(SECONDHAND_WEIGHT, 1.0, denoising.coverage),
    luminanceOf(scattered[1]) / max(luminanceOf(color), 1e-30));
}
`;

/** Hands each pixel over from the denoised picture to the plain mean of its paths. */
export const developWgsl = /* wgsl */ `
// Where the two differ by more than the mean's noise, the rest is the denoiser's error. The weight
// that minimises the squared error follows as in James and Stein's estimator, 1961.
fn trustInMean(pixel: vec2u) -> f32 {
  const TELLING_COUNT = 4.0;
  var noise = 0.0;
  var difference = 0.0;
  for (var index = 0; index < 25; index++) {
    let step = stepAround(index, 2);
    let tap = clampToSize(vec2i(pixel) + step, film.size);
    let tally = textureLoad(filmTallies, tap, 0);
    if tally.x >= TELLING_COUNT {
      let weight = exp2(-0.5 * f32(dot(step, step)));
      let apart = min(abs(luminanceOf((textureLoad(filmMeans, tap, 0) - textureLoad(denoised, tap, 0)).rgb)), LARGEST_STEP);
      noise += weight * tally.y / (min(tally.x, film.sampleLimit) - 1.0 + 1e-6);
      difference += weight * apart * apart;
    }
  }
  // Twice the noise, since both sums are themselves noisy.
  return saturate(1.0 - 2.0 * noise / max(difference, 1e-30)) * f32(difference > 0.0);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn develop(@builtin(global_invocation_id) thread: vec3u) {
  const HOTTEST = 1024.0;
  let pixel = thread.xy;
  if any(pixel >= film.size) {
    return;
  }
  let tally = textureLoad(filmTallies, pixel, 0);
  let mean = textureLoad(filmMeans, pixel, 0);
  var trust = denoising.leastTrustInMean;
  if trust < 1.0 && film.isFleeting == 0u {
    trust = max(trust, trustInMean(pixel));
  }
  var color = mean + (textureLoad(denoised, pixel, 0) - mean) * select(1.0 - trust, 1.0, tally.x == 0.0);

  // The longer of the two histories, as its count, mean brightness and variance.
  let diffuse = textureLoad(diffuseHistory, pixel, 0);
  let reused = vec3f(lobesIn(recentHistory, pixel).values.x, luminanceOf(diffuse.rgb), diffuse.a);
  let history = select(vec3f(tally.x, luminanceOf(mean.rgb), tally.y), reused, reused.x > tally.x && denoising.keptPaths > 0.0);
  let count = max(history.x, 1.0);
  let error = sqrt(history.z / count) / max(history.y, 1e-30);
  switch denoising.debugView {
    case DEBUG_HISTORY: { color = vec4f(colorOfHeat(count, HOTTEST), 1.0); }
    case DEBUG_VARIANCE: { color = vec4f(colorOfHeat(max(HOTTEST * error, 1.0), HOTTEST), 1.0); }
    default: {}
  }
  textureStore(radiance, pixel, color);
}
`;
