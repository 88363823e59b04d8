export function surfaceOf(anari, {positions, indices, normals}, material = {}) {
  return anari.newSurface({
    geometry: anari.newGeometry('triangle', {
      'vertex.position': positions,
      'vertex.normal': normals,
      'primitive.index': indices
    }),
    material: anari.newMaterial('matte', material)
  });
}

export function instanceOf(anari, surface, transforms) {
  const group = anari.newGroup({surface: [surface]});
  return anari.newInstance({group, transform: Float64Array.from(transforms.flat())});
}

/** A world with an instance for each `{mesh, transforms, material}`. */
export function worldOf(anari, objects, light = []) {
  const instance = objects.map(({mesh, transforms, material}) =>
    instanceOf(anari, surfaceOf(anari, mesh, material), transforms)
  );
  return anari.newWorld({instance, light});
}

/** A camera with a `height` is orthographic. */
export function frameDrawnBy(anari, subtype, {world, camera, renderer, size}) {
  return anari.newFrame({
    world,
    camera: anari.newCamera(camera.height ? 'orthographic' : 'perspective', camera),
    renderer: anari.newRenderer(subtype, renderer),
    size
  });
}

/** A `nanite` frame, unshadowed and sampled at pixel centres unless it is told otherwise. */
export function frameOf(anari, world, camera, parameters = {}, size = [96, 64]) {
  const renderer = {shadows: false, temporalAntialiasing: false, ...parameters};
  return frameDrawnBy(anari, 'nanite', {world, camera, renderer, size});
}

export function lookingAt(position, target = [0, 0, 0]) {
  return {position, direction: target.map((value, axis) => value - position[axis])};
}

/** Commits new parameters of a frame's camera or renderer. */
export function change(frame, member, parameters) {
  frame.getParameter(member).setParameters(parameters).commitParameters();
}

/** Renders one frame, with no settling, and returns a channel of it. */
export async function renderChannel(frame, channel) {
  frame.render();
  return (await frame.map(channel)).data;
}

/** The components of one pixel of a mapped channel. */
export function pixelOf({data, width, height}, x, y) {
  const components = data.length / (width * height);
  return [...data.subarray((y * width + x) * components, (y * width + x + 1) * components)];
}

export function countWhere(values, isCounted) {
  return values.reduce((count, value, index) => count + (isCounted(value, index) ? 1 : 0), 0);
}
