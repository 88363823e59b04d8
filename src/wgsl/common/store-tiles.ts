const texelBytesWgsl = /* wgsl */ `
fn encodeBytes(value: vec4f, encoding: u32) -> vec4f {
  return select(value, vec4f(srgbFromLinear(value.rgb), value.a), encoding == ENCODING_SRGB);
}
`;

/** Filters one level of an image out of the level before, into its tiles and into `next`. */
export const storeTilesWgsl = /* wgsl */ `${texelBytesWgsl}
// The mean of the source over a texel's area, which spans parts of three texels at odd sizes.
// Lengths are in whole units, of which a source texel has level.size and this one has sourceSize.
fn filtered(texel: vec2u) -> vec4f {
  let sourceSize = textureDimensions(source);
  let start = texel * sourceSize;
  let end = start + sourceSize;
  var sum = vec4f();
  for (var y = start.y / level.size.y; y * level.size.y < end.y; y++) {
    for (var x = start.x / level.size.x; x * level.size.x < end.x; x++) {
      let corner = vec2u(x, y) * level.size;
      let share = vec2f(min(corner + level.size, end) - max(corner, start)) / vec2f(sourceSize);
      sum += textureLoad(source, vec2u(x, y), 0) * (share.x * share.y);
    }
  }
  return clamp(sum, vec4f(-LARGEST_HALF), vec4f(LARGEST_HALF));
}

fn storeInSlot(slot: u32, texel: vec2u, bytes: vec4f) {
  let place = placeInPool(slot, texel + vec2u(level.tailX, 0u));
  textureStore(tiles, place.xy, place.z, bytes);
}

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
  let entry = unpackTileEntry(vec4u(entries[level.firstTile + tileIndexOf(texel / TILE_SIZE, level.size)]));
  if level.encoding == ENCODING_FLOAT {
    storeInSlot(entry.slot, texel, unpack4x8unorm(pack2x16float(value.rg)));
    storeInSlot(entry.secondSlot, texel, unpack4x8unorm(pack2x16float(value.ba)));
  } else {
    storeInSlot(entry.slot, texel, encodeBytes(value, level.encoding));
  }
}
`;

/** Copies a rectangle of a texture to a buffer, as RGBA bytes or floats. */
export const readTexelsWgsl = /* wgsl */ `${texelBytesWgsl}
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn readTexels(@builtin(global_invocation_id) thread: vec3u) {
  if any(thread.xy >= region.size) {
    return;
  }
  let value = textureLoad(source, region.origin + thread.xy, 0);
  let index = thread.y * region.size.x + thread.x;
  if region.encoding != ENCODING_FLOAT {
    output[index] = pack4x8unorm(encodeBytes(value, region.encoding));
    return;
  }
  for (var channel = 0u; channel < 4u; channel++) {
    output[4u * index + channel] = bitcast<u32>(value[channel]);
  }
}
`;
