import {inflate} from '#platform/deflate';

/** The most that DEFLATE can expand its input. */
const MOST_INFLATION = 1032;

/** Of a raw DEFLATE stream. No memory is set aside for more than it can hold. */
export function inflateExactly(bytes: Uint8Array, length: number): Uint8Array {
  const message = `Its compressed data is damaged, or is not the ${length} bytes that it claims.`;
  if (length > bytes.length * MOST_INFLATION) throw new Error(message);
  try {
    const plain = length === 0 ? new Uint8Array(0) : inflate(bytes, length);
    if (plain.length === length) return plain;
  } catch (cause) {
    throw new Error(message, {cause});
  }
  throw new Error(message);
}
