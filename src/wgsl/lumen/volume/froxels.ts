/** The froxel volume: tiles of the screen, cut into slices that grow with their distance. */
export const froxelsWgsl = /* wgsl */ `
// Slices double in thickness at this rate.
const OCTAVES_PER_SLICE = 0.3;

// The first two bands of what arrives at a point in the air.
struct FroxelLight {
  // The mean radiance from surfaces, and towards where its luminance leans, times that luminance.
  bounce: vec3f,
  bounceLean: vec3f,
  // The same of the share of directions in which the sky is open: its lean, then its mean.
  openSky: vec4f,
  // The irradiance from lights, whatever their directions.
  direct: vec3f,
  // Of the frames in the mean; 0 for a froxel that the camera has not seen.
  weight: f32,
}

fn distanceOfSlice(slice: f32) -> f32 {
  return volume.start + volume.thickness * (exp2(slice * OCTAVES_PER_SLICE) - 1.0);
}

fn sliceAt(distance: f32) -> f32 {
  return log2(max(distance - volume.start, 0.0) / volume.thickness + 1.0) / OCTAVES_PER_SLICE;
}

// In froxels, whose centres are at halves.
fn placeInVolume(pixel: vec2f, distance: f32) -> vec3f {
  return vec3f(pixel / f32(volume.tileSide), sliceAt(distance));
}

fn addLight(sum: FroxelLight, light: FroxelLight, share: f32) -> FroxelLight {
  return FroxelLight(
    sum.bounce + share * light.bounce,
    sum.bounceLean + share * light.bounceLean,
    sum.openSky + share * light.openSky,
    sum.direct + share * light.direct,
    sum.weight + share * light.weight);
}

fn packFroxel(light: FroxelLight) -> array<vec4u, 2> {
  let lean = light.bounceLean / max(luminanceOf(light.bounce), 1e-30);
  return array(
    vec4u(packFineRadiance(light.bounce, u32(ceil(light.weight))), packHalves(vec4f(clamp(lean, vec3f(-1.0), vec3f(1.0)), 0.0))),
    vec4u(packFineRadiance(light.direct, 0u), packHalves(light.openSky)));
}

fn froxelAt(wanted: vec3i) -> FroxelLight {
  let froxel = clamp(wanted, vec3i(), vec3i(volume.size) - 1);
  let first = textureLoad(froxels, froxel.xy, 2 * froxel.z, 0);
  let second = textureLoad(froxels, froxel.xy, 2 * froxel.z + 1, 0);
  let bounce = unpackFineRadiance(first.xy);
  let lean = unpackHalves(first.zw).xyz * luminanceOf(bounce);
  return FroxelLight(bounce, lean, unpackHalves(second.zw), unpackFineRadiance(second.xy), f32(byteOfFineRadiance(first.xy)));
}

fn offsetInCube(corner: u32) -> vec3i {
  return vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

fn trilinearWeight(place: vec3f, corner: u32) -> f32 {
  let weights = 1.0 - abs(fract(place - 0.5) - vec3f(offsetInCube(corner)));
  return weights.x * weights.y * weights.z;
}

// Froxels behind surfaces are left out.
fn lightInVolume(place: vec3f) -> FroxelLight {
  var sum: FroxelLight;
  var total = 0.0;
  for (var corner = 0u; corner < 8u; corner++) {
    let light = froxelAt(vec3i(floor(place - 0.5)) + offsetInCube(corner));
    let weight = select(0.0, trilinearWeight(place, corner) + 1e-5, light.weight > 0.0);
    sum = addLight(sum, light, weight);
    total += weight;
  }
  return addLight(FroxelLight(), sum, 1.0 / max(total, 1e-30));
}
`;

export const fogToWgsl = /* wgsl */ `
// The fog between the camera and a point, as \`fogged\` takes it.
fn fogTo(view: View, pixel: vec2u, distance: f32) -> vec4f {
  if volume.lightsFog == 0u {
    return view.fog;
  }
  // Each texel holds the mean up to its slice's far side.
  let place = placeInVolume(vec2f(pixel) + 0.5, distance) - vec3f(0.0, 0.0, 0.5);
  var sum = vec3f();
  for (var corner = 0u; corner < 8u; corner++) {
    let froxel = clamp(vec3i(floor(place - 0.5)) + offsetInCube(corner), vec3i(), vec3i(volume.size) - 1);
    sum += trilinearWeight(place, corner) * textureLoad(fogLight, froxel.xy, froxel.z, 0).rgb;
  }
  return vec4f(sum, view.fog.w);
}
`;

export const shadeLayerWgsl = /* wgsl */ `
// The first band of a cosine lobe is twice the mean of radiance times direction.
fn shadeLayer(view: View, pixel: vec2u, shading: Shading, position: vec3f, toView: vec3f) -> vec3f {
  let light = lightInVolume(placeInVolume(vec2f(pixel) + 0.5, distanceTo(view, position)));
  let openSky = saturate(light.openSky.w + 2.0 * dot(light.openSky.xyz, shading.normal));
  let bounce = light.bounce * max(1.0 + 2.0 * dot(light.bounceLean, shading.normal) / max(luminanceOf(light.bounce), 1e-30), 0.0);
  let albedo = select(albedoOf(lobesOf(shading, toView)), vec3f(), shading.isUnlit);
  return shadeOccludedSurface(view, pixel, shading, position, toView, openSky) + albedo * bounce;
}
`;
