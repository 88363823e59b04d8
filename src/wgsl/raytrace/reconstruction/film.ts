/** Which pixels a round samples. A grid of cells covers the frame, and each takes its pixels in turn. */
export const samplingWgsl = /* wgsl */ `
fn filmCellOf(pixel: vec2u) -> vec2u {
  return ((pixel + 1u) * film.gridSize - 1u) / film.size;
}

fn filmPixelOf(cell: vec2u) -> vec2u {
  if all(film.gridSize == film.size) {
    return cell;
  }
  let first = cell * film.size / film.gridSize;
  let extent = (cell + 1u) * film.size / film.gridSize - first;
  let phase = film.round + (hash(cell.x | (cell.y << 16u)) >> 8u);
  // Along diagonals, so that consecutive phases lie apart.
  let turn = phase % (extent.x * extent.y);
  return first + vec2u(turn, turn / extent.x + turn % extent.x) % extent;
}

// Whole tiles sit a round out, so that threads which run together stop together.
fn filmSkips(pixel: vec2u) -> bool {
  if film.skipsQuietTiles == 0u {
    return false;
  }
  let tile = pixel / FILM_TILE;
  let chance = unitFromBits(hash(hash(tile.x | (tile.y << 16u)) + film.round));
  return chance >= textureLoad(filmRates, tile, 0).x;
}

fn filmSamples(pixel: vec2u) -> bool {
  return all(filmPixelOf(filmCellOf(pixel)) == pixel) && !filmSkips(pixel);
}

// Paths that a pixel has had since the last change.
fn filmCountAt(pixel: vec2u) -> f32 {
  return select(textureLoad(filmTallies, pixel, 0).x, 0.0, film.isBlank != 0u);
}
`;

/** A path as the film holds it: exact radiance in one texel, and what guides filters in another. */
export const pathWgsl = /* wgsl */ `
// The path's radiance is the sum of the first three.
struct PathResult {
  // What has no noise: the emission, lights and background that the camera ray meets, and a sharp light.
  direct: vec3f,
  // Scattered at the first surface: by its diffuse lobes, and by all others.
  diffuse: vec3f,
  specular: vec3f,
  alpha: f32,
  // The first surface's base colour, metalness, shading normal and distance from the camera: 0 where there is none.
  albedo: vec3f,
  metallic: f32,
  normal: vec3f,
  distance: f32,
  // How far the ray went that a specular lobe of the first surface sent on; 0 if there was none.
  specularDistance: f32,
  // Only ever in the denoiser: whether a veil stands in for its first surface.
  isVeiled: bool,
}

// Metalness takes the last bits of the distance.
const FILM_METALLIC_MASK = 31u;

fn filmShareOf(part: vec3f, whole: vec3f) -> vec3f {
  return select(vec3f(), saturate(part / whole), whole > vec3f());
}

// Shares of the radiance have no unit, and so fit in bytes.
fn filmPackGuides(path: PathResult) -> vec4u {
  let scattered = path.diffuse + path.specular;
  let normal = 0.5 + 0.5 * octahedralFromUnit(select(path.normal, vec3f(1.0), path.distance == 0.0));
  let beyond = filmShareOf(vec3f(path.specularDistance), vec3f(path.specularDistance + abs(path.distance))).x;
  return vec4u(
    pack4x8unorm(vec4f(sqrt(filmShareOf(scattered, scattered + path.direct)), normal.x)),
    pack4x8unorm(vec4f(filmShareOf(path.specular, scattered), normal.y)),
    pack4x8unorm(vec4f(sqrt(max(path.albedo, vec3f())), sqrt(beyond))),
    (bitcast<u32>(path.distance) & ~FILM_METALLIC_MASK) | u32(round(saturate(path.metallic) * f32(FILM_METALLIC_MASK))));
}

fn filmUnpackPath(radiance: vec4f, guides: vec4u) -> PathResult {
  let scatteredRoot = unpack4x8unorm(guides.x);
  let specularShare = unpack4x8unorm(guides.y);
  let albedoRoot = unpack4x8unorm(guides.z);
  let scattered = radiance.rgb * scatteredRoot.rgb * scatteredRoot.rgb;
  let beyond = min(albedoRoot.a * albedoRoot.a, 0.999);
  var path: PathResult;
  path.direct = radiance.rgb - scattered;
  path.specular = scattered * specularShare.rgb;
  path.diffuse = scattered - path.specular;
  path.alpha = radiance.a;
  path.albedo = albedoRoot.rgb * albedoRoot.rgb;
  path.normal = unitFromOctahedral(2.0 * vec2f(scatteredRoot.a, specularShare.a) - 1.0);
  path.metallic = f32(guides.w & FILM_METALLIC_MASK) / f32(FILM_METALLIC_MASK);
  path.distance = bitcast<f32>(guides.w & ~FILM_METALLIC_MASK);
  path.specularDistance = abs(path.distance) * beyond / (1.0 - beyond);
  return path;
}
`;

/** Where each pixel's paths start, and which random numbers they take. */
export const taskWgsl = /* wgsl */ `
// A path's first pair of numbers.
const DIMENSION_PIXEL = 0u;

struct PathTask {
  pixel: vec2u,
  // From the pixel's centre.
  offset: vec2f,
  sequence: Sequence,
}

fn filmMortonIndex(cell: vec2u) -> u32 {
  let spread = (cell & vec2u(1u)) | ((cell & vec2u(2u)) << vec2u(1u)) | ((cell & vec2u(4u)) << vec2u(2u));
  return spread.x | (spread.y << 1u);
}

fn filmSeedOf(pixel: vec2u, seed: u32) -> u32 {
  let place = imagePixel(views[0], pixel);
  return hash(place.x + hash(place.y + hash(seed)));
}

// For the path that a pixel has after so many others since the last change.
fn taskAt(pixel: vec2u, earlierCount: f32) -> PathTask {
  if film.isFleeting != 0u {
    // Ahmed and Wonka, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error via Hierarchical
    // Ordering of Pixels", 2020. Where 8 by 8 cells share a sequence, their errors cancel in a filter.
    let cell = filmCellOf(pixel);
    return PathTask(pixel, film.jitter, Sequence(filmSeedOf(cell / 8u, ~film.seed), film.round * 64u + filmMortonIndex(cell)));
  }
  let sequence = Sequence(filmSeedOf(pixel, film.seed), u32(earlierCount));
  return PathTask(pixel, stratifiedPair(sequence, DIMENSION_PIXEL) - 0.5, sequence);
}
`;

/** What a path tracer's kernel asks of the film, and gives back to it. */
export const exposeWgsl = /* wgsl */ `
// Both go by a cell of the band that is being traced.
fn hasTask(cell: vec2u) -> bool {
  return cell.x < film.gridSize.x && cell.y < film.rowCount && !filmSkips(taskOf(cell).pixel);
}

fn taskOf(cell: vec2u) -> PathTask {
  let pixel = filmPixelOf(cell + vec2u(0u, film.firstRow));
  return taskAt(pixel, filmCountAt(pixel));
}

fn storePath(pixel: vec2u, path: PathResult) {
  textureStore(filmRadiance, pixel, vec4f(path.direct + path.diffuse + path.specular, path.alpha));
  if film.keepsGuides != 0u {
    textureStore(filmGuides, pixel, filmPackGuides(path));
  }
}
`;

/** Each pixel's latest path. */
export const latestPathWgsl = /* wgsl */ `
fn latestPathAt(pixel: vec2u) -> PathResult {
  return filmUnpackPath(finiteOrZero(textureLoad(filmRadiance, pixel, 0)), textureLoad(filmGuides, pixel, 0));
}
`;
