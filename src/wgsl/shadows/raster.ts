// Draws casters into pages with the software rasteriser. A page is so small that a workgroup scans
// its large triangles too, which spares a render pass and keeps their depths exact.

/** Opaque casters, whole or masked. Defines `storeCaster`. */
export const opaqueCastersWgsl = /* wgsl */ `
const DRAWS_SHEER = false;
// Large triangles are not snapped, so they overlap their neighbours by this many texels.
const EDGE_OVERLAP = 1.0 / 128.0;

fn storeCaster(view: View, pixel: vec2u, payload: u32, address: u32, key: u32) {
  if !isHole(view, pixel, payload) {
    atomicMax(&texels[address], key);
  }
}
`;

/** Blended and thin-walled transmissive casters, after the opaque ones. */
export const sheerCastersWgsl = /* wgsl */ `
const DRAWS_SHEER = true;
// An overlap would absorb twice.
const EDGE_OVERLAP = 0.0;

fn passingShareAt(view: View, pixel: vec2u, payload: u32) -> vec3f {
  let item = unpackItem(visible[visibleIndexOf(payload)]);
  let placement = placementAt(item.placement);
  let material = materialAt(surfaceAt(placement.surface).material);
  let sample = sampleAtPixel(view, vec2f(pixel) + 0.5, placement, openCluster(item.record), triangleOf(payload));
  if !HAS_TRANSMISSION {
    return vec3f(1.0 - opacityOf(material, sample));
  }
  let shading = evaluateMaterial(material, sample);
  let transmitted = select(lobesOf(shading, sample.toView).transmitted, vec3f(), shading.isSolid);
  return saturate(mix(vec3f(1.0), transmitted, shading.opacity));
}

fn storeCaster(view: View, pixel: vec2u, payload: u32, address: u32, key: u32) {
  if key <= atomicLoad(&texels[address]) {
    return;
  }
  let share = passingShareAt(view, pixel, payload);
  if all(share == vec3f(1.0)) {
    return;
  }
  atomicMax(&texels[address + SHADOW_PLANE_FIRST_SHEER * SHADOW_PLANE_WORDS], withSheerShare(key, greyOfShare(share)));
  let absorbed = &texels[address + SHADOW_PLANE_ABSORBED * SHADOW_PLANE_WORDS];
  for (var isStored = false; !isStored;) {
    let before = atomicLoad(absorbed);
    isStored = atomicCompareExchangeWeak(absorbed, before, packPassingShare(unpackPassingShare(before) * share)).exchanged;
  }
}
`;

/** What the software rasteriser needs to draw into pages. Needs `storeCaster`. */
export const pageRasterWgsl = /* wgsl */ `
// A few roundings of a float.
const ROUNDING = 1.0 / 4194304.0;

// Levels are an octave apart.
const MOST_TEXELS_PER_PIXEL = 1.4142136;

// The cluster that a thread is drawing, and its page.
struct Caster {
  texels: u32,
  nearnessPerDepth: f32,
  lightNormal: vec3f,
  clearance: f32,
  // How far it may be from its true surface, in the world.
  error: f32,
  // At least, of the next coarser level.
  coarserError: f32,
}

var<private> caster: Caster;

fn rasterPhase() -> u32 {
  return PHASE_POST;
}

fn casterOf(item: Item, cluster: Cluster) -> Caster {
  let pooled = pooledPageOf(views[item.view]);
  let record = cluster.record;
  // The view draws the very same clusters of a forced level.
  let isAsInView = settings.level > 0 && counter(COUNTER_TRAVERSAL) == TRAVERSAL_MAIN;
  let worldPerGrid = record.step * largestStretchOf(placementAt(item.placement));
  let errors = select(vec2f(record.error, errorOfOctave(item.coarserOctave)) * worldPerGrid, vec2f(0.0, 1e20), isAsInView);
  return Caster(texelsOfPage(pooled), pages[pooled].nearnessPerDepth, pages[pooled].lightNormal, pages[pooled].clearance, errors.x, errors.y);
}

// What rounding does to each coordinate of a cluster's vertices.
fn roundingOf(toWorld: mat4x4f, record: Record) -> vec3f {
  let farthest = vec3f(max(abs(record.boxMin), abs(record.boxMax)));
  return ROUNDING * (mat3x3f(abs(toWorld[0].xyz), abs(toWorld[1].xyz), abs(toWorld[2].xyz)) * farthest + abs(toWorld[3].xyz));
}

fn takesCluster(item: Item, cluster: Cluster) -> bool {
  let view = views[item.view];
  if (item.hasHoles | item.isSheer) != 0u {
    pages[pooledPageOf(view)].showsMaterials = 1u;
  }
  caster = casterOf(item, cluster);
  caster.error += maxComponent(roundingOf(worldFromGrid(view, placementAt(item.placement), cluster.record.step), cluster.record));
  return (item.isSheer != 0u) == DRAWS_SHEER;
}

// Shadow rays end at the light's surface, so its own bulb or panel does not block them.
fn isWithinLight(view: View, pixel: vec2u, nearness: f32) -> bool {
  let direction = rayThrough(view, vec2f(pixel) + 0.5).direction;
  let reach = select(abs(dot(direction, caster.lightNormal)), length(direction), all(caster.lightNormal == vec3f()));
  return nearness <= 0.0 || reach <= caster.clearance * nearness;
}

fn writeCaster(view: View, pixel: vec2u, nearness: f32, payload: u32) {
  if view.perspective != 0.0 && isWithinLight(view, pixel, nearness) {
    return;
  }
  let errors = vec2f(caster.error, caster.coarserError) * view.pixelsPerUnit * select(1.0, nearness, view.perspective != 0.0);
  let key = shadowKey(nearness, errors.x, errors.y <= MOST_TEXELS_PER_PIXEL * shadowSettings.viewError);
  storeCaster(view, pixel, payload, caster.texels + pixel.y * SHADOW_PAGE_SIZE + pixel.x, key);
}

fn writePixel(view: View, pixel: vec2u, depth: f32, placement: u32, payload: u32) {
  writeCaster(view, pixel, depth * caster.nearnessPerDepth, payload);
}
`;

