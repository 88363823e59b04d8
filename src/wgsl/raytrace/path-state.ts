/** Keeps paths between kernels, and queues their slots. */
export const pathStateWgsl = /* wgsl */ `
// A pair of random numbers is drawn for each use at each surface, after the camera's two.
const DIMENSION_LENS = 1u;
const DIMENSION_LIGHT = 0u;
const DIMENSION_LOBE = 1u;
const DIMENSION_CHOICES = 2u;
const DIMENSION_CANDIDATES = 3u;
const DIMENSION_ALPHA = 4u;
const DIMENSIONS_PER_SURFACE = 5u;

const QUEUE_RAYS = 0u;
const QUEUE_SHADOW_RAYS = 1u;
// A wave's counts are of those two queues, and of the rays that threads have claimed.
const CLAIMED_RAYS = 2u;

struct Path {
  sequence: Sequence,
  query: RayQuery,
  isAlive: bool,
  // What light along the ray is multiplied by, and the share of that which is the first surface's diffuse.
  throughput: vec3f,
  diffuseShare: vec3f,
  // Surfaces met so far, and those of them that did not just let the ray through.
  surfaceCount: u32,
  bounceCount: u32,
  // With which the ray's direction was drawn; 0 while it is the camera's.
  density: f32,
  // That of the receiver that the ray left.
  horizon: vec3f,
  // Of the ray's cone at its origin, and per unit of its length.
  width: f32,
  spread: f32,
  media: Media,
}

fn dimensionOf(path: Path, purpose: u32) -> u32 {
  return (path.surfaceCount + 1u) * DIMENSIONS_PER_SURFACE + purpose;
}

fn isFromCamera(path: Path) -> bool {
  return path.density == 0.0;
}

fn addressIn(region: u32, slot: u32) -> u32 {
  return region * batch.slotCount + 4u * slot;
}

fn rayAddress(queue: u32, slot: u32) -> u32 {
  return addressIn(select(REGION_RAY, REGION_SHADOW_RAY, queue == QUEUE_SHADOW_RAYS), slot);
}

fn pathAddress(slot: u32) -> u32 {
  return addressIn(REGION_PATH, slot);
}

fn shadowedAddress(slot: u32) -> u32 {
  return addressIn(REGION_SHADOWED_LIGHT, slot);
}

fn scatteredAddress(slot: u32) -> u32 {
  return addressIn(REGION_SCATTERED_LIGHT, slot);
}

fn firstSurfaceAddress(slot: u32) -> u32 {
  return addressIn(REGION_FIRST_SURFACE, slot);
}

fn queueLength(queue: u32, wave: u32) -> u32 {
  return atomicLoad(&queues[COUNTS_PER_WAVE * wave + queue]);
}

fn claimRay(wave: u32) -> u32 {
  return atomicAdd(&queues[COUNTS_PER_WAVE * wave + CLAIMED_RAYS], 1u);
}

// One wave's rays are read while the next one's are queued.
fn queueEntry(queue: u32, wave: u32, index: u32) -> u32 {
  return COUNTS_PER_WAVE * MOST_WAVES + select(wave % 2u, 2u, queue == QUEUE_SHADOW_RAYS) * batch.slotCount + index;
}

fn queuedSlot(queue: u32, wave: u32, index: u32) -> u32 {
  return atomicLoad(&queues[queueEntry(queue, wave, index)]);
}

fn enqueueRay(queue: u32, wave: u32, slot: u32, path: Path, query: RayQuery, seeksOccluder: bool) {
  let seed = independentBits(path.sequence, 2u * dimensionOf(path, DIMENSION_ALPHA) + queue) | 1u;
  let isCamera = queue == QUEUE_RAYS && isFromCamera(path);
  storeWaitingRay(rayAddress(queue, slot), WaitingRay(
    query.origin, query.start, query.direction, query.reach, query.source, seed, u32(isCamera), u32(seeksOccluder)));
  let index = atomicAdd(&queues[COUNTS_PER_WAVE * wave + queue], 1u);
  atomicStore(&queues[queueEntry(queue, wave, index)], slot);
}

fn packShare(share: vec3f) -> u32 {
  return pack4x8unorm(vec4f(share, 0.0));
}

fn enqueuePath(wave: u32, slot: u32, path: Path, seeksOccluder: bool) {
  enqueueRay(QUEUE_RAYS, wave, slot, path, path.query, seeksOccluder);
  storeStoredPath(pathAddress(slot), StoredPath(
    path.throughput, path.density, path.horizon, path.width, path.media, path.spread,
    path.sequence.seed, path.sequence.index, packShare(path.diffuseShare), path.surfaceCount, path.bounceCount));
}

fn storeHit(slot: u32, query: RayQuery, hit: Hit) {
  storeTracedRay(rayAddress(QUEUE_RAYS, slot), TracedRay(
    query.origin, query.start, query.direction, hit.distance, hit.placement, hit.primitive, hit.weights));
}

fn pathOfRay(slot: u32, ray: TracedRay) -> Path {
  let stored = loadStoredPath(pathAddress(slot));
  return Path(
    Sequence(stored.seed, stored.sampleIndex),
    RayQuery(ray.origin, ray.direction, ray.start, ray.reach, vec2u(ray.placement, ray.primitive)),
    true, stored.throughput, unpack4x8unorm(stored.diffuseShare).rgb, stored.surfaceCount, stored.bounceCount,
    stored.density, stored.horizon, stored.width, stored.spread, stored.media);
}

fn addScatteredLight(slot: u32, radiance: vec3f, diffuseShare: vec3f) {
  var sum = loadScatteredLight(scatteredAddress(slot));
  sum.diffuse += radiance * diffuseShare;
  sum.specular += radiance * (1.0 - diffuseShare);
  storeScatteredLight(scatteredAddress(slot), sum);
}
`;
