// RGB9E5: three mantissas of nine bits under one exponent of five, counted here from 2^0.

const MANTISSA_BITS = 9;
const LARGEST_MANTISSA = 2 ** MANTISSA_BITS - 1;
const STEPS = Float64Array.from({length: 32}, (_, exponent) => 2 ** exponent);

/** The power of two in whose multiples `brightest` just fits, which leaves most range below it. */
export function unitFor(brightest: number): number {
  const largest = LARGEST_MANTISSA * STEPS[31];
  return 2 ** Math.max(Math.ceil(Math.log2(brightest / largest)), -100);
}

/** Rounds to the nearest. Negative values, which lossy files have around bright spots, become 0. */
export function packTexel(red: number, green: number, blue: number): number {
  const brightest = Math.max(red, green, blue, 0);
  const exponent = Math.min(32 - Math.clz32(brightest / (LARGEST_MANTISSA + 0.5)), 31);
  const perStep = 1 / STEPS[exponent];
  return (
    mantissaOf(red * perStep) |
    (mantissaOf(green * perStep) << MANTISSA_BITS) |
    (mantissaOf(blue * perStep) << (2 * MANTISSA_BITS)) |
    (exponent << (3 * MANTISSA_BITS))
  );
}

function mantissaOf(steps: number): number {
  return steps > 0 ? Math.min(steps + 0.5, LARGEST_MANTISSA) | 0 : 0;
}

export function channelOf(texel: number, channel: number): number {
  const mantissa = (texel >>> (channel * MANTISSA_BITS)) & LARGEST_MANTISSA;
  return mantissa * STEPS[texel >>> (3 * MANTISSA_BITS)];
}
