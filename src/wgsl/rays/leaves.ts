/** The tests of triangles and spheres. */
export const leavesWgsl = /* wgsl */ `
// The two places where a ray may meet one leaf.
struct Crossings {
  isMet: vec2<bool>,
  isFront: vec2<bool>,
  distances: vec2f,
  weights: vec4f,
}

// Nodes and leaves that this thread has visited.
var<private> traversalCost = 0u;

// The two products whose difference is twice the area that an edge sweeps about the ray. They are
// compared, never subtracted, so no compiler can fuse them, and two triangles agree on their edge.
fn edgeProducts(start: vec2f, end: vec2f) -> vec2f {
  return start * end.yx;
}

fn isInside(a: vec2f, b: vec2f, c: vec2f) -> bool {
  let left = vec3f(a.x, b.x, c.x);
  let right = vec3f(a.y, b.y, c.y);
  return all(left >= right) != all(left <= right);
}

// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013: vertices are projected along
// the ray, each alike in all of its triangles.
fn acrossRay(offset: vec3f, axes: mat2x3f) -> vec2f {
  let perAxis = transpose(axes);
  return fma(vec2f(offset.x), perAxis[0], fma(vec2f(offset.y), perAxis[1], offset.z * perAxis[2]));
}

fn axesAcross(direction: vec3f) -> mat2x3f {
  let along = direction * (1.0 / maxComponent(abs(direction)));
  let first = select(vec3f(0.0, -along.z, along.y), vec3f(-along.z, 0.0, along.x), abs(along.x) > abs(along.y));
  return mat2x3f(first, cross(along, first));
}

fn weightsOfEdges(ab: vec2f, bc: vec2f, ca: vec2f) -> vec2f {
  let areas = abs(vec3f(bc.x - bc.y, ca.x - ca.y, ab.x - ab.y));
  return areas.yz / max(dot(areas, vec3f(1.0)), 1e-30);
}

fn crossPair(ray: LocalRay, headRow: u32, link: u32) -> Crossings {
  let vertices = pairVertices(link);
  let a = vertexAt(headRow, vertices.x);
  let b = vertexAt(headRow, vertices.y);
  let c = vertexAt(headRow, vertices.z);
  let d = vertexAt(headRow, vertices.w);
  let axes = axesAcross(ray.direction);
  let flat = mat4x2f(
    acrossRay(a - ray.origin, axes),
    acrossRay(b - ray.origin, axes),
    acrossRay(c - ray.origin, axes),
    acrossRay(d - ray.origin, axes));
  let ab = edgeProducts(flat[0], flat[1]);
  let bc = edgeProducts(flat[1], flat[2]);
  let ca = edgeProducts(flat[2], flat[0]);
  let cd = edgeProducts(flat[2], flat[3]);
  let da = edgeProducts(flat[3], flat[0]);

  var crossings = Crossings();
  crossings.isMet = vec2(isInside(ab, bc, ca), isInside(ca.yx, cd, da)) & (vertices.yw != vertices.zz);
  if any(crossings.isMet) {
    // From the plane, a distance is exact across a floor, however wide that is.
    let normals = mat2x3f(cross(b - a, c - a), cross(c - a, d - a));
    let slopes = ray.direction * normals;
    crossings.isMet &= slopes != vec2f();
    crossings.isFront = slopes < vec2f();
    crossings.distances = ((a - ray.origin) * normals) / slopes;
    crossings.weights = vec4f(weightsOfEdges(ab, bc, ca), weightsOfEdges(ca.yx, cd, da));
  }
  return crossings;
}

// Haines et al., "Precision Improvements for Ray/Sphere Intersection", 2019.
fn crossUnitSphere(ray: LocalRay, startsOnIt: bool, start: f32) -> Crossings {
  let perLength = 1.0 / length(ray.direction);
  let unit = ray.direction * perLength;
  let toNearest = -dot(ray.origin, unit);
  let nearest = ray.origin + toNearest * unit;
  let squaredHalfChord = 1.0 - dot(nearest, nearest);
  var crossings = Crossings();
  if squaredHalfChord > 0.0 {
    let reaches = vec2f(-1.0, 1.0) * sqrt(squaredHalfChord);
    crossings.isMet = vec2(!startsOnIt, !startsOnIt || toNearest * perLength > start);
    crossings.isFront = vec2(true, false);
    crossings.distances = (toNearest + reaches) * perLength;
    crossings.weights = vec4f(octahedralFromUnit(nearest + reaches.x * unit), octahedralFromUnit(nearest + reaches.y * unit));
  }
  return crossings;
}

// Returns whether the hit is final.
fn meetLeaf(walk: ptr<function, Walk>, query: RayQuery) -> bool {
  let isOnSource = walk.placement == query.source.x;
  var crossings: Crossings;
  var primitives = vec2u(SPHERE_PRIMITIVE);
  if HAS_SPHERES && walk.link == SPHERE_LINK {
    crossings = crossUnitSphere(walk.ray, isOnSource, query.start);
  } else {
    var pair = Pair(walk.node, walk.child, walk.link, walk.headRow);
    if kindOf(walk.link) == LINK_BORROWED {
      pair = borrowedPair(walk.link);
    }
    primitives = vec2u(primitiveAt(pair.node, pair.child, false), primitiveAt(pair.node, pair.child, true));
    crossings = crossPair(walk.ray, pair.headRow, pair.link);
    crossings.isMet &= !(vec2(isOnSource) & (primitives == query.source.yy));
  }

  while any(crossings.isMet) {
    let isFirst = crossings.isMet.x;
    crossings.isMet = vec2(false, isFirst && crossings.isMet.y);
    let candidate = Hit(
      select(crossings.distances.y, crossings.distances.x, isFirst),
      walk.placement,
      select(primitives.y, primitives.x, isFirst),
      select(crossings.weights.zw, crossings.weights.xy, isFirst));
    let isFront = select(crossings.isFront.y, crossings.isFront.x, isFirst);
    if candidate.distance > query.start && candidate.distance < walk.hit.distance {
      let verdict = judgeHit(query, candidate, isFront);
      if verdict != HIT_IGNORED {
        walk.hit = candidate;
      }
      if verdict == HIT_FINAL {
        return true;
      }
    }
  }
  return false;
}
`;
