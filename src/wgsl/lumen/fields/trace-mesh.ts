/** Traces one placement's field: leaps by the distances in empty cells, and crosses the contours of the others. */
export const traceMeshFieldWgsl = /* wgsl */ `
// The cosine within which a slab may be the surface that a ray leaves.
const OWN_SURFACE_COSINE = 0.5;
// In cells. Within this of an end of a ray, all of a thick slab may be the surface at that end.
const OWN_SURFACE_REACH = 2.0;
// Of its length: how far packing its direction may move the end of a ray.
const END_ROUNDING = 2e-4;
// Of its remoteness: how far a deforming surface is taken to have moved from the field of an earlier pose.
const LAG_ERROR = 0.03;
// In cells: two steps of a slab's offsets.
const SLAB_ROUNDING = 0x1p-14;
// In cells.
const UNTESTED_SPAN = 0.25;
const MOST_LIFTS = 3u;
const DARKEST_TINT = 0.004;
const HAS_VEILS = HAS_MASKS || HAS_BLENDING || HAS_TRANSMISSION;

// A ray as the walk through one field sees it.
struct MeshQuery {
  ray: FieldRay,
  span: vec2f,
  blur: vec3f,
  // Of the surface that it leaves, as a direction in the field.
  normal: vec3f,
  // How far away its light is, or FAR_AWAY, and how far from there it may really be.
  toLight: f32,
  lightError: f32,
  // How far the surface may have moved from the field, in the world.
  lag: f32,
}

struct SlabCrossing {
  span: vec2f,
  // Where the slab is.
  row: u32,
}

// Whether a slab is the surface at a point of the ray, as nearly as the field can tell.
fn holdsPoint(ray: FieldRay, slab: Slab, along: f32, met: f32, margin: f32) -> bool {
  let offset = dot(slab.normal, ray.origin + along * ray.direction) - 0.5 * (slab.range.x + slab.range.y);
  let half = 0.5 * (slab.range.y - slab.range.x);
  let isNear = abs(met - along) * maxComponent(abs(ray.direction)) < OWN_SURFACE_REACH + margin;
  return abs(offset) <= margin + select(0.0, half, isNear || half < margin);
}

// A ray cannot meet a surface from behind as it leaves it, nor before the light that lies on it. Other
// slabs count however near they are, so that no ray slips through a corner.
fn isAtEndOfRay(placed: PlacedField, query: MeshQuery, ray: FieldRay, scale: f32, slab: Slab, met: f32, margin: f32) -> bool {
  let facing = dot(slab.normal, query.normal);
  let perWorld = length(slab.normal * placed.fieldFromWorld);
  let isLeaving = facing * dot(slab.normal, ray.direction) > 0.0 && abs(facing) > OWN_SURFACE_COSINE * perWorld;
  if isLeaving && holdsPoint(ray, slab, 0.0, met, margin + query.lag * perWorld * scale) {
    return true;
  }
  return query.toLight < FAR_AWAY && holdsPoint(ray, slab, query.toLight, met, margin + (query.lightError + query.lag) * perWorld * scale);
}

// The first slab of a cell that the ray meets, from how far it has come. The span is empty if there is none.
fn crossMeshCell(placed: PlacedField, query: MeshQuery, ray: FieldRay, scale: f32, cell: u32, distance: f32) -> SlabCrossing {
  let blur = query.blur * scale;
  let row = contourRowOf(placed.field, cell);
  // A contour seldom keeps a ray out of a brick that is longer than what is left of it.
  if hasBrick(cell) && (query.span.y - distance) * maxComponent(abs(ray.direction)) < UNTESTED_SPAN {
    return SlabCrossing(vec2f(distance), row);
  }
  var first = SlabCrossing(vec2f(FAR_AWAY, 0.0), row);
  for (var index = 0u; index < slabCountOf(cell) && !(hasBrick(cell) && first.span.x <= distance); index++) {
    let slab = unpackSlab(meshFields[row + index], blur);
    let span = spanInSlab(ray, slab, query.span);
    if span.x > span.y || span.x >= first.span.x {
      continue;
    }
    if hasBrick(cell) || !isAtEndOfRay(placed, query, ray, scale, slab, span.x, 2.0 * errorOfLeaf(cell) + SLAB_ROUNDING) {
      first = SlabCrossing(span, row + index);
    }
  }
  return first;
}

// Along the ray's normal, in the world: the way out of a slab that it starts in. That keeps it on its side of the walls about it.
fn liftOutOf(slab: Slab, ray: FieldRay, normal: vec3f, error: f32) -> f32 {
  let thickness = slab.range.y - slab.range.x;
  let toFace = spanInSlab(fieldRay(ray.origin, normal), slab, vec2f(0.0, FAR_AWAY)).y;
  return min(1.01 * toFace, 2.0 * thickness / length(normal)) + (error + SLAB_ROUNDING) / length(normal);
}

// A shadow ray takes the mean of what passes, so that it has no noise. Solids cast full shadows from lights.
fn passesVeil(field: SurfaceField, placement: u32, ray: WorldRay, random: u32, hit: ptr<function, WorldHit>) -> bool {
  let veil = unpack4x8unorm(field.veil);
  let opacity = select(f32(unitFromBits(random) < veil.a), veil.a, isShadowRay(ray));
  let isShadowed = HAS_TRANSMISSION && ray.kind == RAY_SHADOW && materialAt(surfaceAt(placementAt(placement).surface).material).isSolid != 0u;
  let tint = hit.tint * mix(vec3f(1.0), veil.rgb * f32(!isShadowed), opacity);
  if maxComponent(tint) < DARKEST_TINT {
    return false;
  }
  hit.tint = tint;
  return true;
}

fn meshQueryOf(placed: PlacedField, ray: WorldRay, span: vec2f) -> MeshQuery {
  let origin = ray.origin + placed.thickness * ray.normal;
  let local = fieldRay(placed.fieldFromWorld * (origin - placed.corner), placed.fieldFromWorld * ray.direction);
  let blur = blurOf(placed, origin);
  let inBounds = spanInBox(local, FieldBox(-blur, placed.field.extent + blur), span);
  let lag = select(0.0, LAG_ERROR * remotenessOf(origin), placed.field.isLagging != 0u);
  var query = MeshQuery(local, inBounds, blur, placed.fieldFromWorld * ray.normal, FAR_AWAY, 0.0, lag);
  if isShadowRay(ray) && ray.reach < FAR_AWAY {
    let mayBeItsEmitter = ray.kind == RAY_EMITTER_SHADOW && placed.field.isEmissive != 0u;
    query.toLight = ray.reach;
    let cutError = fields.emitterPixelError * pixelWidthAt(views[0], length(ray.origin + ray.reach * ray.direction));
    query.lightError = END_ROUNDING * ray.reach + select(0.0, cutError, mayBeItsEmitter);
  }
  return query;
}

// Replaces the hit with the first within a span of the ray, if there is one.
fn traceMeshField(placed: PlacedField, placement: u32, ray: WorldRay, span: vec2f, seed: u32, hit: ptr<function, WorldHit>) {
  let field = placed.field;
  var query = meshQueryOf(placed, ray, span);
  var liftsLeft = select(0u, MOST_LIFTS, any(ray.normal != vec3f()));
  var passed = span.x;
  var distance = query.span.x;
  var tier = 0u;
  var place = vec3i();
  while distance <= query.span.y {
    let scale = f32(1u << (tier * BRICK_SHIFT));
    let inTier = scaledRay(query.ray, scale);
    var cell = field.root;
    if tier > 0u {
      cell = cellInBrick(brickRows[tier - 1u], place);
    }
    var emptyCount = distanceOfCell(cell, octantOf(inTier));
    if slabCountOf(cell) > 0u {
      emptyCount = 1;
      let inCell = rayInCell(inTier, place);
      let crossing = crossMeshCell(placed, query, inCell, scale, cell, distance);
      let met = crossing.span.x;
      if met > crossing.span.y {
        // It passes between the slabs.
      } else if hasBrick(cell) {
        brickRows[tier] = brickRowOf(field, cell);
        tier++;
        distance = max(distance, met);
        let first = place << vec3u(BRICK_SHIFT);
        place = cellAlong(scaledRay(inTier, f32(BRICK_SIDE)), distance, first, first + LAST_IN_BRICK);
        continue;
      } else if HAS_VEILS && field.isVeil != 0u && (met <= passed || passesVeil(field, placement, ray, hash(seed + bitcast<u32>(met)), hit)) {
        passed = max(passed, crossing.span.y);
      } else if met == 0.0 && liftsLeft > 0u {
        liftsLeft--;
        query.ray.origin += query.normal * liftOutOf(unpackSlab(meshFields[crossing.row], query.blur * scale), inCell, query.normal * scale, errorOfLeaf(cell));
        tier = 0u;
        place = vec3i();
        distance = 0.0;
        continue;
      } else {
        let slab = unpackSlab(meshFields[crossing.row], query.blur * scale);
        let gradient = slab.normal * placed.fieldFromWorld * scale;
        let thickness = min(slab.range.y - slab.range.x, scale * dot(abs(slab.normal), field.extent + query.blur));
        hit.placement = placement;
        hit.distance = met;
        hit.normal = normalizeOr(gradient, ray.direction);
        hit.error = (thickness + errorOfLeaf(cell)) / dot(gradient, hit.normal) + placed.thickness + query.lag;
        hit.stage = STAGE_MESH_FIELD;
        return;
      }
    }

    let leap = leapFrom(inTier, place, emptyCount, place & ~LAST_IN_BRICK, place | LAST_IN_BRICK);
    distance = max(distance, leap.distance);
    // The highest bit that changes tells how many bricks the ray leaves.
    let changed = vec3u(leap.cell ^ place);
    let left = firstLeadingBit(changed.x | changed.y | changed.z) / BRICK_SHIFT;
    if left >= tier {
      return;
    }
    tier -= left;
    place = leap.cell >> vec3u(left * BRICK_SHIFT);
  }
}
`;
