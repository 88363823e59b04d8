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

fn positionSeenAt(view: View, pixel: vec2u, distance: f32) -> vec3f {
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  return ray.origin + distance * normalize(ray.direction);
}

// How wide a pixel is at a distance from the camera.
fn pixelWidthAt(view: View, distance: f32) -> f32 {
  return select(1.0, distance, view.perspective != 0.0) / view.pixelsPerUnit;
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

fn catmullRomWeights(t: f32) -> vec4f {
  return vec4f(
    t * (-0.5 + t * (1.0 - 0.5 * t)),
    1.0 + t * t * (-2.5 + 1.5 * t),
    t * (0.5 + t * (2.0 - 1.5 * t)),
    t * t * (-0.5 + 0.5 * t));
}

// Bilinear resampling would blur a history a little more with every frame that it moves.
fn resampleSharply(image: texture_2d<f32>, position: vec2f) -> vec4f {
  let corner = floor(position - 0.5);
  let alongX = catmullRomWeights(position.x - 0.5 - corner.x);
  let alongY = catmullRomWeights(position.y - 0.5 - corner.y);
  var sum = vec4f();
  for (var y = 0; y < 4; y++) {
    for (var x = 0; x < 4; x++) {
      sum += alongX[x] * alongY[y] * texelOrEdge(image, vec2i(corner) + vec2i(x, y) - 1);
    }
  }
  return sum;
}
`;
