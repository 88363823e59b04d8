// A card's turn: a workgroup queues rays for its texels, and another takes in what they bring.

/** What the two kernels share. */
export const turnWgsl = /* wgsl */ `
// In texels. Links pass over bumps that are lower.
const LINK_LIFT = 0.2;

struct Turn {
  card: u32,
  key: CardKey,
  // Its task is none in an idle turn.
  state: CardState,
  placed: PlacedCard,
}

// A texel in the world.
struct Spot {
  position: vec3f,
  normal: vec3f,
  clearance: f32,
}

fn turnAt(index: u32) -> Turn {
  let card = atomicLoad(&cardLists[cardPool.turns + index]) - 1u;
  if card == NO_CARD {
    return Turn();
  }
  let key = loadCardKey(keyAddress(card));
  return Turn(card, key, loadCardState(stateAddress(card)), placeCard(views[0], key));
}

// Rays of one kind follow one another, so that they are traced together.
fn rayIndex(turn: u32, slot: u32, texel: u32) -> u32 {
  return (turn * cardPool.raysPerTexel + slot) * CARD_TEXELS + texel;
}

fn spotOf(placed: PlacedCard, place: vec2u, texel: CardTexel) -> Spot {
  let position = worldFromBox(placed.box, pointOnCard(placed, vec2f(place), heightOfTexel(texel)));
  let normal = normalize(normalOfTexel(texel) * inverseOf(placed.box.axes));
  return Spot(position, normal, f32(texel.clearance) * CLEARANCE_STEP * placed.lattice.texel);
}

// In the box, the way along the surface that a link takes, to as far as it looks.
fn linkSpan(placed: PlacedCard, texel: CardTexel, link: u32) -> vec3f {
  const LEAST_FACING = 0.2;
  let normal = normalOfTexel(texel);
  let axis = link % 2u;
  let along = vec3f(f32(axis == 0u), f32(axis == 1u), -normal[axis] / max(normal.z, LEAST_FACING));
  return along * (select(LINK_TEXELS, -LINK_TEXELS, link >= 2u) * placed.lattice.spacing[axis]);
}
`;

export const queueCardRaysWgsl = /* wgsl */ `
const LINK_COUNT = 4u;

// A shared card finds its surfaces by looking down through its cell.
fn soundingRay(placed: PlacedCard, place: vec2u) -> WorldRay {
  let top = worldFromBox(placed.box, pointOnCard(placed, vec2f(place), 1.0));
  return WorldRay(top, -placed.box.axes[2], placed.frame.top - placed.frame.bottom, vec3f(), 0.0, RAY_GATHER, false);
}

fn hasLightsOf(group: u32) -> bool {
  switch group {
    case GROUP_SUNS: { return lightSummary().sunCount > 0u; }
    case GROUP_LOCAL_LIGHTS: { return HAS_LOCAL_LIGHTS; }
    case GROUP_EMITTERS: { return HAS_EMISSION; }
    default: { return false; }
  }
}

// Each group of lights has a slot. Those of groups that the world lacks gather light, as the rest do.
fn queueLightRay(index: u32, turn: Turn, slot: u32, texel: u32, leaving: WorldRay) {
  if hasLightsOf(slot) {
    let seed = hash(turn.card * CARD_TEXELS + texel) + slot;
    let sample = sampleDirectLight(views[0], slot, leaving.origin, leaving.normal, evenRandom(turn.state.turns, seed), hash(seed + hash(turn.state.turns)));
    queueShadowRay(index, leaving, sample, sample.irradiance * (max(dot(sample.toLight, leaving.normal), 0.0) / PI));
    return;
  }
  // Neighbours share their light, so one even sequence runs through the whole card.
  var ray = leaving;
  ray.direction = sampleCosineLobe(ray.normal, evenRandom(rayIndex(turn.state.turns, slot, texel), turn.card).xy);
  queueRay(index, ray, 0u);
}

@compute @workgroup_size(CARD_SIDE, CARD_SIDE)
fn queueCardRays(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) at: u32) {
  let turn = turnAt(workgroup.x);
  let task = turn.state.task;
  let texel = loadCardTexel(texelAddress(turn.card, at));
  let spot = spotOf(turn.placed, thread.xy, texel);
  for (var slot = 0u; slot < cardPool.raysPerTexel; slot++) {
    let index = rayIndex(workgroup.x, slot, at);
    var ray = WorldRay(spot.position, spot.normal, FAR_AWAY, spot.normal, spot.clearance, RAY_GATHER, false);
    if task == TASK_LIGHT && !isBlank(texel) {
      queueLightRay(index, turn, slot, at, ray);
    } else if task == TASK_SURVEY && !isBlank(texel) && slot < LINK_COUNT {
      let span = turn.placed.box.axes * linkSpan(turn.placed, texel, slot);
      ray.direction = normalize(span);
      ray.reach = length(span);
      ray.clearance = max(ray.clearance, LINK_LIFT * turn.placed.lattice.texel);
      queueRay(index, ray, 0u);
    } else if task == TASK_SOUND && slot == 0u {
      queueRay(index, soundingRay(turn.placed, thread.xy), 0u);
    } else {
      queueNothing(index);
    }
  }
}
`;

