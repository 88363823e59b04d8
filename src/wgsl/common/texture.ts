/** Where tiles are in their levels, and slots in the pool. */
export const tileSlotWgsl = /* wgsl */ `
fn tileCountsOf(levelSize: vec2u) -> vec2u {
  return (levelSize + TILE_SIZE - 1u) / TILE_SIZE;
}

fn tileIndexOf(tile: vec2u, levelSize: vec2u) -> u32 {
  return tile.y * tileCountsOf(levelSize).x + tile.x;
}

// Where a level's texel lies in the pool, if its tile is in this slot: x, y and layer.
fn placeInPool(slot: u32, texel: vec2u) -> vec3u {
  let row = slot / SLOTS_ACROSS;
  return vec3u(vec2u(slot, row) % SLOTS_ACROSS * TILE_SIZE + texel % TILE_SIZE, row / SLOTS_ACROSS);
}
`;

/**
 * Samples images that lie in a pool of tiles, so that any number of any size take the same bindings.
 * Tiles have no borders: the few footprints that cross one, or wrap, are blended by hand.
 */
export const textureWgsl = /* wgsl */ `
const MAX_ANISOTROPY = 8.0;
// So much of a tap is not worth taking.
const UNSEEN_ANISOTROPY = 0.25;
// As in hardware, so that rounding in a derivative brings in no second level.
const LEVEL_FRACTIONS = 256.0;
const MOST_MAGNIFIED_LEVEL = -8.0;
// Over one pixel. More is as blurred, and at the horizon would overflow.
const LARGEST_CHANGE = 16.0;

// A texture coordinate, and how it changes over one pixel.
struct Coordinate {
  uv: vec2f,
  perX: vec2f,
  perY: vec2f,
}

// What a pixel covers of an image: an ellipse's longer axis, which spans so many texels, and the
// level that suits its width, negative where texels are magnified.
struct Footprint {
  uv: vec2f,
  axis: vec2f,
  span: f32,
  level: f32,
}

struct ImageLevel {
  size: vec2u,
  firstTile: u32,
  tailX: u32,
}

fn meanColorOf(map: Map) -> vec4f {
  return bitcast<vec4f>(tables[map.image / 4u]);
}

fn levelOf(map: Map, level: u32) -> ImageLevel {
  let entry = unpackLevelEntry(vec4u(sceneWord(map.image + MEAN_WORDS + level)));
  return ImageLevel(max(map.size >> vec2u(level), vec2u(1u)), entry.firstTile, entry.tailX);
}

fn tileEntryAt(map: Map, level: ImageLevel, texel: vec2u) -> TileEntry {
  let tile = level.firstTile + tileIndexOf(texel / TILE_SIZE, level.size);
  return unpackTileEntry(vec4u(sceneWord(map.image + MEAN_WORDS + map.levelCount + tile)));
}

// Into 0 to 1, which leaves a mirrored image as if it were clamped.
fn wrapAxis(value: f32, mode: u32) -> f32 {
  switch mode {
    case WRAP_REPEAT: { return fract(value); }
    case WRAP_MIRROR_REPEAT: { return abs(value - 2.0 * round(value / 2.0)); }
    default: { return saturate(value); }
  }
}

fn wrapCoordinate(map: Map, uv: vec2f) -> vec2f {
  return vec2f(wrapAxis(uv.x, map.wrapU), wrapAxis(uv.y, map.wrapV));
}

fn repeatsOf(map: Map) -> vec2<bool> {
  return vec2u(map.wrapU, map.wrapV) == vec2u(WRAP_REPEAT);
}

// For a texel that is at most one outside the level.
fn wrapTexel(map: Map, level: ImageLevel, texel: vec2i) -> vec2u {
  let last = vec2i(level.size) - 1;
  let clamped = clamp(texel, vec2i(), last);
  return vec2u(select(clamped, last - clamped, repeatsOf(map) & (clamped != texel)));
}

fn readHalves(slot: u32, texel: vec2u) -> vec2f {
  let place = placeInPool(slot, texel);
  return unpack2x16float(pack4x8unorm(textureLoad(unormTiles, place.xy, place.z, 0)));
}

// Blends a texel with those to its right and below, all in one tile. Floats cannot be blended.
fn readPool(encoding: u32, entry: TileEntry, texel: vec2u, blend: vec2f) -> vec4f {
  if encoding == ENCODING_FLOAT {
    return vec4f(readHalves(entry.slot, texel), readHalves(entry.secondSlot, texel));
  }
  let place = placeInPool(entry.slot, texel);
  let uv = (vec2f(place.xy) + 0.5 + blend) / vec2f(textureDimensions(unormTiles));
  if encoding == ENCODING_SRGB {
    return textureSampleLevel(srgbTiles, tileSampler, uv, place.z, 0.0);
  }
  return textureSampleLevel(unormTiles, tileSampler, uv, place.z, 0.0);
}

// Returns false if a texel that it needs is not resident.
fn sampleLevel(map: Map, level: ImageLevel, wrapped: vec2f, value: ptr<function, vec4f>) -> bool {
  let isNearest = map.isNearest != 0u;
  let position = wrapped * vec2f(level.size) - select(0.5, 0.0, isNearest);
  let blend = select(position - floor(position), vec2f(), isNearest);
  let first = wrapTexel(map, level, vec2i(floor(position)));
  let last = wrapTexel(map, level, vec2i(floor(position)) + 1);
  let isInOneTile = all(last == first + 1u) && all(last % TILE_SIZE != vec2u());
  let isOneRead = isNearest || (isInOneTile && map.encoding != ENCODING_FLOAT);

  *value = vec4f();
  for (var corner = 0u; corner < select(4u, 1u, isOneRead); corner++) {
    let isLast = vec2u(corner % 2u, corner / 2u) == vec2u(1u);
    let weights = select(1.0 - blend, blend, isLast);
    let texel = select(first, last, isLast);
    let entry = tileEntryAt(map, level, texel);
    if entry.slot == NO_SLOT {
      return false;
    }
    let read = readPool(map.encoding, entry, texel + vec2u(level.tailX, 0u), select(vec2f(), blend, isOneRead));
    *value += read * select(weights.x * weights.y, 1.0, isOneRead);
  }
  return true;
}

// From this level or, failing that, the finest coarser one that is resident.
fn sampleResident(map: Map, wantedLevel: u32, wrapped: vec2f) -> vec4f {
  var value: vec4f;
  for (var level = wantedLevel; level < map.levelCount; level++) {
    if sampleLevel(map, levelOf(map, level), wrapped, &value) {
      return value;
    }
  }
  return meanColorOf(map);
}

// The axes of the ellipse that a pixel covers, from the eigenvalues of its matrix (Heckbert 1989).
fn footprintOf(map: Map, at: Coordinate) -> Footprint {
  let size = vec2f(map.size);
  let perX = clamp(at.perX, vec2f(-LARGEST_CHANGE), vec2f(LARGEST_CHANGE)) * size;
  let perY = clamp(at.perY, vec2f(-LARGEST_CHANGE), vec2f(LARGEST_CHANGE)) * size;
  let diagonal = perX * perX + perY * perY;
  let across = perX.x * perX.y + perY.x * perY.y;
  let skew = (diagonal.x - diagonal.y) / 2.0;
  let spread = length(vec2f(skew, across));
  let longer = max(sqrt((diagonal.x + diagonal.y) / 2.0 + spread), exp2(MOST_MAGNIFIED_LEVEL));
  let shorter = abs(perX.x * perY.y - perX.y * perY.x) / longer;
  let direction = select(vec2f(across, spread - skew), vec2f(spread + skew, across), skew > 0.0);

  let axis = normalizeOr(vec3f(direction, 0.0), vec3f()).xy * longer / size;
  // The level must not depend on the number of taps, whose steps would show as seams.
  let level = round(log2(max(shorter, longer / MAX_ANISOTROPY)) * LEVEL_FRACTIONS) / LEVEL_FRACTIONS;
  return Footprint(at.uv, axis, longer, min(level, f32(map.levelCount - 1u)));
}

// A full pool coarsens all images alike, but none past the levels that share its last tile.
fn biasedLevel(map: Map, level: f32) -> f32 {
  let tailLevel = f32(map.levelCount - 1u) - log2(f32(TILE_SIZE / 2u));
  return max(max(level, min(level + streaming.levelBias, tailLevel)), 0.0);
}

fn sampleImage(map: Map, footprint: Footprint) -> vec4f {
  let level = biasedLevel(map, footprint.level);
  let coarserShare = fract(level);
  let anisotropy = max(footprint.span / exp2(level), 1.0);
  let taps = min(ceil(anisotropy - UNSEEN_ANISOTROPY), MAX_ANISOTROPY);
  // The outer taps part gradually, and end where the footprint does.
  let stride = footprint.axis * (1.0 - 1.0 / anisotropy) / max(taps - 1.0, 1.0);
  var sum = vec4f();
  for (var tap = 0.0; tap < taps; tap += 1.0) {
    let wrapped = wrapCoordinate(map, footprint.uv + stride * (tap - (taps - 1.0) / 2.0));
    for (var coarser = 0u; coarser < select(1u, 2u, coarserShare > 0.0); coarser++) {
      let share = select(1.0 - coarserShare, coarserShare, coarser == 1u);
      sum += share * sampleResident(map, u32(level) + coarser, wrapped);
    }
  }
  return sum / taps;
}
`;

