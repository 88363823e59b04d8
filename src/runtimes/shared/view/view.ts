import type {Bounds, CameraState, RendererState, Vector3} from '../../../device/index.ts';

/**
 * A camera as the GPU uses it. Points are relative to `origin`. Depth is reversed, with 1 at the
 * near plane, which spreads a float's precision evenly in perspective.
 */
export interface View {
  origin: Vector3;
  size: readonly [number, number];
  /** Of its top left pixel in a target that it shares with other views. */
  targetOffset: readonly [number, number];
  /** Of its top left pixel in the whole picture, of which `imageRegion` is a part. */
  imageOffset: readonly [number, number];
  perspective: boolean;
  /** To homogeneous pixel coordinates and depth; column-major. */
  pixelFromWorld: number[];
  /** Depths below this are clipped. */
  farDepth: number;
  /** At distance 1, in perspective. */
  pixelsPerUnit: number;
  forward: Vector3;
  /** The image's top left corner, across the view's axis, and the steps from pixel to pixel. */
  imageCorner: Vector3;
  imagePerX: Vector3;
  imagePerY: Vector3;
  /** Along the axis, where rays start and end: the camera's own limits, or 0 and infinity. */
  near: number;
  far: number;
  apertureRadius: number;
  focusDistance: number;
  /** How far, in pixels, each pixel's sample lies from its centre. Matrices and rays include it. */
  jitter: readonly [number, number];
  /** As `fogOf` gives it. `viewOf` leaves the air clear. */
  fog: readonly number[];
}

type Lens = Pick<CameraState, 'apertureRadius' | 'focusDistance'>;
/** A camera, which needs no lens if it is a light's. */
type Viewpoint = Omit<CameraState, keyof Lens> & Partial<Lens>;

/** Depth keys hold depths down to 2^-31, so the near plane is at least this share of the scene. */
const NEAREST_SHARE = 2 ** -29;
const SMALLEST_DEPTH = 2 ** -31;
/** Room around the scene in an orthographic view's depth range, as a share of its size. */
const DEPTH_PADDING = 1 / 16;

function combine(a: Vector3, timesA: number, b: Vector3 = a, timesB = 0): Vector3 {
  return [
    a[0] * timesA + b[0] * timesB,
    a[1] * timesA + b[1] * timesB,
    a[2] * timesA + b[2] * timesB
  ];
}

/** How far along the camera's axis the scene's centre is, and the radius of the scene. */
function sceneReach({position, forward}: Viewpoint, {min, max}: Bounds) {
  if (min[0] > max[0]) return {middle: 0, radius: 1};
  const middle = forward.reduce(
    (sum, part, axis) => sum + part * ((min[axis] + max[axis]) / 2 - position[axis]),
    0
  );
  return {middle, radius: Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) / 2 || 1};
}

/** Depth, times w, is `perDistance` times the distance along the axis, plus `atCamera`. */
function depthMapping(camera: Viewpoint, bounds: Bounds) {
  const {middle, radius} = sceneReach(camera, bounds);
  const {far = Infinity} = camera;
  if (camera.perspective) {
    const farthest = Math.min(Math.abs(middle) + radius, far);
    const near = Math.max(camera.near ?? 0, farthest * NEAREST_SHARE);
    return {perDistance: 0, atCamera: near, farDepth: Math.max(near / far, SMALLEST_DEPTH)};
  }
  const reach = radius * (1 + DEPTH_PADDING);
  const near = Math.max(camera.near ?? 0, middle - reach);
  const perDistance = -1 / (2 * reach);
  const farDepth = Math.max(1 + (far - near) * perDistance, SMALLEST_DEPTH);
  return {perDistance, atCamera: 1 - near * perDistance, farDepth};
}

/** @param bounds Of the scene, from which the depth range follows, so that no unit is assumed. */
export function viewOf(
  camera: Viewpoint,
  size: readonly [number, number],
  bounds: Bounds,
  jitter: View['jitter'] = [0, 0]
): View {
  const {right, up, forward, perspective, height} = camera;
  const [left, bottom, rightEdge, top] = camera.imageRegion;
  // Without an aspect of its own, a camera has square pixels.
  const aspect = camera.aspect ?? size[0] / (rightEdge - left) / (size[1] / (top - bottom));
  const width = height * aspect;
  const pixelsPerX = size[0] / (width * (rightEdge - left));
  const pixelsPerY = size[1] / (height * (top - bottom));
  const cornerX = (left - 0.5) * width + jitter[0] / pixelsPerX;
  const cornerY = (top - 0.5) * height - jitter[1] / pixelsPerY;

  const {perDistance, atCamera, farDepth} = depthMapping(camera, bounds);
  const pixelFromWorld: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    const w = perspective ? forward[axis] : 0;
    const x = (right[axis] - cornerX * w) * pixelsPerX;
    pixelFromWorld.push(x, (cornerY * w - up[axis]) * pixelsPerY, forward[axis] * perDistance, w);
  }
  const w = perspective ? 0 : 1;
  pixelFromWorld.push(-cornerX * w * pixelsPerX, cornerY * w * pixelsPerY, atCamera, w);
  return {
    origin: camera.position,
    size,
    targetOffset: [0, 0],
    imageOffset: [
      Math.round(left * width * pixelsPerX),
      Math.round((1 - top) * height * pixelsPerY)
    ],
    perspective,
    pixelFromWorld,
    farDepth,
    pixelsPerUnit: Math.max(pixelsPerX, pixelsPerY),
    forward,
    imageCorner: combine(right, cornerX, up, cornerY),
    imagePerX: combine(right, 1 / pixelsPerX),
    imagePerY: combine(up, -1 / pixelsPerY),
    near: camera.near ?? 0,
    far: camera.far ?? Infinity,
    apertureRadius: camera.apertureRadius ?? 0,
    focusDistance: camera.focusDistance ?? 1,
    jitter,
    fog: [0, 0, 0, 0]
  };
}

/** The fog's radiance and density, as the shaders' `fogged` takes them. */
export function fogOf({fogColor, fogDensity}: RendererState): number[] {
  return [...fogColor.slice(0, 3), fogDensity];
}

/** The point in world space that a pixel's centre shows, from its `depth` channel. */
export function pointAt(
  view: View,
  x: number,
  y: number,
  distance: number
): [number, number, number] {
  const onImage = combine(
    view.imageCorner,
    1,
    combine(view.imagePerX, x + 0.5, view.imagePerY, y + 0.5),
    1
  );
  const along = view.perspective ? distance / Math.hypot(1, ...onImage) : distance;
  const offset = combine(view.forward, along, onImage, view.perspective ? along : 1);
  return [...combine(view.origin, 1, offset, 1)];
}
