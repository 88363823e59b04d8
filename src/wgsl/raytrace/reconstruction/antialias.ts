/**
 * A pixel's picture is kept as a plane of colour: a mean, and its slopes across the pixel. Carrying
 * planes along blurs far less than resampling means does (van Leer, "Towards the Ultimate Conservative
 * Difference Scheme IV", 1977, scheme III), and their slopes explain most of what jitter does to a sample.
 */
export const colorPlaneWgsl = /* wgsl */ `
struct ColorPlane {
  mean: vec4f,
  // From one side of the pixel to the other.
  perX: vec4f,
  perY: vec4f,
  // The frames that it is worth.
  count: f32,
}

// One over the mean square of an offset within a pixel.
const PER_SQUARED_OFFSET = 12.0;

fn colorAt(plane: ColorPlane, offset: vec2f) -> vec4f {
  return plane.mean + plane.perX * offset.x + plane.perY * offset.y;
}

fn planeAt(pixel: vec2u) -> ColorPlane {
  let packed = textureLoad(slopes, pixel, 0);
  let perX = vec4f(unpackCoarseFloats(packed.x), unpackCoarseFloats(packed.y));
  let perY = vec4f(unpackCoarseFloats(packed.z), unpackCoarseFloats(packed.w));
  return ColorPlane(textureLoad(denoised, pixel, 0), perX, perY, textureLoad(records, pixel, 0).x);
}

fn nearestBefore(pixel: vec2u) -> f32 {
  return textureLoad(records, pixel, 0).y;
}

fn storePlane(pixel: vec2u, plane: ColorPlane, nearest: f32) {
  textureStore(nextDenoised, pixel, plane.mean);
  textureStore(nextSlopes, pixel, vec4u(
    packCoarseFloats(plane.perX.xy), packCoarseFloats(plane.perX.zw),
    packCoarseFloats(plane.perY.xy), packCoarseFloats(plane.perY.zw)));
  textureStore(nextRecords, pixel, vec4f(plane.count, nearest, 0.0, 0.0));
}

// The best plane through the four that a pixel about this position overlaps.
fn planeAround(position: vec2f) -> ColorPlane {
  let fraction = fract(position - 0.5);
  var sum = ColorPlane();
  for (var index = 0; index < 4; index++) {
    let step = vec2i(index % 2, index / 2);
    let plane = planeAt(clampToSize(vec2i(floor(position - 0.5)) + step, film.size));
    let overlap = select(1.0 - fraction, fraction, step == vec2i(1));
    // The overlap's middle, which lies as far the other way in the old pixel.
    let middle = (vec2f(step) - 0.5) * (1.0 - overlap);
    let color = colorAt(plane, -middle);
    let area = overlap.x * overlap.y;
    sum.mean += area * color;
    sum.perX += area * (PER_SQUARED_OFFSET * middle.x * color + overlap.x * overlap.x * plane.perX);
    sum.perY += area * (PER_SQUARED_OFFSET * middle.y * color + overlap.y * overlap.y * plane.perY);
    sum.count += area * plane.count;
  }
  return sum;
}

// What lies beyond the range is out of date, and so are its slopes.
fn planeWithin(plane: ColorPlane, least: vec4f, most: vec4f) -> ColorPlane {
  const STEEPEST = 1.5;
  let mean = clamp(plane.mean, least, most);
  let bound = max(STEEPEST * (most - least) - abs(mean - plane.mean), vec4f());
  return ColorPlane(mean, clamp(plane.perX, -bound, bound), clamp(plane.perY, -bound, bound), plane.count);
}

// A step of least mean squares. Slopes learn more slowly, since one sample cannot tell them from the mean.
fn planeWith(plane: ColorPlane, sample: Sample) -> ColorPlane {
  const SLOPE_CAUTION = 5.0;
  let surprise = sample.color - colorAt(plane, sample.offset);
  let tilt = PER_SQUARED_OFFSET * sample.offset * sample.weight / (plane.count + SLOPE_CAUTION * sample.weight);
  let count = plane.count + sample.weight;
  // A resting pixel's samples cover it evenly, and their plain mean is exact.
  let step = select(sample.color - plane.mean, surprise, film.followsChange != 0u);
  return ColorPlane(plane.mean + step * (sample.weight / count), plane.perX + tilt.x * surprise, plane.perY + tilt.y * surprise, count);
}
`;

