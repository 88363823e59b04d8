/**
 * A workgroup a mesh. From the bottom up, each branch takes in its parts, so that boxes, spheres and
 * errors are nested. A group and its parents then get the same bits, which keeps every cut watertight.
 */
export const fitBranchesWgsl = /* wgsl */ `
// In grid units. Even a lossless level has an error, so that a tolerance of 0 means full detail.
const LEAST_ERROR = 1.0 / 64.0;

// An entry's own box, with the sphere and error that it shows.
fn shownExtent(job: PoseJob, index: u32) -> Extent {
  let own = extentAt(job, index);
  var shown = extentAt(job, entryAt(job, index).source);
  shown.boxMin = own.boxMin;
  shown.boxMax = own.boxMax;
  return shown;
}

fn fitBranch(job: PoseJob, index: u32) {
  let entry = entryAt(job, index);
  var all = shownExtent(job, itemOf(job, entry, 0u));
  var low = all.sphere.xyz;
  var high = low;
  for (var at = 0u; at < entry.itemCount; at++) {
    let part = shownExtent(job, itemOf(job, entry, at));
    all.boxMin = min(all.boxMin, part.boxMin);
    all.boxMax = max(all.boxMax, part.boxMax);
    all.error = max(all.error, part.error);
    all.drift = max(all.drift, part.drift);
    low = min(low, part.sphere.xyz - part.sphere.w);
    high = max(high, part.sphere.xyz + part.sphere.w);
  }
  let center = (low + high) / 2.0;
  var radius = 0.0;
  for (var at = 0u; at < entry.itemCount; at++) {
    let sphere = shownExtent(job, itemOf(job, entry, at)).sphere;
    radius = max(radius, distance(sphere.xyz, center) + sphere.w);
  }
  // A float's last place may be a whole grid unit.
  all.sphere = vec4f(center, radius * ROUNDING_MARGIN + 2.0);

  // Each level drifts from the one before, and they seldom do so the same way.
  let own = extentAt(job, index);
  all.drift = length(vec2f(all.drift, own.drift));
  all.error = max(max(all.error * ROUNDING_MARGIN, own.error + all.drift), LEAST_ERROR);
  storeExtent(job, index, all);
}

fn writeRecord(job: PoseJob, index: u32) {
  let entry = entryAt(job, index);
  let page = pageOf(job, entry);
  if page == 0u {
    return;
  }
  let record = page + entry.home;
  let shown = shownExtent(job, index);
  for (var axis = 0u; axis < 3u; axis++) {
    pool[record + RECORD_AT_BOX_MIN + axis] = bitcast<u32>(shown.boxMin[axis]);
    pool[record + RECORD_AT_BOX_MAX + axis] = bitcast<u32>(shown.boxMax[axis]);
    pool[record + RECORD_AT_LOD_SPHERE + axis] = bitcast<u32>(shown.sphere[axis]);
  }
  pool[record + RECORD_AT_LOD_SPHERE + 3u] = bitcast<u32>(shown.sphere.w);
  pool[record + RECORD_AT_STEP] = bitcast<u32>(job.step);
  if bitcast<f32>(pool[record + RECORD_AT_ERROR]) < ALWAYS_REFINED {
    pool[record + RECORD_AT_ERROR] = bitcast<u32>(shown.error);
  }
}

@compute @workgroup_size(DEFORM_THREADS)
fn fitBranches(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var row = group.y; row < batch.count; row += grid.y) {
    let job = jobs[row];
    var start = 0u;
    for (var height = 0u; height < job.heightCount; height++) {
      let end = tables[job.rig + job.heightEnds + height];
      for (var at = start + thread; at < end; at += DEFORM_THREADS) {
        fitBranch(job, tables[job.rig + job.order + at]);
      }
      start = end;
      storageBarrier();
    }
    for (var index = thread; index < job.entryCount; index += DEFORM_THREADS) {
      writeRecord(job, index);
    }
  }
}
`;
