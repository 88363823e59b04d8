import {pMapIterable} from 'p-map';
import {EXTENSIONS, formatOf} from '../stills/formats.ts';
import {saveStill} from '../stills/save-still.ts';
import {openTiles} from '../stills/tile-files.ts';
import {checkOutputPath, TILES_SUFFIX} from './arguments.ts';
import {Progress} from './progress.ts';
import {interruption, printResult, UsageError} from './reporting.ts';

interface JoinOptions {
  out?: string;
  json?: boolean;
  progress?: boolean;
}

const TILES_AT_ONCE = 3;

async function joinFolder(folder: string, out: string, signal: AbortSignal, bar: Progress) {
  const format = formatOf(out);
  if (!format)
    throw new UsageError(`${out} must end in one of ${EXTENSIONS.join(', ')}; set --out.`);
  checkOutputPath(out);
  const {picture, count, read} = await openTiles(folder);
  const {width, height, channel} = picture;
  if (channel !== format.channel || Math.max(width, height) > format.longestSide) {
    throw new UsageError(
      `${format.name} cannot hold the ${width}x${height} ${channel} of ${folder}.`
    );
  }
  await saveStill(out, {format, width, height, signal}, async still => {
    for await (const tile of pMapIterable(Array(count).keys(), read, {
      concurrency: TILES_AT_ONCE
    })) {
      signal.throwIfAborted();
      bar.update('Joining', tile.index / count);
      await still.write(tile);
    }
    bar.update('Encoding', 1);
  });
}

export async function join(folders: string[], options: JoinOptions): Promise<void> {
  if (options.out && folders.length > 1) throw new UsageError('--out suits one folder only.');
  const [signal, bar] = [interruption(), new Progress(options.progress)];
  const paths = [];
  for (const folder of folders) {
    const {out = folder.replace(new RegExp(`\\${TILES_SUFFIX}[\\\\/]*$`), '')} = options;
    await joinFolder(folder, out, signal, bar).finally(() => bar.clear());
    paths.push(out);
  }
  printResult(
    options.json,
    {paths},
    `Wrote ${paths.length > 1 ? `${paths.length} pictures` : paths[0]}.`
  );
}
