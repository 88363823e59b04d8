/** A cheap test of a box against the four sides of a view. */
export const worldBoxWgsl = /* wgsl */ `
// Far more than rounding moves a box by, as a share of its size.
const BOX_PADDING = 1.0 / 1024.0;

// Along the axes of the world, about a point that is the sum of two floats.
struct WorldBox {
  centerHigh: vec3f,
  centerLow: vec3f,
  halfSize: vec3f,
}

// The view is taken to reach \`margin\` pixels past its sides.
fn mayBeInView(view: View, box: WorldBox, margin: f32) -> bool {
  let rows = transpose(view.pixelFromWorld);
  let end = vec2f(view.size) + margin;
  let sides = transpose(mat4x4f(
    rows[0] + margin * rows[3],
    rows[1] + margin * rows[3],
    end.x * rows[3] - rows[0],
    end.y * rows[3] - rows[1]));
  let reach = mat3x4f(abs(sides[0]), abs(sides[1]), abs(sides[2])) * (box.halfSize * (1.0 + BOX_PADDING));
  return all(sides * vec4f(relativeTo(view, box.centerHigh, box.centerLow), 1.0) + reach >= vec4f());
}
`;
