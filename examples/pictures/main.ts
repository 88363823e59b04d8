// Makes the README's pictures.

import {mkdir} from 'node:fs/promises';
import {join} from 'node:path';
import {Command} from 'commander';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import sharp from 'sharp';
import {parseCount, parseSize} from '../../src/node/commands/arguments.ts';
import type {Picture} from '../png.ts';
import {DRAGON_PATH, readDragon} from '../scenes/dragon.ts';
import {newMeshGeometry, withSmoothNormals} from '../scenes/meshes.ts';
import {arcade} from './arcade.ts';
import {horde} from './horde.ts';
import type {Shot} from './shot.ts';
import {stillLife} from './still-life.ts';

const SHOTS = {nanite: horde, raytrace: stillLife, lumen: arcade};
const WEBP = {quality: 88, smartSubsample: true};
type Name = keyof typeof SHOTS;

const command = new Command('npm run pictures --')
  .argument('[names...]', 'the pictures to make', Object.keys(SHOTS))
  .option('--size <WxH>', 'of each picture', parseSize, [1280, 640])
  .option('--frames <count>', "to accumulate, in place of each picture's own", parseCount)
  .option('--renderer <name>', "in place of each picture's own")
  .option('--dragon <file>', 'the scan', DRAGON_PATH)
  .option('--out <folder>', 'to write the WebP files to', 'docs/pictures')
  .parse();
const options = command.opts<{
  size: number[];
  frames?: number;
  renderer?: string;
  dragon: string;
  out: string;
}>();

/** `right` takes over beyond a slanted white line, where it is wanted. */
function split(left: Picture, right: Picture, isWanted: (pixel: number) => boolean): Picture {
  const {width, height} = left;
  const data = left.data.map((value, index) => {
    const [x, y] = [(index >> 2) % width, Math.floor((index >> 2) / width)];
    const across = x - 0.58 * width + 0.25 * (y - height / 2);
    const whiteness = Math.min(Math.max(1.5 - Math.abs(across), 0), 1);
    return (
      (across > 0 && isWanted(index >> 2) ? right.data[index] : value) * (1 - whiteness) +
      255 * whiteness
    );
  });
  return {data, width, height};
}

async function take(anari: ANARIDevice, subtype: string, shot: Shot): Promise<Picture> {
  const renderer = anari.newRenderer(subtype, shot.renderer);
  const frame = anari.newFrame({
    world: shot.world,
    camera: shot.camera,
    renderer,
    size: options.size
  });
  const {triangleCount} = await frame.settle({frames: options.frames ?? shot.frames});
  console.log(`${subtype}: ${triangleCount.toLocaleString('en')} triangles`);
  let picture = await frame.map('color');
  if (shot.debug) {
    const {view, placementCount} = shot.debug;
    renderer.setParameter('debugView', view).commitParameters();
    await frame.settle();
    const ids = (await frame.map('instanceId')).data;
    picture = split(picture, await frame.map('color'), pixel => ids[pixel] < placementCount);
  }
  frame.destroy();
  return picture;
}

const graphics = await createHeadlessDevice();
const anari = new ANARIDevice(graphics);
const dragon = newMeshGeometry(anari, withSmoothNormals(await readDragon(options.dragon)));

await mkdir(options.out, {recursive: true});
for (const name of command.processedArgs[0] as Name[]) {
  const {data, width, height} = await take(
    anari,
    options.renderer ?? name,
    SHOTS[name](anari, dragon)
  );
  await sharp(data, {raw: {width, height, channels: 4}})
    .removeAlpha()
    .webp(WEBP)
    .toFile(join(options.out, `${name}.webp`));
}

anari.destroy();
graphics.destroy();
