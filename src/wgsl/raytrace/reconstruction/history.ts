// Schied et al., "Spatiotemporal Variance-Guided Filtering", 2017, with the second, short history of
// Zhdan's "ReBLUR", in Ray Tracing Gems II, 2021.

export const historyWgsl = /* wgsl */ `
// One lobe's illumination at one pixel, over the frames.
struct History {
  mean: vec3f,
  // Of one path's brightness.
  variance: f32,
  // Of the last few frames alone: where the mean strays from it, the light has changed.
  recent: vec3f,
  count: f32,
}

const DIFFUSE = 0u;
const SPECULAR = 1u;
const RECENT_FRAMES = 4.0;

fn historyAt(pixel: vec2u, lobe: u32) -> History {
  let recent = lobesIn(recentHistory, pixel);
  if lobe == DIFFUSE {
    let texel = textureLoad(diffuseHistory, pixel, 0);
    return History(texel.rgb, texel.a, recent.light[0], recent.values.x);
  }
  let texel = textureLoad(specularHistory, pixel, 0);
  return History(texel.rgb, texel.a, recent.light[1], recent.values.y);
}

fn storeHistories(pixel: vec2u, diffuse: History, specular: History) {
  let recent = LobeTexel(Illumination(diffuse.recent, specular.recent), vec2f(diffuse.count, specular.count));
  textureStore(nextDiffuse, pixel, vec4f(diffuse.mean, diffuse.variance));
  textureStore(nextSpecular, pixel, vec4f(specular.mean, specular.variance));
  textureStore(nextRecent, pixel, packLobeTexel(recent));
}
`;

