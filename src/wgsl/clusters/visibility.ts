/** What a pixel of the visibility buffer holds: a depth key, and which triangle won it. */
export const visibilityWgsl = /* wgsl */ `
// Depth is reversed and lies between 2^-31 and 1, which leaves four bits of its float unused.
const SMALLEST_DEPTH_BITS = 96u << 23u;
const TIE_BITS = 4u;
const TIE_MASK = (1u << TIE_BITS) - 1u;
const TRIANGLE_BITS = 7u;

struct VisiblePixel {
  payload: u32,
  key: u32,
}

// Nearer is greater, and 0 is empty. Clusters are listed in another order every frame, so a tie
// between coplanar surfaces is settled by their placements, or they would flicker.
fn depthKey(depth: f32, placement: u32) -> u32 {
  let bits = max(bitcast<u32>(clamp(depth, 0.0, 1.0)), SMALLEST_DEPTH_BITS + 1u);
  return ((bits - SMALLEST_DEPTH_BITS) << TIE_BITS) | (placement & TIE_MASK);
}

// About 0 for an empty pixel.
fn depthOf(key: u32) -> f32 {
  return bitcast<f32>((key >> TIE_BITS) + SMALLEST_DEPTH_BITS);
}

fn packPayload(visibleIndex: u32, triangle: u32) -> u32 {
  return (visibleIndex << TRIANGLE_BITS) | triangle;
}

fn visibleIndexOf(payload: u32) -> u32 {
  return payload >> TRIANGLE_BITS;
}

fn triangleOf(payload: u32) -> u32 {
  return payload & ((1u << TRIANGLE_BITS) - 1u);
}
`;
