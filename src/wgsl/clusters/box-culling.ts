/** Tests a record's box against a view and a depth pyramid. */
export const boxCullingWgsl = /* wgsl */ `
// In steps of snapping. Vertices move by up to half of one, and round differently from box corners.
const SNAPPING_MARGIN = 4.0;
// Keeps a wall that faces the view from hiding its own box.
const DEPTH_MARGIN = 1.0001;
// Texels that a test reads along each side.
const PYRAMID_FOOTPRINT = 4u;

struct ScreenBox {
  isInFrustum: bool,
  // If so, the rest means nothing.
  crossesNearPlane: bool,
  low: vec2f,
  high: vec2f,
  nearestDepth: f32,
}

fn projectBox(view: View, pixelFromGrid: mat4x4f, record: Record) -> ScreenBox {
  let origin = pixelFromGrid * vec4f(vec3f(record.boxMin), 1.0);
  let extent = vec3f(record.boxMax - record.boxMin);
  let sides = mat3x4f(pixelFromGrid[0] * extent.x, pixelFromGrid[1] * extent.y, pixelFromGrid[2] * extent.z);
  let size = vec2f(view.size);
  let margin = SNAPPING_MARGIN * settings.snapping.y;

  var box = ScreenBox(true, false, vec2f(3e38), vec2f(-3e38), 0.0);
  var insideSides = vec4f(-1.0);
  var insideEnds = vec2f(-1.0);
  for (var index = 0u; index < 8u; index++) {
    let corner = origin + sides * vec3f(vec3u(index, index / 2u, index / 4u) % 2u);
    insideSides = max(insideSides, vec4f(corner.xy, size * corner.w - corner.xy));
    insideEnds = max(insideEnds, vec2f(corner.w - corner.z, corner.z - view.farDepth * corner.w));
    box.crossesNearPlane |= corner.z > corner.w;
    let onScreen = corner.xyz / max(corner.w, corner.z);
    box.low = min(box.low, onScreen.xy - margin);
    box.high = max(box.high, onScreen.xy + margin);
    box.nearestDepth = max(box.nearestDepth, onScreen.z);
  }
  box.isInFrustum = all(insideSides >= vec4f()) && all(insideEnds >= vec2f());
  return box;
}

// Exact, not a size threshold: what lies between pixel centres would draw nothing anyway.
fn mayCoverPixel(box: ScreenBox) -> bool {
  return box.isInFrustum && (box.crossesNearPlane || all(ceil(box.low - 0.5) <= floor(box.high - 0.5)));
}

// Level 0 of the pyramid has half the resolution of its target.
fn isOccluded(view: View, box: ScreenBox) -> bool {
  if box.crossesNearPlane || !box.isInFrustum {
    return false;
  }
  let lastPixel = vec2f(view.size - 1u);
  let low = view.targetOffset + vec2u(clamp(floor(box.low), vec2f(), lastPixel));
  let high = view.targetOffset + vec2u(clamp(floor(box.high), vec2f(), lastPixel));
  let span = max(high.x - low.x, high.y - low.y);
  var shift = firstLeadingBit(max(span / PYRAMID_FOOTPRINT, 1u)) + 1u;
  if any((high >> vec2u(shift)) - (low >> vec2u(shift)) >= vec2u(PYRAMID_FOOTPRINT)) {
    shift++;
  }
  // Past the pyramid's top, a test may read twice as far before it gives up.
  if shift > textureNumLevels(pyramid) + 1u {
    return false;
  }
  shift = min(shift, textureNumLevels(pyramid));

  let nearest = depthKey(box.nearestDepth * DEPTH_MARGIN, TIE_MASK);
  for (var y = low.y >> shift; y <= high.y >> shift; y++) {
    for (var x = low.x >> shift; x <= high.x >> shift; x++) {
      if textureLoad(pyramid, vec2u(x, y), shift - 1u).x <= nearest {
        return false;
      }
    }
  }
  return true;
}
`;
