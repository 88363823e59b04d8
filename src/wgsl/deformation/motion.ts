// Displacements lead from where a surface point is to where it was at the frame's last render.

export const movedWgsl = /* wgsl */ `
// The address of a key's row in a sorted list of spans, or 0 if no span holds it.
fn findMoved(spans: u32, spanCount: u32, key: u32, rowWords: u32) -> u32 {
  var low = 0u;
  var high = spanCount;
  while low < high {
    let middle = (low + high) / 2u;
    let span = loadMoved(spans + middle * MOVED_WORDS);
    if key < span.first {
      high = middle;
    } else if key < span.first + span.count {
      return span.address + (key - span.first) * rowWords;
    } else {
      low = middle + 1u;
    }
  }
  return 0u;
}

fn previousPlacementAddress(index: u32) -> u32 {
  return findMoved(scene.movedPlacements, scene.movedPlacementCount, index, PLACEMENT_WORDS);
}

fn previousPoseAddress(surface: u32) -> u32 {
  return findMoved(scene.reposedSurfaces, scene.reposedSurfaceCount, surface, 0u);
}

// From where a point of the mesh is to where it was. Differences first, so that small moves are exact.
fn rigidDisplacement(now: Placement, before: Placement, local: vec3f) -> vec3f {
  let shift = differenceOfPairs(before.translationHigh, before.translationLow, now.translationHigh, now.translationLow);
  return (axesOf(before) - axesOf(now)) * local + shift;
}
`;

export const motionWgsl = /* wgsl */ `
// From where a vertex is in its mesh's space to where the previous pose had it.
fn poseDisplacement(before: PreviousPose, vertex: u32, local: vec3f) -> vec3f {
  if vertex >= before.vertexCount {
    return vec3f();
  }
  let at = before.vertices + vertex * POSED_WORDS;
  let onGrid = bitcast<vec3i>(vec3u(sceneWord(at), sceneWord(at + 1u), sceneWord(at + 2u)));
  return (vec3f(onGrid) * before.step - local) + before.shift;
}

// Of the point with these barycentric weights, along the world's axes. Exactly 0 if it has not moved.
fn displacementOnTriangle(placementIndex: u32, cluster: Cluster, corners: vec3u, weights: vec3f) -> vec3f {
  let placement = placementAt(placementIndex);
  let moved = previousPlacementAddress(placementIndex);
  let reposed = previousPoseAddress(placement.surface);
  if moved == 0u && reposed == 0u {
    return vec3f();
  }
  var local = vec3f();
  var deformed = vec3f();
  for (var corner = 0u; corner < 3u; corner++) {
    let position = vec3f(gridPosition(cluster, corners[corner])) * cluster.record.step;
    local += position * weights[corner];
    if reposed != 0u {
      let vertex = u32(streamElement(openStream(cluster, STREAM_VERTEX_ID), corners[corner]).x);
      deformed += poseDisplacement(loadPreviousPose(reposed), vertex, position) * weights[corner];
    }
  }
  let displacement = axesOf(placement) * deformed;
  if moved == 0u {
    return displacement;
  }
  return displacement + rigidDisplacement(placement, loadPlacement(moved), local + deformed);
}

// \`local\` is a point on the unit sphere that the placement places.
fn displacementOnSphere(placementIndex: u32, local: vec3f) -> vec3f {
  let moved = previousPlacementAddress(placementIndex);
  if moved == 0u {
    return vec3f();
  }
  return rigidDisplacement(placementAt(placementIndex), loadPlacement(moved), local);
}
`;
