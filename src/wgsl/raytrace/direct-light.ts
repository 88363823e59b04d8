/**
 * Keeps one of several candidate points on lights, by Talbot's resampling with a reservoir (Bitterli
 * et al., "Spatiotemporal Reservoir Resampling", 2020).
 */
export const reservoirWgsl = /* wgsl */ `
// Set in a choice among the emitting surfaces.
const EMITTERS_BIT = 1u;
// Steps of Roberts' sequence, by which candidates spread over their lights.
const CANDIDATE_STEP = vec2f(0.7548776662, 0.5698402910);
// Shading normals and rough lobes let some light in from every side that the face does.
const LEAST_RELEVANCE = 0.05;

struct Receiver {
  position: vec3f,
  // No light comes from behind this normal; zero where it comes from both sides.
  horizon: vec3f,
  normal: vec3f,
}

// A point on some light, named in a way that holds for any receiver.
struct LightChoice {
  // Twice a light's index, or random bits for the emitters with EMITTERS_BIT set.
  source: u32,
  random: vec2f,
}

struct Arrival {
  toLight: vec3f,
  distance: f32,
  // Radiance over density. For an emitter, of its material without maps until it is chosen.
  weight: vec3f,
  // In solid angle, within its light; 0 for one that no ray can meet.
  density: f32,
  // For an emitter: one over its true density, and from its point to one clear of it.
  solidAngle: f32,
  clearance: vec3f,
}

struct Reservoir {
  choice: LightChoice,
  arrival: Arrival,
  // What the choice is worth here, and the sum of all candidates' worths over their probabilities.
  worth: f32,
  sum: f32,
  count: f32,
  // One number makes every choice, stretched after each, and so they stay stratified.
  random: f32,
}

fn isOfEmitters(choice: LightChoice) -> bool {
  return HAS_EMISSION && (choice.source & EMITTERS_BIT) != 0u;
}

fn arrivalOf(view: View, choice: LightChoice, position: vec3f) -> Arrival {
  if !isOfEmitters(choice) {
    let sample = sampleLight(view, lightAt(choice.source / 2u), position, choice.random);
    return Arrival(sample.toLight, sample.distance, sample.weight, sample.density, 0.0, vec3f());
  }
  let point = pointOnEmitters(view, choice.source, choice.random, position);
  let material = materialAt(point.material);
  let distance = max(length(point.position - position), 1e-15);
  let toLight = (point.position - position) / distance;
  let cosine = -dot(toLight, point.frontNormal);
  let solidAngle = select(0.0, point.area * abs(cosine) / (distance * distance), emitsTowards(material, cosine > 0.0));
  return Arrival(toLight, distance, material.emissive * solidAngle, emitterDensity(material, distance, cosine), solidAngle, vec3f());
}

fn worthOf(arrival: Arrival, receiver: Receiver) -> f32 {
  let isHidden = dot(receiver.horizon, arrival.toLight) < 0.0;
  let relevance = max(abs(dot(receiver.normal, arrival.toLight)), LEAST_RELEVANCE);
  return select(luminanceOf(arrival.weight) * relevance, 0.0, isHidden);
}

// A choice that stands for so many candidates, with an estimate of one over its probability.
struct Candidate {
  choice: LightChoice,
  perProbability: f32,
  count: f32,
}

fn offer(reservoir: ptr<function, Reservoir>, view: View, receiver: Receiver, candidate: Candidate) {
  reservoir.count += candidate.count;
  if candidate.perProbability == 0.0 {
    return;
  }
  let arrival = arrivalOf(view, candidate.choice, receiver.position);
  let worth = worthOf(arrival, receiver);
  let weight = worth * candidate.perProbability * candidate.count;
  if weight > 0.0 {
    reservoir.sum += weight;
    let chance = weight / reservoir.sum;
    if reservoir.random < chance {
      *reservoir = Reservoir(candidate.choice, arrival, worth, reservoir.sum, reservoir.count, reservoir.random / chance);
    } else {
      reservoir.random = (reservoir.random - chance) / (1.0 - chance);
    }
    reservoir.random = min(reservoir.random, LAST_RANDOM);
  }
}

// An unbiased estimate of one over the probability of what the reservoir holds.
fn perProbabilityOf(reservoir: Reservoir) -> f32 {
  return select(0.0, reservoir.sum / (reservoir.count * reservoir.worth), reservoir.worth > 0.0);
}
`;

/**
 * Next-event estimation. One group of lights is chosen first, far or near, whatever their strengths,
 * since a bright sun is often hidden. Within it, a reservoir keeps one candidate.
 */
