/** Marches the global field. Near a ray's start it traces the mesh fields that the cells list, and later their own contours. */
export const traceFieldsWgsl = /* wgsl */ `
// It has no more than it must, as it takes registers while mesh fields are traced.
struct March {
  level: u32,
  place: vec3i,
  distance: f32,
  // Where the stage of mesh fields ends.
  handover: f32,
}

// A cell whose mesh fields are to be traced.
struct OpenCell {
  // The addresses of the rest of its list.
  next: u32,
  end: u32,
  span: vec2f,
  margin: f32,
  // How far its placements are traced.
  reach: f32,
}

fn globalWord(address: u32) -> u32 {
  return globalField[address / 4u][address % 4u];
}

fn rayInClipmap(view: View, ray: WorldRay, clipmap: Clipmap) -> FieldRay {
  return scaledRay(fieldRay(ray.origin - cornerOf(view, clipmap), ray.direction), 1.0 / clipmap.cellSize);
}

// Goes on in the finest clipmap, from this level up, that has the point reached. The last has the whole world.
fn enterClipmap(view: View, ray: WorldRay, firstLevel: u32, march: ptr<function, March>) {
  for (var level = firstLevel; level < fields.levelCount; level++) {
    let clipmap = loadClipmap(level * CLIPMAP_WORDS);
    let inClipmap = rayInClipmap(view, ray, clipmap);
    let reached = inClipmap.origin + march.distance * inClipmap.direction;
    if level + 1u == fields.levelCount || all((reached >= vec3f()) & (reached <= vec3f(lastCellOf(clipmap) + 1))) {
      march.level = level;
      march.place = cellAlong(inClipmap, march.distance, vec3i(), lastCellOf(clipmap));
      return;
    }
  }
  march.distance = FAR_AWAY;
}

// In cells. Of slabs that are met at about one point, that which is met on its face has the right normal.
const EDGE_HANDICAP = 0.02;

fn crossGlobalCell(ray: FieldRay, cell: u32, record: u32, cellSize: f32, hit: ptr<function, WorldHit>) {
  var best = FAR_AWAY;
  let open = vec2f(0.0, hit.distance);
  for (var index = 0u; index < slabCountOf(cell); index++) {
    let slab = unpackSlab(globalField[record / 4u + index], vec3f(CELL_MARGIN));
    let betweenFaces = spanBetweenFaces(ray, slab, open);
    let span = spanInBox(ray, slab.box, betweenFaces);
    let rank = span.x + min(span.x - betweenFaces.x, EDGE_HANDICAP * cellSize);
    if span.x <= span.y && rank < best {
      best = rank;
      let owner = extractBits(cell, CELL_PAYLOAD + index * OWNER_BITS, OWNER_BITS);
      hit.placement = placementOfEntry(globalWord(record + RECORD_PLACEMENTS + owner));
      hit.distance = span.x;
      hit.normal = normalize(slab.normal);
      hit.error = (slab.range.y - slab.range.x) * cellSize / length(slab.normal);
      hit.stage = STAGE_GLOBAL_FIELD;
    }
  }
}

// Placements that a cell has no room for are a medium in the box around them, as dense as they have area.
fn crossCrowd(ray: FieldRay, record: u32, cellSize: f32, random: u32, hit: ptr<function, WorldHit>) {
  let steps = boxOfRuns(globalWord(record + RECORD_CROWD_BOX));
  let box = FieldBox(steps.low / f32(BOX_BITS) - 0.5, (steps.high + 1.0) / f32(BOX_BITS) - 0.5);
  let sides = box.high - box.low;
  let area = f32(globalWord(record + RECORD_CROWD_AREA)) / CROWD_STEPS_PER_AREA;
  let freePath = -log((f32(random >> 8u) + 0.5) * 0x1p-24) * cellSize * sides.x * sides.y * sides.z / max(area, 1e-20);
  let span = spanInBox(ray, box, vec2f(0.0, hit.distance));
  if span.x + freePath < span.y {
    hit.placement = placementOfEntry(globalWord(record + RECORD_CROWD_AREA - 1u));
    hit.distance = span.x + freePath;
    hit.normal = ray.direction * cellSize;
    hit.error = cellSize;
    hit.stage = STAGE_GLOBAL_FIELD;
  }
}

// Marches until the ray ends, or comes to a cell whose mesh fields it must trace.
fn marchGlobalField(view: View, ray: WorldRay, end: f32, seed: u32, march: ptr<function, March>, hit: ptr<function, WorldHit>) -> OpenCell {
  var clipmap = loadClipmap(march.level * CLIPMAP_WORDS);
  var inClipmap = rayInClipmap(view, ray, clipmap);
  while march.distance < min(end, hit.distance) {
    let place = march.place;
    let last = lastCellOf(clipmap);
    if any(vec3u(place) > vec3u(last)) {
      enterClipmap(view, ray, march.level + 1u, march);
      clipmap = loadClipmap(march.level * CLIPMAP_WORDS);
      inClipmap = rayInClipmap(view, ray, clipmap);
      continue;
    }
    let number = cellNumberOf(clipmap, place);
    let cell = globalWord(fields.cells + number);
    let isEmpty = slabCountOf(cell) == 0u;
    let leap = leapFrom(inClipmap, place, select(1, distanceOfCell(cell, octantOf(inClipmap)), isEmpty), vec3i(), last);
    let span = vec2f(march.distance, max(march.distance, leap.distance));
    march.place = leap.cell;
    march.distance = span.y;
    if isEmpty {
      continue;
    }
    let record = recordAddressOf(number);
    let inCell = rayInCell(inClipmap, place);
    if (cell & CELL_IS_CROWDED) != 0u {
      crossCrowd(inCell, record, clipmap.cellSize, hash(seed + number), hit);
    }
    let isNear = span.y <= march.handover;
    if isNear || ((cell & CELL_NEEDS_MESHES) != 0u && march.handover >= 0.0) {
      return OpenCell(record + RECORD_PLACEMENTS, record + RECORD_CROWD_AREA, span, CELL_MARGIN * clipmap.cellSize, select(FAR_AWAY, march.handover, isNear));
    }
    crossGlobalCell(inCell, cell, record, clipmap.cellSize, hit);
  }
  return OpenCell();
}

// The stretch is how many cells the stage of mesh fields lasts. Less than none leaves them out altogether.
fn traceFields(view: View, ray: WorldRay, stretch: f32, seed: u32) -> WorldHit {
  var hit = WorldHit(NO_ID, ray.reach, vec3f(), -ray.direction, 0.0, vec3f(1.0), STAGE_NONE, 0u, vec2f());
  let inWorld = spanInBox(fieldRay(ray.origin, ray.direction), FieldBox(fields.worldLow, fields.worldHigh), vec2f(0.0, ray.reach));
  var march: March;
  march.distance = inWorld.x;
  enterClipmap(view, ray, 0u, &march);
  march.handover = select(inWorld.x + stretch * loadClipmap(march.level * CLIPMAP_WORDS).cellSize, -1.0, stretch < 0.0);

  var open = OpenCell();
  // The last placements that were traced as far as the open cell's are, since most span many cells.
  var traced = vec4u(NO_ID);
  var tracedReach = 0.0;
  loop {
    // All of a group's threads find their next placement first, and then trace together.
    var placement = NO_ID;
    while placement == NO_ID {
      if open.next == open.end {
        open = marchGlobalField(view, ray, inWorld.y, seed, &march, &hit);
        if open.next == open.end {
          break;
        }
        traced = select(vec4u(NO_ID), traced, open.reach == tracedReach);
        tracedReach = open.reach;
      }
      let entry = globalWord(open.next);
      open.next = select(open.next + 1u, open.end, entry == 0u);
      placement = select(placementOfEntry(entry), NO_ID, entry == 0u || any(traced == vec4u(placementOfEntry(entry))));
    }
    if placement == NO_ID {
      break;
    }
    let placed = placedFieldOf(view, placement);
    var span = open.span;
    // A veil is crossed cell by cell, or it would tint the ray behind what ends it.
    if !HAS_VEILS || placed.field.isVeil == 0u {
      span = vec2f(max(span.x - open.margin, 0.0), open.reach);
      traced = vec4u(placement, traced.xyz);
    }
    traceMeshField(placed, placement, ray, vec2f(span.x, min(span.y, hit.distance)), seed, &hit);
    if isShadowRay(ray) && hit.placement != NO_ID {
      break;
    }
  }
  hit.position = ray.origin + hit.distance * ray.direction;
  hit.normal = faceForward(hit.normal, ray.direction, hit.normal);
  return hit;
}

// More cells than any ray crosses.
const WHOLE_STRETCH = 1e12;

// Shadow rays keep to the mesh fields: they carry the sun through a slit, and end beside walls.
fn traceWorld(view: View, ray: WorldRay, seed: u32) -> WorldHit {
  let lifted = liftedRay(view, ray, fields.tolerance * remotenessOf(ray.origin));
  return traceFields(view, lifted, select(fields.stretch, WHOLE_STRETCH, isShadowRay(ray)), seed);
}

fn sightWorld(view: View, ray: WorldRay, stage: u32) -> WorldHit {
  let alone = select(-1.0, WHOLE_STRETCH, stage == STAGE_MESH_FIELD);
  let seed = hash(dot(bitcast<vec3u>(ray.origin + ray.direction), vec3u(1u, 3u, 7u)));
  return traceFields(view, ray, select(alone, fields.stretch, stage == STAGE_NONE), seed);
}
`;
