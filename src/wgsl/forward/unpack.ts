/** Copies clusters from their pages into vertex and index buffers, a workgroup a cluster. */
export const unpackWgsl = /* wgsl */ `
// By vertex: how many of the cluster's triangle slots there are from the first that it leads.
var<workgroup> slotsFromFirstLed: array<atomic<u32>, MAX_CLUSTER_VERTICES>;

fn unpackCluster(index: u32, thread: u32) {
  let entry = cutClusters[index];
  let cluster = openCluster(entry.record);
  if thread < cluster.record.count {
    let corners = cornersOf(cluster, thread);
    atomicMax(&slotsFromFirstLed[corners.x], MAX_CLUSTER_TRIANGLES - thread);
    for (var corner = 0u; corner < 3u; corner++) {
      indices[3u * (entry.firstTriangle + thread) + corner] = entry.firstVertex + corners[corner];
    }
  }
  workgroupBarrier();
  let firstLed = (MAX_CLUSTER_TRIANGLES - atomicExchange(&slotsFromFirstLed[thread], 0u)) % MAX_CLUSTER_TRIANGLES;
  if thread < cluster.record.vertexCount {
    let position = vec3f(gridPosition(cluster, thread)) * cluster.record.step;
    vertices[entry.firstVertex + thread] = vec4u(bitcast<vec3u>(position), packPayload(index, firstLed));
  }
  workgroupBarrier();
}

@compute @workgroup_size(MAX_CLUSTER_VERTICES)
fn unpack(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  for (var index = workgroup.x; index < copy.clusterCount; index += grid.x) {
    unpackCluster(copied[index], thread);
  }
}
`;
