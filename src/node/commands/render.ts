import {type Command, Option} from 'commander';
import {ANARIDevice, type ANARIFrame, type Status} from '../../index.ts';
import {messageOf} from '../../scene/errors.ts';
import {createScene, type LoadOptions, openModel, type Scene} from '../../scene/index.ts';
import {createHeadlessDevice} from '../headless-device.ts';
import {EXTENSIONS, formatOf} from '../stills/formats.ts';
import {type Still, saveStill} from '../stills/save-still.ts';
import {
  addReadingOptions,
  checkOutputPath,
  collectSetting,
  parseCount,
  parseDirection,
  parseSize,
  parseVector,
  parseViewAngle,
  stemOf
} from './arguments.ts';
import {Progress} from './progress.ts';
import {formatCount, interruption, printResult, reportStatus, UsageError} from './reporting.ts';
import {
  BACKGROUND,
  chooseCamera,
  meterExposure,
  STUDIO_AMBIENT_RADIANCE,
  studioLights,
  type ViewOptions
} from './staging.ts';

interface RenderOptions extends ViewOptions, LoadOptions {
  renderer: string;
  frames: number;
  tileSize: number;
  out?: string;
  json?: boolean;
  set?: Record<string, unknown>;
  lights: 'auto' | 'studio';
  portable?: boolean;
}

/** What the steps of one run share. */
interface Job extends RenderOptions {
  signal: AbortSignal;
  progress: Progress;
}

type Statistics = Awaited<ReturnType<ANARIFrame['readStatistics']>>;

/** Full HD is one tile, and a tile with its margin fits WebGPU's default limits. */
const TILE_SIZE = 2048;
/** The longest side of the picture from which the exposure is measured. */
const METERING_SIZE = 256;

function meteringSize(size: number[]): number[] {
  const scale = Math.min(METERING_SIZE / Math.max(...size), 1);
  return size.map(side => Math.ceil(side * scale));
}

