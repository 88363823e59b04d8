/** "World" space on the GPU is relative to the view's origin, so that floats are finest near it. */
export const viewWgsl = /* wgsl */ `
struct Ray {
  origin: vec3f,
  direction: vec3f,
}

// Positions come as the sum of two floats. The large parts cancel exactly near the view.
fn relativeTo(view: View, high: vec3f, low: vec3f) -> vec3f {
  return differenceOfPairs(high, low, view.originHigh, view.originLow);
}

// Noise that is seeded by this is the same whether a picture is rendered whole or in tiles.
fn imagePixel(view: View, pixel: vec2u) -> vec2u {
  return view.imageOffset + pixel;
}

// The direction is not normalised: it reaches one unit along the view's axis.
fn rayThrough(view: View, pixel: vec2f) -> Ray {
  let onImage = view.imageCorner + pixel.x * view.imagePerX + pixel.y * view.imagePerY;
  return Ray(onImage * (1.0 - view.perspective), view.forward + onImage * view.perspective);
}

// Of unit length, through the pixel's centre.
fn directionThrough(view: View, pixel: vec2u) -> vec3f {
  return normalize(rayThrough(view, vec2f(pixel) + 0.5).direction);
}

// A thin lens, sampled evenly by two numbers from 0 to 1. The direction is scaled as in rayThrough.
fn rayThroughLens(view: View, pixel: vec2f, random: vec2f) -> Ray {
  let ray = rayThrough(view, pixel);
  let angle = 2.0 * PI * random.y;
  let across = cos(angle) * normalizeOr(view.imagePerX, vec3f()) + sin(angle) * normalizeOr(view.imagePerY, vec3f());
  let onLens = view.apertureRadius * sqrt(random.x) * across;
  return Ray(ray.origin + onLens, ray.direction - onLens / view.focusDistance);
}

// From the camera or, without perspective, from its plane. Never 0, which stands for a miss.
fn distanceTo(view: View, position: vec3f) -> f32 {
  let distance = select(dot(position, view.forward), length(position), view.perspective != 0.0);
  return select(distance, 1e-30, distance == 0.0);
}

// The inverse of distanceTo, for the centre of a pixel.
fn positionSeenAt(view: View, pixel: vec2u, distance: f32) -> vec3f {
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  return ray.origin + distance * normalize(ray.direction);
}

// How many times as wide the view is at a depth as at depth 1.
fn spreadAt(view: View, depth: f32) -> f32 {
  return select(1.0, depth, view.perspective != 0.0);
}

// Exact for a depth along the view's axis. A distance from the camera gives a little more off the axis.
fn pixelWidthAt(view: View, depth: f32) -> f32 {
  return spreadAt(view, depth) / view.pixelsPerUnit;
}
`;
