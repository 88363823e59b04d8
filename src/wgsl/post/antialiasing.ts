// Karis, "High Quality Temporal Supersampling", 2014; Yang, Liu and Salvi, "A Survey of Temporal
// Antialiasing Techniques", 2020.

/** What a pixel's 3 by 3 neighbourhood was like, by which the next frame judges its history. */
export const neighbourhoodRecordWgsl = /* wgsl */ `
struct Record {
  nearest: f32,
  farthest: f32,
  // Mean and deviation of brightness over albedo, which follows shadows and lights but not textures.
  light: vec2f,
  // Of the nearest surface, in pixels a frame.
  speed: f32,
  sampleCount: f32,
}

fn packRecord(record: Record) -> vec4u {
  let distances = bitcast<vec2u>(vec2f(record.nearest, record.farthest));
  let halves = min(vec2f(record.speed, record.sampleCount), vec2f(LARGEST_HALF));
  return vec4u(distances, packCoarseFloats(record.light), pack2x16float(halves));
}

fn recordAt(pixel: vec2u) -> Record {
  let texel = textureLoad(records, pixel, 0);
  let halves = unpack2x16float(texel.w);
  let sampleCount = halves.y + antialiasing.samplesSinceRecords;
  return Record(bitcast<f32>(texel.x), bitcast<f32>(texel.y), unpackCoarseFloats(texel.z), halves.x, sampleCount);
}
`;

/** While nothing changes, every sample is right, and their plain mean is the box filter. */
export const averageWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn average(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if any(pixel >= textureDimensions(radiance)) {
    return;
  }
  let sampleCount = min(recordAt(pixel).sampleCount + 1.0, antialiasing.sampleLimit);
  let mean = textureLoad(history, pixel, 0);
  let sample = finiteOrZero(textureLoad(radiance, pixel, 0));
  textureStore(nextHistory, pixel, mean + (sample - mean) / sampleCount);
}
`;

export const resolveWgsl = /* wgsl */ `
const BACKGROUND_DISTANCE = FAR_AWAY;
// In pixels a frame. From here on, resampling blurs a long history more than its samples are worth.
const FAST = 0.25;
// The frames that such a pixel averages: fewer are sharper, and shimmer more.
const FAST_SAMPLES = 6.0;
const DARKEST_ALBEDO = 0.01;
const TILE_SIDE = PIXEL_TILE + 2u;

struct Sample {
  color: vec4f,
  distance: f32,
  light: f32,
}

struct Neighbourhood {
  least: vec4f,
  most: vec4f,
  // The range of the colours' chroma, of which a box around greys says nothing.
  leastChroma: vec2f,
  mostChroma: vec2f,
  nearestPixel: vec2u,
  record: Record,
}

// The workgroup's pixels, and a border of one.
var<workgroup> tile: array<Sample, TILE_SIDE * TILE_SIDE>;

// Malvar and Sullivan's YCoCg, 2003, without its luma.
fn chromaOf(color: vec4f) -> vec2f {
  return vec2f(0.5 * (color.r - color.b), 0.5 * color.g - 0.25 * (color.r + color.b));
}

fn sampleAt(pixel: vec2u) -> Sample {
  let color = finiteOrZero(textureLoad(radiance, pixel, 0));
  let texels = texelsAt(pixel);
  let distance = unpackGeometry(texels).distance;
  if distance == 0.0 {
    return Sample(color, BACKGROUND_DISTANCE, luminanceOf(color.rgb));
  }
  let albedo = max(luminanceOf(unpackShading(texels).baseColor), DARKEST_ALBEDO);
  return Sample(color, distance, luminanceOf(color.rgb) / albedo);
}

fn neighbourhoodOf(view: View, pixel: vec2u, inTile: vec2u) -> Neighbourhood {
  let centre = tile[(inTile.y + 1u) * TILE_SIDE + inTile.x + 1u];
  var around = Neighbourhood(centre.color, centre.color, chromaOf(centre.color), chromaOf(centre.color), pixel, Record());
  var nearest = centre.distance;
  var farthest = centre.distance;
  // About the centre's value, so that an even light has no deviation from rounding.
  var moments = vec2f();
  for (var index = 0u; index < 9u; index++) {
    let step = vec2u(index % 3u, index / 3u);
    let sample = tile[(inTile.y + step.y) * TILE_SIDE + inTile.x + step.x];
    around.least = min(around.least, sample.color);
    around.most = max(around.most, sample.color);
    around.leastChroma = min(around.leastChroma, chromaOf(sample.color));
    around.mostChroma = max(around.mostChroma, chromaOf(sample.color));
    if sample.distance < nearest {
      nearest = sample.distance;
      around.nearestPixel = clampToSize(vec2i(pixel + step) - 1, view.size);
    }
    farthest = max(farthest, sample.distance);
    let light = clamp(sample.light - centre.light, -1e18, 1e18);
    moments += vec2f(light, light * light) / 9.0;
  }
  let deviation = sqrt(max(moments.y - moments.x * moments.x, 0.0));
  around.record = Record(nearest, farthest, vec2f(centre.light + moments.x, deviation), 0.0, 0.0);
  return around;
}

