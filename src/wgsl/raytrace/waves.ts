// Laine, Karras and Aila, "Megakernels Considered Harmful", 2013. Paths advance together in waves,
// and only those that go on are queued for the next, so no thread idles beside a longer path.

/** A thread a task of the film. */
export const beginPathsWgsl = /* wgsl */ `
fn pathFromCamera(view: View, task: PathTask) -> Path {
  var path: Path;
  path.sequence = task.sequence;
  let pixel = vec2f(task.pixel) + 0.5 + task.offset;
  var ray = rayThrough(view, pixel);
  if view.apertureRadius > 0.0 {
    ray = rayThroughLens(view, pixel, stratifiedPair(path.sequence, DIMENSION_LENS));
  }
  path.query = cameraQuery(view, ray);
  path.throughput = vec3f(1.0);
  path.media = OPEN_AIR;
  // The pixel's own area is integrated by its samples, so images are filtered over less.
  let footprint = 0.5 / view.pixelsPerUnit;
  path.width = footprint * (1.0 - view.perspective);
  path.spread = footprint * view.perspective;
  return path;
}

// What the ray through a pixel's centre was found to hit, for the channels.
fn centreHitAt(view: View, pixel: vec2u, query: RayQuery) -> Hit {
  var hit = primaryHitAt(pixel);
  let distance = geometryAt(pixel).distance - dot(query.origin, view.forward);
  hit.distance = select(distance, query.reach, hit.placement == NO_ID);
  return hit;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn beginPaths(@builtin(global_invocation_id) thread: vec3u) {
  let cell = thread.xy + vec2u(0u, batch.firstRow);
  if !hasTask(cell) || any(thread.xy >= batch.size) {
    return;
  }
  let task = taskOf(cell);
  let slot = thread.y * batch.size.x + thread.x;
  storeFirstSurface(firstSurfaceAddress(slot), FirstSurface(vec3f(), 0.0, vec2u(), 0u, task.pixel.x, task.pixel.y));
  let path = pathFromCamera(views[0], task);
  enqueuePath(0u, slot, path, false);
  if batch.startsAtCentres != 0u {
    storeHit(slot, path.query, centreHitAt(views[0], task.pixel, path.query));
  }
}
`;

/**
 * Traces this wave's paths, and the shadow rays of the last one's surfaces. Rays differ widely in length,
 * so a thread that is done takes another while its neighbours go on: Aila and Laine, "Understanding the
 * Efficiency of Ray Traversal on GPUs", 2009. None waits for any other, and each takes only so many.
 */
export const traceRaysWgsl = /* wgsl */ `
// Between two chances to take another ray. Each holds up the threads that are still walking.
const STEPS_PER_TURN = 4u;
// Past its share of rays, a thread goes on until it has visited this many nodes, so that neighbours end together.
const BUSY_STEPS = 2048u;

struct QueuedRay {
  queue: u32,
  slot: u32,
  query: RayQuery,
}

fn takeRay(index: u32) -> QueuedRay {
  let pathCount = queueLength(QUEUE_RAYS, wave);
  let isShadowRay = index >= pathCount;
  let queue = select(QUEUE_RAYS, QUEUE_SHADOW_RAYS, isShadowRay);
  let slot = queuedSlot(queue, wave, select(index, index - pathCount, isShadowRay));
  let ray = loadWaitingRay(rayAddress(queue, slot));
  let through = select(THROUGH_NO_GLASS, THROUGH_CLEAR_PANES, isShadowRay);
  takeRole(RayRole(ray.isFromCamera != 0u, ray.seeksOccluder != 0u, through, ray.seed, vec3f(1.0)));
  return QueuedRay(queue, slot, RayQuery(ray.origin, ray.direction, ray.start, ray.reach, ray.source));
}

fn addShadowedLight(slot: u32) {
  let light = loadShadowedLight(shadowedAddress(slot));
  let radiance = light.radiance * rayRole.tint;
  let diffuseShare = unpack4x8unorm(light.diffuseShare).rgb;
  if light.isSharp == 0u {
    addScatteredLight(slot, radiance, diffuseShare);
    return;
  }
  var first = loadFirstSurface(firstSurfaceAddress(slot));
  first.direct += radiance * diffuseShare;
  storeFirstSurface(firstSurfaceAddress(slot), first);
  if HAS_SPECULAR {
    addScatteredLight(slot, radiance * (1.0 - diffuseShare), vec3f());
  }
}

fn finishRay(ray: QueuedRay, hit: Hit) {
  if ray.queue == QUEUE_RAYS {
    storeHit(ray.slot, ray.query, hit);
  } else if isMiss(hit) {
    addShadowedLight(ray.slot);
  }
}

@compute @workgroup_size(WAVE_THREADS)
fn traceRays(@builtin(global_invocation_id) thread: vec3u) {
  let count = queueLength(QUEUE_RAYS, wave) + queueLength(QUEUE_SHADOW_RAYS, wave);
  if thread.x >= count {
    return;
  }
  // The camera's rays are faster for staying together.
  let stepCount = select(STEPS_PER_TURN, NO_ID, wave == 0u);
  var ray: QueuedRay;
  var walk: Walk;
  walk.link = FINISHED;
  var takenCount = 0u;
  while walk.link != FINISHED || takenCount < RAYS_PER_THREAD || traversalCost < BUSY_STEPS {
    if walk.link == FINISHED {
      let index = claimRay(wave);
      if index >= count {
        return;
      }
      ray = takeRay(index);
      walk = startWalk(views[0], ray.query);
      takenCount++;
    }
    for (var step = 0u; step < stepCount && walk.link != FINISHED; step++) {
      stepWalk(&walk, views[0], ray.query);
    }
    if walk.link == FINISHED {
      finishRay(ray, walk.hit);
    }
  }
}
`;

