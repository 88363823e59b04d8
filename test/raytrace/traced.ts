/** A `raytrace` frame that is neither denoised nor scaled. A camera with a `height` is orthographic. */
export function tracedFrameOf(anari, world, camera, renderer = {}, size = [64, 48]) {
  return anari.newFrame({
    world,
    camera: anari.newCamera(camera.height ? 'orthographic' : 'perspective', camera),
    renderer: anari.newRenderer('raytrace', {
      denoise: false,
      adaptiveResolution: false,
      ...renderer
    }),
    size
  });
}

/** The mean RGBA of a frame's radiance, after so many more frames. */
export async function meanRadianceOf(frame, frames = 1) {
  await frame.settle({frames});
  const {data} = await frame.map('radiance');
  const sums = [0, 0, 0, 0];
  for (const [at, value] of data.entries()) sums[at % 4] += value;
  return sums.map(sum => (4 * sum) / data.length);
}
