/** Burley, "Practical Hash-based Owen Scrambling", 2020: a shuffled Sobol pair for each use. */
export const randomWgsl = /* wgsl */ `
struct Sequence {
  // The pixel's own, and the sample's place in its sequence.
  seed: u32,
  index: u32,
}

// Each bit is flipped by a hash of those below it. The multipliers are Vegdahl's, 2021.
fn scrambleUpwards(value: u32, seed: u32) -> u32 {
  var bits = value ^ (value * 0x3d20adeau);
  bits = (bits + seed) * ((seed >> 16u) | 1u);
  bits ^= bits * 0x05526c56u;
  return bits ^ (bits * 0x53a22864u);
}

// Sobol's second dimension, bits reversed: the index times Pascal's triangle, modulo 2.
fn secondSobol(index: u32) -> u32 {
  var bits = index ^ (index >> 16u);
  bits ^= (bits >> 8u) & 0x00ff00ffu;
  bits ^= (bits >> 4u) & 0x0f0f0f0fu;
  bits ^= (bits >> 2u) & 0x33333333u;
  return bits ^ ((bits >> 1u) & 0x55555555u);
}

// Evenly spread over a pixel's samples, and independent of every other dimension's pair.
fn stratifiedPair(sequence: Sequence, dimension: u32) -> vec2f {
  let seed = hash(sequence.seed + dimension * 0x9e3779b9u);
  let index = reverseBits(scrambleUpwards(reverseBits(sequence.index), seed));
  return vec2f(
    unitFromBits(reverseBits(scrambleUpwards(index, hash(seed)))),
    unitFromBits(reverseBits(scrambleUpwards(secondSobol(index), hash(~seed)))));
}

// For choices whose number is not known ahead.
fn independentBits(sequence: Sequence, dimension: u32) -> u32 {
  return hash(hash(sequence.seed ^ (dimension * 0x85ebca6bu)) + sequence.index);
}
`;