/** Averages each pixel's noiseless samples over the frames, following what moves. */
export const antialiasWgsl = /* wgsl */ `
const BACKGROUND_DISTANCE = FAR_AWAY;
const TILE_SIDE = PIXEL_TILE + 2u;
// A pixel keeps at least so many frames, whatever slides in it.
const FEWEST_FRAMES = 4.0;
// How fast a history shortens: with each pixel a frame that two surfaces slide apart, and with the
// share of its light that is reflected, and so slides over its surface.
const HASTE_OF_PARALLAX = 6.0;
const HASTE_OF_GLOSS = 8.0;
// With a history of this many frames, the samples around a pixel stand in for it wholly.
const BORROWING_FRAMES = 2.5;

// The workgroup's pixels, and a border of one.
var<workgroup> tile: array<Sample, TILE_SIDE * TILE_SIDE>;

fn sampleInTile(place: vec2u, step: vec2i) -> Sample {
  let at = vec2u(vec2i(place) + step + 1);
  return tile[at.y * TILE_SIDE + at.x];
}

// This round's samples in the 3 by 3 pixels around one.
struct Neighbourhood {
  least: vec4f,
  most: vec4f,
  // Interpolated at the pixel's centre.
  plane: ColorPlane,
}

fn neighbourhoodOf(place: vec2u) -> Neighbourhood {
  let own = sampleInTile(place, vec2i()).color;
  var around = Neighbourhood(own, own, ColorPlane());
  var sum = vec4f();
  var total = 0.0;
  for (var index = 0; index < 9; index++) {
    let sample = sampleInTile(place, stepAround(index, 1));
    let tent = saturate(1.0 - abs(vec2f(stepAround(index, 1)) + sample.offset));
    around.least = min(around.least, sample.color);
    around.most = max(around.most, sample.color);
    sum += tent.x * tent.y * sample.color;
    total += tent.x * tent.y;
  }
  let perX = 0.5 * (sampleInTile(place, vec2i(1, 0)).color - sampleInTile(place, vec2i(-1, 0)).color);
  let perY = 0.5 * (sampleInTile(place, vec2i(0, 1)).color - sampleInTile(place, vec2i(0, -1)).color);
  around.plane = ColorPlane(sum / total, perX, perY, 1.0);
  return around;
}

// The surface at a pixel's centre.
struct Layer {
  pixel: vec2u,
  distance: f32,
}

// The nearest and the farthest that may cover some of a pixel.
fn layersAround(pixel: vec2u) -> array<Layer, 2> {
  const CROSS = array(vec2i(), vec2i(-1, 0), vec2i(1, 0), vec2i(0, -1), vec2i(0, 1));
  var layers = array(Layer(pixel, BACKGROUND_DISTANCE), Layer(pixel, -BACKGROUND_DISTANCE));
  for (var index = 0; index < 5; index++) {
    let tap = clampToSize(vec2i(pixel) + CROSS[index], film.size);
    let distance = guideIn(guides, tap).distance;
    let layer = Layer(tap, select(distance, BACKGROUND_DISTANCE, distance == 0.0));
    if layer.distance < layers[0].distance {
      layers[0] = layer;
    }
    if layer.distance > layers[1].distance {
      layers[1] = layer;
    }
  }
  return layers;
}

fn reprojectLayer(view: View, layer: Layer) -> Reprojection {
  return reproject(view, layer.pixel, select(layer.distance, 0.0, layer.distance >= BACKGROUND_DISTANCE), motionAt(layer.pixel));
}

// The share of a history that is of this layer, when the nearest surface in it lay at some distance.
fn shareOfLayer(view: View, layer: Layer, reprojection: Reprojection, before: f32) -> f32 {
  // In pixels a frame.
  const UNNOTICED = 0.1;
  const STEEPEST = 2.0;
  let expected = select(reprojection.distance, BACKGROUND_DISTANCE, reprojection.distance == 0.0);
  if abs(before - expected) <= STEEPEST * guideIn(guides, layer.pixel).slope {
    return 1.0;
  }
  // What lay there may have moved in any way. If only the camera has, its distance tells how.
  if denoising.havePlacementsChanged != 0u {
    return 0.0;
  }
  let other = reprojectLayer(view, Layer(layer.pixel, before));
  return saturate(1.0 + UNNOTICED - distance(other.offset, reprojection.offset));
}

// The nearest surface gives the motion, so that an edge carries its coverage along.
fn carriedPlane(view: View, pixel: vec2u, layers: array<Layer, 2>, gloss: f32) -> ColorPlane {
  let reprojection = reprojectLayer(view, layers[0]);
  if !reprojection.wasInView {
    return ColorPlane();
  }
  let position = vec2f(pixel) + 0.5 + reprojection.offset;
  let parallax = distance(reprojectLayer(view, layers[1]).offset, reprojection.offset);
  let frames = denoising.antialiasedFrames / (1.0 + HASTE_OF_PARALLAX * parallax + HASTE_OF_GLOSS * gloss);
  var plane = planeAround(position);
  plane.count *= shareOfLayer(view, layers[0], reprojection, nearestBefore(clampToSize(vec2i(position), film.size)));
  plane.count = min(plane.count, min(max(frames, FEWEST_FRAMES), denoising.antialiasedFrames) - 1.0);
  return plane;
}

fn mixPlanes(first: ColorPlane, second: ColorPlane, share: f32) -> ColorPlane {
  return ColorPlane(
    mix(first.mean, second.mean, share), mix(first.perX, second.perX, share), mix(first.perY, second.perY, share),
    max(first.count, second.count));
}

fn antialiased(view: View, pixel: vec2u, place: vec2u, layers: array<Layer, 2>) -> ColorPlane {
  let sample = sampleInTile(place, vec2i());
  if denoising.antialiasedFrames == 0.0 {
    return ColorPlane(sample.color, vec4f(), vec4f(), sample.weight);
  }
  var plane: ColorPlane;
  if film.followsChange != 0u {
    plane = carriedPlane(view, pixel, layers, sample.gloss);
  } else {
    plane = planeAt(pixel);
    plane.count = min(plane.count, denoising.antialiasedFrames - 1.0);
    if denoising.mayBeStale == 0u {
      return planeWith(plane, sample);
    }
  }
  let around = neighbourhoodOf(place);
  plane = mixPlanes(planeWithin(plane, around.least, around.most), around.plane, saturate(1.0 - plane.count));
  plane = planeWith(plane, sample);
  let borrowed = saturate(BORROWING_FRAMES * BORROWING_FRAMES / (plane.count * plane.count));
  plane.mean = clamp(mix(plane.mean, around.plane.mean, borrowed), around.least, around.most);
  return plane;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn antialias(
  @builtin(global_invocation_id) thread: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(local_invocation_index) lane: u32
) {
  let pixel = thread.xy;
  for (var index = lane; index < TILE_SIDE * TILE_SIDE; index += PIXEL_TILE * PIXEL_TILE) {
    let inTile = vec2u(index % TILE_SIDE, index / TILE_SIDE);
    tile[index] = noiselessSampleAt(clampToSize(vec2i(pixel - local.xy + inTile) - 1, film.size));
  }
  workgroupBarrier();
  if all(pixel < film.size) {
    let layers = layersAround(pixel);
    storePlane(pixel, antialiased(views[0], pixel, local.xy, layers), layers[0].distance);
  }
}
`;
