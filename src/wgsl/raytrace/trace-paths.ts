/**
 * A thread a path. Its rays and shadow rays take turns in one loop, so that traversal and materials
 * are each compiled once.
 */
export const tracePathsWgsl = /* wgsl */ `
fn roleOf(path: Path, shadow: ShadowRay, isShadowTurn: bool) -> RayRole {
  let seed = independentBits(path.sequence, 2u * dimensionOf(path, DIMENSION_ALPHA) + u32(isShadowTurn)) | 1u;
  if isShadowTurn {
    return RayRole(false, !HAS_EMISSION || shadow.aim.placement == NO_ID, seed);
  }
  // Which surface stops a spent path matters only if light can come from one, or before one.
  let seeksOccluder = isSpent(path) && !(HAS_EMISSION || HAS_UNLIT || HAS_AREA_LIGHTS);
  return RayRole(isFromCamera(path), seeksOccluder, seed);
}

fn isPlainlyStopped(hit: Hit) -> bool {
  if !HAS_TRANSMISSION || !rayRole.seeksOccluder {
    return rayRole.seeksOccluder;
  }
  let material = materialAt(surfaceAt(placementAt(hit.placement).surface).material);
  return material.isTransmissive <= material.isSolid;
}

// Ends a ray's way, but for the surface that it may have hit.
fn arrive(result: ptr<function, PathResult>, view: View, path: ptr<function, Path>, hit: Hit) {
  if path.surfaceCount == 1u && result.specularDistance > 0.0 {
    result.specularDistance = hit.distance - path.query.start;
  }
  if gatherLightSurfaces(result, view, *path, hit.distance) {
    path.isAlive = false;
  } else if isMiss(hit) {
    gatherSurroundings(result, view, *path);
    path.isAlive = false;
  }
}

fn tracePath(view: View, task: PathTask) -> PathResult {
  var result = PathResult();
  result.alpha = 1.0;
  var path = beginPath(view, task);
  var shadow = ShadowRay();
  while path.isAlive || shadow.isAlive {
    let isShadowTurn = shadow.isAlive;
    var query = path.query;
    if isShadowTurn {
      query = shadow.query;
    }
    rayRole = roleOf(path, shadow, isShadowTurn);
    let hit = traverse(view, query);

    let isStopped = !isMiss(hit) && isPlainlyStopped(hit);
    if isShadowTurn {
      if isMiss(hit) && rayRole.seeksOccluder {
        result.diffuse += shadow.diffuse;
        result.specular += shadow.specular;
      }
      shadow.isAlive = !isMiss(hit) && !isStopped && (HAS_EMISSION || HAS_TRANSMISSION);
    } else {
      arrive(&result, view, &path, hit);
      path.isAlive &= !isStopped;
    }
    if select(path.isAlive, shadow.isAlive, isShadowTurn) {
      let at = interactionAt(view, hit, query.direction, path.width + path.spread * hit.distance);
      if isShadowTurn {
        followShadowRay(&result, &shadow, at);
      } else {
        shadow = scatter(&result, view, &path, at);
      }
    }
  }
  return result;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn tracePaths(@builtin(global_invocation_id) thread: vec3u) {
  let task = taskOf(thread.xy);
  if task.isActive {
    storePath(task, tracePath(views[0], task));
  }
  if reusesLights() && task.isActive {
    textureStore(reservoirs, task.pixel, packKeptReservoir(keptReservoir));
  }
}
`;