/** Asks for the tiles under a footprint, resident or not. Needs the binding `tileRequests`. */
export const tileRequestWgsl = /* wgsl */ `
// Texels around the taps, for the filter's reach on this level and on the next few.
const REQUEST_MARGIN = 4.0;

fn requestTiles(map: Map, footprint: Footprint) {
  if streaming.wantsRequests == 0u {
    return;
  }
  let index = u32(max(footprint.level, 0.0));
  // The bias at which this level would no longer be sampled.
  let urgency = u32(ceil((f32(index + 1u) - footprint.level) * f32(STEPS_PER_LEVEL)));
  let level = levelOf(map, index);
  let size = vec2f(level.size);
  let counts = vec2i(tileCountsOf(level.size));
  let centre = wrapCoordinate(map, footprint.uv) * size;
  let reach = abs(footprint.axis) * size / 2.0 + REQUEST_MARGIN;

  // A repeating image's tiles are counted on past its edges, where the last may be narrow.
  let wrapsLow = repeatsOf(map) & (centre < reach);
  let wrapsHigh = repeatsOf(map) & (centre + reach >= size);
  let low = select(centre - reach, centre - reach + size, wrapsLow);
  // Clamped as integers, so that the loops end even where a coordinate has overflowed.
  let lastTexel = vec2i(level.size) - 1;
  let first = clamp(vec2i(low), vec2i(), lastTexel) / i32(TILE_SIZE) - select(vec2i(), counts, wrapsLow);
  let last = select(min(vec2i(centre + reach), lastTexel) / i32(TILE_SIZE), counts, wrapsHigh);
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let counted = vec2i(x, y);
      let tile = counted + counts * (vec2i(counted < vec2i()) - vec2i(counted >= counts));
      let request = &tileRequests[map.firstRequest + level.firstTile + tileIndexOf(vec2u(tile), level.size)];
      // Most pixels find that a neighbour has asked already, and write nothing.
      if atomicLoad(request) < urgency {
        atomicMax(request, urgency);
      }
    }
  }
}
`;

/** For shaders that sample what is resident, and ask for nothing. */
export const noTileRequestWgsl = /* wgsl */ `
fn requestTiles(map: Map, footprint: Footprint) {}
`;
