/**
 * A workgroup an entry. A cluster gets its box and, where its page is resident, its vertices. A group
 * measures how well the level above it still stands for it.
 */
export const fitEntriesWgsl = /* wgsl */ `
// Quantised normals differ by this much in any pose.
const NORMAL_NOISE = 0.01;
// A normal that is off by the inverse of this makes its whole triangle count as error.
const NORMAL_WEIGHT = 2.0;

// What some probes say: the most that one has drifted, and the sizes of their triangles now and at rest.
struct Finding {
  drift: f32,
  sizes: vec2f,
}

// A probe in one pose, from its triangle's first corner.
struct Probed {
  point: vec3f,
  edges: mat2x3f,
  size: f32,
}

var<workgroup> findings: array<Finding, DEFORM_THREADS>;
var<workgroup> positions: array<vec3i, DEFORM_THREADS>;
var<workgroup> boxMin: vec3i;

fn probedIn(vertices: u32, probe: vec4u) -> Probed {
  let first = posedPosition(vertices, probe.y);
  let edges = mat2x3f(vec3f(posedPosition(vertices, probe.z) - first), vec3f(posedPosition(vertices, probe.w) - first));
  let size = max(length(edges[0] - edges[1]), max(length(edges[0]), length(edges[1])));
  return Probed(vec3f(posedPosition(vertices, probe.x) - first), edges, max(size, 1.0));
}

// Of the second and third corner, for the point of the triangle's plane that is nearest.
fn weightsOf(probed: Probed) -> vec2f {
  let u = probed.edges[0] / probed.size;
  let v = probed.edges[1] / probed.size;
  let point = probed.point / probed.size;
  let normal = cross(u, v);
  return vec2f(dot(cross(point, v), normal), dot(cross(u, point), normal)) / max(dot(normal, normal), 1e-12);
}

fn normalGap(vertices: u32, probe: vec4u, weights: vec2f) -> f32 {
  let corners = mat3x3f(posedNormal(vertices, probe.y), posedNormal(vertices, probe.z), posedNormal(vertices, probe.w));
  let blended = corners * saturate(vec3f(1.0 - weights.x - weights.y, weights));
  return distance(posedNormal(vertices, probe.x), normalizeOr(blended, corners[0]));
}

// Moving, turning and scaling a triangle with its vertex leaves no drift.
fn measure(job: PoseJob, probe: vec4u) -> Finding {
  let rest = probedIn(job.restVertices, probe);
  let posed = probedIn(job.posedVertices, probe);
  let weights = weightsOf(rest);
  let restGap = distance(rest.point, rest.edges * weights) * posed.size / rest.size;
  var drift = distance(posed.point, posed.edges * weights) - restGap;
  if loadTerm(job.terms).normals != 0u {
    let turn = normalGap(job.posedVertices, probe, weights) - normalGap(job.restVertices, probe, weights);
    drift = max(drift, saturate((turn - NORMAL_NOISE) * NORMAL_WEIGHT) * posed.size);
  }
  return Finding(drift, vec2f(posed.size, rest.size));
}

fn joined(a: Finding, b: Finding) -> Finding {
  return Finding(max(a.drift, b.drift), a.sizes + b.sizes);
}

// Until its parts are taken in, a branch's error is that of its rest pose, at the size that it has now.
fn branchExtent(job: PoseJob, entry: RigEntry) -> Extent {
  var all = Finding();
  for (var thread = 0u; thread < min(entry.probeCount, DEFORM_THREADS); thread++) {
    all = joined(all, findings[thread]);
  }
  let stretch = select(job.restStep / job.step, all.sizes.x / all.sizes.y, entry.probeCount > 0u);
  return Extent(vec3i(), entry.restError * stretch, vec3i(), all.drift, vec4f());
}

fn clusterExtent(entry: RigEntry) -> Extent {
  var low = positions[0];
  var high = low;
  for (var vertex = 1u; vertex < entry.itemCount; vertex++) {
    low = min(low, positions[vertex]);
    high = max(high, positions[vertex]);
  }
  let half = vec3f(high - low) / 2.0;
  return Extent(low, 0.0, high, 0.0, vec4f(vec3f(low) + half, length(half)));
}

fn storedCoordinate(index: u32, count: u32) -> u32 {
  let vertex = min(index / 3u, count - 1u);
  return select(0u, u32((positions[vertex] - boxMin)[index % 3u]), index < count * 3u);
}

// Each thread gathers whole words, of which none holds more than two coordinates.
fn writeCluster(job: PoseJob, entry: RigEntry, page: u32, thread: u32) {
  for (var word = thread; word * 32u < entry.itemCount * 3u * WIDE_POSITION_BITS; word += DEFORM_THREADS) {
    let first = word * 32u / WIDE_POSITION_BITS;
    let skipped = word * 32u % WIDE_POSITION_BITS;
    let low = storedCoordinate(first, entry.itemCount) >> skipped;
    pool[page + entry.positions + word] = low | (storedCoordinate(first + 1u, entry.itemCount) << (WIDE_POSITION_BITS - skipped));
  }
  if thread >= entry.itemCount {
    return;
  }
  let posed = job.posedVertices + itemOf(job, entry, thread) * POSED_WORDS;
  if entry.normals != 0u {
    pool[page + entry.normals + thread] = tables[posed + POSED_NORMAL];
  }
  if entry.tangents != 0u {
    pool[page + entry.tangents + thread] = tables[posed + POSED_TANGENT];
  }
}

fn fitEntry(job: PoseJob, index: u32, thread: u32) {
  let entry = entryAt(job, index);
  let isCluster = isClusterEntry(entry);
  if isCluster && thread < entry.itemCount {
    positions[thread] = posedPosition(job.posedVertices, itemOf(job, entry, thread));
  }
  var finding = Finding();
  for (var probe = thread; probe < entry.probeCount; probe += DEFORM_THREADS) {
    finding = joined(finding, measure(job, rowAt(job.rig + entry.probes + probe * PROBE_WORDS)));
  }
  findings[thread] = finding;
  workgroupBarrier();

  if thread == 0u {
    var extent: Extent;
    if isCluster {
      extent = clusterExtent(entry);
    } else {
      extent = branchExtent(job, entry);
    }
    boxMin = extent.boxMin;
    storeExtent(job, index, extent);
  }
  workgroupBarrier();

  let page = pageOf(job, entry);
  if isCluster && page != 0u {
    writeCluster(job, entry, page, thread);
  }
  workgroupBarrier();
}

@compute @workgroup_size(DEFORM_THREADS)
fn fitEntries(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var row = group.y; row < batch.count; row += grid.y) {
    let job = jobs[row];
    for (var index = group.x; index < job.entryCount; index += grid.x) {
      fitEntry(job, index, thread);
    }
  }
}
`;
