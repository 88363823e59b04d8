/** Finds what a surface that lets light through does to a ray on average. A workgroup samples one, by a placement of it. */
export const measureVeilsWgsl = /* wgsl */ `
const VEIL_THREADS = 64u;
const SAMPLES_PER_THREAD = 16u;
// Coarse levels blur attributes. So a sample takes the finest of several clusters, and each level counts less.
const CLUSTER_TRIES = 8u;
const LEVEL_WEIGHT = 0.1;

// What passes and how much is covered, times the area; and that area.
var<workgroup> sums: array<vec4f, VEIL_THREADS>;
var<workgroup> areas: array<f32, VEIL_THREADS>;

// Of any level that is resident.
fn randomCluster(mesh: u32, seed: u32) -> Cluster {
  let root = pageAddress(mesh, ROOT_PAGE);
  var address = root + RECORD_WORDS;
  for (var bits = hash(seed); !isCluster(loadRecord(address)); bits = hash(bits)) {
    let branch = loadRecord(address);
    let page = pageAddress(mesh, select(branch.page, ROOT_PAGE, branch.count == 0u));
    address = select(page + branch.offset + bits % max(branch.count, 1u) * RECORD_WORDS, root, page == 0u || branch.count == 0u);
  }
  return openCluster(address);
}

fn fineCluster(mesh: u32, seed: u32) -> Cluster {
  var finest = randomCluster(mesh, seed * CLUSTER_TRIES);
  for (var attempt = 1u; attempt < CLUSTER_TRIES && finest.record.level > 0u; attempt++) {
    let other = randomCluster(mesh, seed * CLUSTER_TRIES + attempt);
    if other.record.level < finest.record.level {
      finest = other;
    }
  }
  return finest;
}

fn veilAt(material: Material, sample: SurfaceSample) -> vec4f {
  var transmitted = vec3f();
  if HAS_TRANSMISSION && material.isTransmissive != 0u {
    transmitted = tintOfGlass(evaluateMaterial(material, sample), -sample.toView);
  }
  return vec4f(transmitted, 1.0) * opacityOf(material, sample);
}

@compute @workgroup_size(VEIL_THREADS)
fn measureVeils(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let view = views[0];
  let placement = placementAt(veiledPlacements[group.x]);
  let surface = surfaceAt(placement.surface);
  for (var index = thread * SAMPLES_PER_THREAD; index < (thread + 1u) * SAMPLES_PER_THREAD; index++) {
    let cluster = fineCluster(surface.mesh, index);
    let triangle = hash(~index) % cluster.record.count;
    let placed = placeTriangle(view, placement, cluster, triangle);
    let random = evenRandom(index, 0u).xy;
    let weights = cornerWeights(select(random, 1.0 - random, random.x + random.y > 1.0));
    let sample = sampleOfPlacedTriangle(view, placement, cluster, placed, weights, -placed.plane.normal, Beam());
    let area = length(cross(placed.gridEdges[0], placed.gridEdges[1])) * f32(cluster.record.count) * pow(LEVEL_WEIGHT, f32(cluster.record.level));
    sums[thread] += area * veilAt(materialAt(surface.material), sample);
    areas[thread] += area;
  }
  workgroupBarrier();
  if thread == 0u {
    var sum = vec4f();
    var area = 0.0;
    for (var other = 0u; other < VEIL_THREADS; other++) {
      sum += sums[other];
      area += areas[other];
    }
    let veil = vec4f(sum.rgb / max(sum.a, 1e-30), sum.a / max(area, 1e-30));
    meshFields[fields.surfaces + placement.surface * SURFACE_FIELD_WORDS + VEIL_OFFSET] = pack4x8unorm(veil);
  }
}
`;
