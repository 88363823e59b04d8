/**
 * While anything changes, a pixel also takes the near lights that pixels about its last place chose
 * (Bitterli et al. 2020, section 3). Neighbours that could not see a light darken it slightly, so a
 * resting view does without.
 */
export const lightReuseWgsl = /* wgsl */ `
const REUSED_CANDIDATES = 3u;
// In pixels.
const REUSE_RADIUS = 16.0;
// A reservoir counts as at most so many candidates, or it would outlive what it was chosen for.
const MOST_REUSED_COUNT = 24.0;
const LEAST_REUSE_COSINE = 0.9;
// Distances are compared by their logarithms, modulo what the field holds.
const DISTANCE_STEPS_PER_OCTAVE = 16.0;
const DISTANCE_STEPS = 2048u;
const REUSE_DISTANCE_STEPS = 2u;

// What this path leaves to the next frame.
var<private> keptReservoir: KeptReservoir;

fn reusesLights() -> bool {
  return HAS_MANY_LIGHTS && transport.reusesLights != 0u;
}

fn isLocalLight(index: u32) -> bool {
  return index >= lightSummary().farCount && index < scene.lightCount;
}

fn distanceStepOf(view: View, position: vec3f) -> u32 {
  return bitcast<u32>(i32(round(log2(abs(distanceTo(view, position))) * DISTANCE_STEPS_PER_OCTAVE))) % DISTANCE_STEPS;
}

fn keepReservoir(view: View, receiver: Receiver, reservoir: Reservoir) {
  keptReservoir = KeptReservoir(
    reservoir.choice.source,
    pack2x16unorm(reservoir.choice.random),
    perProbabilityOf(reservoir),
    pack4x8snorm(vec4f(octahedralFromUnit(receiver.normal), 0.0, 0.0)),
    distanceStepOf(view, receiver.position),
    u32(min(reservoir.count, MOST_REUSED_COUNT)));
}

// The first is from where the receiver was, and the others from around there.
fn reusedCandidate(view: View, receiver: Receiver, index: u32, bits: u32) -> Candidate {
  let before = view.previousPixelFromWorld * vec4f(receiver.position, 1.0);
  let offset = (2.0 * unpack2x16unorm(bits) - 1.0) * REUSE_RADIUS * f32(min(index, 1u));
  let place = before.xy / before.w + offset;
  if !(before.w > 0.0 && all(place >= vec2f()) && all(place < vec2f(view.size))) {
    return Candidate();
  }
  let kept = unpackKeptReservoir(textureLoad(previousReservoirs, vec2u(place), 0));
  let steps = (kept.distanceStep - distanceStepOf(view, receiver.position) + REUSE_DISTANCE_STEPS) % DISTANCE_STEPS;
  let cosine = dot(unitFromOctahedral(unpack4x8snorm(kept.normal).xy), receiver.normal);
  // The lights may be others by now.
  let exists = select(isLocalLight(kept.source / 2u), hasEmitters(), (kept.source & EMITTERS_BIT) != 0u);
  if !exists || kept.count == 0u || steps > 2u * REUSE_DISTANCE_STEPS || cosine < LEAST_REUSE_COSINE {
    return Candidate();
  }
  let random = min(unpack2x16unorm(kept.random), vec2f(LAST_RANDOM));
  return Candidate(LightChoice(kept.source, random), kept.perProbability, f32(kept.count));
}
`;
