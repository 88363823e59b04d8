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
    let path = guidedPathAt(pixel);
    if path.distance != 0.0 && all(ownerOf(pixel, path) == pixel) {
      return Observation(illuminationOf(path), vec2f(), 1.0);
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
    let path = guidedPathAt(sampled);
    let weight = select(upscalingWeight(pixel, guide, sampled, path), 0.0, path.distance == 0.0);
    let own = illuminationOf(path);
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
  const SAME_SURFACE = 0.8;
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
    var expected = guide;
    expected.distance = reprojection.distance;
    expected.slope = min(guide.slope, before.slope);
    let shares = select(1.0 - fraction, fraction, step == vec2i(1));
    if mismatchOf(expected, before, 1.0) < SAME_SURFACE {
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
    // The outer taps are not checked, and a highlight among them would ring.
    let sharp = sharpMeanAt(position, lobe);
    let bounded = clamp(sharp, least - 0.1 * min(most - least, least), most + 0.1 * (most - least));
    mean = select(mean, bounded, luminanceOf(abs(sharp - bounded)) < 0.1 * luminanceOf(mean));
  }
  return History(mean, sum.variance / total, sum.recent / total, sum.count / sqrt(total));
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
      history.count = select(history.count, min(history.count, denoising.keptPaths), denoising.mayBeStale != 0u);
    } else if guide.distance != 0.0 && denoising.keptPaths > 0.0 {
      var motion = motionAt(pixel);
      var reflection = Reflection();
      if lobe == SPECULAR && guide.roughness < ROUGHEST_MIRROR {
        reflection = reflectionAt(pixel, guide);
        motion += slideOfImage(view, pixel, guide, motion, reflection.imageDepth);
      }
      history = historyOf(pixel, guide, reproject(view, pixel, guide.distance, motion), lobe);
      history.count = min(history.count, denoising.keptPaths);
      if reflection.brightest > 0.0 {
        history = withoutOldHighlight(history, reflection);
      }
    }
    histories[lobe] = withObservation(history, observation, lobe);
  }
  storeHistories(pixel, histories[DIFFUSE], histories[SPECULAR]);
}
`;
