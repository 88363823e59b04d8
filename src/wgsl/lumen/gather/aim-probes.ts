/**
 * Shares a probe's rays among its texels. Each above the horizon gets one, so nothing is missed, and
 * the rest go where the pixels' cosine lobes and last frame's radiance are both high.
 */
export const aimProbesWgsl = /* wgsl */ `
// So many pixels about the probe, each way, say which lobes will use it.
const LOBE_SIDE = 3u;
// A texel that the horizon all but covers gets no ray.
const LEAST_TEXEL_COSINE = 0.005;
// Of the mean radiance, added to that of each texel, since last frame's may be wrong.
const RADIANCE_FLOOR = 0.25;

var<workgroup> lobeNormals: array<vec3f, LOBE_SIDE * LOBE_SIDE>;
// For each texel: whether it is above the horizon, the lobes' weight, and last frame's luminance.
var<workgroup> texelWorths: array<vec3f, PROBE_TEXELS>;
// Where each texel's rays end.
var<workgroup> rayEnds: array<u32, PROBE_TEXELS>;

// Scaled by how much its pixel would take from the probe.
fn lobeNormalNear(view: View, probe: ScreenProbe, index: u32) -> vec3f {
  let offset = (vec2i(vec2u(index % LOBE_SIDE, index / LOBE_SIDE)) - i32(LOBE_SIDE / 2u)) * i32(gather.spacing / 2u);
  let pixel = clampToSize(vec2i(pixelOfProbe(probe)) + offset, view.size);
  let geometry = geometryAt(pixel);
  let user = probeUserAt(view, positionSeenAt(view, pixel, geometry.distance), geometry.faceNormal);
  return unpackShading(texelsAt(pixel)).normal * select(0.0, likenessOf(probe, user), geometry.distance > 0.0);
}

// A wrong guess only wastes rays, so the nearest tile will do, whatever it showed.
fn lastLuminanceOf(view: View, probe: ScreenProbe, texel: u32) -> f32 {
  let pixel = pixelOfProbe(probe);
  let before = reproject(view, pixel, distanceTo(view, probe.position), motionAt(pixel));
  let tile = vec2i((vec2f(pixel) + before.offset) / f32(gather.spacing));
  return luminanceOf(unpackRadiance(probeLight[probeOfTile(tile) * PROBE_TEXELS + texel]));
}

fn worthOfTexel(view: View, probe: ScreenProbe, texel: u32) -> vec3f {
  let direction = directionInTexel(texel, PROBE_SIDE, vec2f(0.5));
  let own = texelCosine(direction, probe.normal);
  var lobes = own;
  for (var index = 0u; index < LOBE_SIDE * LOBE_SIDE; index++) {
    lobes += max(dot(direction, lobeNormals[index]), 0.0);
  }
  return select(vec3f(), vec3f(1.0, lobes, lastLuminanceOf(view, probe, texel)), own > LEAST_TEXEL_COSINE);
}

// Systematic sampling: one random number places all the spare rays.
fn endOfRays(texel: u32, random: f32) -> u32 {
  // Texels above the horizon, the lobes' weight, and that times the luminance.
  var whole = vec3f();
  var upTo = vec3f();
  for (var other = 0u; other < PROBE_TEXELS; other++) {
    let worth = texelWorths[other];
    whole += vec3f(worth.xy, worth.y * worth.z);
    upTo = select(upTo, whole, other == texel);
  }
  let share = select(upTo.y / whole.y, (upTo.z / whole.z + RADIANCE_FLOOR * upTo.y / whole.y) / (1.0 + RADIANCE_FLOOR), whole.z > 1e-30);
  let spare = f32(PROBE_TEXELS) - whole.x;
  return u32(upTo.x + select(min(share * spare + random, spare), spare, upTo.x == whole.x));
}

fn texelOfRay(ray: u32) -> u32 {
  var texel = 0u;
  for (var half = PROBE_TEXELS / 2u; half > 0u; half /= 2u) {
    texel += select(0u, half, rayEnds[texel + half - 1u] <= ray);
  }
  return texel;
}

fn firstRayOf(texel: u32) -> u32 {
  return select(rayEnds[max(texel, 1u) - 1u], 0u, texel == 0u);
}

@compute @workgroup_size(PROBE_TEXELS)
fn aimProbes(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let view = views[0];
  let index = probeOfWorkgroup(workgroup);
  let slot = index * PROBE_TEXELS + lane;
  let probe = probeAt(index);
  if probe.isPlaced == 0u {
    queueNothing(slot);
    findings[slot] = vec2u();
    return;
  }
  if lane < LOBE_SIDE * LOBE_SIDE {
    lobeNormals[lane] = lobeNormalNear(view, probe, lane);
  }
  workgroupBarrier();
  texelWorths[lane] = worthOfTexel(view, probe, lane);
  workgroupBarrier();
  rayEnds[lane] = endOfRays(lane, evenRandom(illumination.frameIndex, ~index).z);
  workgroupBarrier();
  // Until they are traced, a texel's finding says which rays are its own.
  findings[slot] = vec2u(firstRayOf(lane), rayEnds[lane]);

  let texel = texelOfRay(lane);
  let count = rayEnds[texel] - firstRayOf(texel);
  let within = evenRandom(illumination.frameIndex * count + lane - firstRayOf(texel), index * PROBE_TEXELS + texel).xy;
  let direction = foldedAbove(directionInTexel(texel, PROBE_SIDE, within), probe.normal);
  let beyond = lightBeyond(probe, direction);
  let clearance = gather.surfaceError * pixelWidthAt(view, dot(probe.position, view.forward));
  queueRay(slot, WorldRay(probe.position, direction, beyond.reach, probe.normal, clearance, RAY_GATHER, true), beyond.radiance);
}
`;
