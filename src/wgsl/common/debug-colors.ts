/** Colours for debug views, meant for display as they are. */
export const debugPaletteWgsl = /* wgsl */ `
const LEVELS_PER_HUE_CYCLE = 10.0;

// From 0 to 1: red, green, blue and red again.
fn hue(turn: f32) -> vec3f {
  return saturate(abs(fract(turn + vec3f(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
}

fn distinctColor(seed: u32) -> vec3f {
  let random = unpack4x8unorm(hash(seed));
  return mix(vec3f(1.0), hue(random.x), 0.55 + 0.4 * random.y) * (0.6 + 0.4 * random.z);
}

fn colorOfLevel(level: u32) -> vec3f {
  return mix(vec3f(1.0), hue(f32(level) / LEVELS_PER_HUE_CYCLE), 0.8);
}

// From blue at 1 to red at the hottest, on a logarithmic scale.
fn colorOfHeat(value: f32, hottest: f32) -> vec3f {
  return hue(2.0 / 3.0 * (1.0 - saturate(log2(value) / log2(hottest))));
}
`;

const clusterIdentityWgsl = /* wgsl */ `
// From what a cluster is, not from where it lies in the pool or a list, so that it holds still.
fn identityOfCluster(record: Record, placement: u32) -> u32 {
  let box = bitcast<vec3u>(record.boxMin + 31 * record.boxMax);
  return hash(box.x + hash(box.y + hash(box.z + hash(record.level + hash(placement)))));
}
`;

/** Needs the cluster decoder. */
export const debugColorsWgsl = [debugPaletteWgsl, clusterIdentityWgsl];
