/** Adds a round's paths to their pixels' means. A tally is a count, and the variance of brightness. */
export const accumulateWgsl = /* wgsl */ `
fn foggedPathAt(pixel: vec2u) -> vec4f {
  let path = finiteOrZero(textureLoad(filmRadiance, pixel, 0));
  if film.fog.w == 0.0 {
    return path;
  }
  return vec4f(fogged(film.fog, path.rgb, latestPathAt(pixel).distance), path.a);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn accumulate(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if any(pixel >= film.size) {
    return;
  }
  var count = filmCountAt(pixel);
  var mean = select(textureLoad(filmMeans, pixel, 0), vec4f(), count == 0.0);
  var variance = select(textureLoad(filmTallies, pixel, 0).y, 0.0, count == 0.0);
  if filmSamples(pixel) {
    count += 1.0;
    let share = 1.0 / min(count, film.sampleLimit);
    let step = foggedPathAt(pixel) - mean;
    mean += share * step;
    variance = updatedVariance(variance, luminanceOf(step.rgb), share);
  }
  textureStore(nextMeans, pixel, mean);
  textureStore(nextTallies, pixel, vec4f(count, variance, 0.0, 0.0));
  textureStore(radiance, pixel, mean);
}
`;

export const varianceWgsl = /* wgsl */ `
// Brighter than this, squares and their sums would leave the range of floats.
const LARGEST_STEP = 1e15;

// West, "Updating Mean and Variance Estimates", 1979. The step is from the old mean to the sample.
fn updatedVariance(variance: f32, step: f32, share: f32) -> f32 {
  let bounded = min(abs(step), LARGEST_STEP);
  // A quotient of equals may be a little over 1.
  return max(1.0 - share, 0.0) * (variance + share * bounded * bounded);
}
`;

/**
 * Gives each tile the share of rounds that it takes part in. No tile stops, and a pixel's own paths
 * have little say in its tile's rate, so the means still converge to the right picture.
 */
export const rateTilesWgsl = /* wgsl */ `
// A standard error of this share of the brightness is not seen.
const QUIET_ERROR = 0.01;
// Fewer paths say too little about a pixel's variance.
const LEAST_COUNT = 16.0;
const LEAST_RATE = 0.125;
// Of display white. Noise in what is darker is judged as if it were this bright.
const DARKEST = 0.02;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn rateTiles(@builtin(global_invocation_id) thread: vec3u) {
  if any(thread.xy >= textureDimensions(nextRates)) {
    return;
  }
  var squaredError = 0.0;
  var leastCount = LEAST_COUNT;
  for (var index = 0u; index < FILM_TILE * FILM_TILE; index++) {
    let pixel = min(thread.xy * FILM_TILE + vec2u(index % FILM_TILE, index / FILM_TILE), film.size - 1u);
    let tally = textureLoad(filmTallies, pixel, 0);
    let shown = max(luminanceOf(textureLoad(filmMeans, pixel, 0).rgb) * film.exposure, DARKEST);
    let deviation = sqrt(tally.y) * film.exposure / shown;
    squaredError += deviation * deviation / (max(tally.x, 1.0) * f32(FILM_TILE * FILM_TILE));
    leastCount = min(leastCount, tally.x);
  }
  let rate = clamp(squaredError / (QUIET_ERROR * QUIET_ERROR), LEAST_RATE, 1.0);
  textureStore(nextRates, thread.xy, vec4f(select(rate, 1.0, leastCount < LEAST_COUNT)));
}
`;
