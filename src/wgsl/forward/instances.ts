/**
 * Lists the placements of each draw that are in the frustum, with their matrices, a workgroup a draw.
 * They keep their order, so that the same one of two coincident surfaces wins in every frame.
 */
export const instancesWgsl = /* wgsl */ `
var<workgroup> keptBits: array<atomic<u32>, INSTANCE_THREADS / 32u>;
var<workgroup> sharedDraw: Draw;

fn clipFromObjectOf(view: View, placement: Placement) -> mat4x4f {
  let perPixel = 2.0 / vec2f(view.size);
  let clipFromPixel = mat4x4f(
    vec4f(perPixel.x, 0.0, 0.0, 0.0),
    vec4f(0.0, -perPixel.y, 0.0, 0.0),
    vec4f(0.0, 0.0, 1.0, 0.0),
    vec4f(-1.0, 1.0, 0.0, 1.0));
  return clipFromPixel * view.pixelFromWorld * worldFromGrid(view, placement, 1.0);
}

fn reachesInside(plane: vec4f, box: MeshBox) -> bool {
  return dot(plane, vec4f(box.center, 1.0)) + dot(abs(plane.xyz), box.halfSize) >= 0.0;
}

// Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001.
fn isInFrustum(clipFromObject: mat4x4f, box: MeshBox) -> bool {
  let rows = transpose(clipFromObject);
  return reachesInside(rows[3] + rows[0], box) && reachesInside(rows[3] - rows[0], box)
    && reachesInside(rows[3] + rows[1], box) && reachesInside(rows[3] - rows[1], box)
    && reachesInside(rows[3] - rows[2], box);
}

// How many of the workgroup's threads keep their placement: x before this one, and y in all.
fn countKept(thread: u32, isKept: bool) -> vec2u {
  let ownWord = thread / 32u;
  atomicOr(&keptBits[ownWord], u32(isKept) << (thread % 32u));
  workgroupBarrier();
  var counts = vec2u(countOneBits(lowBits(atomicLoad(&keptBits[ownWord]), thread % 32u)), 0u);
  for (var word = 0u; word < INSTANCE_THREADS / 32u; word++) {
    counts += countOneBits(atomicLoad(&keptBits[word])) * vec2u(u32(word < ownWord), 1u);
  }
  workgroupBarrier();
  atomicStore(&keptBits[ownWord], 0u);
  workgroupBarrier();
  return counts;
}

// Returns how many there are.
fn listInstances(draw: Draw, thread: u32) -> u32 {
  let box = boxOfMesh(pageAddress(draw.mesh, ROOT_PAGE));
  var count = 0u;
  for (var first = 0u; first < draw.placementCount; first += INSTANCE_THREADS) {
    let index = drawnPlacements[draw.firstInstance + min(first + thread, draw.placementCount - 1u)];
    let placement = placementAt(index);
    let clipFromObject = clipFromObjectOf(views[0], placement);
    let isKept = first + thread < draw.placementCount && placement.isHidden == 0u && isInFrustum(clipFromObject, box);
    let kept = countKept(thread, isKept);
    if isKept {
      let tag = packTag(index, handednessOf(placement) < 0.0);
      instances[draw.firstInstance + count + kept.x] = Instance(clipFromObject, tag);
    }
    count += kept.y;
  }
  return count;
}

@compute @workgroup_size(INSTANCE_THREADS)
fn planDraws(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32
) {
  for (var index = workgroup.x; index < plan.drawCount; index += grid.x) {
    if thread == 0u {
      sharedDraw = draws[index];
    }
    let draw = workgroupUniformLoad(&sharedDraw);
    let count = listInstances(draw, thread);
    if thread == 0u {
      commands[index] = Command(3u * draw.triangleCount, count, 3u * draw.firstTriangle, 0u, 0u);
    }
  }
}
`;
