import type {Gunzip} from '../node/gunzip.ts';

/** A browser unpacks all of a piece at once, to as much as a thousand times its size. */
const PIECE_BYTES = 1 << 16;

export const gunzip: Gunzip = take => {
  const packed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const piece = await take(PIECE_BYTES);
      if (piece) controller.enqueue(piece);
      else controller.close();
    }
  });
  const chunks = packed.pipeThrough(new DecompressionStream('gzip')).getReader();
  return {
    next: async () => (await chunks.read()).value,
    // A stream that has failed rejects again, with the error that is already on its way.
    close: () => void chunks.cancel().catch(() => {})
  };
};
