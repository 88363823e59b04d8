/** Averages each texel's rays, and finds how fast what they met is moving. */
export const collectProbesWgsl = /* wgsl */ `
// Its square is still a float.
const FAR_HIT = 1e18;
// In radians a frame: what a surface that deforms is taken to move by.
const DEFORMING_SPEED = 0.05;
const SPEED_STEPS = 65536.0;

var<workgroup> speedSum: atomic<u32>;

// In radians a frame, as the probe sees it.
fn speedOfHit(view: View, probe: ScreenProbe, outcome: RayOutcome) -> f32 {
  if outcome.stage == STAGE_NONE || outcome.hitPlacement == NO_ID {
    return 0.0;
  }
  let placement = placementAt(outcome.hitPlacement);
  let deforming = select(0.0, DEFORMING_SPEED, previousPoseAddress(placement.surface) != 0u);
  let moved = previousPlacementAddress(outcome.hitPlacement);
  if moved == 0u {
    return deforming;
  }
  let hit = probe.position + outcome.distance * unpackNormal(outcome.direction);
  let local = inverseOf(axesOf(placement)) * (hit - relativeTo(view, placement.translationHigh, placement.translationLow));
  return saturate(deforming + length(rigidDisplacement(placement, loadPlacement(moved), local)) / outcome.distance);
}

@compute @workgroup_size(PROBE_TEXELS)
fn collectProbes(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = probeOfWorkgroup(workgroup);
  let first = index * PROBE_TEXELS;
  let range = findings[first + lane];
  var sum = vec3f();
  var nearest = FAR_HIT;
  var stage = STAGE_NONE;
  for (var ray = range.x; ray < range.y; ray++) {
    let outcome = outcomeAt(first + ray);
    sum += outcome.radiance;
    nearest = min(nearest, select(outcome.distance, FAR_HIT, outcome.hitPlacement == NO_ID));
    stage = outcome.stage;
  }
  findings[first + lane] = packFinding(sum / f32(max(range.y - range.x, 1u)), nearest, stage);

  if gather.isWorldChanging != 0u {
    var probe = probeAt(index);
    atomicAdd(&speedSum, u32(SPEED_STEPS * speedOfHit(views[0], probe, outcomeAt(first + lane))));
    workgroupBarrier();
    storageBarrier();
    if lane == 0u {
      probe.stir = packStir(f32(atomicLoad(&speedSum)) / (SPEED_STEPS * f32(PROBE_TEXELS)));
      storeScreenProbe(index * SCREEN_PROBE_WORDS, probe);
    }
  }
}
`;
