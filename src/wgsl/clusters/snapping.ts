/** Covers a target of one pixel only if the hardware rounds a 256th of a pixel away. */
export const snappingProbeWgsl = /* wgsl */ `
// The coarsest that Vulkan allows.
const COARSE_STEPS = 16.0;

@vertex
fn placeCorner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  const LEFT = 2.0 / 256.0;
  return vec4f(select(vec2f(LEFT, 2.0 * f32(index) - 1.0), vec2f(1.0, 0.0), index == 2u), 0.0, 1.0);
}

@fragment
fn writeCoarseSnapping() -> @location(0) vec4f {
  return vec4f(COARSE_STEPS, 1.0 / COARSE_STEPS, 0.0, 0.0);
}
`;
