/**
 * Draws a triangle that is far larger than its distance from the camera, such as an endless floor.
 * Rounding its corners to clip space would move its plane by more than that distance. So a triangle
 * that covers the screen stands in, with depths from the plane in the world, and fragments test the edges.
 */
export const vastTriangleWgsl = /* wgsl */ `
// Up to this many times its distance, rounding moves a triangle by about a tenth of a pixel.
const VAST = 1024.0;
// In steps of snapping, which moves the edges of an ordinary neighbour.
const VAST_OVERLAP = 4.0;

struct Cover {
  // In pixels, with the depth.
  corner: vec3f,
  // Lines on the screen, positive on the triangle's side.
  edges: mat3x3f,
}

// Edges that keep every fragment.
const NO_EDGES = mat3x3f();

fn normalOfPoints(points: mat3x3f) -> vec3f {
  return normalizeOr(cross(normalizeOr(points[1] - points[0], vec3f()), normalizeOr(points[2] - points[0], vec3f())), vec3f());
}

// The triangle is no nearer than its plane, and no nearer than its box.
fn isVast(view: View, points: mat3x3f) -> bool {
  let low = min(points[0], min(points[1], points[2]));
  let high = max(points[0], max(points[1], points[2]));
  let toPlane = abs(dot(normalOfPoints(points), points[0]));
  let distance = max(toPlane, maxComponent(max(low, -high)));
  return view.perspective != 0.0 && toPlane > 0.0 && maxComponent(high - low) > VAST * distance;
}

// Both triangles at a vast edge are vast, and meet exactly without an overlap.
fn coverEdge(rayFromPixel: mat3x3f, start: vec3f, end: vec3f, snappingStep: f32) -> vec3f {
  let scale = 1.0 / maxComponent(max(abs(start), abs(end)));
  let plane = edgeThrough(start * scale, end * scale);
  let along = (end - start) * scale;
  let overlap = select(VAST_OVERLAP * snappingStep, 0.0, VAST * length(plane) < dot(along, along));
  let line = normalizeOr(plane, vec3f()) * rayFromPixel;
  return line + vec3f(0.0, 0.0, overlap * length(line.xy));
}

// The cover winds as the triangle does, so that it faces the same way.
fn coverOf(view: View, points: mat3x3f, corner: u32, snappingStep: f32) -> Cover {
  let rayFromPixel = mat3x3f(view.imagePerX, view.imagePerY, view.forward + view.imageCorner);
  let normal = normalOfPoints(points);
  let height = dot(normal, points[0]);
  let isClockwise = (height > 0.0) == (dot(cross(view.imagePerX, view.imagePerY), view.forward) > 0.0);
  let reach = vec2f(vec2u(corner) == select(vec2u(2u, 1u), vec2u(1u, 2u), isClockwise));
  let pixel = 2.0 * vec2f(view.size) * reach;
  let near = view.pixelFromWorld[3].z;

  var cover = Cover(vec3f(pixel, near / height * dot(normal, rayFromPixel * vec3f(pixel, 1.0))), NO_EDGES);
  var ordered = mat3x3f(points[0], select(points[2], points[1], height > 0.0), select(points[1], points[2], height > 0.0));
  for (var edge = 0; edge < 3; edge++) {
    cover.edges[edge] = coverEdge(rayFromPixel, ordered[edge], ordered[(edge + 1) % 3], snappingStep);
  }
  return cover;
}

// Some drivers divide by w before they clip, and lose a triangle with a corner in the camera's plane.
fn offCameraPlane(clip: vec4f) -> vec4f {
  return vec4f(clip.xyz, select(clip.w, 0x1p-16 * maxComponent(abs(clip.xyz)), clip.w == 0.0));
}

fn isWithinEdges(edges: mat3x3f, pixel: vec2f) -> bool {
  return all(vec3f(pixel, 1.0) * edges >= vec3f());
}
`;