/** Carries each history to where its surface is now, and adds a round's paths to it. */
export const advanceHistoryWgsl = /* wgsl */ `
struct Observation {
  light: Illumination,
  variance: vec2f,
  // 1 for a path of the pixel's own.
  weight: f32,
}

fn observationAt(pixel: vec2u, guide: Guide) -> Observation {
  if filmSamples(pixel) {
    let path = latestPathAt(pixel);
    if path.distance != 0.0 && all(ownerOf(pixel, path) == pixel) {
      return Observation(illuminationOf(path, guide), vec2f(), 1.0);
    }
  }
  if film.followsChange == 0u {
    return Observation();
  }
  var light = Illumination();
  var squares = vec2f();
  var total = 0.0;
  for (var index = 0; index < 9; index++) {
    let sampled = sampledNear(pixel, index);
    let path = latestPathAt(sampled);
    let weight = select(upscalingWeight(pixel, guide, sampled, path), 0.0, path.distance == 0.0);
    let own = illuminationOf(path, guideIn(guides, sampled));
    light += own * weight;
    squares += luminancesOf(own) * luminancesOf(own) * weight;
    total += weight;
  }
  light *= 1.0 / max(total, 1e-30);
  let variance = max(squares / max(total, 1e-30) - luminancesOf(light) * luminancesOf(light), vec2f());
  // Borrowed paths count as much as each pixel's fair part of them, at most.
  return Observation(light, variance, 0.5 * denoising.coverage * min(total, 1.0));
}

fn sharpMeanAt(position: vec2f, lobe: u32) -> vec3f {
  if lobe == DIFFUSE {
    return resampleSharply(diffuseHistory, position).rgb;
  }
  return resampleSharply(specularHistory, position).rgb;
}

// From those of the four nearest pixels of the frame before that showed the same surface.
fn historyOf(pixel: vec2u, guide: Guide, reprojection: Reprojection, lobe: u32) -> History {
  const SAME_SURFACE = 1.5;
  let position = vec2f(pixel) + 0.5 + reprojection.offset;
  let fraction = fract(position - 0.5);
  var sum = History();
  var total = 0.0;
  var least = vec3f(LARGEST_STEP);
  var most = vec3f();
  for (var index = 0; index < 4 && reprojection.wasInView; index++) {
    let step = vec2i(index % 2, index / 2);
    let tap = clampToSize(vec2i(floor(position - 0.5)) + step, film.size);
    let before = guideIn(previousGuides, tap);
    let slope = min(guide.slope, before.slope);
    let expected = Guide(reprojection.distance, guide.normal, guide.faceNormal, 0.0, 0.0, slope);
    let shares = select(1.0 - fraction, fraction, step == vec2i(1));
    if mismatchOf(expected, before.distance, before.normal, 1.0) < SAME_SURFACE {
      let weight = shares.x * shares.y;
      let history = historyAt(tap, lobe);
      sum.mean += weight * history.mean;
      sum.variance += weight * history.variance;
      sum.recent += weight * history.recent;
      sum.count += weight * history.count;
      least = min(least, history.mean);
      most = max(most, history.mean);
      total += weight;
    }
  }
  if total < 0.01 {
    return History();
  }
  var mean = sum.mean / total;
  if total > 0.999 && any(least != most) {
    // The outer taps are not checked, so they may only overshoot a little.
    mean = clamp(sharpMeanAt(position, lobe), max(least - 0.1 * (most - least), 0.5 * least), most + 0.1 * (most - least));
  }
  return History(mean, sum.variance / total, sum.recent / total, sum.count / sqrt(total));
}

// How far behind a smooth surface its mirror image lies, which is what the eye follows.
fn imageDepthAt(view: View, pixel: vec2u, guide: Guide) -> f32 {
  const ROUGHEST = 0.5;
  if guide.roughness >= ROUGHEST {
    return 0.0;
  }
  var nearness = 0.0;
  var count = 0.0;
  for (var index = 0; index < 9; index++) {
    let path = latestPathAt(sampledNear(pixel, index));
    if path.specularDistance > 0.0 {
      nearness += guide.distance / path.specularDistance;
      count += 1.0;
    }
  }
  // The mirror equation: a convex surface brings the image closer.
  var bend = 0.0;
  for (var axis = 0; axis < 2; axis++) {
    let other = guideIn(guides, clampToSize(vec2i(pixel) + vec2i(axis, 1 - axis), film.size));
    bend = max(bend, distance(other.normal, guide.normal) * guide.distance / guide.slope);
  }
  let sharpness = 1.0 - smoothstep(0.0, ROUGHEST, guide.roughness);
  return select(0.0, sharpness * guide.distance * count / (nearness + 2.0 * bend * count), count > 0.0);
}

// To the point of the surface in which the camera saw the same image a frame ago.
fn slideOfImage(view: View, pixel: vec2u, guide: Guide, motion: vec3f) -> vec3f {
  let depth = imageDepthAt(view, pixel, guide);
  if depth == 0.0 {
    return vec3f();
  }
  let position = positionSeenAt(view, pixel, guide.distance) + motion;
  let behind = depth * normalize(rayThrough(view, vec2f(pixel) + 0.5).direction);
  let sight = select(view.previousForward, normalize(position + behind - view.previousOrigin), view.perspective != 0.0);
  let facing = dot(sight, guide.faceNormal);
  return select(behind - sight * dot(behind, guide.faceNormal) / facing, vec3f(), abs(facing) < 1e-3);
}

fn withObservation(history: History, observation: Observation, lobe: u32) -> History {
  // Counts are kept to eight bits, and must still rise by one.
  const LONGEST = 128.0;
  let weight = observation.weight;
  let count = min(history.count + weight, LONGEST);
  if weight == 0.0 {
    return history;
  }
  let share = weight / count;
  let step = observation.light[lobe] - history.mean;
  let recentShare = weight / min(count, weight + (RECENT_FRAMES - 1.0) * denoising.pathsPerFrame);
  return History(
    history.mean + share * step,
    updatedVariance(history.variance, luminanceOf(step), share) + share * observation.variance[lobe],
    mix(history.recent, observation.light[lobe], recentShare),
    count);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn advanceHistory(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= film.size) {
    return;
  }
  let guide = guideIn(guides, pixel);
  let observation = observationAt(pixel, guide);
  var histories: array<History, 2>;
  for (var lobe = DIFFUSE; lobe <= SPECULAR; lobe++) {
    var history = History();
    if film.followsChange == 0u {
      history = historyAt(pixel, lobe);
    } else if guide.distance != 0.0 && denoising.keptPaths > 0.0 {
      var motion = motionAt(pixel);
      if lobe == SPECULAR {
        motion += slideOfImage(view, pixel, guide, motion);
      }
      history = historyOf(pixel, guide, reproject(view, pixel, guide.distance, motion), lobe);
      history.count = min(history.count, denoising.keptPaths);
    }
    histories[lobe] = withObservation(history, observation, lobe);
  }
  storeHistories(pixel, histories[DIFFUSE], histories[SPECULAR]);
}
`;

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
  const SUSPECT = 2.0;
  const CERTAIN = 4.0;
  let recentCount = RECENT_FRAMES * denoising.pathsPerFrame;
  let error = sqrt(variance / (total * 2.0 * recentCount)) + 0.002 * pool.mean / total;
  let staleness = smoothstep(SUSPECT, CERTAIN, abs(pool.recent - pool.mean) / max(total * error, 1e-30));
  let count = mix(history.count, min(history.count, 0.5 * recentCount), staleness);
  return History(mix(history.mean, history.recent, staleness), history.variance, history.recent, count);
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
    let weight = exp(-mismatchOf(guide, other.distance, other.normal, length(vec2f(step))));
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