/** A thread a path whose ray has been traced. */
export const shadePathsWgsl = /* wgsl */ `
fn keepFirstSurface(slot: u32, step: Step) {
  var first = loadFirstSurface(firstSurfaceAddress(slot));
  first.direct = step.radiance;
  first.distance = step.distance;
  first.albedo = vec2u(pack2x16float(step.albedo.rg), pack2x16float(vec2f(step.albedo.b, step.metallic)));
  first.normal = packNormal(step.normal);
  storeFirstSurface(firstSurfaceAddress(slot), first);
  storeScatteredLight(scatteredAddress(slot), ScatteredLight(vec3f(), step.transparency, vec3f(), f32(step.isSpecular)));
  if reusesLights() {
    textureStore(reservoirs, vec2u(first.pixelX, first.pixelY), packKeptReservoir(keptReservoir));
  }
}

// The second ray says how far a reflection's image lies, and any that glass passes on how clear it is.
fn keepSecondRay(slot: u32, step: Step, before: Path) {
  var sum = loadScatteredLight(scatteredAddress(slot));
  sum.transparency += step.transparency;
  sum.specularDistance *= select(1.0, before.query.reach - before.query.start, before.surfaceCount == 1u);
  storeScatteredLight(scatteredAddress(slot), sum);
}

fn shadePath(slot: u32) {
  let ray = loadTracedRay(rayAddress(QUEUE_RAYS, slot));
  let before = pathOfRay(slot, ray);
  var path = before;
  keptReservoir = KeptReservoir();
  let step = advance(views[0], &path, Hit(ray.reach, ray.placement, ray.primitive, ray.weights));

  if before.surfaceCount == 0u {
    keepFirstSurface(slot, step);
  } else {
    if HAS_SPECULAR && (before.surfaceCount == 1u || step.transparency > 0.0) {
      keepSecondRay(slot, step, before);
    }
    if any(step.radiance != vec3f()) {
      addScatteredLight(slot, step.radiance, before.diffuseShare);
    }
  }
  if step.shadow.isAlive {
    let isSharp = before.surfaceCount == 0u && transport.hasSharpLight != 0u;
    storeShadowedLight(shadowedAddress(slot), ShadowedLight(step.shadow.radiance, packShare(step.shadow.diffuseShare), u32(isSharp)));
    enqueueRay(QUEUE_SHADOW_RAYS, wave + 1u, slot, path, step.shadow.query, true);
  }
  if path.isAlive {
    enqueuePath(wave + 1u, slot, path, needsOnlyOcclusion(path));
  }
}

@compute @workgroup_size(WAVE_THREADS)
fn shadePaths(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let count = queueLength(QUEUE_RAYS, wave);
  for (var index = thread.x; index < count; index += grid.x * WAVE_THREADS) {
    shadePath(queuedSlot(QUEUE_RAYS, wave, index));
  }
}
`;

/** A thread a task of the film again. */
export const endPathsWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn endPaths(@builtin(global_invocation_id) thread: vec3u) {
  if !hasTask(thread.xy + vec2u(0u, batch.firstRow)) || any(thread.xy >= batch.size) {
    return;
  }
  let slot = thread.y * batch.size.x + thread.x;
  let first = loadFirstSurface(firstSurfaceAddress(slot));
  let scattered = loadScatteredLight(scatteredAddress(slot));
  var result: PathResult;
  result.direct = first.direct;
  result.diffuse = scattered.diffuse;
  result.specular = scattered.specular;
  result.alpha = 1.0 - scattered.transparency;
  result.albedo = vec3f(unpack2x16float(first.albedo.x), unpack2x16float(first.albedo.y).x);
  result.metallic = unpack2x16float(first.albedo.y).y;
  result.normal = select(unpackNormal(first.normal), vec3f(), first.distance == 0.0);
  result.distance = first.distance;
  result.specularDistance = scattered.specularDistance;
  storePath(vec2u(first.pixelX, first.pixelY), result);
}
`;
