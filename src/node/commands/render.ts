import {extname} from 'node:path';
import {type Command, Option} from 'commander';
import {replaceFiles} from '#platform/byte-files';
import {ANARIDevice, type ANARIFrame, type MappedChannel, type Status} from '../../index.ts';
import {messageOf} from '../../scene/errors.ts';
import {createScene, type LoadOptions, openModel, type Scene} from '../../scene/index.ts';
import {createHeadlessDevice} from '../headless-device.ts';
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
import {formatCount, printResult, reportStatus, UsageError} from './reporting.ts';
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
  out?: string;
  json?: boolean;
  set?: Record<string, unknown>;
  lights: 'auto' | 'studio';
  portable?: boolean;
}

type ImageFormat = 'png' | 'jpeg' | 'webp' | 'avif' | 'tiff';

const IMAGE_FORMATS: Record<string, ImageFormat> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.webp': 'webp',
  '.avif': 'avif',
  '.tif': 'tiff',
  '.tiff': 'tiff'
};
const LOSSY_QUALITY = 92;

function formatOf(path: string): ImageFormat {
  const format = IMAGE_FORMATS[extname(path).toLowerCase()];
  if (format) return format;
  throw new UsageError(`--out must end in one of ${Object.keys(IMAGE_FORMATS).join(', ')}.`);
}

async function encodeImage({data, width, height}: MappedChannel<'color'>, format: ImageFormat) {
  const {default: sharp} = await import('sharp');
  const settings = {png: {}, tiff: {compression: 'deflate'}}[format as string];
  return sharp(data, {raw: {width, height, channels: 4}, limitInputPixels: false})
    .toFormat(format, settings ?? {quality: LOSSY_QUALITY})
    .toBuffer();
}

function createFrame(anari: ANARIDevice, scene: Scene, options: RenderOptions): ANARIFrame {
  try {
    anari.getObjectInfo('renderer', options.renderer);
    return anari.newFrame({
      world: scene.world,
      camera: chooseCamera(anari, scene, options),
      renderer: anari.newRenderer(options.renderer, {background: BACKGROUND, ...options.set}),
      size: options.size
    });
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

async function light(anari: ANARIDevice, frame: ANARIFrame, scene: Scene, options: RenderOptions) {
  const {world, camera, renderer} = frame.state;
  if (options.lights === 'studio' || scene.lights.length === 0) {
    world.setParameter('light', studioLights(anari, camera)).commitParameters();
    renderer.setParameters({ambientRadiance: STUDIO_AMBIENT_RADIANCE});
  } else if (options.set?.exposure === undefined) {
    await frame.settle();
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

async function renderPicture(file: string, options: RenderOptions) {
  const model = await openModel(file, {...options, onStatus});
  const graphics = await createHeadlessDevice({portable: options.portable});
  const anari = new ANARIDevice(graphics, {onStatus});
  try {
    const scene = await createScene(anari, model);
    const frame = createFrame(anari, scene, options);
    await light(anari, frame, scene, options);
    await frame.settle({frames: options.frames});
    return {color: await frame.map('color'), statistics: await frame.readStatistics()};
  } finally {
    anari.destroy();
    graphics.destroy();
  }
}

async function render(file: string, options: RenderOptions): Promise<void> {
  // The plain stem could be the name of the model's own texture.
  const {out = `${stemOf(file)}-render.png`} = options;
  const format = formatOf(out);
  checkOutputPath(out);
  const {result: statistics} = await replaceFiles(out, async sink => {
    const {color, statistics} = await renderPicture(file, options);
    const bytes = await encodeImage(color, format);
    const destination = await sink({index: 0, suffix: '', byteLength: bytes.length});
    await new Blob([bytes as BlobPart]).stream().pipeTo(destination);
    return statistics;
  });
  const summary = `Wrote ${out}: ${formatCount(statistics.triangleCount)} triangles.`;
  printResult(options.json, statistics, summary);
}

const EXAMPLES = `
Examples:
  lumanari render dragon.ply --out dragon.png
  lumanari render room.glb --position 0,1.6,2 --look-at 0,1,0 --fov 70
  lumanari render scan.clusters --set debugView=clusters --set pixelError=2 --json`;

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('render a model to a picture')
    .argument('<file>', 'path or URL of a PLY, OBJ, glTF, GLB or .clusters file')
    .option('-o, --out <image>', 'a PNG, JPEG, WebP, AVIF or TIFF file (default: NAME-render.png)')
    .option('-r, --renderer <name>', 'the renderer', 'nanite')
    .addOption(
      new Option('-s, --size <WxH>', 'in pixels')
        .argParser(parseSize)
        .default([1280, 720], '1280x720')
    )
    .option('--frames <count>', 'frames to render, of which the last is saved', parseCount, 1)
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
