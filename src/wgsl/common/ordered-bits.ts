/** Floats of either sign, as integers that sort alike. No number maps to 0. */
export const orderedBitsWgsl = /* wgsl */ `
const SIGN_BIT = 1u << 31u;

fn orderedBits(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | SIGN_BIT, ~bits, bits >= SIGN_BIT);
}

fn floatOfOrderedBits(bits: u32) -> f32 {
  return bitcast<f32>(select(~bits, bits & ~SIGN_BIT, bits >= SIGN_BIT));
}
`;
