/** One level of Dammertz et al.'s edge-avoiding à-trous wavelet, 2010, steered by variance. */
export const filterWgsl = /* wgsl */ `
// Differences of this many standard errors are still taken for noise.
const NOISE_WIDTH = 3.0;
// The share by which light is expected to change as a normal turns by a radian.
const CHANGE_PER_RADIAN = 0.4;

// What differs by its surface's shape or finish, whatever the noise.
fn shapeGaps(guide: Guide, other: Guide) -> vec2f {
  let bend = 1.0 - dot(guide.normal, other.normal);
  let lobeWidth = guide.roughness * guide.roughness + 0.05;
  let finish = 8.0 * abs(guide.roughness - other.roughness) + 4.0 * abs(guide.metallic - other.metallic);
  return vec2f(4.0 * bend, 4.0 * bend + bend / (lobeWidth * lobeWidth) + finish);
}

// Both variances count, so that two pixels weigh each other alike and the filter conserves light.
fn lightGaps(own: LobeTexel, other: LobeTexel, turn: f32) -> vec2f {
  let here = luminancesOf(own.light);
  let there = luminancesOf(other.light);
  let difference = abs(here - there) + CHANGE_PER_RADIAN * turn * min(here, there);
  return difference / max(NOISE_WIDTH * sqrt(own.values + other.values), vec2f(1e-30));
}

// In pixels. A reflection has edges that no guide shows, so it is blurred no more than its lobe
// blurs it, unless it is mostly noise.
fn specularRadius(view: View, guide: Guide, own: LobeTexel, other: LobeTexel) -> f32 {
  const NOISY_RADIUS = 4.0;
  const OPAQUE_VEIL_RADIUS = 16.0;
  let lobeRadius = 0.25 * guide.roughness * guide.roughness * abs(guide.distance) / pixelWidthAt(view, guide.distance);
  let brighter = max(luminanceOf(own.light[1]), luminanceOf(other.light[1]));
  let noisiness = saturate(sqrt(max(own.values.y, other.values.y)) / max(brighter, 1e-30));
  return 0.5 + select(lobeRadius, OPAQUE_VEIL_RADIUS * guide.roughness, guide.isVeil) + NOISY_RADIUS * noisiness;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn smoothLight(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= film.size) {
    return;
  }
  let guide = guideIn(guides, pixel);
  let own = lobesIn(estimates, pixel);
  var sum = own;
  var total = vec2f(1.0);
  for (var index = 0; index < 9 && guide.distance != 0.0; index++) {
    let step = stepAround(index, 1);
    let tap = vec2u(vec2i(pixel) + step * i32(stride));
    if index == 4 || any(tap >= film.size) {
      continue;
    }
    let otherGuide = guideIn(guides, tap);
    let other = lobesIn(estimates, tap);
    let strideInRadii = f32(stride) / specularRadius(view, guide, own, other);
    let gaps = planeGap(view, pixel, guide, tap, otherGuide) + shapeGaps(guide, otherGuide)
      + lightGaps(own, other, distance(guide.normal, otherGuide.normal))
      + vec2f(0.0, 0.5 * strideInRadii * strideInRadii * f32(dot(step, step)));
    let weights = exp(-gaps) / f32(2 * dot(step, step));
    sum.light += scaledLobes(other.light, weights);
    sum.values += weights * weights * other.values;
    total += weights;
  }
  textureStore(output, pixel, packLobeTexel(LobeTexel(scaledLobes(sum.light, 1.0 / total), sum.values / (total * total))));
}
`;
