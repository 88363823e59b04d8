/** Reads one texel of the finest resident page at a point, and says what it does to a receiver. */
export const shadowTapWgsl = /* wgsl */ `
// Beyond the errors of levels of detail: what snapping and the curve between texels need.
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
  positionError: f32,
  // How far the view may have drawn it from its true surface.
  viewError: f32,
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

fn shadowEntryOf(page: ShadowPage) -> ShadowEntry {
  let key = keyOfShadowPage(page);
  if any(key != lastShadowKey) {
    lastShadowKey = key;
    lastShadowEntry = findShadowEntry(key);
  }
  return lastShadowEntry;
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
  let ownError = texel * errorOfShadowKey(key);
  let viewError = select(min(ownError, query.viewError), query.viewError, (key & SHADOW_COARSER_BIT) != 0u);
  let rounding = maxComponent(abs(offset)) * SHADOW_NORMAL_ERROR + query.positionError;
  let bias = ownError + viewError + texel * SHADOW_TEXELS_OF_BIAS + rounding;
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
    let entry = shadowEntryOf(place.page);
    if entry.texels != 0u {
      var tap = readShadowTexel(query, place, entry, leastHeight);
      tap.weight = powerOfTwo(-2 * max(level - wantedLevel - 1, 0));
      return tap;
    }
  }
  return ShadowTap(vec3f(1.0), 0.0, 1e-24);
}
`;
