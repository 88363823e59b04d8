/** Reads one texel of the finest resident page at a point, and says what it does to a receiver. */
export const shadowTapWgsl = /* wgsl */ `
// A caster and the view may each be drawn the caster's error away from the true surface.
const SHADOW_ERRORS_OF_BIAS = 2.0;
const SHADOW_TEXELS_OF_BIAS = 0.125;
// A plane that the light grazes more than this would pass by even far casters.
const SHADOW_STEEPEST_SLOPE = 64.0;
// The precision of a packed normal, and of a float.
const SHADOW_NORMAL_ERROR = 1.0 / 1024.0;
const SHADOW_POSITION_ERROR = 1.0 / 4194304.0;

// A receiver as one light sees it.
struct ShadowQuery {
  lightIndex: u32,
  light: ShadowLight,
  fromLight: vec3f,
  toLight: vec3f,
  // Of the receiver's plane, on the side that is lit.
  normal: vec3f,
  outwards: vec3f,
  positionError: f32,
  level: i32,
  noise: f32,
}

struct ShadowTap {
  share: vec3f,
  // Of what took the rest, above the receiver and towards the light; 0 if nothing did.
  height: f32,
  // Low where a missing page left only a far coarser one.
  weight: f32,
}

// Most taps fall in the page of the one before.
var<private> lastShadowKey: vec3u;
var<private> lastShadowEntry: ShadowEntry;

fn shadowWord(address: u32) -> u32 {
  return shadowMaps[address / 4u][address % 4u];
}

fn findShadowEntry(key: vec3u) -> ShadowEntry {
  var probe = firstShadowProbe(key);
  for (var tries = 0u; tries < SHADOW_MAX_PROBES; tries++) {
    let entry = loadShadowEntry(shadowSettings.directory + probe.slot * SHADOW_ENTRY_WORDS);
    if entry.fingerprint == probe.fingerprint || entry.fingerprint == 0u {
      return entry;
    }
    probe.slot = nextShadowSlot(probe.slot);
  }
  return ShadowEntry();
}

struct ShadowCaster {
  height: f32,
  // 1 if it is clear of the receiver's plane on the lit side, -1 if on the other; else 0.
  side: f32,
}

// Measuring from the receiver's plane needs no bias for slope, so shadows stay attached.
fn shadowCasterOf(query: ShadowQuery, place: ShadowPlace, entry: ShadowEntry, key: u32) -> ShadowCaster {
  if key == 0u {
    return ShadowCaster(0.0, -1.0);
  }
  let light = query.light;
  let nearness = nearnessOfShadowKey(key);
  let depth = select(1.0 / nearness, entry.depthShift - nearness, isSun(light));
  let offset = shadowPointAt(light, place, depth) - query.fromLight;
  let texel = powerOfTwo(place.page.level) * shadowSpreadAt(light, query.fromLight);
  let bias = texel * (SHADOW_ERRORS_OF_BIAS * errorOfShadowKey(key) + SHADOW_TEXELS_OF_BIAS) +
    maxComponent(abs(offset)) * SHADOW_NORMAL_ERROR + query.positionError;
  let clearance = dot(offset, query.normal);
  // In a crease, the texel beside the receiver shows the other wall, which does not shade it.
  let height = dot(offset, query.toLight);
  let isFarAbove = height > SHADOW_STEEPEST_SLOPE * (length(offset - height * query.toLight) + texel / 2.0);
  return ShadowCaster(height, select(f32(clearance > bias && height > texel) - f32(clearance < -bias), 1.0, isFarAbove));
}

fn readShadowTexel(query: ShadowQuery, place: ShadowPlace, entry: ShadowEntry, leastHeight: f32) -> ShadowTap {
  let texel = vec2u(place.inPage);
  let center = ShadowPlace(place.page, vec2f(texel) + 0.5);
  let address = entry.texels + texel.y * SHADOW_PAGE_SIZE + texel.x;
  let opaque = shadowCasterOf(query, center, entry, shadowWord(address));
  if opaque.side > 0.0 && opaque.height > leastHeight {
    return ShadowTap(vec3f(), opaque.height, 1.0);
  }
  if HAS_TRANSLUCENCY {
    let key = shadowWord(address + SHADOW_PLANE_FIRST_SHEER * SHADOW_PLANE_WORDS);
    let sheer = shadowCasterOf(query, center, entry, select(0u, withSheerShare(key, 0.0), key != 0u));
    if sheer.side > 0.0 && sheer.height > leastHeight {
      var share = unpackPassingShare(shadowWord(address + SHADOW_PLANE_ABSORBED * SHADOW_PLANE_WORDS));
      // A receiver in front of the opaque surface may be one of the sheer casters: only the first counts.
      if opaque.side < 0.0 {
        let tint = max(share, vec3f(1.0 / f32(SHADOW_ABSORBED_STEPS)));
        share = saturate(tint * sheerShareOfKey(key) / greyOfShare(tint));
      }
      return ShadowTap(share, sheer.height, 1.0);
    }
  }
  return ShadowTap(vec3f(1.0), 0.0, 1.0);
}

// Casters no more than \`leastHeight\` above the receiver are passed over.
fn tapShadow(query: ShadowQuery, wantedLevel: i32, fromLight: vec3f, leastHeight: f32) -> ShadowTap {
  for (var level = wantedLevel; level <= query.light.coarsestLevel; level++) {
    let place = shadowPlaceOf(query.lightIndex, query.light, level, fromLight);
    let key = keyOfShadowPage(place.page);
    if any(key != lastShadowKey) {
      lastShadowKey = key;
      lastShadowEntry = findShadowEntry(key);
    }
    if lastShadowEntry.texels != 0u {
      var tap = readShadowTexel(query, place, lastShadowEntry, leastHeight);
      tap.weight = powerOfTwo(-2 * max(level - wantedLevel - 1, 0));
      return tap;
    }
  }
  return ShadowTap(vec3f(1.0), 0.0, 1e-24);
}
`;

