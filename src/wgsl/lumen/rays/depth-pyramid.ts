/** The nearest depth in squares of 2 to 32 pixels. The first level is on the left, and the rest beside it. */
export const nearnessWgsl = /* wgsl */ `
// It is linear across the screen, with or without perspective.
fn nearnessOf(view: View, position: vec3f) -> f32 {
  let depth = dot(position, view.forward);
  return select(-depth, 1.0 / max(depth, 1e-30), view.perspective != 0.0);
}

fn cornerOfLevel(pyramidSize: vec2u, level: u32) -> vec2u {
  let corner = vec2u(pyramidSize.x / 3u * 2u, pyramidSize.y - ((4u * pyramidSize.y) >> level));
  return select(corner, vec2u(), level == 1u);
}
`;

export const buildPyramidWgsl = /* wgsl */ `
const PYRAMID_THREADS = 1u << (PYRAMID_LEVELS - 1u);

var<workgroup> nearest: array<array<f32, PYRAMID_THREADS>, PYRAMID_THREADS>;

fn nearnessAt(view: View, wanted: vec2u) -> f32 {
  let pixel = min(wanted, view.size - 1u);
  let distance = geometryAt(pixel).distance;
  return select(nearnessOf(view, positionSeenAt(view, pixel, distance)), -1e30, distance == 0.0);
}

@compute @workgroup_size(PYRAMID_THREADS, PYRAMID_THREADS)
fn buildPyramid(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let view = views[0];
  var nearness = -1e30;
  for (var corner = 0u; corner < 4u; corner++) {
    nearness = max(nearness, nearnessAt(view, 2u * thread.xy + vec2u(corner % 2u, corner / 2u)));
  }
  textureStore(depthPyramid, thread.xy, vec4f(nearness));
  nearest[local.y][local.x] = nearness;
  for (var level = 2u; level <= PYRAMID_LEVELS; level++) {
    workgroupBarrier();
    let half = 1u << (level - 2u);
    if all(local.xy % (2u * half) == vec2u()) {
      let below = max(nearest[local.y + half][local.x], nearest[local.y + half][local.x + half]);
      nearness = max(max(nearness, nearest[local.y][local.x + half]), below);
      nearest[local.y][local.x] = nearness;
      textureStore(depthPyramid, cornerOfLevel(textureDimensions(depthPyramid), level) + thread.xy / (2u * half), vec4f(nearness));
    }
  }
}
`;
