/** Looks up and samples `hdri` lights. Needs the binding `environments`. */
export const environmentWgsl = /* wgsl */ `
fn environmentWord(address: u32) -> u32 {
  let row = address / STORE_SIDE;
  return textureLoad(environments, vec2u(address, row) % STORE_SIDE, row / STORE_SIDE, 0).x;
}

fn environmentTexel(address: u32) -> vec3f {
  let texel = environmentWord(address);
  return vec3f(vec3u(texel, texel >> 9u, texel >> 18u) & vec3u(0x1ffu)) * f32(1u << (texel >> 27u));
}

// Bilinear; it wraps across and clamps at the poles.
fn filterPanorama(address: u32, size: vec2u, place: vec2f) -> vec3f {
  let between = place * vec2f(size) + 0.5;
  let after = vec2u(between);
  let fraction = between - floor(between);
  let columns = vec2u(after.x + size.x - 1u, after.x) % size.x;
  let rows = address + vec2u(max(after.y, 1u) - 1u, min(after.y, size.y - 1u)) * size.x;
  return mix(
    mix(environmentTexel(rows.x + columns.x), environmentTexel(rows.x + columns.y), fraction.x),
    mix(environmentTexel(rows.y + columns.x), environmentTexel(rows.y + columns.y), fraction.x),
    fraction.y);
}

// Right, up, and towards the image's centre.
fn panoramaAxes(light: Light) -> mat3x3f {
  return mat3x3f(light.edge1, light.edge2, light.direction);
}

fn placeInPanorama(light: Light, direction: vec3f) -> vec2f {
  let local = direction * panoramaAxes(light);
  // Arc tangents are undefined on an axis.
  let safe = select(local, vec3f(1e-12), abs(local) < vec3f(1e-12));
  return saturate(vec2f(0.5 + atan2(safe.x, safe.z) / (2.0 * PI), atan2(length(safe.xz), safe.y) / PI));
}

fn directionInPanorama(light: Light, place: vec2f) -> vec3f {
  let turn = (place.x - 0.5) * 2.0 * PI;
  let sine = sin(place.y * PI);
  return normalize(panoramaAxes(light) * vec3f(sine * sin(turn), cos(place.y * PI), sine * cos(turn)));
}

fn environmentRadiance(light: Light, place: vec2f) -> vec3f {
  let environment = loadEnvironment(light.link);
  return light.emission * filterPanorama(environment.texels, environment.size, place);
}

// The running sum before an entry, and the entry's own share.
fn intervalOf(sums: u32, entry: u32) -> vec2f {
  let start = select(bitcast<f32>(environmentWord(sums + max(entry, 1u) - 1u)), 0.0, entry == 0u);
  return vec2f(start, bitcast<f32>(environmentWord(sums + entry)) - start);
}

// Where, from 0 to 1, running sums reach a value, and their slope there.
fn invertSums(sums: u32, count: u32, value: f32) -> vec2f {
  var low = 0u;
  var high = count - 1u;
  while low < high {
    let middle = (low + high) / 2u;
    if value < bitcast<f32>(environmentWord(sums + middle)) {
      high = middle;
    } else {
      low = middle + 1u;
    }
  }
  let interval = intervalOf(sums, low);
  let within = clamp((value - interval.x) / interval.y, 1e-3, 1.0 - 1e-3);
  return vec2f((f32(low) + within) / f32(count), interval.y * f32(count));
}

fn sumsOfRow(environment: Environment, row: u32) -> u32 {
  return environment.distribution + environment.cells.y + row * environment.cells.x;
}

// From a density over the image to one in solid angle.
fn panoramaDensity(overImage: f32, place: vec2f) -> f32 {
  return overImage / (2.0 * PI * PI * max(sin(place.y * PI), 1e-6));
}

// A place in the image, and the density of its direction.
fn samplePanorama(light: Light, random: vec2f) -> vec3f {
  let environment = loadEnvironment(light.link);
  let down = invertSums(environment.distribution, environment.cells.y, random.y);
  let row = u32(down.x * f32(environment.cells.y));
  let across = invertSums(sumsOfRow(environment, row), environment.cells.x, random.x);
  let place = vec2f(across.x, down.x);
  return vec3f(place, panoramaDensity(across.y * down.y, place));
}

fn environmentDensity(light: Light, place: vec2f) -> f32 {
  let environment = loadEnvironment(light.link);
  let cells = vec2f(environment.cells);
  let cell = min(vec2u(place * cells), environment.cells - 1u);
  let share = intervalOf(environment.distribution, cell.y).y * intervalOf(sumsOfRow(environment, cell.y), cell.x).y;
  return panoramaDensity(share * cells.x * cells.y, place);
}
`;
