/** Filters the four texels around a point, leaving out those of other surfaces and other rooms. */
export const readCardWgsl = /* wgsl */ `
// In texels, how far a curved surface may stray from a texel's plane, and along a steep one.
const OFF_PLANE_TEXELS = 0.3;
const OFF_DEPTH_TEXELS = 2.5;
// The cosine between normals below which they are those of surfaces round a corner.
const LEAST_AGREEMENT = 0.3;
// A point that all its texels are walled off from gets this share of the dimmest indirect light.
const ENCLOSED_SHARE = 0.25;

// How well a card covers a point, from worst to best.
const COVER_NONE = 0u;
const COVER_ENCLOSED = 1u;
const COVER_DOUBTFUL = 2u;
const COVER_SURE = 3u;

// A hit in a card's box.
struct CardQuery {
  point: vec3f,
  normal: vec3f,
  error: f32,
  // The spacing that tolerances follow.
  texel: f32,
  // Whether the card is shared, and so does not show the hit's own surface.
  isShared: bool,
}

struct CardReading {
  light: CachedLight,
  cover: u32,
  // Whether something in front may hide the point from the card.
  isHidden: bool,
}

fn lightOfTexel(texel: CardTexel, card: u32) -> CachedLight {
  return CachedLight(albedoOfTexel(texel), unpackRadiance(texel.emission), unpackFineRadiance(texel.direct), unpackFineRadiance(texel.indirect), card);
}

fn addCachedLight(sum: CachedLight, light: CachedLight, weight: f32) -> CachedLight {
  return CachedLight(
    sum.albedo + weight * light.albedo,
    sum.emission + weight * light.emission,
    sum.direct + weight * light.direct,
    sum.indirect + weight * light.indirect,
    light.card);
}

// The ends of a texel's links span a diamond that no straight wall cuts. Links that met nothing
// may be far longer, and the point may be nearer by its error, which leaves a band of doubt.
fn coverByLinks(texel: CardTexel, steps: vec2f, errors: vec2f) -> u32 {
  let all = linksOf(texel);
  let links = max(select(all.xy, all.zw, steps < vec2f()), vec2f(1e-3));
  if dot(abs(steps) / links, vec2f(1.0)) <= 1.0 {
    return COVER_SURE;
  }
  let least = select(max(abs(steps) - errors, vec2f()) / links, vec2f(), links >= vec2f(LINK_TEXELS));
  return select(COVER_ENCLOSED, COVER_DOUBTFUL, least.x + least.y <= 1.0);
}

fn readCard(card: u32, placed: PlacedCard, query: CardQuery) -> CardReading {
  let spacing = placed.lattice.spacing.xy;
  let at = (query.point.xy - placed.frame.first) / spacing;
  let first = clamp(floor(at), vec2f(), vec2f(CARD_STEPS - 1.0));
  let blend = clamp(at - first, vec2f(1e-3), vec2f(1.0 - 1e-3));
  var reading: CardReading;
  var sum: CachedLight;
  var total = 0.0;
  var dimmest = 0.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let side = vec2f(vec2u(corner % 2u, corner / 2u));
    let place = first + side;
    let texel = loadCardTexel(texelAddress(card, u32(place.y) * CARD_SIDE + u32(place.x)));
    if ageOf(texel) == 0u {
      continue;
    }
    let offset = query.point - pointOnCard(placed, place, heightOfTexel(texel));
    let normal = normalOfTexel(texel);
    let tolerance = query.error + OFF_PLANE_TEXELS * query.texel + f32(texel.clearance) * CLEARANCE_STEP * placed.lattice.texel;
    let agrees = dot(normal, query.normal) > LEAST_AGREEMENT;
    let isOnPlane = abs(dot(offset, normal)) <= tolerance && abs(offset.z) <= query.error + OFF_DEPTH_TEXELS * query.texel;
    let isInFront = !(isOnPlane && agrees) && offset.z < -tolerance;
    reading.isHidden |= isInFront;
    if isInFront || !agrees {
      continue;
    }
    let cover = min(coverByLinks(texel, at - place, query.error / spacing), select(COVER_DOUBTFUL, COVER_SURE, isOnPlane || query.isShared));
    let light = lightOfTexel(texel, card);
    let brightness = luminanceOf(light.direct + light.indirect);
    if cover == COVER_SURE {
      let weights = mix(1.0 - blend, blend, side);
      sum = addCachedLight(sum, light, weights.x * weights.y);
      total += weights.x * weights.y;
    } else if cover > reading.cover || (cover == reading.cover && brightness < dimmest) {
      reading.light = light;
      dimmest = brightness;
    }
    reading.cover = max(reading.cover, cover);
  }
  if reading.cover == COVER_SURE {
    return CardReading(addCachedLight(CachedLight(), sum, 1.0 / total), COVER_SURE, false);
  }
  if reading.cover == COVER_ENCLOSED {
    reading.light.direct = vec3f();
    reading.light.indirect *= ENCLOSED_SHARE;
  }
  return reading;
}
`;

