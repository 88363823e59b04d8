import {createHash} from 'node:crypto';
import {basename} from 'node:path';
import {isDescribedScene, type Scene} from '../../../scene/index.ts';
import type {StillFormat} from '../../stills/formats.ts';
import {saveStill} from '../../stills/save-still.ts';
import type {StillTile} from '../../stills/spool.ts';
import {saveTile} from '../../stills/tile-files.ts';
import {rangeOf, TILES_SUFFIX} from '../arguments.ts';
import {Progress} from '../progress.ts';
import {formatCount, interruption, printResult, reportStatus, UsageError} from '../reporting.ts';
import {openScene} from './open.ts';
import type {Job, RenderOptions} from './options.ts';
import {outputOf, type Shot, shotsOf} from './shots.ts';
import {type Stage, setStage} from './stage.ts';
import {addStatistics, type Statistics, Stopwatch} from './statistics.ts';

/** The options that may differ between machines that share a picture. */
const LOCAL_OPTIONS = /^(out|tiles|frameRange|runtime|json|progress|portable|allow.*)$/;

/** A small picture takes longer to encode than to render, so the next need not wait for it. */
const ENCODINGS_AT_ONCE = 4;
/** Each waits on disk meanwhile. */
const PIXELS_AT_ONCE = 2 ** 25;

/** Tells the tiles of one picture from those of another, such as an earlier try. */
function fingerprintOf(scene: Scene, options: RenderOptions): string {
  const shared = Object.entries({...options, environment: basename(options.environment ?? '')})
    .filter(([name]) => !LOCAL_OPTIONS.test(name))
    .map(([name, value]) => [name, name.startsWith('set') ? Object.entries(value).sort() : value])
    .sort();
  const contents = [scene.bounds, isDescribedScene(scene) && scene.description];
  return createHash('sha256')
    .update(JSON.stringify([shared, contents]))
    .digest('hex');
}

function selectorOf({tiles}: Job) {
  if (!tiles) return undefined;
  return (index: number, count: number) => {
    const {first, last, step} = rangeOf(tiles, count);
    if ('first' in tiles && first >= count) {
      throw new UsageError(`--tiles must start below ${count}, which is how many the picture has.`);
    }
    return index >= first && index <= last && (index - first) % step === 0;
  };
}

/** Renders the shots one after another, and gathers what is printed at the end. */
class Shoot {
  readonly paths: string[] = [];
  statistics: Statistics | undefined;
  readonly #stage: Stage;
  readonly #format: StillFormat;
  readonly #job: Job;
  /** The pictures that are still being written, oldest first. */
  readonly #savings: Promise<void>[] = [];

  constructor(stage: Stage, format: StillFormat, job: Job) {
    this.#stage = stage;
    this.#format = format;
    this.#job = job;
  }

  /** May resolve before the picture is written. */
  async savePicture({path}: Shot, onProgress: (share: number) => void): Promise<void> {
    const {size, signal, bar, frameRange} = this.#job;
    const [width, height] = size;
    await new Promise<void>((onRendered, onFailed) => {
      const saving = saveStill(path, {format: this.#format, width, height, signal}, async still => {
        await this.#render(tile => still.write(tile), onProgress);
        if (!frameRange) bar.update('Encoding', 1);
        onRendered();
      });
      saving.catch(onFailed);
      this.#savings.push(saving);
    });
    this.paths.push(path);
    const most = Math.min(PIXELS_AT_ONCE / (width * height), ENCODINGS_AT_ONCE);
    if (this.#savings.length >= most) await this.#savings.shift();
  }

  /** Waits for all that is being written, and then rejects if any of it has failed. */
  async finish(): Promise<void> {
    await Promise.allSettled(this.#savings);
    await Promise.all(this.#savings);
  }

  async saveTiles({path, seconds}: Shot, fingerprint: string, onProgress: (share: number) => void) {
    const [width, height] = this.#job.size;
    const picture = {
      width,
      height,
      channel: this.#format.channel,
      job: `${fingerprint} ${seconds}`
    };
    const save = async (tile: StillTile) => {
      this.paths.push(await saveTile(path + TILES_SUFFIX, picture, tile));
    };
    await this.#render(save, onProgress);
  }

  #render(write: (tile: StillTile) => Promise<void>, onProgress: (share: number) => void) {
    const {size, tileSize, frames, signal, stopwatch} = this.#job;
    const [width, height] = size;
    const {channel} = this.#format;
    const select = selectorOf(this.#job);
    const options = {width, height, channel, tileSize, frames, select, signal, onProgress};
    return stopwatch.time('render', async () => {
      for await (const tile of this.#stage.frame.exportTiles(options)) {
        await write(tile);
        this.statistics = addStatistics(this.statistics, tile.statistics);
      }
    });
  }
}

async function shoot(file: string, options: RenderOptions, job: Job): Promise<Shoot> {
  const {out, format} = outputOf(file, options);
  const [{anari, ...contents}] = await Promise.all([
    openScene(file, job),
    job.tiles ?? format.loadEncoder()
  ]);
  let result: Shoot | undefined;
  try {
    job.bar.update('Rendering', 0);
    const stage = await job.stopwatch.time('staging', () => setStage(anari, contents, job));
    if (!stage.clip && (job.frameRange || job.time)) {
      reportStatus({severity: 'warning', message: `${basename(file)} has no animation.`});
    }
    const shots = shotsOf(out, stage.clip?.duration, options);
    const fingerprint = job.tiles && fingerprintOf(contents.scene, options);
    // Between two pictures no tile shows the world, which would lose its GPU memory.
    if (shots.length > 1) await stage.frame.settle({signal: job.signal});
    result = new Shoot(stage, format, job);
    for (const [index, shot] of shots.entries()) {
      const onProgress = (share: number) =>
        job.bar.update('Rendering', (index + share) / shots.length);
      stage.seek(shot.seconds);
      if (fingerprint) await result.saveTiles(shot, fingerprint, onProgress);
      else await result.savePicture(shot, onProgress);
    }
    await result.finish();
    return result;
  } finally {
    // They must clear their drafts away before the process ends.
    await result?.finish().catch(() => {});
    anari.destroy();
    anari.device.destroy();
  }
}

function summaryOf({paths, statistics}: Shoot, {tiles}: RenderOptions): string {
  const kind = tiles ? 'tiles' : 'pictures';
  if (!statistics) return `Wrote nothing: there are fewer ${kind} than shares.`;
  const written =
    paths.length > 1 ? `${paths.length} ${kind}, ${paths[0]} to ${paths.at(-1)}` : paths[0];
  return `Wrote ${written}: ${formatCount(statistics.triangleCount)} triangles.`;
}

export async function render(file: string, options: RenderOptions): Promise<void> {
  const {environment, environmentScale, environmentRotation, hideEnvironment} = options;
  if (!environment && (environmentScale || environmentRotation || hideEnvironment)) {
    throw new UsageError('The options about an environment need --environment.');
  }
  const bar = new Progress(options.progress);
  const job = {...options, signal: interruption(), bar, stopwatch: new Stopwatch()};
  const result = await shoot(file, options, job).finally(() => bar.clear());
  const statistics = {...result.statistics, paths: result.paths, seconds: job.stopwatch.seconds};
  printResult(options.json, statistics, summaryOf(result, options));
}
