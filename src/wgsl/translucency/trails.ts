// Temporal antialiasing follows one surface a pixel, the nearest layer. These tell where that would
// smear what is seen through it, and mask such pixels out of the history.

export const driftWgsl = /* wgsl */ `
// What has less than this share in a pixel leaves no trail to be seen.
const NOTICEABLE_SHARE = 1.0 / 64.0;
// In pixels a frame. Parts of a pixel that drift further apart cannot share a history.
const TOLERATED_DRIFT = 0.25;

fn isNoticeable(share: vec3f) -> bool {
  return maxComponent(share) > NOTICEABLE_SHARE;
}

fn driftsApart(front: vec2f, behind: vec2f) -> bool {
  return distance(front, behind) > TOLERATED_DRIFT;
}
`;

export const trailsWgsl = /* wgsl */ `
fn nearnessOf(stack: Stack) -> f32 {
  return select(1.0 / stack.distance, 0.0, stack.distance == 0.0);
}

// Whether the backdrop moves with the front layer, and nothing has left from between them. The
// neighbours count too, since jitter moves an edge in and out of any one pixel.
fn backdropKeepsPace(view: View, position: vec2f, frontDrift: vec2f) -> bool {
  const SAME_NEARNESS = 1.01;
  var nearness = 0.0;
  var layerCount = 0u;
  for (var index = 0; index < 9; index++) {
    let stack = stackAt(view, position + vec2f(vec2i(index % 3, index / 3) - 1));
    if driftsApart(frontDrift, stack.drift) {
      return false;
    }
    nearness = max(nearness, nearnessOf(stack));
    layerCount = max(layerCount, stack.layerCount);
  }
  let before = unpackStack(textureLoad(previousStacks, clampToSize(vec2i(position + frontDrift), view.size), 0));
  return nearnessOf(before) <= nearness * SAME_NEARNESS && before.layerCount <= layerCount;
}

// It leads out of the picture, where temporal antialiasing finds no history.
fn untrackableMotion(view: View, distance: f32) -> vec3f {
  return view.imagePerX * (4.0 * f32(view.size.x) * spreadAt(view, distance));
}
`;
