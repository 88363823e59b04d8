/**
 * The share of a light that reaches a point. After Fernando, "Percentage-Closer Soft Shadows", 2005:
 * it first finds how high the casters are. Rays to points of the light then step through the map
 * between those heights, so that each caster gets a penumbra of its own width.
 */
export const shadowFilterWgsl = /* wgsl */ `
const SHADOW_GOLDEN_RATIO = 0.618033989;
// A penumbra that reaches fewer texels than this is not worth filtering.
const SHADOW_LEAST_PENUMBRA = 0.75;
// Wider ones are read from a level on which they reach between this many texels and twice as many.
const SHADOW_FILTER_TEXELS = 6.0;
const SHADOW_SEARCH_TAPS_PER_OCTAVE = 4.0;
const SHADOW_MOST_SEARCH_TAPS = 32.0;
const SHADOW_RAYS_PER_TEXEL = 6.0;
const SHADOW_MOST_RAYS = 24.0;
const SHADOW_RAY_STEPS = 4u;
const SHADOW_LEAST_STEP = 1.3;
// The map shows no backs. A caster is taken to reach down to its height over this.
const SHADOW_THICKNESS = 2.0;
const SHADOW_LOWEST_START = 0.65;
// Nearer to a local light than this share of the way, rays spread over all of its cube.
const SHADOW_FARTHEST_SHARE = 0.8;
// A caster can meet a ray only if it is at least this share of the ray's height there.
const SHADOW_HEIGHT_SLACK = 0.5;
// In texels: how far out of a crease it is looked for, and how high a caster there may be.
const SHADOW_CREASE_OFFSET = 2.5;
const SHADOW_CREASE_HEIGHT = 12.0;
// A light wider than this may shine past the wall.
const SHADOW_WIDE_SLOPE = 0.1;
// From this coarseness, one tap will do.
const SHADOW_UNFILTERED_COARSENESS = 1.0;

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
  let heights = select(vec3f(3e38), toSides / max(abs(query.toLight), vec3f(1e-6)), query.toLight != vec3f());
  return minComponent(heights);
}

fn shadowConeOf(query: ShadowQuery, texel: f32) -> ShadowCone {
  let light = query.light;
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

// The least and the greatest, which is 0 if there are none.
// Taps spiral out along the cone's rim, as many to each octave,
// so that a caster at the receiver's feet is found as surely as a far one.
fn heightsOfCasters(query: ShadowQuery, cone: ShadowCone) -> vec2f {
  let octaves = log2(penumbraAt(cone, cone.top) / SHADOW_LEAST_PENUMBRA);
  let count = min(ceil(octaves * SHADOW_SEARCH_TAPS_PER_OCTAVE), SHADOW_MOST_SEARCH_TAPS);
  var heights = vec2f(cone.top, 0.0);
  for (var index = 0.0; index <= count; index += 1.0) {
    let texels = SHADOW_LEAST_PENUMBRA * exp2(octaves * (index - query.noise) / count);
    let height = heightOfPenumbra(cone, texels);
    let ray = query.toLight + cone.sides * onUnitCircle(index * SHADOW_GOLDEN_RATIO + query.noise);
    let tap = tapShadow(query, levelForPenumbra(query, texels), query.fromLight + height * ray, SHADOW_HEIGHT_SLACK * height);
    if tap.height > 0.0 && tap.weight == 1.0 {
      heights = vec2f(min(heights.x, tap.height), max(heights.y, min(tap.height, cone.top)));
    }
  }
  return heights;
}

// A ray that finds itself under a caster goes straight to that caster's height, to see if it is
// still there. One that finds none goes on by \`growth\`.
fn traceShadowRay(query: ShadowQuery, cone: ShadowCone, ray: vec3f, heights: vec2f, growth: f32) -> ShadowTap {
  // A caster whose front spans a range of heights has a body that reaches as far below them.
  var height = heights.x * max(heights.x / heights.y, SHADOW_LOWEST_START);
  var leastHeight = SHADOW_HEIGHT_SLACK * height;
  var weight = 1.0;
  for (var step = 0u; step < SHADOW_RAY_STEPS; step++) {
    let tap = tapShadow(query, levelForPenumbra(query, penumbraAt(cone, height)), query.fromLight + height * ray, leastHeight);
    let found = min(tap.height, cone.top);
    if found > 0.0 && (found < SHADOW_THICKNESS * height || step + 1u == SHADOW_RAY_STEPS) {
      return tap;
    }
    weight = min(weight, tap.weight);
    if found == 0.0 && height * SHADOW_LEAST_STEP > heights.y {
      break;
    }
    leastHeight = height;
    height = select(min(height * growth, heights.y), found, found > 0.0);
  }
  return ShadowTap(vec3f(1.0), 0.0, weight);
}

fn softShadow(query: ShadowQuery, cone: ShadowCone, heights: vec2f) -> vec3f {
  let count = min(ceil((penumbraAt(cone, heights.y) + 1.0) * SHADOW_RAYS_PER_TEXEL), SHADOW_MOST_RAYS);
  let growth = max(pow(heights.y / heights.x, 1.0 / f32(SHADOW_RAY_STEPS - 1u)), SHADOW_LEAST_STEP);
  var sum = vec4f();
  for (var index = 0.0; index < count; index += 1.0) {
    let lattice = vec2f((index + fract(7.0 * query.noise)) / count, fract(index * SHADOW_GOLDEN_RATIO + query.noise));
    let point = select(sqrt(lattice.x) * onUnitCircle(lattice.y), 2.0 * lattice - 1.0, query.light.kind == SHADOW_KIND_QUAD);
    let ray = query.toLight + cone.sides * point;
    // Both cosines over the squared distance, less what all points of the light share.
    let squared = dot(ray, ray);
    let weight = max(dot(ray, query.normal), 1e-3) / (squared * squared);
    let tap = traceShadowRay(query, cone, ray, heights, growth);
    sum += vec4f(tap.share, 1.0) * (tap.weight * weight);
  }
  return sum.rgb / max(sum.w, 1e-36);
}

// Blends the four texels around the receiver. Mostly they are in one page, which is then found once.
fn hardShadow(query: ShadowQuery, texel: f32) -> vec3f {
  let place = shadowPlaceOf(query.lightIndex, query.light, query.level, query.fromLight);
  let entry = shadowEntryOf(place.page);
  let first = floor(place.inPage - 0.5);
  let blend = place.inPage - 0.5 - first;
  let isInPage = entry.texels != 0u && all(first >= vec2f()) && all(first < vec2f(SHADOW_PAGE_SIDE - 1.0));
  var sum = vec4f();
  for (var index = 0u; index < 4u; index++) {
    let corner = vec2f(vec2u(index % 2u, index / 2u));
    let weights = mix(1.0 - blend, blend, corner);
    var tap: ShadowTap;
    if isInPage {
      tap = readShadowTexel(query, ShadowPlace(place.page, first + corner), entry, 0.0);
    } else {
      let axes = shadowAxesOf(query.light, place.page.face);
      tap = tapShadow(query, query.level, query.fromLight + axes * vec3f((corner - blend) * texel, 0.0), 0.0);
    }
    sum += vec4f(tap.share, 1.0) * (tap.weight * weights.x * weights.y);
  }
  return sum.rgb / max(sum.w, 1e-36);
}

fn filteredShadow(query: ShadowQuery, texel: f32) -> vec3f {
  if HAS_SUN_DISCS || HAS_AREA_LIGHTS {
    let cone = shadowConeOf(query, texel);
    if penumbraAt(cone, cone.top) > SHADOW_LEAST_PENUMBRA {
      let heights = heightsOfCasters(query, cone);
      if penumbraAt(cone, heights.y) > SHADOW_LEAST_PENUMBRA {
        return softShadow(query, cone, heights);
      }
    }
  }
  return hardShadow(query, texel);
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
  let viewError = shadowSettings.viewError * receiver.footprint;
  // Lights that are summed must not share their noise.
  let noise = fract(receiver.noise + f32(lightIndex % 1024u) * SHADOW_GOLDEN_RATIO);
  return ShadowQuery(lightIndex, light, fromLight, toLight, normal, positionError, viewError, min(level, light.coarsestLevel), noise);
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
  let texel = powerOfTwo(query.level) * shadowSpreadAt(light, query.fromLight);

  let isFiltered = receiver.coarseness < SHADOW_UNFILTERED_COARSENESS;
  var filtered = vec3f(1.0);
  if isFiltered {
    filtered = filteredShadow(query, texel);
    if all(filtered == vec3f()) || light.radius >= SHADOW_WIDE_SLOPE * shadowSpreadAt(light, query.fromLight) {
      return filtered;
    }
  }

  // At the foot of a wall, a filter reaches the light behind it, so one tap looks for such a wall
  // from out of the crease. For a light that matters little that is the only tap, and is dithered.
  let dither = fract(query.noise * vec3f(1.0, 7.0, 19.0)) - 0.5;
  let offset = texel * select(dither + receiver.outwards / 2.0, receiver.outwards * SHADOW_CREASE_OFFSET, isFiltered);
  // Its offset already clears this much of the view's error.
  var lifted = query;
  lifted.viewError = clamp(query.viewError - dot(offset, query.normal), 0.0, query.viewError);
  let tap = tapShadow(lifted, query.level, query.fromLight + offset, dot(offset, query.toLight) + texel / 4.0);
  let isInCrease = all(tap.share == vec3f()) && tap.height < SHADOW_CREASE_HEIGHT * texel;
  return select(filtered, tap.share, isInCrease || !isFiltered);
}
`;