/**
 * The share of a light that reaches a point. After Fernando, "Percentage-Closer Soft Shadows", 2005:
 * it finds how high the casters are, and tests where rays to points of the light pass that height.
 */
export const shadowFilterWgsl = /* wgsl */ `
const SHADOW_GOLDEN_RATIO = 0.618033989;
// A penumbra that reaches fewer texels than this is not worth filtering.
const SHADOW_LEAST_PENUMBRA = 0.75;
// Wider ones are read from a level on which they reach between this many texels and twice as many.
const SHADOW_FILTER_TEXELS = 6.0;
const SHADOW_SEARCH_TAPS_PER_OCTAVE = 4.0;
const SHADOW_MOST_SEARCH_TAPS = 32.0;
const SHADOW_FILTER_TAPS_PER_TEXEL = 6.0;
const SHADOW_MOST_FILTER_TAPS = 32.0;
// Nearer to a local light than this share of the way, rays spread over all of its cube.
const SHADOW_FARTHEST_SHARE = 0.8;
// A caster can meet a ray only if it is at least this share of the ray's height there.
const SHADOW_HEIGHT_SLACK = 0.5;
// In texels: how far out of a crease it is looked for, and how high a caster there may be.
const SHADOW_CREASE_OFFSET = 2.0;
const SHADOW_CREASE_HEIGHT = 8.0;
// From this coarseness, a light's size is ignored.
const SHADOW_HARD_COARSENESS = 2.0;

// The rays from a receiver to a light. They reach \`toLight + sides * point\` for each unit of height.
struct ShadowCone {
  sides: mat2x3f,
  slope: f32,
  // 0 for a sun.
  perDistance: f32,
  // No caster is higher.
  top: f32,
  texel: f32,
}

fn heightOfSceneTop(query: ShadowQuery) -> f32 {
  let toSides = sign(query.toLight) * (shadowSettings.sceneHalfSize * sign(query.toLight) + shadowSettings.sceneCenter - query.fromLight);
  let heights = select(vec3f(-3e38), -toSides / max(abs(query.toLight), vec3f(1e-6)), query.toLight != vec3f());
  return -maxComponent(heights);
}

fn shadowConeOf(query: ShadowQuery) -> ShadowCone {
  let light = query.light;
  let texel = powerOfTwo(query.level) * shadowSpreadAt(light, query.fromLight);
  if isSun(light) {
    return ShadowCone(mat2x3f(light.right, light.up) * light.radius, light.radius, 0.0, heightOfSceneTop(query), texel);
  }
  let distance = max(dot(-query.fromLight, query.toLight), 1e-30);
  var sides = mat2x3f(light.right, light.up);
  if light.kind != SHADOW_KIND_QUAD {
    let frame = tangentsAround(query.toLight);
    sides = mat2x3f(frame[0], frame[1]) * light.radius;
  }
  return ShadowCone(sides * (1.0 / distance), light.radius / distance, 1.0 / distance, SHADOW_FARTHEST_SHARE * distance, texel);
}

// How many of the receiver's texels the cone's rim is from its axis, at a height.
fn penumbraAt(cone: ShadowCone, height: f32) -> f32 {
  return cone.slope * height / (1.0 - height * cone.perDistance) / cone.texel;
}

fn heightOfPenumbra(cone: ShadowCone, texels: f32) -> f32 {
  let width = texels * cone.texel;
  return width / (cone.slope + width * cone.perDistance);
}

fn levelForPenumbra(query: ShadowQuery, texels: f32) -> i32 {
  return min(query.level + i32(log2(max(texels / SHADOW_FILTER_TEXELS, 1.0))), query.light.coarsestLevel);
}

fn onUnitCircle(turns: f32) -> vec2f {
  let angle = 2.0 * PI * fract(turns);
  return vec2f(cos(angle), sin(angle));
}

// Their mean, or 0 if there are none. Taps spiral out along the cone's rim, as many to each octave,
// so that a caster at the receiver's feet is found as surely as a far one.
fn heightOfCasters(query: ShadowQuery, cone: ShadowCone) -> f32 {
  let octaves = log2(penumbraAt(cone, cone.top) / SHADOW_LEAST_PENUMBRA);
  let count = min(ceil(octaves * SHADOW_SEARCH_TAPS_PER_OCTAVE), SHADOW_MOST_SEARCH_TAPS);
  var sum = vec2f();
  for (var index = 0.0; index <= count; index += 1.0) {
    let texels = SHADOW_LEAST_PENUMBRA * exp2(octaves * (index - query.noise) / count);
    let height = heightOfPenumbra(cone, texels);
    let ray = query.toLight + cone.sides * onUnitCircle(index * SHADOW_GOLDEN_RATIO + query.noise);
    let tap = tapShadow(query, levelForPenumbra(query, texels), query.fromLight + height * ray, SHADOW_HEIGHT_SLACK * height);
    sum += vec2f(min(tap.height, cone.top), f32(tap.height > 0.0)) * tap.weight;
  }
  return sum.x / max(sum.y, 1e-30);
}

// Where a tap is from the receiver, and its weight.
fn softShadowTap(query: ShadowQuery, cone: ShadowCone, height: f32, index: f32, count: f32) -> vec4f {
  let lattice = vec2f((index + fract(7.0 * query.noise)) / count, fract(index * SHADOW_GOLDEN_RATIO + query.noise));
  let point = select(sqrt(lattice.x) * onUnitCircle(lattice.y), 2.0 * lattice - 1.0, query.light.kind == SHADOW_KIND_QUAD);
  let ray = query.toLight + cone.sides * point;
  // Both cosines over the squared distance, less what all points of the light share.
  let squared = dot(ray, ray);
  return vec4f(height * ray, max(dot(ray, query.normal), 1e-3) / (squared * squared));
}

// The same for one of the four texels that a bilinear filter blends.
fn hardShadowTap(query: ShadowQuery, cone: ShadowCone, blend: vec2f, index: u32) -> vec4f {
  let corner = vec2f(vec2u(index % 2u, index / 2u));
  let weights = mix(1.0 - blend, blend, corner);
  let axes = shadowAxesOf(query.light, shadowFaceOf(query.light, query.fromLight));
  return vec4f(axes * vec3f((corner - blend) * cone.texel, 0.0), weights.x * weights.y);
}

fn filterShadow(query: ShadowQuery, cone: ShadowCone, height: f32) -> vec3f {
  let texels = penumbraAt(cone, height);
  let isSoft = texels >= SHADOW_LEAST_PENUMBRA;
  let count = select(4.0, min(ceil((texels + 1.0) * SHADOW_FILTER_TAPS_PER_TEXEL), SHADOW_MOST_FILTER_TAPS), isSoft);
  let level = levelForPenumbra(query, texels);
  let blend = fract(shadowPlaceOf(query.lightIndex, query.light, query.level, query.fromLight).inPage - 0.5);
  var sum = vec4f();
  // At the foot of a wall, a filter reaches the light behind it. A first tap, out of the crease, looks for such a wall.
  for (var index = -1.0; index < count; index += 1.0) {
    var offset = vec4f(query.outwards * (SHADOW_CREASE_OFFSET * cone.texel), 0.0);
    var leastHeight = dot(offset.xyz, query.toLight) + cone.texel / 4.0;
    if index >= 0.0 && isSoft {
      offset = softShadowTap(query, cone, height, index, count);
      leastHeight = SHADOW_HEIGHT_SLACK * height;
    } else if index >= 0.0 {
      offset = hardShadowTap(query, cone, blend, u32(index));
      leastHeight = 0.0;
    }
    let tap = tapShadow(query, select(level, query.level, index < 0.0), query.fromLight + offset.xyz, leastHeight);
    if index < 0.0 && tap.height > 0.0 && tap.height < SHADOW_CREASE_HEIGHT * cone.texel && all(tap.share == vec3f()) {
      return vec3f();
    }
    sum += vec4f(tap.share, 1.0) * (tap.weight * offset.w);
  }
  return sum.rgb / max(sum.w, 1e-36);
}

fn shadowQueryOf(lightIndex: u32, light: ShadowLight, receiver: ShadowReceiver) -> ShadowQuery {
  let fromLight = receiverFromLight(light, receiver);
  let toLight = select(normalizeOr(-fromLight, light.forward), -light.forward, isSun(light));
  // Light comes through the receiver only if none of it is above the viewer's side.
  let slope = light.radius / shadowSpreadAt(light, fromLight);
  let side = signNotZero(dot(receiver.faceNormal, toLight) + slope * 0.5);
  let normal = select(receiver.faceNormal * side, toLight, all(receiver.faceNormal == vec3f()));
  let positionError = SHADOW_POSITION_ERROR * maxComponent(max(abs(receiver.position), abs(fromLight)));
  let level = wantedShadowLevel(light, receiver, fromLight) + i32(shadowWord(SHADOW_COARSENING_WORD));
  return ShadowQuery(lightIndex, light, fromLight, toLight, normal, receiver.outwards, positionError, min(level, light.coarsestLevel), receiver.noise);
}

fn unshadowedShare(lightIndex: u32, receiver: ShadowReceiver) -> vec3f {
  if lightIndex >= shadowSettings.lightCount {
    return vec3f(1.0);
  }
  let light = shadowLightAt(lightIndex);
  if light.kind == SHADOW_KIND_NONE {
    return vec3f(1.0);
  }
  let query = shadowQueryOf(lightIndex, light, receiver);
  let cone = shadowConeOf(query);
  var height = 0.0;
  let isWide = penumbraAt(cone, cone.top) > SHADOW_LEAST_PENUMBRA && receiver.coarseness < SHADOW_HARD_COARSENESS;
  if (HAS_SUN_DISCS || HAS_AREA_LIGHTS) && isWide {
    height = heightOfCasters(query, cone);
  }
  return filterShadow(query, cone, height);
}
`;
