/** What a path tracer's kernel asks of the film, and gives back to it. */
export const filmWgsl = /* wgsl */ `
struct PathTask {
  pixel: vec2u,
  // Counts up for each pixel, from 0 after every change.
  sampleIndex: u32,
  // Scrambles the sequence. It differs whenever the count starts again.
  seed: u32,
  isActive: bool,
}

// The path's radiance is the sum of the first three.
struct PathResult {
  // Emission, lights and background that the camera ray meets.
  direct: vec3f,
  // Scattered at the first surface: by its diffuse lobes, and by all others.
  diffuse: vec3f,
  specular: vec3f,
  alpha: f32,
  // The first surface's base colour, shading normal and distance from the camera: 0 where there is none.
  albedo: vec3f,
  normal: vec3f,
  distance: f32,
  // How far the ray went that a specular lobe of the first surface sent on; 0 if there was none.
  specularDistance: f32,
}

fn taskOf(thread: vec2u) -> PathTask {
  return PathTask(thread, film.sampleCount, film.seed, all(thread < film.size));
}

fn storePath(task: PathTask, path: PathResult) {
  let at = task.pixel.y * film.size.x + task.pixel.x;
  let radiance = vec4f(path.direct + path.diffuse + path.specular, path.alpha);
  let mean = select(filmMeans[at], vec4f(), task.sampleIndex == 0u);
  filmMeans[at] = mean + (radiance - mean) / f32(task.sampleIndex + 1u);
}
`;

export const developWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn develop(@builtin(global_invocation_id) thread: vec3u) {
  if all(thread.xy < film.size) {
    textureStore(radiance, thread.xy, filmMeans[thread.y * film.size.x + thread.x]);
  }
}
`;
