// A patch is a tiny orthographic view of one placement. A kernel makes thousands at a time.

/** For the kernels that make patches and read them. Needs the binding `counters`. */
export const patchWgsl = /* wgsl */ `
// A box, seen from its top. Its corner is at the bottom, and its columns reach across it and up.
struct PatchBox {
  corner: vec3f,
  sides: mat3x3f,
}

// Its positions are relative to the origin of \`base\`. The box may be sheared.
fn viewOfPatch(base: View, index: u32, box: PatchBox, placement: u32, tag: u32) -> View {
  let perX = box.sides[0] / f32(PATCH_SIDE);
  let perY = box.sides[1] / f32(PATCH_SIDE);
  let fromWorld = inverseOf(mat3x3f(perX, perY, box.sides[2]));
  var view: View;
  view.pixelFromWorld = mat4x4f(vec4f(fromWorld[0], 0.0), vec4f(fromWorld[1], 0.0), vec4f(fromWorld[2], 0.0), vec4f(fromWorld * -box.corner, 1.0));
  view.originHigh = base.originHigh;
  view.originLow = base.originLow;
  view.pixelsPerUnit = 1.0 / max(length(perX), length(perY));
  view.forward = -normalize(box.sides[2]);
  view.imageCorner = box.corner + box.sides[2];
  view.imagePerX = perX;
  view.imagePerY = perY;
  view.size = vec2u(PATCH_SIDE);
  view.targetOffset = vec2u(0u, index * PATCH_SIDE);
  // A patch is part of no picture, which leaves this free.
  view.imageOffset = vec2u(placement, tag);
  return view;
}

fn placementOfPatch(view: View) -> u32 {
  return view.imageOffset.x;
}

fn tagOfPatch(view: View) -> u32 {
  return view.imageOffset.y;
}

fn claimPatch() -> u32 {
  return atomicAdd(&counters[COUNTER_VIEWS], 1u);
}

fn patchCount() -> u32 {
  return counter(COUNTER_VIEWS);
}
`;

/** A patch has so few pixels that one thread tests them all against a large or clipped triangle. */
export const patchRasterWgsl = /* wgsl */ `
// Such triangles are not snapped, so they overlap their neighbours by this many pixels.
const PATCH_OVERLAP = 1.0 / 64.0;

fn takesCluster(item: Item, cluster: Cluster) -> bool {
  return true;
}

fn passOn(triangle: ScreenTriangle, box: PixelBox) {
  let view = views[triangle.view];
  let corners = triangle.corners;
  let rows = transpose(mat3x3f(corners[0].xyz / corners[0].w, corners[1].xyz / corners[1].w, corners[2].xyz / corners[2].w));
  let xs = rows[0];
  let ys = rows[1];
  let area = (xs.y - xs.x) * (ys.z - ys.x) - (xs.z - xs.x) * (ys.y - ys.x);
  // The weights of the corners, at the patch's corner and from pixel to pixel.
  let weights = mat3x3f(ys.yzx - ys.zxy, xs.zxy - xs.yzx, xs.yzx * ys.zxy - xs.zxy * ys.yzx) * (1.0 / area);
  let overlap = PATCH_OVERLAP * (abs(weights[0]) + abs(weights[1]));
  let first = vec2i(ceil(clamp(vec2f(minComponent(xs), minComponent(ys)) - 0.5, vec2f(), vec2f(view.size))));
  let last = vec2i(floor(clamp(vec2f(maxComponent(xs), maxComponent(ys)) - 0.5, vec2f(-1.0), vec2f(view.size - 1u))));
  for (var y = first.y; y <= last.y && abs(area) > PATCH_OVERLAP; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let here = weights * vec3f(vec2f(vec2i(x, y)) + 0.5, 1.0);
      let depth = rows[2].x + dot(here.yz, rows[2].yz - rows[2].x);
      if all(here >= -overlap) && depth <= 1.0 {
        writePixel(view, vec2u(vec2i(x, y)), depth, triangle.placement, triangle.payload);
      }
    }
  }
}

fn finishBatch(thread: u32) {}
`;
