/**
 * Surfaces that share a border, as those of a scan split by texture do, are simplified apart and so
 * part by up to their errors. A pixel in such a gap is given to one of them. A gap wider than the
 * errors explain is the model's own, and stays.
 */
export const seamsWgsl = /* wgsl */ `
// In pixel widths: how far the gap's sides may differ in depth, and what shows through lies behind.
const SEAM_DEPTH = 12.0;
// Quadric errors are means, and a border strays further than the surface around it.
const SEAM_ERROR_FACTOR = 2.0;
// On either side, the triangle a pixel away may not be the one on the border. Two flat parts,
// which cannot have strayed, get none of this allowance.
const INNER_TRIANGLE_SLACK = 1.0;
const NOTABLE_ERROR = 0.1;

fn winnerAt(view: View, pixel: vec2i) -> VisiblePixel {
  let inside = clampToSize(pixel, view.size);
  return pixels[inside.y * view.size.x + inside.x];
}

fn seamDepthAt(view: View, depth: f32) -> f32 {
  let perUnit = length(transpose(view.pixelFromWorld)[2].xyz);
  return SEAM_DEPTH * select(perUnit, depth, view.perspective != 0.0) / view.pixelsPerUnit;
}

fn isWellBefore(view: View, winner: VisiblePixel, behind: VisiblePixel) -> bool {
  let depth = depthOf(winner.key);
  return winner.key > behind.key && depth - seamDepthAt(view, depth) > depthOf(behind.key);
}

fn distanceToSegment(point: vec2f, start: vec2f, end: vec2f) -> f32 {
  let along = end - start;
  return distance(point, start + along * saturate(dot(point - start, along) / max(dot(along, along), 1e-12)));
}

// In pixels: how far a winner's triangle is from a point, and its error.
fn missAndErrorOf(view: View, winner: VisiblePixel, point: vec2f) -> vec2f {
  let item = unpackItem(visible[visibleIndexOf(winner.payload)]);
  let record = loadRecord(item.record);
  let placement = placementAt(item.placement);
  let perUnit = view.pixelsPerUnit * spreadAt(view, depthOf(winner.key) / view.pixelFromWorld[3].z);
  let error = record.error * record.step * largestStretchOf(placement) * perUnit;
  var corners = screenTriangle(visibleIndexOf(winner.payload), triangleOf(winner.payload)).corners;
  var miss = FARTHEST_SNAPPED;
  for (var corner = 0u; corner < 3u; corner++) {
    let start = corners[corner];
    let end = corners[(corner + 1u) % 3u];
    if start.w + end.w == 2.0 {
      miss = min(miss, distanceToSegment(point, start.xy, end.xy));
    }
  }
  return vec2f(miss, error);
}

// Parts of one model, and not two things that happen to stand side by side.
fn arePlacedTogether(a: Placement, b: Placement) -> bool {
  let haveSameAxes = all(a.axisX == b.axisX) && all(a.axisY == b.axisY) && all(a.axisZ == b.axisZ);
  let isSamePlace = a.instanceId == b.instanceId || all(a.translationHigh == b.translationHigh);
  return a.surface != b.surface && haveSameAxes && isSamePlace && (a.primitiveId & b.primitiveId) == NO_ID;
}

fn placementOfWinner(winner: VisiblePixel) -> Placement {
  return placementAt(unpackItem(visible[visibleIndexOf(winner.payload)]).placement);
}

fn isSeam(view: View, a: VisiblePixel, b: VisiblePixel, point: vec2f) -> bool {
  let depth = depthOf(a.key);
  if abs(depth - depthOf(b.key)) > seamDepthAt(view, depth) {
    return false;
  }
  if !arePlacedTogether(placementOfWinner(a), placementOfWinner(b)) {
    return false;
  }
  var both = vec2f();
  for (var index = 0u; index < 2u; index++) {
    both += missAndErrorOf(view, array(a, b)[index], point);
  }
  return both.x < SEAM_ERROR_FACTOR * both.y + min(both.y / NOTABLE_ERROR, 1.0) * INNER_TRIANGLE_SLACK;
}

// What a pixel shows, with gaps of up to two pixels closed.
fn seamlessWinnerAt(view: View, pixel: vec2i) -> VisiblePixel {
  let own = winnerAt(view, pixel);
  var wayCount = 2;
  for (var way = 0; way < wayCount; way++) {
    let step = select(vec2i(1 - way, way), vec2i(1, 2 * way - 5), way >= 2);
    var a = winnerAt(view, pixel - step);
    var b = winnerAt(view, pixel + step);
    if isWellBefore(view, a, own) {
      if !isWellBefore(view, b, own) {
        b = winnerAt(view, pixel + 2 * step);
      }
    } else if isWellBefore(view, b, own) {
      a = b;
      b = winnerAt(view, pixel - 2 * step);
    } else {
      continue;
    }
    if !isWellBefore(view, b, own) {
      continue;
    }
    if isSeam(view, a, b, vec2f(pixel) + 0.5) {
      return a;
    }
    // Where three surfaces meet, the one that has strayed may touch the gap only diagonally.
    wayCount = 4;
  }
  return own;
}
`;
