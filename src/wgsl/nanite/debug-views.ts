/** Counts every pixel that a rasteriser writes. */
export const countOverdrawWgsl = /* wgsl */ `
fn keepsPixel(view: View, pixel: vec2u, payload: u32) -> bool {
  if !isPayloadPass() {
    atomicAdd(&overdraw[pixelAddress(view, pixel)], 1u);
  }
  return true;
}
`;

/** Takes the place of lighting. Its colours are meant for display as they are. */
export const debugViewsWgsl = /* wgsl */ `
const SOFTWARE_COLOR = vec3f(0.1, 0.45, 1.0);
const HARDWARE_COLOR = vec3f(1.0, 0.3, 0.1);
// Layers at which the heat map reaches red.
const HOTTEST_OVERDRAW = 16.0;

fn debugColor(pixel: vec2u, winner: VisiblePixel) -> vec3f {
  let item = unpackItem(visible[visibleIndexOf(winner.payload)]);
  let record = loadRecord(item.record);
  let identity = identityOfCluster(record, item.placement);
  switch debugView {
    case DEBUG_CLUSTERS: { return distinctColor(identity); }
    case DEBUG_TRIANGLES: { return distinctColor(identity + triangleOf(winner.payload)); }
    case DEBUG_LOD_LEVEL: { return colorOfLevel(record.level); }
    case DEBUG_RASTERIZER: {
      let corners = screenTriangle(visibleIndexOf(winner.payload), triangleOf(winner.payload)).corners;
      return select(SOFTWARE_COLOR, HARDWARE_COLOR, needsHardware(corners));
    }
    default: {
      let layers = f32(overdraw[pixel.y * settings.targetWidth + pixel.x]);
      return colorOfHeat(layers, HOTTEST_OVERDRAW);
    }
  }
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn showDebugView(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let winner = pixels[pixel.y * view.size.x + pixel.x];
  var color = vec3f();
  if winner.key != 0u {
    let direction = directionThrough(view, pixel);
    let facing = abs(dot(unpackGeometry(texelsAt(pixel)).faceNormal, direction));
    color = linearFromSrgb(debugColor(pixel, winner)) * select(0.4 + 0.6 * facing, 1.0, debugView == DEBUG_OVERDRAW);
  }
  textureStore(radiance, pixel, vec4f(color, 1.0));
}
`;
