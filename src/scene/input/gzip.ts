import {messageOf} from '../errors.ts';
import {ByteReader, type Input, withStored} from './byte-reader.ts';
import {checkUnpacked} from './limits.ts';
import type {OpenedFile} from './transfer.ts';

const GZIP_MAGIC = [0x1f, 0x8b];
/** A server may gzip a file that is gzipped already. A file can also unpack to itself. */
const MOST_LAYERS = 2;
/** A browser unpacks all of a piece at once, to as much as a thousand times its size. */
const PIECE_BYTES = 1 << 16;

type Use<Result> = (input: Input) => Promise<Result>;

/** @param packedBytes Gives how much of the file itself has been read. */
async function unpacking<Result>(
  input: Input,
  use: Use<Result>,
  packedBytes: () => number,
  layersLeft = MOST_LAYERS
): Promise<Result> {
  const head = await input.reader.peek(GZIP_MAGIC.length);
  if (!GZIP_MAGIC.every((byte, at) => head[at] === byte)) return use(input);
  if (layersLeft === 0) throw new Error(`it is gzipped more than ${MOST_LAYERS} times over`);

  let readFault: unknown;
  const packed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const piece = await input.reader.take(PIECE_BYTES).catch(error => {
        readFault = error;
        throw error;
      });
      if (piece) controller.enqueue(piece);
      else controller.close();
    }
  });
  const chunks = packed.pipeThrough(new DecompressionStream('gzip')).getReader();
  const reader: ByteReader = new ByteReader(async () => {
    const {value} = await chunks.read().catch(cause => {
      throw readFault ?? new Error(`its gzip data is damaged or cut short (${messageOf(cause)})`);
    });
    checkUnpacked(reader.receivedBytes, packedBytes());
    return value;
  });
  return unpacking({reader}, use, packedBytes, layersLeft - 1).finally(() =>
    chunks.cancel().catch(() => {})
  );
}

/** Lends `use` a file's contents, unpacked if they are gzipped, and closes the file after. */
export function withInput<Result>(file: OpenedFile, use: Use<Result>): Promise<Result> {
  return withStored(file, input => unpacking(input, use, () => input.reader.receivedBytes));
}