/**
 * Scans large triangles, a thread a column, with no clipping. Olano and Greer, "Triangle Scan
 * Conversion using 2D Homogeneous Coordinates", 1997.
 */
export const largeCastersWgsl = /* wgsl */ `
const MOST_LARGE_TRIANGLES = SMALL_CLUSTERS_PER_WORKGROUP * MAX_CLUSTER_TRIANGLES;
// Off the texel's centre by a hair, so that no regular edge runs through a row of samples.
const SAMPLE_OFFSET = vec2f(0.50071, 0.50113);
// A triangle that is more nearly edge-on than this has no depth to speak of.
const LEAST_FACING = 1e-6;

// A ring of payloads. Its count only rises, which spares the barriers that a reset would need.
var<workgroup> largeTriangles: array<u32, MOST_LARGE_TRIANGLES>;
var<workgroup> largeCount: atomic<u32>;
var<private> scannedCount = 0u;

fn passOn(triangle: ScreenTriangle, box: PixelBox) {
  largeTriangles[atomicAdd(&largeCount, 1u) % MOST_LARGE_TRIANGLES] = triangle.payload;
}

// The rows of a column that are inside the triangle: from the first to just before the second.
fn rowsInside(corners: mat3x3f, column: f32) -> vec2f {
  let edges = mat3x3f(edgeThrough(corners[1], corners[2]), edgeThrough(corners[2], corners[0]), edgeThrough(corners[0], corners[1]));
  let orientation = sign(dot(cross(corners[1] - corners[0], corners[2] - corners[0]), corners[0]));
  var rows = vec2f(0.0, f32(SHADOW_PAGE_SIZE) * abs(orientation));
  for (var index = 0; index < 3; index++) {
    let edge = edges[index] * orientation;
    let atTop = dot(edge, vec3f(vec2f(column, 0.0) + SAMPLE_OFFSET, 1.0)) + EDGE_OVERLAP * (abs(edge.x) + abs(edge.y));
    if edge.y > 0.0 {
      rows.x = max(rows.x, ceil(-atTop / edge.y));
    } else if edge.y < 0.0 {
      rows.y = min(rows.y, ceil(-atTop / edge.y));
    } else if atTop <= 0.0 {
      rows.y = 0.0;
    }
  }
  // The overlap would carry a sliver far past its tip.
  let w = transpose(corners)[2];
  if all(w > vec3f()) {
    let xs = transpose(corners)[0] / w;
    let ys = transpose(corners)[1] / w;
    let isBeside = column + 1.0 < minComponent(xs) || column > maxComponent(xs);
    rows = vec2f(max(rows.x, floor(minComponent(ys))), select(min(rows.y, ceil(maxComponent(ys))), 0.0, isBeside));
  }
  return rows;
}

fn scanColumn(payload: u32, column: u32) {
  let item = unpackItem(visible[visibleIndexOf(payload)]);
  let view = views[item.view];
  let cluster = openCluster(item.record);
  let toWorld = worldFromGrid(view, placementAt(item.placement), cluster.record.step);
  let at = cornersOf(cluster, triangleOf(payload));
  var grid: array<vec3i, 3>;
  var points: mat3x3f;
  var corners: mat3x3f;
  for (var corner = 0; corner < 3; corner++) {
    grid[corner] = gridPosition(cluster, at[corner]);
    points[corner] = (toWorld * vec4f(vec3f(grid[corner]), 1.0)).xyz;
    corners[corner] = (view.pixelFromWorld * vec4f(points[corner], 1.0)).xyw;
  }
  let rows = rowsInside(corners, f32(column));
  if rows.x >= rows.y {
    return;
  }

  // Depth comes from the plane in the world, which is exact for a floor or a wall of any size.
  let edge1 = normalizeOr((toWorld * vec4f(vec3f(grid[1] - grid[0]), 0.0)).xyz, vec3f());
  let edge2 = normalizeOr((toWorld * vec4f(vec3f(grid[2] - grid[0]), 0.0)).xyz, vec3f());
  let normal = normalizeOr(cross(edge1, edge2), vec3f());
  let depths = view.forward * points;
  let padding = ROUNDING * 16.0 * maxComponent(abs(depths));
  caster = casterOf(item, cluster);
  caster.error += dot(abs(normal), roundingOf(toWorld, cluster.record));
  for (var row = u32(rows.x); row < u32(rows.y); row++) {
    let pixel = vec2u(column, row);
    let ray = rayThrough(view, vec2f(pixel) + 0.5);
    let facing = dot(ray.direction, normal);
    if abs(facing) > LEAST_FACING {
      let onPlane = (dot(points[0], normal) - dot(ray.origin, normal)) / facing;
      let depth = clamp(onPlane, minComponent(depths) - padding, maxComponent(depths) + padding);
      writeCaster(view, pixel, select(-depth, sign(depth) / max(abs(depth), 1e-30), view.perspective != 0.0), payload);
    }
  }
}

fn finishBatch(thread: u32) {
  for (let count = atomicLoad(&largeCount); scannedCount != count; scannedCount++) {
    scanColumn(largeTriangles[scannedCount % MOST_LARGE_TRIANGLES], thread);
  }
}
`;
