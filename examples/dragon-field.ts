// Renders a field of Stanford dragons to a picture, with no window.

import {Command} from 'commander';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {parseCount, parseSize} from '../src/node/commands/arguments.ts';
import {writePng} from './png.ts';
import {readDragon} from './scenes/dragon.ts';
import {FOVY, newField, SKY} from './scenes/field.ts';
import {newMeshGeometry} from './scenes/meshes.ts';

const {
  field,
  size,
  out,
  frames,
  renderer: subtype
} = new Command('npm start --')
  .option('--field <side>', 'dragons along each side', parseCount, 100)
  .option('--size <WxH>', 'of the picture', parseSize, [1280, 720])
  .option('--renderer <name>', 'such as nanite or raytrace', 'nanite')
  .option('--frames <count>', 'to accumulate', parseCount, 8)
  .option('--out <file>', 'the PNG to write', 'output/dragon-field.png')
  .parse()
  .opts<{field: number; size: [number, number]; out: string; frames: number; renderer: string}>();

const graphics = await createHeadlessDevice();
const anari = new ANARIDevice(graphics);

console.log(`Building and drawing ${field} by ${field} dragons.`);
const {world, viewpoint} = newField(anari, newMeshGeometry(anari, await readDragon()), field);
const camera = anari.newCamera('perspective', {...viewpoint, fovy: FOVY});
const renderer = anari.newRenderer(subtype, SKY);
const frame = anari.newFrame({world, camera, renderer, size});

await frame.settle({frames});
await writePng(out, await frame.map('color'));

const {triangleCount, drawnTriangleCount} = await frame.readStatistics();
const [drawn, all] = [drawnTriangleCount, triangleCount].map(count => count.toLocaleString('en'));
const rasterised = drawnTriangleCount > 0 ? `, of which ${drawn} were rasterised` : '';
console.log(`Wrote ${out}: ${all} triangles${rasterised}.`);

anari.destroy();
graphics.destroy();