/** Finds the card of a hit, and asks for it if there is none yet. */
export const lookupWgsl = /* wgsl */ `
// A placement that is fewer texels long than this has no cards of its own.
const LEAST_TEXELS_ACROSS = 2.5;
const SHARED_COARSENESS = 2.0;
// Tolerances follow this share of the wanted spacing, where a small placement's texels are finer.
const LEAST_TEXEL_SHARE = 0.7;
// While a card is missing, so many levels are tried: the next coarser, the next finer, and so on.
const LEVELS_TRIED = 5;
// A hidden point is looked for in a thick slice first, which serves more of its neighbours.
const THICK_SLICE = 8u;

fn wantedTexelAt(position: vec3f) -> f32 {
  return remotenessOf(position) * cardPool.texelPerDistance;
}

// The next slice to try for a point that this one hides; the same if none would do better.
fn sliceBelow(placed: PlacedCard, slice: u32, query: CardQuery) -> u32 {
  const HEADROOM = 0.1;
  let depth = (placed.frame.top - query.point.z - query.error) / placed.lattice.texel * SLICES_PER_TEXEL - HEADROOM;
  let thin = u32(clamp(f32(slice) + depth, f32(slice), LAST_SLICE));
  let thick = thin - thin % THICK_SLICE;
  return select(thin, thick, thick > slice);
}

fn keyAt(owner: u32, side: u32, level: u32, lattice: Lattice, point: vec3f) -> CardKey {
  let cell = vec3u(clamp((point / lattice.spacing - LATTICE_PHASE) / CARD_STEPS, vec3f(), lattice.lastCell));
  return CardKey(owner, cell.x, side, level, cell.y, 0u, cell.z);
}

struct CardSearch {
  reading: CardReading,
  // Whether the right card is on its way.
  isPending: bool,
}

fn searchCards(owner: u32, ownerBox: CardBox, hit: WorldHit, wantedTexel: f32, mayAsk: bool) -> CardSearch {
  let side = sideFacing(ownerBox, hit.normal);
  let box = boxOfSide(ownerBox, side);
  let point = clamp(inverseOf(box.axes) * (hit.position - box.corner), vec3f(), box.size);
  let wantedLevel = clamp(i32(round(log2(maxComponent(box.size) / (CARD_STEPS * wantedTexel)))), 0, FINEST_CARD_LEVEL);
  var search: CardSearch;
  var slice = 0u;
  for (var attempt = 0; attempt < LEVELS_TRIED;) {
    let level = wantedLevel + select(attempt / 2, -(attempt + 1) / 2, attempt % 2 == 1);
    if level < 0 {
      attempt++;
      continue;
    }
    let lattice = latticeOf(box, u32(level));
    var key = keyAt(owner, side, u32(level), lattice, point);
    key.slice = slice;
    let card = findCard(packCardKey(key));
    if card == NO_CARD && attempt == 0 && mayAsk {
      askForCard(packCardKey(key));
    }
    if card == NO_CARD || loadCardState(stateAddress(card)).isLit == 0u {
      search.isPending = true;
      slice = 0u;
      attempt++;
      continue;
    }
    noteUse(card);
    let placed = PlacedCard(box, lattice, frameOf(lattice, key));
    let query = CardQuery(point, normalize(hit.normal * box.axes), hit.error, max(lattice.texel, LEAST_TEXEL_SHARE * wantedTexel), owner == SHARED_OWNER);
    let reading = readCard(card, placed, query);
    let deeper = select(slice, sliceBelow(placed, slice, query), reading.isHidden);
    if deeper == slice {
      search.reading = reading;
      break;
    }
    slice = deeper;
  }
  return search;
}

// A placement's own cards come first, unless it is small. The other kind stands in where those fail.
fn lookUpCards(view: View, hit: WorldHit, mayAsk: bool) -> CardReading {
  let wantedTexel = wantedTexelAt(hit.position);
  let ownBox = boxOfOwner(view, hit.placement);
  let isSmall = !(maxComponent(ownBox.size) >= LEAST_TEXELS_ACROSS * wantedTexel);
  var search: CardSearch;
  for (var choice = 0u; choice < 2u && search.reading.cover == COVER_NONE; choice++) {
    let isShared = (choice == 0u) == isSmall;
    var box = ownBox;
    if isShared {
      box = boxOfOwner(view, SHARED_OWNER);
    }
    if box.size.x > 0.0 {
      let asks = mayAsk && !search.isPending && (isShared || !isSmall);
      search = searchCards(select(hit.placement, SHARED_OWNER, isShared), box, hit, wantedTexel * select(1.0, SHARED_COARSENESS, isShared), asks);
    }
    if isShared {
      search.reading.light.card = NO_ID;
    }
  }
  return search.reading;
}
`;

/** Needs the scene's features. */
export const cachedLightWgsl = /* wgsl */ `
// A white material with maps takes its colour from those, and is seldom as bright as its factor.
const MAPPED_ALBEDO = 0.5;

// As far as the tables tell it, without a map or a vertex.
fn plainColorOf(placement: Placement, material: Material) -> vec3f {
  let isMapped = material.mapCount > 0u && all(material.baseColor.rgb == vec3f(1.0));
  var tint = instanceAttribute(placement, ATTRIBUTE_COLOR);
  if HAS_SPHERES && surfaceAt(placement.surface).isSphere != 0u {
    tint = sphereAttribute(placement, ATTRIBUTE_COLOR, vec2f());
  }
  return saturate(select(material.baseColor.rgb, vec3f(MAPPED_ALBEDO), isMapped) * select(vec3f(1.0), tint.rgb, material.isTinted != 0u));
}

fn plainLightOf(placement: Placement) -> CachedLight {
  let material = materialAt(surfaceAt(placement.surface).material);
  let color = plainColorOf(placement, material) * (1.0 - material.transmission);
  let isUnlit = material.isUnlit != 0u;
  return CachedLight(select(color, vec3f(), isUnlit), material.emissive + select(vec3f(), color, isUnlit), vec3f(), vec3f(), NO_ID);
}

fn cachedLightAt(view: View, hit: WorldHit) -> CachedLight {
  let reading = lookUpCards(view, hit, true);
  if reading.cover != COVER_NONE && reading.light.card != NO_ID {
    return reading.light;
  }
  let plain = plainLightOf(placementAt(hit.placement));
  return CachedLight(plain.albedo, plain.emission, reading.light.direct, reading.light.indirect, NO_ID);
}
`;