export const lightCardsWgsl = /* wgsl */ `
// A turn adds one bounce, which history would hold back. So none is kept for this many turns after
// a change, and then it grows by one in so many.
const BOUNCING_TURNS = 12.0;
const TURNS_PER_MEMORY = 6.0;
// Of the frame's: rays that meet a card average its noise again.
const MEMORY_SHARE = 0.5;
// What a texel is taken to have, that has inherited its light or has been carried to other light.
const YOUNG_AGE = 24u;
const OLDEST_AGE = 255u;
// In texels, how far a shared card's texel stays above what it found.
const SOUNDED_LIFT = 0.15;
// Of the height of links. It is less, so that few texels beside a wall pass for covered ones.
const COVERED_SHARE = 0.5;
const BLUR_PASSES = 4u;
// In texels, how far from its plane a neighbour may be to share light.
const NEIGHBOUR_TOLERANCE = 0.5;
const NEIGHBOUR_AGREEMENT = 0.8;

struct Neighbour {
  point: vec3f,
  normal: vec3f,
  links: vec4f,
}

var<workgroup> neighbours: array<Neighbour, CARD_TEXELS>;
var<workgroup> gathered: array<vec3f, CARD_TEXELS>;

// A sounding that met nothing leaves its texel in the air, at the bottom.
fn sounded(turn: Turn, old: CardTexel, distance: f32) -> CardTexel {
  var texel = old;
  if turn.state.isNew != 0u {
    texel = CardTexel();
  }
  let frame = turn.placed.frame;
  texel.height = packHeight(1.0 - (distance - SOUNDED_LIFT * turn.placed.lattice.texel) / (frame.top - frame.bottom));
  return texel;
}

fn surveyed(turn: Turn, old: CardTexel, turnIndex: u32, at: u32) -> CardTexel {
  var shares: vec4f;
  for (var link = 0u; link < 4u; link++) {
    let outcome = outcomeAt(rayIndex(turnIndex, link, at));
    let reach = length(turn.placed.box.axes * linkSpan(turn.placed, old, link));
    shares[link] = select(outcome.distance / reach, 1.0, outcome.hitPlacement == NO_ID);
  }
  var texel = old;
  texel.links = pack4x8unorm(shares);
  return texel;
}

// A card that replaces one of another size starts from that one's light.
fn inherited(turn: Turn, old: CardTexel, place: vec2u) -> CardTexel {
  let spot = spotOf(turn.placed, place, old);
  let hit = WorldHit(turn.key.owner, 0.0, spot.position, spot.normal, spot.clearance, vec3f(1.0), STAGE_NONE, 0u, vec2f());
  let coarseness = select(1.0, SHARED_COARSENESS, turn.key.owner == SHARED_OWNER);
  let reading = searchCards(turn.key.owner, boxOfOwner(views[0], turn.key.owner), hit, coarseness * wantedTexelAt(spot.position), false).reading;
  var texel = old;
  if reading.cover == COVER_SURE {
    texel.direct = packFineRadiance(reading.light.direct, 0u);
    texel.indirect = packFineRadiance(reading.light.indirect, clamp(cardPool.lightAge, 1u, YOUNG_AGE));
  }
  return texel;
}

struct BroughtLight {
  direct: vec3f,
  gathered: vec3f,
  // Whether it lies under something that links pass over, such as a flat lamp on a ceiling.
  isCovered: bool,
}

// What a covered texel gathers is not seen, and must not reach its neighbours.
fn broughtLight(turnIndex: u32, at: u32, spot: Spot, texelSize: f32) -> BroughtLight {
  var light: mat2x3f;
  var gatherCount = 0.0;
  var headroom = 0.0;
  for (var slot = 0u; slot < cardPool.raysPerTexel; slot++) {
    let outcome = outcomeAt(rayIndex(turnIndex, slot, at));
    let isGathered = outcome.stage != STAGE_NONE && outcome.payload == 0u;
    light[u32(isGathered)] += outcome.radiance;
    gatherCount += f32(isGathered);
    headroom = max(headroom, select(0.0, outcome.distance * dot(unpackNormal(outcome.direction), spot.normal), isGathered));
  }
  let isCovered = headroom < COVERED_SHARE * LINK_LIFT * texelSize;
  return BroughtLight(light[0], light[1] * f32(!isCovered) / max(gatherCount, 1.0), isCovered);
}

// Whether a texel shares light with the next along an axis. An empty one has no links.
fn isJoined(place: vec2u, axis: u32, texelSize: f32) -> bool {
  if place[axis] >= CARD_SIDE - 1u {
    return false;
  }
  let at = place.y * CARD_SIDE + place.x;
  let near = neighbours[at];
  let far = neighbours[at + select(1u, CARD_SIDE, axis == 1u)];
  let isLevel = abs(dot(far.point - near.point, near.normal + far.normal)) <= NEIGHBOUR_TOLERANCE * texelSize;
  return min(near.links[axis], far.links[2u + axis]) >= 1.0 && isLevel && dot(near.normal, far.normal) >= NEIGHBOUR_AGREEMENT;
}

// Diffuses along the links, which keeps the sum and crosses no wall.
fn blurred(light: vec3f, place: vec2u, texelSize: f32) -> vec3f {
  let at = place.y * CARD_SIDE + place.x;
  let afters = vec2u(u32(isJoined(place, 0u, texelSize)), CARD_SIDE * u32(isJoined(place, 1u, texelSize)));
  let befores = vec2u(u32(isJoined(place - vec2u(1u, 0u), 0u, texelSize)), CARD_SIDE * u32(isJoined(place - vec2u(0u, 1u), 1u, texelSize)));
  var mean = light;
  for (var step = 0u; step < BLUR_PASSES; step++) {
    gathered[at] = mean;
    workgroupBarrier();
    mean = (gathered[at - befores[step % 2u]] + mean + gathered[at + afters[step % 2u]]) / 3.0;
    workgroupBarrier();
  }
  return mean;
}

fn relit(state: CardState, old: CardTexel, direct: vec3f, indirect: vec3f) -> CardTexel {
  var age = min(ageOf(old), select(OLDEST_AGE - 1u, YOUNG_AGE, state.hasMoved != 0u));
  age = select(age, 0u, state.isLit != 0u && state.lightVersion != cardPool.lightVersion);
  let memory = min(1.0 + max(f32(age) - BOUNCING_TURNS, 0.0) / TURNS_PER_MEMORY, max(MEMORY_SHARE * illumination.memory, 1.0));
  let kept = 1.0 - 1.0 / memory;
  var texel = old;
  texel.direct = packFineRadiance(direct / memory + kept * unpackFineRadiance(old.direct), 0u);
  texel.indirect = packFineRadiance(indirect / memory + kept * unpackFineRadiance(old.indirect), age + 1u);
  return texel;
}

@compute @workgroup_size(CARD_SIDE, CARD_SIDE)
fn lightCards(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) at: u32) {
  let turn = turnAt(workgroup.x);
  var state = turn.state;
  var texel = loadCardTexel(texelAddress(turn.card, at));
  let light = broughtLight(workgroup.x, at, spotOf(turn.placed, thread.xy, texel), turn.placed.lattice.texel);
  neighbours[at] = Neighbour(pointOnCard(turn.placed, vec2f(thread.xy), heightOfTexel(texel)), normalOfTexel(texel), linksOf(texel) * f32(!light.isCovered));
  workgroupBarrier();
  let indirect = blurred(light.gathered, thread.xy, turn.placed.lattice.texel);
  storageBarrier();

  if state.task == TASK_NONE {
    return;
  } else if state.task == TASK_SOUND {
    texel = sounded(turn, texel, outcomeAt(rayIndex(workgroup.x, 0u, at)).distance);
  } else if state.task == TASK_SURVEY && !isBlank(texel) {
    texel = surveyed(turn, texel, workgroup.x, at);
    if state.isLit == 0u {
      texel = inherited(turn, texel, thread.xy);
    }
  } else if !isBlank(texel) {
    texel = relit(state, texel, light.direct, indirect);
  }
  storeCardTexel(texelAddress(turn.card, at), texel);
  if at == 0u && state.task == TASK_LIGHT {
    state.isLit = 1u;
    state.hasMoved = 0u;
    state.lightVersion = cardPool.lightVersion;
    storeCardState(stateAddress(turn.card), state);
  }
}
`;
