/** A pixel's running means of indirect light, in one texel. */
export const indirectLightWgsl = /* wgsl */ `
// Weights are kept in quarters, in a byte.
const WEIGHT_STEPS = 4.0;

// Each has the weight of its samples as its fourth part.
struct IndirectLight {
  // Irradiance over pi.
  diffuse: vec4f,
  // The mean radiance under the sharpest lobe.
  glossy: vec4f,
}

fn packMean(mean: vec4f) -> vec2u {
  return packFineRadiance(mean.rgb, min(u32(ceil(mean.a * WEIGHT_STEPS - 0.01)), 255u));
}

fn unpackMean(packed: vec2u) -> vec4f {
  return vec4f(unpackFineRadiance(packed), f32(byteOfFineRadiance(packed)) / WEIGHT_STEPS);
}

fn indirectLightAt(pixel: vec2u) -> IndirectLight {
  let texel = textureLoad(indirectLight, pixel, 0);
  return IndirectLight(unpackMean(texel.xy), unpackMean(texel.zw));
}
`;

/** Finds each pixel's indirect light, and blends it with that of the frames before. */
export const integrateWgsl = /* wgsl */ `
// Between these, a glossy lobe is as wide as the diffuse one.
const DIFFUSE_ROUGHNESS = vec2f(0.6, 0.9);
// While the world changes, history that is off by between these shares is dropped.
const STALE_CHANGES = vec2f(0.2, 0.7);
// A mean spans only the frames in which what a pixel sees moves by so many radians, or these few.
const STALE_STIR = 0.015;
const STIRRED_MEMORY = 2.5;
// With fewer frames, a pixel takes more of its neighbours' rays to emitters.
const SHORT_MEMORY = 6.0;
// Of light that no probe has found. It is kept as none, so the first that one does find replaces it.
const GUESS_WEIGHT = 1e-3;

fn historyAbout(view: View, place: vec2f, before: Reprojection, tolerance: f32) -> IndirectLight {
  var sum: IndirectLight;
  var total = 0.0;
  // The four texels about the place. At an edge that has flickered, any of the nine will do.
  for (var side = 2; side <= 3 && total < 0.01; side++) {
    let corner = vec2i(floor(place - 0.5 * f32(side - 1)));
    for (var tap = 0; tap < side * side; tap++) {
      let pixel = clampToSize(corner + vec2i(tap % side, tap / side), view.size);
      let weights = saturate(0.5 * f32(side) - abs(vec2f(pixel) + 0.5 - place));
      let weight = weights.x * weights.y;
      if weight > 0.0 && showedSameSurface(textureLoad(lastLight, pixel, 0).xy, before, tolerance) {
        let light = indirectLightAt(pixel);
        sum = IndirectLight(sum.diffuse + weight * light.diffuse, sum.glossy + weight * light.glossy);
        total += weight;
      }
    }
  }
  return IndirectLight(sum.diffuse / max(total, 1e-30), sum.glossy / max(total, 1e-30));
}

// What a smooth surface shows moves as if it lay behind it.
fn reflectionHistory(view: View, receiver: Receiver, rays: RayLight, ofSurface: vec4f) -> vec4f {
  let behind = rays.hitDistance * (1.0 - smoothstep(0.05, TRACED_ROUGHNESS.x, receiver.lobe.roughness));
  let image = reproject(view, receiver.pixel, receiver.geometry.distance + behind, motionAt(receiver.pixel));
  var history = ofSurface;
  if image.wasInView && ofSurface.a > 0.0 {
    // Any surface at about this distance is taken for the same mirror.
    let mirror = Reprojection(image.offset, receiver.geometry.distance, true);
    history = historyAbout(view, vec2f(receiver.pixel) + 0.5 + image.offset, mirror, 0.1 * receiver.geometry.distance).glossy;
  }
  return vec4f(clamp(history.rgb, rays.lowest + rays.glossy * 0.5, rays.highest + rays.glossy * 2.0), history.a);
}

fn accumulate(history: vec4f, sample: vec3f, weight: f32, memory: f32) -> vec4f {
  var kept = min(history.a, memory - weight);
  if gather.isWorldChanging != 0u {
    let luminances = vec2f(luminanceOf(history.rgb), luminanceOf(sample));
    let change = abs(luminances.x - luminances.y) / max(max(luminances.x, luminances.y), 1e-30);
    kept = mix(kept, min(kept, 2.0), weight * smoothstep(STALE_CHANGES.x, STALE_CHANGES.y, change));
  }
  return vec4f(mix(history.rgb, soundRadiance(sample), weight / max(kept + weight, 1e-30)), kept + weight);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn integrate(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let geometry = geometryAt(pixel);
  if geometry.distance == 0.0 {
    textureStore(nextIndirectLight, pixel, vec4u());
    return;
  }
  let shading = shadingAt(pixel);
  let lobe = glossyLobeOf(shading, -directionThrough(view, pixel));
  let random = evenRandom(illumination.frameIndex, pixel.y * view.size.x + pixel.x);
  let receiver = Receiver(pixel, geometry, positionSeenAt(view, pixel, geometry.distance), shading.normal, lobe, random);
  let fromProbes = lightFromProbes(view, receiver);
  var memory = min(gather.memory, max(STALE_STIR / max(fromProbes.stir, 1e-9), STIRRED_MEMORY));
  let fromRays = lightFromRays(view, receiver, select(1, 2, HAS_EMISSION && memory < SHORT_MEMORY));

  let before = reproject(view, pixel, geometry.distance, motionAt(pixel));
  var history: IndirectLight;
  if before.wasInView && gather.memory > 1.0 {
    history = historyAbout(view, vec2f(pixel) + 0.5 + before.offset, before, historyToleranceOf(view, pixel, geometry));
  }
  let diffuse = fromProbes.diffuse + fromRays.diffuse;
  let trust = clamp(fromProbes.weight / ENOUGH_PROBE_WEIGHT, select(GUESS_WEIGHT, 0.05, fromProbes.weight > 0.0), 1.0);
  var light = IndirectLight(accumulate(history.diffuse, diffuse, trust, memory), vec4f());

  if lobe.exists {
    let tracedShare = select(0.0, 1.0 - smoothstep(TRACED_ROUGHNESS.x, TRACED_ROUGHNESS.y, lobe.roughness), fromRays.reflectionWeight > 0.0);
    var glossy = fromRays.reflection;
    if tracedShare < 1.0 && lobe.roughness < DIFFUSE_ROUGHNESS.y {
      glossy = mix(reflectionFromProbes(receiver, fromProbes), glossy, tracedShare);
    }
    glossy = mix(glossy + fromRays.glossy, diffuse, smoothstep(DIFFUSE_ROUGHNESS.x, DIFFUSE_ROUGHNESS.y, lobe.roughness));
    if tracedShare == 1.0 && gather.isAtRest == 0u {
      history.glossy = reflectionHistory(view, receiver, fromRays, history.glossy);
      memory = min(memory, mix(2.0, 12.0, smoothstep(0.0, SHARP_ROUGHNESS, lobe.roughness)));
    }
    light.glossy = accumulate(history.glossy, glossy, mix(trust, clamp(fromRays.reflectionWeight, 0.02, 1.0), tracedShare), memory);
  }
  textureStore(nextIndirectLight, pixel, vec4u(packMean(light.diffuse), packMean(light.glossy)));
}
`;