function createFrame(anari: ANARIDevice, scene: Scene, options: RenderOptions): ANARIFrame {
  try {
    anari.getObjectInfo('renderer', options.renderer);
    return anari.newFrame({
      world: scene.world,
      camera: chooseCamera(anari, scene, options),
      renderer: anari.newRenderer(options.renderer, {background: BACKGROUND, ...options.set}),
      size: meteringSize(options.size)
    });
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

async function light(anari: ANARIDevice, frame: ANARIFrame, scene: Scene, options: Job) {
  const {world, camera, renderer} = frame.state;
  if (options.lights === 'studio' || scene.lights.length === 0) {
    world.setParameter('light', studioLights(anari, camera)).commitParameters();
    renderer.setParameters({ambientRadiance: STUDIO_AMBIENT_RADIANCE});
  } else if (options.set?.exposure === undefined) {
    await frame.settle({signal: options.signal});
    const exposure = meterExposure(await frame.map('radiance'), await frame.map('depth'));
    renderer.setParameters({exposure, background: BACKGROUND.map(value => value / exposure)});
  }
  renderer.setParameters(options.set ?? {}).commitParameters();
}

/** An application only gets a warning for a misspelt parameter, but a batch job should stop. */
function onStatus(status: Status): void {
  const isMisspelt = status.object?.type === 'renderer' && /unknown parameter/.test(status.message);
  if (isMisspelt) throw new UsageError(status.message.replace(' is ignored', ''));
  reportStatus(status);
}

/** Work adds up over the tiles. The rest describes the scene, or what is resident at the end. */
function addStatistics(earlier: Statistics | undefined, tile: Statistics): Statistics {
  if (!earlier) return tile;
  const stageMilliseconds = {...earlier.stageMilliseconds};
  for (const [stage, time] of Object.entries(tile.stageMilliseconds)) {
    stageMilliseconds[stage] = (stageMilliseconds[stage] ?? 0) + time;
  }
  return {
    ...tile,
    drawCount: earlier.drawCount + tile.drawCount,
    drawnTriangleCount: earlier.drawnTriangleCount + tile.drawnTriangleCount,
    drawnClusterCount: earlier.drawnClusterCount + tile.drawnClusterCount,
    hardwareTriangleCount: earlier.hardwareTriangleCount + tile.hardwareTriangleCount,
    pixelError: Math.max(earlier.pixelError, tile.pixelError),
    gpuMilliseconds: tile.gpuMilliseconds && tile.gpuMilliseconds + (earlier.gpuMilliseconds ?? 0),
    stageMilliseconds
  };
}

async function renderStill(file: string, still: Still, job: Job): Promise<Statistics> {
  const {frames, tileSize, signal, progress} = job;
  const report = (status: Status) => {
    progress.clear();
    onStatus(status);
  };
  const model = await openModel(file, {
    ...job,
    onStatus: report,
    onProgress: (bytes, total) => progress.update('Reading', total ? bytes / total : 0)
  });
  const graphics = await createHeadlessDevice({portable: job.portable});
  const anari = new ANARIDevice(graphics, {onStatus: report});
  try {
    const onProgress = (share: number) => progress.update('Rendering', share);
    onProgress(0);
    const scene = await createScene(anari, model);
    const frame = createFrame(anari, scene, job);
    await light(anari, frame, scene, job);
    const {width, height, channel} = still;
    const options = {width, height, channel, tileSize, frames, signal, onProgress};
    let statistics: Statistics | undefined;
    for await (const tile of frame.exportTiles(options)) {
      await still.write(tile);
      statistics = addStatistics(statistics, tile.statistics);
    }
    progress.update('Encoding', 1);
    return statistics as Statistics;
  } finally {
    anari.destroy();
    graphics.destroy();
  }
}

async function render(file: string, options: RenderOptions): Promise<void> {
  // The plain stem could be the name of the model's own texture.
  const {out = `${stemOf(file)}-render.png`} = options;
  const [width, height] = options.size;
  const format = formatOf(out);
  if (!format) throw new UsageError(`--out must end in one of ${EXTENSIONS.join(', ')}.`);
  if (Math.max(width, height) > format.longestSide) {
    const most = formatCount(format.longestSide);
    throw new UsageError(`--size must be at most ${most} pixels a side for ${format.name}.`);
  }
  checkOutputPath(out);
  const job = {...options, signal: interruption(), progress: new Progress()};
  const statistics = await saveStill(out, {format, width, height, signal: job.signal}, still =>
    renderStill(file, still, job)
  ).finally(() => job.progress.clear());
  const summary = `Wrote ${out}: ${formatCount(statistics.triangleCount)} triangles.`;
  printResult(options.json, statistics, summary);
}

const EXAMPLES = `
Examples:
  lumanari render dragon.ply --out dragon.png
  lumanari render room.glb --position 0,1.6,2 --look-at 0,1,0 --fov 70
  lumanari render room.glb --renderer raytrace --frames 256 --size 16000x9000 --out room.exr
  lumanari render scan.clusters --set debugView=clusters --set pixelError=2 --json`;

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('render a model to a picture')
    .argument('<file>', 'path or URL of a PLY, OBJ, glTF, GLB or .clusters file')
    .option(
      '-o, --out <image>',
      'a PNG, EXR, JPEG, WebP, AVIF or TIFF file (default: NAME-render.png)'
    )
    .option('-r, --renderer <name>', 'the renderer', 'nanite')
    .addOption(
      new Option('-s, --size <WxH>', 'in pixels')
        .argParser(parseSize)
        .default([1280, 720], '1280x720')
    )
    .option('--frames <count>', 'frames to accumulate, for less noise and aliasing', parseCount, 1)
    .option('--tile-size <pixels>', 'the longest side rendered at once', parseCount, TILE_SIZE)
    .option('--set <name=value>', 'set a renderer parameter; may be repeated', collectSetting)
    .option(
      '--camera <name>',
      'a camera of the file by name or index, or "auto" to frame the model'
    )
    .option('--position <x,y,z>', 'where the camera is', parseVector)
    .option('--look-at <x,y,z>', "what it looks at (default: the model's middle)", parseVector)
    .option('--direction <x,y,z>', 'the way it looks', parseDirection)
    .option('--up <x,y,z>', "the model's up (default: 0,1,0)", parseDirection)
    .option('--fov <degrees>', 'vertical field of view', parseViewAngle)
    .addOption(
      new Option('--lights <which>', `"auto" is the file's lights, if it has any`)
        .choices(['auto', 'studio'])
        .default('auto')
    )
    .option('--portable', "use WebGPU's default limits and no optional features")
    .option('--json', 'print only the statistics, as JSON');
  addReadingOptions(command).addHelpText('after', EXAMPLES).action(render);
}