// Ranges are compared, because jitter moves an edge or a wire in and out of any one pixel.
fn showsOtherSurface(view: View, now: Record, before: Record, reprojection: Reprojection) -> bool {
  const SAME_SPEED = 0.1;
  const STEEPEST = 8.0;
  let isBackground = reprojection.distance == 0.0;
  let nearest = select(reprojection.distance, BACKGROUND_DISTANCE, isBackground);
  let farthest = nearest + (now.farthest - now.nearest);
  let slack = 1e-4 * abs(nearest) + select(2.0 * pixelWidthAt(view, nearest), 0.0, isBackground);
  if before.farthest < nearest - slack || before.nearest > farthest + slack {
    return true;
  }
  // Jitter slides the nearest sample along a slope, but not across the gap to a backdrop.
  let slide = min(0.5 * (now.farthest - now.nearest), STEEPEST * pixelWidthAt(view, now.nearest));
  let hasOccluderLeft = before.nearest < nearest - slide - slack;
  // In a world that stood still, one that kept pace with its backdrop is a wire that this frame missed.
  let hasParallax = abs(before.speed - now.speed) > SAME_SPEED * (1.0 + now.speed);
  return hasOccluderLeft && (hasParallax || antialiasing.hasWorldChanged != 0u);
}

// Jitter shifts the mean by less than half of the two deviations together. More is a change of light.
fn trustInLight(now: vec2f, before: vec2f) -> f32 {
  const UNNOTICED = 0.03;
  let expected = now.y + before.y + UNNOTICED * max(now.x, before.x);
  return 1.0 - smoothstep(0.5, 1.0, abs(now.x - before.x) / max(expected, 1e-30));
}

fn clampedTo(around: Neighbourhood, color: vec4f) -> vec4f {
  let shift = clamp(chromaOf(color), around.leastChroma, around.mostChroma) - chromaOf(color);
  return clamp(color + vec4f(shift.x - shift.y, shift.y, -shift.x - shift.y, 0.0), around.least, around.most);
}

// A glint far beyond white would flash for a frame, whatever its small share of the mean. Weighing
// by brightness loses light, so it is kept for a sample that outshines its whole neighbourhood of before.
fn weightOf(sample: Sample, before: Record) -> f32 {
  let overWhite = luminanceOf(sample.color.rgb) * antialiasing.exposure;
  let overBefore = sample.light / max(9.0 * before.light.x, 1e-30);
  return 1.0 / max(min(overWhite, overBefore), 1.0);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn resolve(
  @builtin(global_invocation_id) thread: vec3u,
  @builtin(local_invocation_id) local: vec3u,
  @builtin(local_invocation_index) lane: u32
) {
  let view = views[0];
  let pixel = thread.xy;
  for (var index = lane; index < TILE_SIDE * TILE_SIDE; index += PIXEL_TILE * PIXEL_TILE) {
    let inTile = vec2u(index % TILE_SIDE, index / TILE_SIDE);
    tile[index] = sampleAt(clampToSize(vec2i(pixel - local.xy + inTile) - 1, view.size));
  }
  workgroupBarrier();
  if any(pixel >= view.size) {
    return;
  }

  // The nearest surface around gives the motion, so that an edge carries its coverage along.
  let around = neighbourhoodOf(view, pixel, local.xy);
  var record = around.record;
  let distance = select(record.nearest, 0.0, record.nearest == BACKGROUND_DISTANCE);
  let reprojection = reproject(view, around.nearestPixel, distance, motionAt(around.nearestPixel));
  record.speed = length(reprojection.offset);
  record.sampleCount = 1.0;

  let sample = tile[(local.y + 1u) * TILE_SIDE + local.x + 1u];
  var color = sample.color;
  let position = vec2f(pixel) + 0.5 + reprojection.offset;
  let before = recordAt(clampToSize(vec2i(position), view.size));
  if antialiasing.sampleLimit > 1.0 && reprojection.wasInView && !showsOtherSurface(view, record, before, reprojection) {
    let limit = mix(antialiasing.sampleLimit, FAST_SAMPLES, saturate(record.speed / FAST));
    let kept = min(before.sampleCount, limit - 1.0) * trustInLight(record.light, before.light);
    let past = clampedTo(around, resampleSharply(history, position));
    color = mix(color, past, kept / (kept + weightOf(sample, before)));
    record.sampleCount += kept;
  }
  textureStore(nextHistory, pixel, color);
  textureStore(nextRecords, pixel, packRecord(record));
}
`;
