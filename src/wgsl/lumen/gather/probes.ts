/** Where probes lie on screen, and how much each says about a point. */
export const probesWgsl = /* wgsl */ `
const PROBE_TEXELS = PROBE_SIDE * PROBE_SIDE;
// A probe's weight halves at this height over a point's plane, in tile widths.
const PROBE_PLANE_TOLERANCE = 0.3;
// Below this sum of weights, the probes of the tiles say too little about a point.
const ENOUGH_PROBE_WEIGHT = 0.2;
const MOST_STIR = 0.02;

// A point that takes light from probes.
struct ProbeUser {
  position: vec3f,
  normal: vec3f,
  tileWidth: f32,
}

// The four points of a grid about a pixel.
struct GridPlace {
  corner: vec2i,
  fraction: vec2f,
}

fn probeUserAt(view: View, position: vec3f, normal: vec3f) -> ProbeUser {
  return ProbeUser(position, normal, f32(gather.spacing) * pixelWidthAt(view, dot(position, view.forward)));
}

fn pixelOfProbe(probe: ScreenProbe) -> vec2u {
  return vec2u(probe.pixelX, probe.pixelY);
}

// The mean speed of what a probe sees, in radians a frame.
fn stirOf(probe: ScreenProbe) -> f32 {
  return MOST_STIR * f32(probe.stir) / 255.0;
}

fn packStir(stir: f32) -> u32 {
  return byteOf(stir / MOST_STIR);
}

fn probeOfTile(tile: vec2i) -> u32 {
  let within = clampToSize(tile, gather.tiles);
  return within.y * gather.tiles.x + within.x;
}

// Probes lie on a grid of the tiles' spacing, and more on one of half that. Both shift from frame to frame.
fn pixelOnGrid(view: View, point: vec2u, spacing: u32) -> vec2u {
  return min(point * spacing + gather.jitter % spacing, view.size - 1u);
}

fn placeOnGrid(pixel: vec2u, spacing: u32) -> GridPlace {
  let place = (vec2f(pixel) - vec2f(gather.jitter % spacing)) / f32(spacing);
  return GridPlace(vec2i(floor(place)), fract(place));
}

fn cornerOffset(corner: u32) -> vec2i {
  return vec2i(vec2u(corner % 2u, corner / 2u));
}

fn bilinearWeight(fraction: vec2f, corner: u32) -> f32 {
  let weights = select(1.0 - fraction, fraction, cornerOffset(corner) == vec2i(1));
  return weights.x * weights.y;
}

// It never quite falls to 0, so that a point with no good probe takes the least bad one.
fn likenessOf(probe: ScreenProbe, user: ProbeUser) -> f32 {
  let offset = (probe.position - user.position) / (PROBE_PLANE_TOLERANCE * user.tileWidth);
  let heights = vec2f(dot(offset, user.normal), dot(offset, probe.normal));
  let spread = 1.0 + min(0.2 * dot(heights, heights), 1e6);
  let facing = 0.1 + 0.9 * saturate(dot(probe.normal, user.normal));
  return f32(probe.isPlaced) * facing * facing / (spread * spread * spread);
}
`;

/** Needs the binding `probes`. */
export const readProbesWgsl = /* wgsl */ `
fn probeAt(index: u32) -> ScreenProbe {
  return loadScreenProbe(index * SCREEN_PROBE_WORDS);
}

// Workgroups of a thread a texel are dispatched in rows of the tiles' width.
fn probeOfWorkgroup(workgroup: vec3u) -> u32 {
  return workgroup.y * gather.tiles.x + workgroup.x;
}

// What a probe's rays found in a texel. Its last bits hold the stage that ended one; 0 for no ray.
fn packFinding(radiance: vec3f, distance: f32, stage: u32) -> vec2u {
  return vec2u(packRadiance(radiance), (bitcast<u32>(distance) & ~7u) | stage);
}

fn stageOfFinding(finding: vec2u) -> u32 {
  return finding.y & 7u;
}

// The mean over a texel of the cosine to a normal, taken as 0 below the horizon.
fn texelCosine(direction: vec3f, normal: vec3f) -> f32 {
  const HALF_WIDTH = 0.22;
  let cosine = dot(direction, normal);
  let above = max(cosine + HALF_WIDTH, 0.0);
  return select(above * above / (4.0 * HALF_WIDTH), cosine, cosine > HALF_WIDTH);
}
`;
