// The ways to resolve visibility. Each defines `storePixel`, over the binding `pixels`.

/** Depth in the high word and payload in the low one: one atomic tests and writes. */
export const storeWideWgsl = /* wgsl */ `
fn storePixel(address: u32, key: u32, payload: u32) {
  atomicStoreMax(&pixels[address], vec2u(payload, key));
}
`;

/**
 * Without 64-bit atomics, everything is rasterised twice: for depth, then to write the payload
 * where the depth is the same to the bit. One pipeline does both, so its arithmetic cannot differ.
 */
export const storeTwiceWgsl = /* wgsl */ `
fn storePixel(address: u32, key: u32, payload: u32) {
  if !isPayloadPass() {
    atomicMax(&pixels[2u * address + 1u], key);
  } else if atomicLoad(&pixels[2u * address + 1u]) == key {
    atomicMax(&pixels[2u * address], payload);
  }
}
`;

export const storeDepthWgsl = /* wgsl */ `
fn storePixel(address: u32, key: u32, payload: u32) {
  atomicMax(&pixels[address], key);
}
`;

/** Views lie side by side in rows of one target. */
export const atlasAddressWgsl = /* wgsl */ `
fn pixelAddress(view: View, pixel: vec2u) -> u32 {
  let inTarget = view.targetOffset + pixel;
  return inTarget.y * settings.targetWidth + inTarget.x;
}
`;

export const keepEveryPixelWgsl = /* wgsl */ `
fn keepsPixel(view: View, pixel: vec2u, payload: u32) -> bool {
  return true;
}
`;

export const noHolesWgsl = /* wgsl */ `
fn isHole(view: View, pixel: vec2u, payload: u32) -> bool {
  return false;
}
`;

/** Where a mask cuts a surface out, or a blended one has no opacity. */
export const holesWgsl = /* wgsl */ `
fn isHole(view: View, pixel: vec2u, payload: u32) -> bool {
  let item = unpackItem(visible[visibleIndexOf(payload)]);
  if item.hasHoles == 0u {
    return false;
  }
  let placement = placementAt(item.placement);
  let sample = sampleAtPixel(view, vec2f(pixel) + 0.5, placement, openCluster(item.record), triangleOf(payload));
  return opacityOf(materialAt(surfaceAt(placement.surface).material), sample) == 0.0;
}
`;

/** `rasterPass` is the phase, plus `PAYLOAD_PASS` the second time round. */
export const writePixelWgsl = /* wgsl */ `
fn rasterPhase() -> u32 {
  return rasterPass % PAYLOAD_PASS;
}

fn isPayloadPass() -> bool {
  return rasterPass >= PAYLOAD_PASS;
}

fn writePixel(view: View, pixel: vec2u, depth: f32, placement: u32, payload: u32) {
  if depth >= view.farDepth && !isHole(view, pixel, payload) && keepsPixel(view, pixel, payload) {
    storePixel(pixelAddress(view, pixel), depthKey(depth, placement), payload);
  }
}
`;
