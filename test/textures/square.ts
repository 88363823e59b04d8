// A textured square in front of a camera.

const CORNERS = [0, 0, 1, 0, 1, 1, 0, 1];

/** The unit square in the plane z = 0, from (0, 0) down to (1, -1), where (u, v) is (x, -y). */
export function square(anari, parameters = {}) {
  return anari.newGeometry('triangle', {
    'vertex.position': [0, 0, 0, 1, 0, 0, 1, -1, 0, 0, -1, 0],
    'primitive.index': [0, 2, 1, 0, 3, 2],
    'vertex.attribute0': CORNERS,
    ...parameters
  });
}

export function arrayOf(anari, {width, height, texels}, elementType) {
  return anari.newArray({data: texels, dimensions: [width, height], elementType});
}

/** A camera's parameters for showing a rectangle of the square's coordinates. */
export function framing([left, top, width, height]) {
  return {position: [left + width / 2, -top - height / 2, 1], height, aspect: width / height};
}

export function frameOf(
  anari,
  contents,
  {size = [32, 32], region = [0, 0, 1, 1], camera, ...renderer} = {}
) {
  const isMaterial = contents.type === 'material';
  const surface = isMaterial && anari.newSurface({geometry: square(anari), material: contents});
  return anari.newFrame({
    world: anari.newWorld(isMaterial ? {surface} : contents),
    camera: camera ?? anari.newCamera('orthographic', framing(region)),
    // The expected texels are those at pixel centres, which antialiasing would jitter.
    renderer: anari.newRenderer('nanite', {temporalAntialiasing: false, ...renderer}),
    size
  });
}

export function change(object, parameters) {
  object.setParameters(parameters);
  object.commitParameters();
}

export function showing(anari, image, sampler = {}) {
  return anari.newMaterial('matte', {color: anari.newSampler('image2D', {image, ...sampler})});
}

/** Squares side by side in rows, which together fill the unit square. */
export function gridOf(anari, materials, across) {
  const geometry = square(anari);
  const instance = materials.map((material, index) => {
    const [scale, x, y] = [1 / across, index % across, -Math.floor(index / across)];
    return anari.newInstance({
      group: anari.newGroup({surface: anari.newSurface({geometry, material})}),
      transform: [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1, 0, x * scale, y * scale, 0, 1]
    });
  });
  return {instance};
}
