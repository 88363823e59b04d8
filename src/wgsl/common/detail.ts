/** The one rule for level of detail. */
export const detailWgsl = /* wgsl */ `
const AUTOMATIC_LEVEL = -1;

struct Tolerance {
  pixelError: f32,
  // Unless it is AUTOMATIC_LEVEL, this decides instead.
  level: i32,
}

// An error of size / depth pixels. Depth is 0 where the view may be inside the sphere.
struct ProjectedError {
  size: f32,
  depth: f32,
}

// The error as seen at the near side of its sphere. Nested spheres make this grow towards the root.
// Depth along the axis, unlike distance, allows for the stretch at the sides of a wide view.
fn projectError(view: View, pixelFromGrid: mat4x4f, worldPerGrid: f32, record: Record) -> ProjectedError {
  let centerDepth = (pixelFromGrid * vec4f(record.lodSphere.xyz, 1.0)).w;
  let depth = centerDepth - record.lodSphere.w * worldPerGrid * view.perspective;
  return ProjectedError(record.error * worldPerGrid * view.pixelsPerUnit, max(depth, 0.0));
}

fn isTooCoarse(record: Record, error: ProjectedError, tolerance: Tolerance) -> bool {
  if tolerance.level != AUTOMATIC_LEVEL {
    return i32(record.level) > tolerance.level;
  }
  return error.size > tolerance.pixelError * error.depth;
}
`;
