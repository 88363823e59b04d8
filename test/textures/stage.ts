// A textured square in front of a camera, and ways to compare what is drawn with what should be.

import {expect} from 'vitest';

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
    renderer: anari.newRenderer('nanite', renderer),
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

/** The largest difference from `expectedAt([u, v], [x, y])`, over the pixels where that is defined. */
export function worstError({data, width, height}, expectedAt, region = [0, 0, 1, 1]) {
  const components = data.length / (width * height);
  const errors = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const uv = [
        region[0] + ((x + 0.5) / width) * region[2],
        region[1] + ((y + 0.5) / height) * region[3]
      ];
      for (const [channel, value] of expectedAt(uv, [x, y])?.slice(0, 3).entries() ?? []) {
        errors.push(Math.abs(data[(y * width + x) * components + channel] - value));
      }
    }
  }
  expect(errors.length).toBeGreaterThan(0);
  return errors.reduce((worst, error) => Math.max(worst, error));
}

/** Hardware blends with 8-bit weights, and a stored level is rounded to a byte, of sRGB at worst. */
export const BYTE_TOLERANCE = 3 / 255;

export async function expectChannel(
  frame,
  channel,
  expectedAt,
  {region, tolerance = BYTE_TOLERANCE} = {}
) {
  expect(worstError(await frame.map(channel), expectedAt, region)).toBeLessThan(tolerance);
}

export function expectAlbedo(frame, expectedAt, options) {
  return expectChannel(frame, 'albedo', expectedAt, options);
}
