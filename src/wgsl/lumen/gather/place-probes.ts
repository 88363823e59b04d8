/** A thread for each point of the finer grid. One in four also places its tile's probe. */
export const placeProbesWgsl = /* wgsl */ `
fn probeOnPixel(view: View, pixel: vec2u) -> ScreenProbe {
  let geometry = geometryAt(pixel);
  let position = positionSeenAt(view, pixel, geometry.distance);
  return ScreenProbe(position, pixel.x, pixel.y, u32(geometry.distance > 0.0), geometry.faceNormal, NO_WORLD_PROBE, 0u, 0u);
}

fn place(view: View, index: u32, found: ScreenProbe) {
  var probe = found;
  if probe.isPlaced != 0u {
    probe.openness = byteOf(contactOpennessAt(view, pixelOfProbe(probe), probe.position, probe.normal));
  }
  storeScreenProbe(index * SCREEN_PROBE_WORDS, probe);
}

fn weightOfTileProbes(view: View, probe: ScreenProbe) -> f32 {
  let user = probeUserAt(view, probe.position, probe.normal);
  let around = placeOnGrid(pixelOfProbe(probe), gather.spacing);
  var sum = 0.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let tile = clampToSize(around.corner + cornerOffset(corner), gather.tiles);
    sum += bilinearWeight(around.fraction, corner) * likenessOf(probeOnPixel(view, pixelOnGrid(view, tile, gather.spacing)), user);
  }
  return sum;
}

// Where more are wanted than fit, each has the same chance, by the count of the frame before.
fn claimExtraProbe(point: u32) -> u32 {
  let turn = illumination.frameIndex % 2u;
  let chance = 0.95 * f32(gather.extraProbeCount) / f32(atomicLoad(&demand[1u - turn].wanted) + 1u);
  atomicAdd(&demand[turn].wanted, 1u);
  if evenRandom(illumination.frameIndex, point).z > chance {
    return 0u;
  }
  let claimed = atomicAdd(&demand[turn].claimed, 1u);
  return select(0u, gather.tiles.x * gather.tiles.y + claimed, claimed < gather.extraProbeCount);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn placeProbes(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  if any(thread.xy >= 2u * gather.tiles) {
    return;
  }
  let point = thread.y * 2u * gather.tiles.x + thread.x;
  let probe = probeOnPixel(view, pixelOnGrid(view, thread.xy, gather.spacing / 2u));
  let isOfTile = all(thread.xy % 2u == 2u * gather.jitter / gather.spacing);
  var extra = 0u;
  if !isOfTile && probe.isPlaced != 0u && weightOfTileProbes(view, probe) < ENOUGH_PROBE_WEIGHT {
    extra = claimExtraProbe(point);
  }
  extraProbes[point] = extra;
  if isOfTile || extra != 0u {
    place(view, select(extra, probeOfTile(vec2i(thread.xy / 2u)), isOfTile), probe);
  }
}
`;

/**
 * Probes know how enclosed their own points are, but not the pixels between them. Those are darkened
 * or brightened by how their ambient occlusion differs.
 */
export const contactOpennessWgsl = /* wgsl */ `
// What blocks light also reflects some.
const OCCLUDER_BRIGHTNESS = 0.4;

fn contactOpennessAt(view: View, pixel: vec2u, position: vec3f, faceNormal: vec3f) -> f32 {
  if gather.hasOcclusion == 0u {
    return 1.0;
  }
  return mix(OCCLUDER_BRIGHTNESS, 1.0, openSkyAt(view, pixel, position, faceNormal));
}
`;
