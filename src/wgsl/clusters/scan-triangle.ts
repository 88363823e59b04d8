/** Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988, in integers, with the top-left rule. */
export const scanTriangleWgsl = /* wgsl */ `
const WHOLE_PIXEL = 1i << SUBPIXEL_BITS;

// The pixels whose centres are in a snapped triangle's box.
struct PixelBox {
  first: vec2i,
  last: vec2i,
}

fn pixelBoxOf(view: View, corners: array<vec4f, 3>) -> PixelBox {
  let first = vec2i(ceil(lowCornerOf(corners) - 0.5));
  let last = vec2i(floor(highCornerOf(corners) - 0.5));
  return PixelBox(max(first, vec2i()), min(last, vec2i(view.size) - 1));
}

fn isTooLargeForThread(corners: array<vec4f, 3>, box: PixelBox) -> bool {
  return needsHardware(corners) || any(box.last - box.first >= vec2i(settings.threadLimit));
}

fn subpixelsOf(vertex: vec4f) -> vec2i {
  return vec2i(vertex.xy * SUBPIXELS);
}

fn crossEdges(xs: vec3i, ys: vec3i) -> vec3i {
  return xs.yzx * ys.zxy - xs.zxy * ys.yzx;
}

// Writes every \`stride\`th pixel each way, from the box's first. Each vector has a component for the
// edge opposite each corner. An edge's function would overflow 32 bits in a large triangle, so it is
// split into whole pixels and a rest, which is the same at every pixel.
fn scanTriangle(view: View, triangle: ScreenTriangle, box: PixelBox, stride: i32) {
  let start = box.first * WHOLE_PIXEL + WHOLE_PIXEL / 2;
  let a = subpixelsOf(triangle.corners[0]) - start;
  let b = subpixelsOf(triangle.corners[1]) - start;
  let c = subpixelsOf(triangle.corners[2]) - start;
  let xs = vec3i(a.x, b.x, c.x);
  let ys = vec3i(a.y, b.y, c.y);
  let wholes = crossEdges(xs, ys >> vec3u(SUBPIXEL_BITS));
  let rests = crossEdges(xs, ys & vec3i(WHOLE_PIXEL - 1));
  let areaRest = rests.x + rests.y + rests.z;
  let area = f32(wholes.x + wholes.y + wholes.z + (areaRest >> SUBPIXEL_BITS)) + f32(areaRest & (WHOLE_PIXEL - 1)) / SUBPIXELS;
  if area == 0.0 || isCulled(triangle.cullMode, area > 0.0) {
    return;
  }

  let orientation = select(-1, 1, area > 0.0);
  let perX = (ys.yzx - ys.zxy) * (orientation * stride);
  let perY = (xs.zxy - xs.yzx) * (orientation * stride);
  let isTopOrLeft = (perX > vec3i()) | ((perX == vec3i()) & (perY > vec3i()));
  let bias = select(vec3i(1), vec3i(), isTopOrLeft);
  let biasedRests = rests * orientation - bias;
  let fractions = vec2f((biasedRests.yz & vec2i(WHOLE_PIXEL - 1)) + bias.yz) / SUBPIXELS;
  let firstDepth = triangle.corners[0].z;
  let depthPerEdge = (vec2f(triangle.corners[1].z, triangle.corners[2].z) - firstDepth) / abs(area);
  let stepsPerEdge = -1.0 / vec3f(select(perX, vec3i(1), perX == vec3i()));
  let lastStep = (box.last.x - box.first.x) / stride;

  var row = wholes * orientation + (biasedRests >> vec3u(SUBPIXEL_BITS));
  for (var y = box.first.y; y <= box.last.y; y += stride) {
    // Where the row crosses each edge, with slack for rounding. The integer test below decides.
    const SLACK = 1.0 / 64.0;
    let crossings = vec3f(row) * stepsPerEdge;
    let enters = max(maxComponent(select(vec3f(), crossings, perX > vec3i())) - SLACK, 0.0);
    let leaves = -maxComponent(select(vec3f(-FARTHEST_SNAPPED), -crossings, perX < vec3i())) + SLACK;
    let end = min(i32(floor(leaves)), lastStep);
    for (var step = i32(ceil(enters)); step <= end; step++) {
      let edges = row + perX * step;
      if (edges.x | edges.y | edges.z) >= 0 {
        let weights = vec2f(edges.yz) + fractions;
        let depth = fma(weights.x, depthPerEdge.x, fma(weights.y, depthPerEdge.y, firstDepth));
        writePixel(view, vec2u(vec2i(box.first.x + step * stride, y)), depth, triangle.placement, triangle.payload);
      }
    }
    row += perY;
  }
}
`;
