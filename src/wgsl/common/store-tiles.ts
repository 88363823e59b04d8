/** Filters one level of an image out of the level before, into its tiles and into `next`. */
export const storeTilesWgsl = /* wgsl */ `
// The mean of the source over a texel's area, which spans parts of three texels at odd sizes.
fn filtered(texel: vec2u) -> vec4f {
  let scale = vec2f(textureDimensions(source)) / vec2f(level.size);
  let start = vec2f(texel) * scale;
  let end = min(start + scale, vec2f(textureDimensions(source)));
  var sum = vec4f();
  var area = 0.0;
  for (var y = floor(start.y); y < end.y; y += 1.0) {
    for (var x = floor(start.x); x < end.x; x += 1.0) {
      let overlap = min(vec2f(x, y) + 1.0, end) - max(vec2f(x, y), start);
      sum += textureLoad(source, vec2u(vec2f(x, y)), 0) * overlap.x * overlap.y;
      area += overlap.x * overlap.y;
    }
  }
  return clamp(sum / area, vec4f(-LARGEST_HALF), vec4f(LARGEST_HALF));
}

const LARGEST_HALF = 65504.0;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn storeTiles(@builtin(global_invocation_id) thread: vec3u) {
  let texel = thread.xy;
  if any(texel >= level.size) {
    return;
  }
  let value = filtered(texel);
  if all(texel < textureDimensions(next)) {
    textureStore(next, texel, value);
  }
  let tile = texel / TILE_SIZE;
  let tilesAcross = (level.size.x + TILE_SIZE - 1u) / TILE_SIZE;
  let entry = unpackTileEntry(vec4u(entries[level.firstEntry + tile.y * tilesAcross + tile.x]));
  let stored = select(value, vec4f(srgbFromLinear(value.rgb), value.a), level.encodesSrgb != 0u);
  textureStore(tiles, vec2u(entry.x, entry.y) + texel % TILE_SIZE, entry.layer, stored);
}
`;
