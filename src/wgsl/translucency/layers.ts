/**
 * Keeps the nearest translucent fragments of each pixel in order, with 32-bit atomics and no lock:
 * Liu et al., "FreePipe", 2010. `pixels` is a plane of depth keys a layer, then one of counts.
 */
export const storeLayersWgsl = /* wgsl */ `
// Each layer keeps the nearer key and passes the other on. Coincident fragments become one.
fn insertKey(address: u32, key: u32) {
  var carried = key;
  for (var layer = 0u; layer < layering.count; layer++) {
    let held = atomicMax(&pixels[layer * layering.pixelCount + address], carried);
    if held == 0u || held == carried {
      return;
    }
    carried = min(held, carried);
  }
}

fn storePayload(address: u32, key: u32, payload: u32) {
  for (var layer = 0u; layer < layering.count; layer++) {
    if atomicLoad(&pixels[layer * layering.pixelCount + address]) == key {
      let pixel = vec2u(address % settings.targetWidth, address / settings.targetWidth);
      textureStore(layerPayloads, pixel, layer, vec4u(payload));
      return;
    }
  }
  atomicAdd(&pixels[layering.count * layering.pixelCount + address], 1u);
}

fn storePixel(address: u32, key: u32, payload: u32) {
  if (key | TIE_MASK) < opaquePixels[address].key {
    return;
  }
  if isPayloadPass() {
    storePayload(address, key, payload);
  } else {
    insertKey(address, key);
  }
}
`;
