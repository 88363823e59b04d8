import {type Command, Option} from 'commander';
import {
  addReadingOptions,
  addReportingOptions,
  collectSetting,
  parseCount,
  parseDirection,
  parseNumber,
  parsePositive,
  parseSelection,
  parseSize,
  parseVector,
  parseViewAngle
} from '../arguments.ts';

/** Full HD is one tile, and a tile with its margin fits WebGPU's default limits. */
const TILE_SIZE = 2048;
const FRAMES_A_SECOND = 30;

const EXAMPLES = `
Examples:
  lumanari render dragon.ply --out dragon.png
  lumanari render scene.json --renderer raytrace --frames 256 --set maxBounces=4
  lumanari render room.glb --position 0,1.6,2 --look-at 0,1,0 --fov 70
  lumanari render helmet.glb --environment sunset.hdr --environment-rotation 90
  lumanari render fox.glb --clip Run --frame-range all --fps 24 --out run/####.png

One picture on eight machines, of which this is the third, and then its tiles joined:
  lumanari render room.glb --size 16000x9000 --tiles 3/8 --out room.exr
  lumanari join room.exr.tiles`;

function addPictureOptions(command: Command): void {
  const collect = (item: string, earlier: string[] = []) => [...earlier, item];
  command
    .optionsGroup('Picture:')
    .option(
      '-o, --out <image>',
      'a PNG, EXR, JPEG, WebP, AVIF or TIFF file (default: NAME-render.png)'
    )
    .addOption(
      new Option('-s, --size <WxH>', 'in pixels')
        .argParser(parseSize)
        .default([1280, 720], '1280x720')
    )
    .option(
      '-r, --renderer <name>',
      "nanite, lumen, raytrace or another (default: the scene's, or nanite)"
    )
    .option('--set <name=value>', 'set a renderer parameter; may be repeated', collectSetting)
    .option('--frames <count>', 'frames to accumulate, for less noise and aliasing', parseCount, 1)
    .option('--variant <name>', "one of the model's sets of materials, by name or index")
    .option(
      '--runtime <module>',
      'run a module that registers renderers; may be repeated',
      collect
    );
}

function addCameraOptions(command: Command): void {
  command
    .optionsGroup('Camera:')
    .option(
      '--camera <name>',
      'a camera of the file by name or index, or "auto" to frame the model'
    )
    .option('--position <x,y,z>', 'where the camera is', parseVector)
    .option('--look-at <x,y,z>', "what it looks at (default: the model's middle)", parseVector)
    .option('--direction <x,y,z>', 'the way it looks', parseDirection)
    .option('--up <x,y,z>', "the model's up (default: 0,1,0)", parseDirection)
    .option('--fov <degrees>', 'vertical field of view', parseViewAngle)
    .option('--orthographic', 'use parallel rays')
    .option('--set-camera <name=value>', 'set a camera parameter; may be repeated', collectSetting);
}

function addLightOptions(command: Command): void {
  command
    .optionsGroup('Light:')
    .addOption(
      new Option('--lights <which>', `"auto" is the file's lights, if it has any`)
        .choices(['auto', 'studio', 'none'])
        .default('auto')
    )
    .option('--environment <file>', 'light it with an equirectangular .hdr, .exr or other image')
    .option('--environment-scale <factor>', 'multiply its radiance', parsePositive)
    .option('--environment-rotation <degrees>', 'turn it about the up axis', parseNumber)
    .option('--hide-environment', 'show the background in its place');
}

function addRangeOptions(command: Command): void {
  command
    .optionsGroup(
      'Animation and tiles (a range is 7, 0-23, 0-23:2, "all", or a share such as 3/8):'
    )
    .option('--time <seconds>', 'the moment to show, or that of frame 0', parseNumber)
    .option('--clip <name>', 'the animation, by name or index (default: the first)')
    .option(
      '--frame-range <range>',
      'render these frames, numbering the ## in --out',
      parseSelection
    )
    .option('--fps <rate>', 'frames a second', parsePositive, FRAMES_A_SECOND)
    .option('--tiles <range>', 'render only these tiles, into IMAGE.tiles', parseSelection)
    .option('--tile-size <pixels>', 'the longest side rendered at once', parseCount, TILE_SIZE);
}

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('render a model or a JSON scene to pictures')
    .argument(
      '<file>',
      'path or URL of a JSON scene, or a PLY, OBJ, STL, glTF, GLB or .clusters file'
    );
  addPictureOptions(command);
  addCameraOptions(command);
  addLightOptions(command);
  addRangeOptions(command);
  addReportingOptions(addReadingOptions(command.optionsGroup('Options:')))
    .option('--portable', "use WebGPU's default limits and no optional features")
    .addHelpText('after', EXAMPLES)
    .action(async (file, options) => (await import('./run.ts')).render(file, options));
}
