/** A froxel's rays: some in all directions, then one to each group of lights. */
export const froxelRaysWgsl = /* wgsl */ `
const AMBIENT_RAYS = FROXEL_RAYS - 3u;

fn froxelOf(index: u32) -> vec3u {
  return vec3u(index % volume.size.x, index / volume.size.x % volume.size.y, index / (volume.size.x * volume.size.y));
}
`;

export const aimFroxelsWgsl = /* wgsl */ `
// Of a surface's distance. A point behind it is drawn in front, so that no light from there leaks out.
const IN_FRONT = 0.98;

@compute @workgroup_size(RAY_GROUP)
fn aimFroxels(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let index = thread.x / FROXEL_RAYS;
  let ray = thread.x % FROXEL_RAYS;
  let froxel = froxelOf(index);
  let within = evenRandom(illumination.frameIndex, index);
  let pixel = min(vec2u((vec2f(froxel.xy) + within.xy) * f32(volume.tileSide)), view.size - 1u);
  let shown = geometryAt(pixel).distance;
  let surface = select(IN_FRONT * shown, FAR_AWAY, shown == 0.0);
  if froxel.z >= volume.size.z || distanceOfSlice(f32(froxel.z) - 1.0) > surface {
    queueNothing(thread.x);
    return;
  }
  let position = positionSeenAt(view, pixel, min(distanceOfSlice(f32(froxel.z) + within.z), surface));
  var leaving = WorldRay(position, vec3f(), FAR_AWAY, vec3f(), 0.0, RAY_GATHER, false);
  if ray < AMBIENT_RAYS {
    leaving.direction = directionInSquare(evenRandom(illumination.frameIndex * AMBIENT_RAYS + ray, ~index).xy);
    queueRay(thread.x, leaving, 0u);
    return;
  }
  // Translucent surfaces have lights and shadow maps of their own, but no ray to small emitters.
  let group = ray - AMBIENT_RAYS;
  var sample: DirectSample;
  if volume.lightsFog != 0u || group == GROUP_EMITTERS {
    let random = evenRandom(illumination.frameIndex, thread.x + 0x80000000u);
    sample = sampleDirectLight(view, group, position, vec3f(), random, hash(thread.x + hash(illumination.frameIndex)));
  }
  queueShadowRay(thread.x, leaving, sample, sample.irradiance);
}
`;

export const collectFroxelsWgsl = /* wgsl */ `
fn lightOfRays(first: u32) -> FroxelLight {
  var light: FroxelLight;
  for (var ray = 0u; ray < FROXEL_RAYS; ray++) {
    let outcome = outcomeAt(first + ray);
    let direction = unpackNormal(outcome.direction);
    let isAmbient = ray < AMBIENT_RAYS;
    if isAmbient && outcome.stage == STAGE_SKY {
      light.openSky += vec4f(direction, 1.0) / f32(AMBIENT_RAYS);
    } else if isAmbient || ray == FROXEL_RAYS - 1u {
      let radiance = outcome.radiance / select(4.0 * PI, f32(AMBIENT_RAYS), isAmbient);
      light.bounce += radiance;
      light.bounceLean += luminanceOf(radiance) * direction;
    } else {
      light.direct += outcome.radiance;
    }
  }
  return light;
}

fn historyOf(view: View, froxel: vec3u) -> FroxelLight {
  let pixel = vec2u((vec2f(froxel.xy) + 0.5) * f32(volume.tileSide));
  let before = reproject(view, pixel, distanceOfSlice(f32(froxel.z) + 0.5), vec3f());
  let place = placeInVolume((vec2f(froxel.xy) + 0.5) * f32(volume.tileSide) + before.offset, before.distance);
  if volume.memory <= 1.0 || before.distance <= 0.0 || any(place < vec3f()) || any(place > vec3f(volume.size)) {
    return FroxelLight();
  }
  return lightInVolume(place);
}

@compute @workgroup_size(RAY_GROUP)
fn collectFroxels(@builtin(global_invocation_id) thread: vec3u) {
  let froxel = froxelOf(thread.x);
  if froxel.z >= volume.size.z {
    return;
  }
  var light = historyOf(views[0], froxel);
  var weight = min(round(light.weight), volume.memory);
  if outcomeAt(thread.x * FROXEL_RAYS).stage != STAGE_NONE {
    weight = min(weight + 1.0, volume.memory);
    light = addLight(addLight(FroxelLight(), light, 1.0 - 1.0 / weight), lightOfRays(thread.x * FROXEL_RAYS), 1.0 / weight);
  } else {
    // What is out of sight is soon forgotten.
    weight = max(weight - 1.0, 0.0);
  }
  light.weight = weight;
  let texels = packFroxel(light);
  textureStore(nextFroxels, froxel.xy, 2u * froxel.z, texels[0]);
  textureStore(nextFroxels, froxel.xy, 2u * froxel.z + 1u, texels[1]);
}
`;

/**
 * `fogColor` is the fog's radiance under an open sky, as in every renderer. As much of it as the sky
 * and the suns can explain is scattered light, and follows the light that gets there.
 */
export const integrateFogWgsl = /* wgsl */ `
// Mean radiances in the open air.
fn meanSkyRadiance() -> vec3f {
  return 0.5 * (skyRadiance(vec3f(0.0, 1.0, 0.0), COSINE_LOBE) + skyRadiance(vec3f(0.0, -1.0, 0.0), COSINE_LOBE));
}

fn meanSunRadiance() -> vec3f {
  var sum = vec3f();
  for (var index = 0u; index < lightSummary().sunCount; index++) {
    sum += lightAt(index).emission;
  }
  return sum / (4.0 * PI);
}

// The mean radiance about a froxel, and 1 if any is known there.
fn arrivingAt(froxel: vec3i, sky: vec3f) -> vec4f {
  var sum = vec4f();
  for (var tap = 0; tap < 9; tap++) {
    let offset = vec2i(tap % 3, tap / 3) - 1;
    let light = froxelAt(froxel + vec3i(offset, 0));
    let weight = select(0.0, exp2(-2.0 * f32(dot(offset, offset))), light.weight > 0.0);
    sum += weight * vec4f(light.bounce + light.openSky.w * sky + light.direct / (4.0 * PI), 1.0);
  }
  return sum / max(sum.a, 1e-30);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn integrateFog(@builtin(global_invocation_id) thread: vec3u) {
  if any(thread.xy >= volume.size.xy) {
    return;
  }
  let fog = views[0].fog;
  let sky = meanSkyRadiance();
  let open = sky + meanSunRadiance();
  let albedo = fog.rgb / max(max(open, fog.rgb), vec3f(1e-30));
  var glow = fog.rgb;
  var sum = vec4f();
  for (var slice = 0u; slice < volume.size.z; slice++) {
    let arriving = arrivingAt(vec3i(vec3u(thread.xy, slice)), sky);
    glow = select(glow, max(fog.rgb - open, vec3f()) + albedo * arriving.rgb, arriving.a > 0.0);
    let near = select(distanceOfSlice(f32(slice)), 0.0, slice == 0u);
    let depth = fog.w * (distanceOfSlice(f32(slice + 1u)) - near);
    // The exponential's series, where it would round to 1.
    sum += fogTransmittance(fog, near) * select(1.0 - exp(-depth), depth, depth < 1e-3) * vec4f(glow, 1.0);
    textureStore(fogLight, thread.xy, slice, sum / max(sum.a, 1e-30));
  }
}
`;
