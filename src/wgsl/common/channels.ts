/** Copies a rectangle of one channel to a buffer, in the format that applications get. */
export const channelsWgsl = /* wgsl */ `
const INFINITY_BITS = 0x7f800000u;

fn colorBytesAt(pixel: vec2u) -> u32 {
  let displayed = displayedAt(pixel);
  let color = select(displayed.rgb, srgbFromLinear(displayed.rgb), presentation.showsSrgb != 0u);
  return pack4x8unorm(vec4f(color, displayed.a));
}

fn channelAt(pixel: vec2u) -> vec4u {
  let texels = texelsAt(pixel);
  let distance = unpackGeometry(texels).distance;
  let shading = unpackShading(texels);
  let ids = idsAt(pixel);
  switch region.channel {
    case CHANNEL_COLOR: { return vec4u(colorBytesAt(pixel)); }
    case CHANNEL_RADIANCE: { return bitcast<vec4u>(textureLoad(radiance, pixel, 0)); }
    case CHANNEL_DEPTH: { return vec4u(select(bitcast<u32>(distance), INFINITY_BITS, distance == 0.0)); }
    case CHANNEL_NORMAL: { return select(bitcast<vec4u>(vec4f(shading.normal, 0.0)), vec4u(), distance == 0.0); }
    case CHANNEL_ALBEDO: { return bitcast<vec4u>(vec4f(shading.baseColor, 0.0)); }
    case CHANNEL_PRIMITIVE_ID: { return vec4u(ids.primitiveId); }
    case CHANNEL_OBJECT_ID: { return vec4u(ids.objectId); }
    case CHANNEL_INSTANCE_ID: { return vec4u(ids.instanceId); }
    default: { return packIds(ids); }
  }
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn copyChannel(@builtin(global_invocation_id) thread: vec3u) {
  if any(thread.xy >= region.size) {
    return;
  }
  let value = channelAt(region.origin + thread.xy);
  let first = (thread.y * region.size.x + thread.x) * region.words;
  for (var word = 0u; word < region.words; word++) {
    output[first + word] = value[word];
  }
}
`;
