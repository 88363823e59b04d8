/** Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001. */
export const harmonicsWgsl = /* wgsl */ `
// A row for each channel's eight higher terms, as halves of its first. Then one of those first terms.
const HARMONIC_ROWS = 4u;

// The eight terms above the constant one, not normalised.
fn higherHarmonicsOf(direction: vec3f) -> mat2x4f {
  let squared = direction * direction;
  return mat2x4f(
    vec4f(direction, 3.0 * squared.z - 1.0),
    vec4f(direction * direction.yzx, squared.x - squared.y));
}

fn unpackHalves(words: vec2u) -> vec4f {
  return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn packHalves(values: vec4f) -> vec2u {
  return vec2u(pack2x16float(values.xy), pack2x16float(values.zw));
}
`;

/** Needs the binding `harmonics`. */
export const readHarmonicsWgsl = /* wgsl */ `
// Irradiance over pi.
fn lightOfProbe(index: u32, terms: mat2x4f) -> vec3f {
  var shape = vec3f(1.0);
  for (var channel = 0u; channel < 3u; channel++) {
    let row = harmonics[index * HARMONIC_ROWS + channel];
    shape[channel] += dot(unpackHalves(row.xy), terms[0]) + dot(unpackHalves(row.zw), terms[1]);
  }
  return max(shape, vec3f()) * bitcast<vec3f>(harmonics[index * HARMONIC_ROWS + 3u].xyz);
}
`;
