/** Pools each history with those around it, to see how noisy it is and whether it is out of date. */
export const assessHistoryWgsl = /* wgsl */ `
struct Pool {
  mean: f32,
  square: f32,
  recent: f32,
  // Over the frames, with the correction for a small count.
  variance: f32,
}

fn pooled(pool: Pool, history: History, weight: f32) -> Pool {
  let mean = luminanceOf(history.mean);
  return Pool(
    pool.mean + weight * mean,
    pool.square + weight * mean * mean,
    pool.recent + weight * luminanceOf(history.recent),
    pool.variance + weight * history.variance * (1.0 + 1.0 / max(history.count - 1.0, 1.0)));
}

// Of one path. A short history cannot tell, so the neighbours' spread stands in for it.
fn pathVarianceOf(pool: Pool, total: f32, count: f32) -> f32 {
  const TELLING_COUNT = 4.0;
  let spread = max(pool.square / total - (pool.mean / total) * (pool.mean / total), 0.0);
  return pool.variance / total + spread * saturate((TELLING_COUNT - count) / (TELLING_COUNT - 1.0));
}

fn upToDate(history: History, pool: Pool, total: f32, variance: f32) -> History {
  // In standard errors, of the difference between the two means.
  const SUSPECT = 1.5;
  const CERTAIN = 3.0;
  let recentCount = RECENT_FRAMES * denoising.pathsPerFrame;
  let error = sqrt(variance / (total * 2.0 * recentCount)) + 0.002 * pool.mean / total;
  let staleness = smoothstep(SUSPECT, CERTAIN, abs(pool.recent - pool.mean) / max(total * error, 1e-30));
  let count = mix(history.count, min(history.count, 0.5 * recentCount), staleness);
  // The change itself has passed for variance.
  return History(mix(history.mean, history.recent, staleness), history.variance * (1.0 - staleness), history.recent, count);
}

// What outshines all around it is dimmed, as far as its own noise may be the cause. A highlight stays.
fn shareWithoutFirefly(brightness: f32, error: f32, brightestAround: f32) -> f32 {
  const OUTSHINES = 1.5;
  let believed = max(OUTSHINES * brightestAround, brightness - 2.0 * error);
  return select(1.0, believed / brightness, believed < brightness && brightestAround > 0.0);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn assessHistory(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if any(pixel >= film.size) {
    return;
  }
  let guide = guideIn(guides, pixel);
  let spacing = vec2i(film.size / film.gridSize);
  var pools: array<Pool, 2>;
  var total = 0.0;
  var brightestOnRim = vec2f();
  for (var index = 0; index < 25; index++) {
    let step = stepAround(index, 2) * spacing;
    let tap = clampToSize(vec2i(pixel) + step, film.size);
    let other = guideIn(guides, tap);
    let weight = exp(-mismatchOf(guide, other, length(vec2f(step))));
    let diffuse = historyAt(tap, DIFFUSE);
    let specular = historyAt(tap, SPECULAR);
    pools[DIFFUSE] = pooled(pools[DIFFUSE], diffuse, weight);
    pools[SPECULAR] = pooled(pools[SPECULAR], specular, weight);
    total += weight;
    if any(abs(step) > spacing) {
      brightestOnRim = max(brightestOnRim, luminancesOf(Illumination(diffuse.mean, specular.mean)));
    }
  }
  var histories: array<History, 2>;
  var estimate: LobeTexel;
  for (var lobe = DIFFUSE; lobe <= SPECULAR; lobe++) {
    var history = historyAt(pixel, lobe);
    let variance = pathVarianceOf(pools[lobe], total, history.count);
    // The camera's motion alone changes no diffuse light.
    if denoising.mayBeStale != 0u || (lobe == SPECULAR && film.followsChange != 0u) {
      history = upToDate(history, pools[lobe], total, variance);
    }
    histories[lobe] = history;
    // A bright path keeps its own large variance, so that its neighbours take it in and no light is lost.
    let squaredError = max(variance, history.variance) / max(history.count, 0.25 * denoising.coverage);
    let kept = shareWithoutFirefly(luminanceOf(history.mean), sqrt(squaredError), brightestOnRim[lobe]);
    estimate.light[lobe] = kept * history.mean;
    estimate.values[lobe] = kept * kept * squaredError;
  }
  storeHistories(pixel, histories[DIFFUSE], histories[SPECULAR]);
  textureStore(output, pixel, packLobeTexel(estimate));
}
`;
