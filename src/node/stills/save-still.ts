import {createReadStream} from 'node:fs';
import {mkdtemp, rm, stat, statfs} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {Readable} from 'node:stream';
import {replaceFiles} from '#platform/byte-files';
import type {StillFormat} from './formats.ts';
import {Spool, spoolBytes} from './spool.ts';

/** A picture that takes its tiles in any order. */
export type Still = Pick<Spool, 'width' | 'height' | 'channel' | 'write'>;

interface StillOptions {
  format: StillFormat;
  width: number;
  height: number;
  signal?: AbortSignal;
}

async function checkRoom(folder: string, bytes: number): Promise<void> {
  const {blocks, bavail, bsize} = await statfs(folder);
  // Some network file systems report no size at all.
  if (blocks === 0 || bavail * bsize >= bytes) return;
  const [needed, free] = [bytes, bavail * bsize].map(count => (count / 1e9).toFixed(2));
  throw new Error(
    `The picture needs ${needed} GB in ${folder} as it renders; ${free} GB are free.`
  );
}

/** Has `render` fill a picture, and only then replaces the file at `path` with it. */
export async function saveStill<Result>(
  path: string,
  {format, width, height, signal}: StillOptions,
  render: (still: Still) => Promise<Result>
): Promise<Result> {
  const shape = {width, height, channel: format.channel};
  const encode = await format.loadEncoder();
  const {result} = await replaceFiles(path, async sink => {
    await checkRoom(dirname(path), spoolBytes(shape));
    // Beside the file, since the system's temporary folder may be in memory.
    const scratch = await mkdtemp(join(dirname(path), '.lumanari-'));
    const encoded = join(scratch, 'encoded');
    let spool: Spool | undefined;
    try {
      spool = await Spool.create(join(scratch, 'pixels.tif'), shape);
      const result = await render(spool);
      await encode(spool, encoded, signal);
      const {size} = await stat(encoded);
      const destination = await sink({index: 0, suffix: '', byteLength: size});
      await Readable.toWeb(createReadStream(encoded)).pipeTo(destination, {signal});
      return result;
    } finally {
      await spool?.close();
      await rm(scratch, {recursive: true, force: true});
    }
  });
  return result;
}
