// Laine, Karras and Aila, "Megakernels Considered Harmful", 2013. Paths advance together in waves,
// and only those that go on are queued for the next, so no thread idles beside a longer path.

/** A thread a task of the film. */
export const beginPathsWgsl = /* wgsl */ `
fn pathFromCamera(view: View, task: PathTask) -> Path {
  let place = imagePixel(view, task.sequencePixel);
  var path: Path;
  path.sequence = Sequence(hash(place.x + hash(place.y + hash(task.seed))), task.sampleIndex);
  let pixel = vec2f(task.pixel) + 0.5 + task.spread * (stratifiedPair(path.sequence, DIMENSION_PIXEL) - 0.5);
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

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn beginPaths(@builtin(global_invocation_id) thread: vec3u) {
  let task = taskOf(thread.xy + vec2u(0u, batch.firstRow));
  if !task.isActive || any(thread.xy >= batch.size) {
    return;
  }
  let slot = thread.y * batch.size.x + thread.x;
  storeFirstSurface(firstSurfaceAddress(slot), FirstSurface(vec3f(), 0.0, vec2u(), 0u, task.pixel.x, task.pixel.y));
  enqueuePath(0u, slot, pathFromCamera(views[0], task), false);
}
`;

/** A thread a queued ray: this wave's paths, and the shadow rays of the last one's surfaces. */
export const traceRaysWgsl = /* wgsl */ `
fn traceQueued(queue: u32, slot: u32) {
  let ray = loadWaitingRay(rayAddress(queue, slot));
  let isShadowRay = queue == QUEUE_SHADOW_RAYS;
  takeRole(RayRole(ray.isFromCamera != 0u, ray.seeksOccluder != 0u, isShadowRay, ray.seed, vec3f(1.0)));
  let hit = traverse(views[0], RayQuery(ray.origin, ray.direction, ray.start, ray.reach, ray.source));
  if !isShadowRay {
    storeTracedRay(rayAddress(queue, slot), TracedRay(
      ray.origin, ray.start, ray.direction, hit.distance, hit.placement, hit.primitive, hit.weights));
  } else if isMiss(hit) {
    let light = loadShadowedLight(shadowedAddress(slot));
    addScatteredLight(slot, light.radiance * rayRole.tint, unpack4x8unorm(light.diffuseShare).rgb);
  }
}

@compute @workgroup_size(WAVE_THREADS)
fn traceRays(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let pathCount = queueLength(QUEUE_RAYS, wave);
  let count = pathCount + queueLength(QUEUE_SHADOW_RAYS, wave);
  for (var index = thread.x; index < count; index += grid.x * WAVE_THREADS) {
    let queue = select(QUEUE_SHADOW_RAYS, QUEUE_RAYS, index < pathCount);
    traceQueued(queue, queuedSlot(queue, wave, select(index - pathCount, index, index < pathCount)));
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
  first.normal = pack2x16snorm(octahedralFromUnit(step.normal));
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
    storeShadowedLight(shadowedAddress(slot), ShadowedLight(step.shadow.radiance, packShare(step.shadow.diffuseShare)));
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
  let task = taskOf(thread.xy + vec2u(0u, batch.firstRow));
  if !task.isActive || any(thread.xy >= batch.size) {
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
  result.normal = select(unitFromOctahedral(unpack2x16snorm(first.normal)), vec3f(), first.distance == 0.0);
  result.distance = first.distance;
  result.specularDistance = scattered.specularDistance;
  storePath(task, result);
}
`;