export const directLightWgsl = /* wgsl */ `
fn farShareAt(view: View, receiver: Receiver) -> f32 {
  if !HAS_LOCAL_LIGHTS && !hasEmitters() {
    return 1.0;
  }
  let farSum = sumOfFarImportances(receiver.horizon);
  let share = farLightsShare(view, receiver.position, receiver.horizon, farSum);
  return select(min(share, select(1.0, 0.5, hasEmitters())), 0.0, farSum == 0.0);
}

fn chanceOfFarLight(receiver: Receiver, farShare: f32, index: u32) -> f32 {
  return farShare * farImportance(index, receiver.horizon) / max(sumOfFarImportances(receiver.horizon), 1e-30);
}

// Of the near candidates.
fn emitterShare() -> f32 {
  return select(0.0, select(1.0, 0.5, HAS_LOCAL_LIGHTS), hasEmitters());
}

// With which one candidate is of this light.
fn chanceOfLocalLight(view: View, receiver: Receiver, farShare: f32, index: u32) -> f32 {
  let pick = descendLightTree(view, receiver.position, receiver.horizon, lightAt(index).link, 0.0);
  return (1.0 - farShare) * (1.0 - emitterShare()) * pick.probability;
}

fn drawCandidate(view: View, receiver: Receiver, isFar: bool, pick: f32, random: vec2f, bits: u32) -> Candidate {
  var light: LightPick;
  if isFar || !(HAS_LOCAL_LIGHTS || HAS_EMISSION) {
    light = pickFarLight(receiver.horizon, sumOfFarImportances(receiver.horizon), pick);
  } else if pick < emitterShare() {
    // The top bits keep the stratification, and the rest tell its samples apart.
    let source = (u32(pick / emitterShare() * 65536.0) << 16u) | (bits >> 16u) | EMITTERS_BIT;
    return Candidate(LightChoice(source, random), 1.0 / emitterShare(), 1.0);
  } else if HAS_LOCAL_LIGHTS {
    let within = min((pick - emitterShare()) / (1.0 - emitterShare()), LAST_RANDOM);
    light = descendLightTree(view, receiver.position, receiver.horizon, NO_ID, within);
    light.probability *= 1.0 - emitterShare();
  }
  return Candidate(LightChoice(2u * light.index, random), select(0.0, 1.0 / light.probability, light.probability > 0.0), 1.0);
}

// Where a path asks for light, and with which numbers.
struct LightRequest {
  receiver: Receiver,
  pick: f32,
  random: vec2f,
  selector: f32,
  bits: u32,
  isFirstSurface: bool,
}

struct ChosenLight {
  // With its weights and its density taken over all lights.
  arrival: Arrival,
  // Whether it is a sun's disc or an environment that the background stands in for.
  isHidden: bool,
}

fn chooseLight(view: View, request: LightRequest) -> ChosenLight {
  let receiver = request.receiver;
  let farShare = farShareAt(view, receiver);
  let isFar = request.pick < farShare;
  let groupShare = select(1.0 - farShare, farShare, isFar);
  let pick = select(request.pick - farShare, request.pick, isFar) / groupShare;
  let counts = select(transport.nearCandidates, transport.farCandidates, isFar);
  let freshCount = select(1u, select(counts.y, counts.x, request.isFirstSurface), HAS_MANY_LIGHTS);
  let reuses = reusesLights() && request.isFirstSurface && !isFar;

  var reservoir: Reservoir;
  reservoir.random = request.selector;
  for (var index = 0u; index < freshCount + select(0u, REUSED_CANDIDATES, reuses); index++) {
    let bits = hash(request.bits + index);
    var candidate: Candidate;
    if index < freshCount {
      let stratum = min((f32(index) + pick) / f32(freshCount), LAST_RANDOM);
      candidate = drawCandidate(view, receiver, isFar, stratum, fract(request.random + f32(index) * CANDIDATE_STEP), bits);
    } else {
      candidate = reusedCandidate(view, receiver, index - freshCount, bits);
    }
    offer(&reservoir, view, receiver, candidate);
  }
  if reuses {
    keepReservoir(view, receiver, reservoir);
  }

  var arrival = reservoir.arrival;
  let choice = reservoir.choice;
  if isOfEmitters(choice) {
    let point = pointOnEmitters(view, choice.source, choice.random, receiver.position);
    let emitted = emissionAtPoint(view, point, arrival.toLight);
    arrival.weight = emitted[0] * arrival.solidAngle;
    arrival.clearance = emitted[1];
    arrival.density *= groupShare * emitterShare();
  } else if HAS_AREA_LIGHTS && !isFar && arrival.density > 0.0 {
    arrival.density *= chanceOfLocalLight(view, receiver, farShare, choice.source / 2u);
  } else if (HAS_SUN_DISCS || HAS_ENVIRONMENT) && arrival.density > 0.0 {
    arrival.density *= chanceOfFarLight(receiver, farShare, choice.source / 2u);
  }
  arrival.weight *= perProbabilityOf(reservoir) / groupShare;
  let isHidden = HAS_TRANSMISSION && isFar && arrival.density > 0.0 && lightAt(choice.source / 2u).isVisible == 0u;
  return ChosenLight(arrival, isHidden);
}
`;
