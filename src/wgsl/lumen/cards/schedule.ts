// Each frame, cards are reviewed, those that rays asked for are admitted, and the most urgent get a turn.

/** What the three kernels share. */
export const scheduleWgsl = /* wgsl */ `
const TOP_URGENCY = URGENCY_STEPS - 1u;

fn count(tally: u32) -> u32 {
  return atomicAdd(&tallies[tally], 1u);
}

fn tallyOf(tally: u32) -> u32 {
  return atomicLoad(&tallies[tally]);
}

// Lists a card for this frame's rays, and for the choice of turns.
fn enrol(card: u32, key: vec4u, state: CardState) {
  cards[keyAddress(card) / 4u] = key;
  storeCardState(stateAddress(card), state);
  count(CARD_TALLIES_WORDS + state.urgency);
  count(TALLY_LIVE);
  for (var probe = hashOfKey(key); ;) {
    let claim = atomicCompareExchangeWeak(&cardLists[indexSlot(probe)], 0u, card + 1u);
    if claim.exchanged {
      return;
    }
    probe += u32(claim.old_value != 0u);
  }
}

// Where a placement is after the world has been laid out anew; NO_ID if it has gone.
fn movedPlacement(old: u32) -> u32 {
  var low = 0u;
  for (var high = cardPool.moveCount; high - low > 1u;) {
    let middle = (low + high) / 2u;
    if loadCardMove(cardPool.moves + middle * CARD_MOVE_WORDS).first <= old {
      low = middle;
    } else {
      high = middle;
    }
  }
  let span = loadCardMove(cardPool.moves + low * CARD_MOVE_WORDS);
  return select(NO_ID, span.destination + old - span.first, old - span.first < span.count);
}

// Changes whenever the card must be captured again.
fn lookOf(owner: u32) -> u32 {
  let slot = placementAt(owner).surface;
  return cardSurfaceAt(slot).version + loadCardMaterial(cardPool.materials + surfaceAt(slot).material * CARD_MATERIAL_WORDS).version;
}
`;

/** A thread a card: frees it, or indexes it and says how urgent it is. */
export const reviewCardsWgsl = /* wgsl */ `
const STEPS_PER_DOUBLING = 3.0;
// What multiplies the frames that a card has waited.
const LEAST_NEARNESS = 0.25;
const CHANGED_WEIGHT = 4.0;
const UNUSED_WEIGHT = 0.25;
const RECENT_FRAMES = 8u;

fn hashOfPose(placement: Placement) -> u32 {
  let sum = placement.translationHigh + 2.0 * placement.axisX + 3.0 * placement.axisY + 5.0 * placement.axisZ;
  return hashOfKey(vec4u(bitcast<vec3u>(sum), 0u));
}

fn urgencyOf(state: CardState, placed: PlacedCard, hasChanged: bool) -> u32 {
  if state.isLit == 0u {
    return TOP_URGENCY;
  }
  let middle = worldFromBox(placed.box, pointOnCard(placed, vec2f(CARD_STEPS / 2.0), 0.5));
  let nearness = max(illumination.focusRadius / remotenessOf(middle), LEAST_NEARNESS);
  let isUnused = illumination.frameIndex - state.lastUse > RECENT_FRAMES;
  let weight = nearness * select(1.0, CHANGED_WEIGHT, hasChanged) * select(1.0, UNUSED_WEIGHT, isUnused);
  let worth = f32(illumination.frameIndex - state.lastTurn) * weight / (LEAST_NEARNESS * UNUSED_WEIGHT);
  return min(u32(STEPS_PER_DOUBLING * log2(max(worth, 1.0))), TOP_URGENCY - 1u);
}

@compute @workgroup_size(SCHEDULE_THREADS)
fn reviewCards(@builtin(global_invocation_id) thread: vec3u) {
  let card = thread.x;
  var key = loadCardKey(keyAddress(card));
  var state = loadCardState(stateAddress(card));
  if atomicExchange(&cardLists[cardPool.uses + card], 0u) != 0u || state.isLit == 0u {
    state.lastUse = illumination.frameIndex;
  }
  let isShared = key.owner == SHARED_OWNER;
  var isKept = state.isLive != 0u && illumination.frameIndex - state.lastUse <= cardPool.lifetime;
  if isKept && !isShared && cardPool.moveCount > 0u {
    key.owner = movedPlacement(key.owner);
    isKept = key.owner != NO_ID;
  }
  var placed: PlacedCard;
  if isKept {
    placed = placeCard(views[0], key);
    isKept = placed.box.size.x > 0.0 && !(isShared && state.look != cardPool.sharedVersion);
  }
  if !isKept {
    storeCardState(stateAddress(card), CardState());
    atomicStore(&cardLists[cardPool.free + count(TALLY_FREE)], card);
    return;
  }
  var hasChanged = state.lightVersion != cardPool.lightVersion;
  if !isShared {
    let pose = hashOfPose(placementAt(key.owner));
    state.hasMoved |= u32(state.isLit != 0u && pose != state.pose);
    state.pose = pose;
    hasChanged |= state.hasMoved != 0u || state.look != lookOf(key.owner);
  }
  state.urgency = urgencyOf(state, placed, hasChanged);
  enrol(card, packCardKey(key), state);
}
`;

