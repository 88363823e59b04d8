import {gunzip} from '#platform/gunzip';
import {checkUnpacked, type UnpackingCheck} from '../../common/unpacking.ts';
import {messageOf} from '../errors.ts';
import {ByteReader, type Input, withStored} from './byte-reader.ts';
import type {OpenedFile} from './transfer.ts';

const GZIP_MAGIC = [0x1f, 0x8b];
/** A server may gzip a file that is gzipped already. A file can also unpack to itself. */
const MOST_LAYERS = 2;

type Use<Result> = (input: Input) => Promise<Result>;

async function unpacking<Result>(
  input: Input,
  use: Use<Result>,
  check: UnpackingCheck,
  layersLeft = MOST_LAYERS
): Promise<Result> {
  const head = await input.reader.peek(GZIP_MAGIC.length);
  if (!GZIP_MAGIC.every((byte, at) => head[at] === byte)) return use(input);
  if (layersLeft === 0) throw new Error(`it is gzipped more than ${MOST_LAYERS} times over`);

  let readFault: unknown;
  const chunks = gunzip(most =>
    input.reader.take(most).catch(error => {
      readFault = error;
      throw error;
    })
  );
  const reader: ByteReader = new ByteReader(async () => {
    const chunk = await chunks.next().catch(cause => {
      throw readFault ?? new Error(`its gzip data is damaged or cut short (${messageOf(cause)})`);
    });
    check(reader.receivedBytes);
    return chunk;
  });
  return unpacking({reader}, use, check, layersLeft - 1).finally(chunks.close);
}

/** Lends `use` a file's contents, unpacked if they are gzipped, and closes the file after. */
export function withInput<Result>(file: OpenedFile, use: Use<Result>): Promise<Result> {
  return withStored(file, input =>
    unpacking(input, use, unpackedBytes => {
      checkUnpacked(unpackedBytes, input.reader.receivedBytes);
      file.checkUnpacked?.(unpackedBytes);
    })
  );
}
