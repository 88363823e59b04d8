/** Finds in the frame before what a pixel shows now. */
export const reprojectionWgsl = /* wgsl */ `
struct Reprojection {
  // In pixels, from now to then. Jitter is no part of it.
  offset: vec2f,
  // From the camera of then; 0 for the background.
  distance: f32,
  // Whether the point was inside that frame's picture.
  wasInView: bool,
}

// A distance of 0 stands for the background, which is infinitely far. Motion is as the G-buffer has it.
fn reproject(view: View, pixel: vec2u, distance: f32, motion: vec3f) -> Reprojection {
  let centre = vec2f(pixel) + 0.5;
  let isPerspective = view.perspective != 0.0;
  if distance == 0.0 && !isPerspective {
    return Reprojection(vec2f(), 0.0, true);
  }
  let position = positionSeenAt(view, pixel, distance) + motion;
  let point = select(vec4f(position, 1.0), vec4f(rayThrough(view, centre).direction, 0.0), distance == 0.0);
  let projected = view.previousPixelFromWorld * point;
  if projected.w <= 0.0 {
    return Reprojection();
  }
  let offset = (projected.xy / projected.w + view.previousJitter) - (centre + view.jitter);
  let fromCamera = position - view.previousOrigin;
  let before = select(dot(fromCamera, view.previousForward), length(fromCamera), isPerspective);
  let wasInView = all(centre + offset >= vec2f()) && all(centre + offset < vec2f(view.size));
  return Reprojection(offset, before * point.w, wasInView);
}

// For the texels at these distances on one side of a point: Keys's kernel of six taps, from "Cubic
// Convolution Interpolation", 1981. Lanczos's is off centre between texels, so a history would drift.
fn keysWeights(distances: vec3f) -> vec3f {
  const TWELFTHS = mat4x3f(12.0, 30.0, -18.0, 0.0, -59.0, 21.0, -28.0, 36.0, -8.0, 16.0, -7.0, 1.0);
  return (((TWELFTHS[3] * distances + TWELFTHS[2]) * distances + TWELFTHS[1]) * distances + TWELFTHS[0]) / 12.0;
}

// A history is resampled in every frame that it moves, and a narrower filter's blur adds up.
fn resampleSharply(image: texture_2d<f32>, position: vec2f) -> vec4f {
  const RINGS = vec3f(0.0, 1.0, 2.0);
  const ON_CENTRE = 1.0 / 256.0;
  if all(abs(fract(position) - 0.5) < vec2f(ON_CENTRE)) {
    return texelOrEdge(image, vec2i(floor(position)));
  }
  let fraction = fract(position - 0.5);
  let corner = vec2i(floor(position - 0.5));
  let left = keysWeights(RINGS + fraction.x);
  let right = keysWeights(RINGS + 1.0 - fraction.x);
  let above = keysWeights(RINGS + fraction.y);
  let below = keysWeights(RINGS + 1.0 - fraction.y);
  var sum = vec4f();
  var total = 0.0;
  for (var y = 0; y < 3; y++) {
    // The corners of the square weigh next to nothing.
    for (var x = 0; x < 3 - y; x++) {
      sum += above[y] * (left[x] * texelOrEdge(image, corner + vec2i(-x, -y)) + right[x] * texelOrEdge(image, corner + vec2i(x + 1, -y)));
      sum += below[y] * (left[x] * texelOrEdge(image, corner + vec2i(-x, y + 1)) + right[x] * texelOrEdge(image, corner + vec2i(x + 1, y + 1)));
      total += (above[y] + below[y]) * (left[x] + right[x]);
    }
  }
  return sum / total;
}
`;