/** A thread a request. Rays made them in the frame before, and so in its layout. */
export const admitCardsWgsl = /* wgsl */ `
@compute @workgroup_size(SCHEDULE_THREADS)
fn admitCards(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x * REQUEST_WORDS;
  if atomicExchange(&cardLists[slot], 0u) == 0u {
    return;
  }
  var words: vec4u;
  for (var word = 0u; word < CARD_KEY_WORDS; word++) {
    words[word] = atomicLoad(&cardLists[slot + 1u + word]);
  }
  var key = unpackCardKey(words);
  if key.owner != SHARED_OWNER && cardPool.moveCount > 0u {
    key.owner = movedPlacement(key.owner);
    if key.owner == NO_ID {
      return;
    }
  }
  let place = count(TALLY_ASKED);
  let free = tallyOf(TALLY_FREE);
  if place >= free || !(boxOfOwner(views[0], key.owner).size.x > 0.0) {
    return;
  }
  var state: CardState;
  state.isLive = 1u;
  state.urgency = TOP_URGENCY;
  state.look = cardPool.sharedVersion;
  enrol(atomicLoad(&cardLists[cardPool.free + place]), packCardKey(key), state);
}
`;

/** A thread a card: gives it a turn if it is urgent enough, with a task and perhaps a capture. */
export const chooseCardsWgsl = /* wgsl */ `
// In turns. Links are measured again this often while anything moves, and seldom at rest.
const MOVING_SURVEY_PERIOD = 8u;
const RESTING_SURVEY_PERIOD = 48u;
// In turns, how often a card may be captured again for pages and tiles that have come.
const DETAIL_PERIOD = 8u;
// A placement that is stretched by more than this share has other normals.
const STRETCH_SLACK = 0.1;

fn getsTurn(urgency: u32) -> bool {
  var ahead = 0u;
  for (var above = urgency + 1u; above < URGENCY_STEPS; above++) {
    ahead += tallyOf(CARD_TALLIES_WORDS + above);
  }
  let isAmongAll = ahead + tallyOf(CARD_TALLIES_WORDS + urgency) <= cardPool.turnCount;
  return isAmongAll || (ahead < cardPool.turnCount && ahead + count(TALLY_TIED) < cardPool.turnCount);
}

fn nextTask(state: CardState, isShared: bool) -> u32 {
  if state.task == TASK_SOUND {
    return TASK_SURVEY;
  }
  let movingPeriod = select(MOVING_SURVEY_PERIOD, 1u, cardPool.isSettling != 0u);
  let period = select(RESTING_SURVEY_PERIOD, movingPeriod, state.shapeVersion != cardPool.shapeVersion);
  let isDue = state.task == TASK_NONE || state.turnsSinceSurvey >= period;
  return select(TASK_LIGHT, select(TASK_SURVEY, TASK_SOUND, isShared), isDue);
}

fn proportionsOf(lattice: Lattice) -> vec3f {
  return lattice.spacing / lattice.texel;
}

fn needsCapture(state: CardState, owner: u32, lattice: Lattice) -> bool {
  let isStretched = any(abs(proportionsOf(lattice) - state.proportions) > STRETCH_SLACK * state.proportions);
  let mayGainDetail = (state.lacksPages != 0u && state.pageVersion != cardPool.pageVersion) || (state.hasMaps != 0u && state.tileVersion != cardPool.tileVersion);
  return isStretched || state.look != lookOf(owner) || (mayGainDetail && (cardPool.isSettling != 0u || state.turns % DETAIL_PERIOD == 0u));
}

fn orderCapture(view: View, card: u32, owner: u32, placed: PlacedCard) {
  let axes = placed.box.axes;
  let extent = vec3f(placed.lattice.spacing.xy * f32(CARD_SIDE), placed.frame.top - placed.frame.bottom);
  let corner = worldFromBox(placed.box, pointOnCard(placed, vec2f(-0.5), 0.0));
  let index = claimPatch();
  patchViews[index] = viewOfPatch(view, index, PatchBox(corner, mat3x3f(axes[0] * extent.x, axes[1] * extent.y, axes[2] * extent.z)), owner, card);
}

@compute @workgroup_size(SCHEDULE_THREADS)
fn chooseCards(@builtin(global_invocation_id) thread: vec3u) {
  let card = thread.x;
  var state = loadCardState(stateAddress(card));
  if state.isLive == 0u || !getsTurn(state.urgency) {
    return;
  }
  atomicStore(&cardLists[cardPool.turns + count(TALLY_TURNS)], card + 1u);
  let key = loadCardKey(keyAddress(card));
  let placed = placeCard(views[0], key);
  if key.owner != SHARED_OWNER && needsCapture(state, key.owner, placed.lattice) {
    orderCapture(views[0], card, key.owner, placed);
    state.look = lookOf(key.owner);
    state.proportions = proportionsOf(placed.lattice);
    state.pageVersion = cardPool.pageVersion;
    state.tileVersion = cardPool.tileVersion;
  }
  state.isNew = u32(state.task == TASK_NONE);
  state.task = nextTask(state, key.owner == SHARED_OWNER);
  state.turnsSinceSurvey = select(0u, state.turnsSinceSurvey + 1u, state.task == TASK_LIGHT);
  state.shapeVersion = select(cardPool.shapeVersion, state.shapeVersion, state.task == TASK_LIGHT);
  state.turns++;
  state.lastTurn = illumination.frameIndex;
  storeCardState(stateAddress(card), state);
}
`;
