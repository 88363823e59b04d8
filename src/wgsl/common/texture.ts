/**
 * Samples images that lie in pools of tiles, so that any number of any size take four bindings.
 * Tiles have no borders: the few footprints that cross one, or wrap, are blended by hand.
 */
export const textureWgsl = /* wgsl */ `
const MAX_ANISOTROPY = 8.0;

// A texture coordinate, and how it changes over one pixel.
struct Coordinate {
  uv: vec2f,
  perX: vec2f,
  perY: vec2f,
}

struct ImageLevel {
  size: vec2i,
  // Address of its tile table.
  tiles: u32,
}

fn tableWord(address: u32) -> u32 {
  return tables[address / 4u][address % 4u];
}

// An image's table begins with the offset of each level's tiles.
fn levelOf(map: Map, level: u32) -> ImageLevel {
  let size = max(map.size >> vec2u(level), vec2u(1u));
  return ImageLevel(vec2i(size), map.image + tableWord(map.image + level));
}

fn wrap(texel: i32, size: i32, mode: u32) -> i32 {
  if mode == WRAP_CLAMP_TO_EDGE {
    return clamp(texel, 0, size - 1);
  }
  // Coordinates arrive reduced to one period, so texels are at most one outside it.
  let period = select(size, 2 * size, mode == WRAP_MIRROR_REPEAT);
  let within = select(select(texel, texel - period, texel >= period), texel + period, texel < 0);
  return select(within, period - 1 - within, within >= size);
}

fn reduceCoordinate(value: f32, mode: u32) -> f32 {
  switch mode {
    case WRAP_REPEAT: { return fract(value); }
    case WRAP_MIRROR_REPEAT: { return 2.0 * fract(value / 2.0); }
    default: { return saturate(value); }
  }
}

fn wrapTexel(map: Map, level: ImageLevel, texel: vec2i) -> vec2u {
  return vec2u(vec2i(wrap(texel.x, level.size.x, map.wrapU), wrap(texel.y, level.size.y, map.wrapV)));
}

// Where a texel of a level lies in the pool: x, y and layer.
fn locateTexel(level: ImageLevel, texel: vec2u) -> vec3u {
  let tile = texel / TILE_SIZE;
  let tilesAcross = (u32(level.size.x) + TILE_SIZE - 1u) / TILE_SIZE;
  let entry = unpackTileEntry(vec4u(tableWord(level.tiles + tile.y * tilesAcross + tile.x)));
  return vec3u(vec2u(entry.x, entry.y) + texel % TILE_SIZE, entry.layer);
}

// Blends a texel with those to its right and below, all in one tile.
fn readPool(encoding: u32, texel: vec3u, blend: vec2f) -> vec4f {
  let uv = (vec2f(texel.xy) + 0.5 + blend) / f32(LAYER_SIZE);
  switch encoding {
    case ENCODING_SRGB: { return textureSampleLevel(srgbTiles, tileSampler, uv, texel.z, 0.0); }
    case ENCODING_UNORM: { return textureSampleLevel(unormTiles, tileSampler, uv, texel.z, 0.0); }
    default: { return textureSampleLevel(floatTiles, tileSampler, uv, texel.z, 0.0); }
  }
}

fn sampleLevel(map: Map, levelIndex: u32, uv: vec2f) -> vec4f {
  let level = levelOf(map, levelIndex);
  let reduced = vec2f(reduceCoordinate(uv.x, map.wrapU), reduceCoordinate(uv.y, map.wrapV));
  var position = reduced * vec2f(level.size) - 0.5;
  if map.isNearest != 0u {
    position = floor(position + 0.5);
  }
  let blend = position - floor(position);
  let first = wrapTexel(map, level, vec2i(floor(position)));
  let last = wrapTexel(map, level, vec2i(floor(position)) + 1);
  let isInOneTile = all(last == first + 1u) && all(last % TILE_SIZE != vec2u());
  let isOneRead = isInOneTile || map.isNearest != 0u;

  var sum = vec4f();
  for (var corner = 0u; corner < select(4u, 1u, isOneRead); corner++) {
    let isLast = vec2u(corner % 2u, corner / 2u) == vec2u(1u);
    let weights = select(1.0 - blend, blend, isLast);
    let texel = locateTexel(level, select(first, last, isLast));
    let value = readPool(map.encoding, texel, select(vec2f(), blend, isOneRead));
    sum += value * select(weights.x * weights.y, 1.0, isOneRead);
  }
  return sum;
}

// Trilinear samples spread along the footprint's longer axis.
fn sampleImage(map: Map, at: Coordinate) -> vec4f {
  let size = vec2f(map.size);
  let spans = vec2f(length(at.perX * size), length(at.perY * size));
  let longer = max(spans.x, spans.y);
  let longerAxis = select(at.perY, at.perX, spans.x > spans.y);
  let taps = clamp(round(longer / max(min(spans.x, spans.y), 1.0)), 1.0, MAX_ANISOTROPY);
  let level = clamp(log2(max(longer / taps, 1.0)), 0.0, f32(map.levelCount - 1u));
  let coarserShare = fract(level);

  var sum = vec4f();
  for (var tap = 0.0; tap < taps; tap += 1.0) {
    let uv = at.uv + longerAxis * ((tap + 0.5) / taps - 0.5);
    for (var coarser = 0u; coarser < select(1u, 2u, coarserShare > 0.0); coarser++) {
      let share = select(1.0 - coarserShare, coarserShare, coarser == 1u);
      sum += share * sampleLevel(map, u32(level) + coarser, uv);
    }
  }
  return sum / taps;
}

fn transformCoordinate(map: Map, at: Coordinate) -> Coordinate {
  let linear = mat2x2f(map.inTransform.xy, map.inTransform.zw);
  return Coordinate(linear * at.uv + map.inOffset, linear * at.perX, linear * at.perY);
}

fn sampleMap(map: Map, transformed: Coordinate) -> vec4f {
  return map.outTransform * sampleImage(map, transformed) + map.outOffset;
}
`;
