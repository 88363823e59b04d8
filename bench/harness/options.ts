import {tmpdir} from 'node:os';
import {Argument, Command, InvalidArgumentError, Option} from 'commander';
import {DRAGON_PATH} from '../../examples/scenes/dragon.ts';
import {parseCount, parseSize, parseValue} from '../../src/node/commands/arguments.ts';
import type {Case} from './case.ts';

export type Parameters = Record<string, unknown>;

export interface Options {
  size: [number, number];
  frames: number;
  warmUp: number;
  /** In milliseconds. JavaScript is compiled, and a GPU raises its clocks, by the time spent. */
  warmUpTime: number;
  out: string;
  record?: boolean;
  dragon: string;
  room?: string;
  level?: string;
  /** Every combination of the renderer parameters that are varied. */
  vary: Parameters[];
  scratch: string;
  terrainTriangles: number;
  flightFrames: number;
  /** In MiB. */
  pool: number;
  buildTriangles: number;
  leaves: number;
  smallField: number;
  mediumField: number;
  largeField: number;
  samples: number;
  meshes: number;
  textureSize: number;
}

function combine(text: string, combinations: Parameters[]): Parameters[] {
  const [, name, values] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It must be like pixelError=1,2,4.');
  return combinations.flatMap(others =>
    values.split(',').map(value => ({...others, [name]: parseValue(value)}))
  );
}

export function parseCommandLine(cases: Record<string, Case>): {names: string[]; options: Options} {
  const list = Object.entries(cases).map(
    ([name, each]) => `  ${name.padEnd(14)}${each.description}`
  );
  const command = new Command('npm run bench --')
    .addArgument(new Argument('[cases...]', 'all, if none is named').choices(Object.keys(cases)))
    .option('--size <WxH>', 'of the frame', parseSize, [1920, 1080])
    .option('--frames <count>', 'that are timed', parseCount, 60)
    .option('--warm-up <count>', 'frames before those', parseCount, 20)
    .option('--warm-up-time <ms>', 'for which they are repeated', parseCount, 1500)
    .addOption(new Option('--skip <cases...>', 'to leave out').choices(Object.keys(cases)))
    .option('--out <folder>', 'for the pictures and results', 'output/bench')
    .option('--record', 'rewrite the tables of docs/performance.md, if every check passes')
    .option('--dragon <file>', 'the Stanford dragon, as .ply.gz', DRAGON_PATH)
    .option('--room <file>', 'a furnished room, as GLB, for raytrace and for lumen')
    .option('--level <file>', 'a game level, as glTF, for lumen')
    .option('--vary <name=a,b>', 'values of a renderer parameter; repeatable', combine, [{}])
    .option('--scratch <folder>', "for the terrain's files, which are deleted", tmpdir())
    .option('--terrain-triangles <count>', 'of the streamed terrain', parseCount, 100_000_000)
    .option('--flight-frames <count>', 'once around the terrain', parseCount, 300)
    .option('--pool <MiB>', 'for the geometry of that flight', parseCount, 128)
    .option('--build-triangles <count>', 'of the larger mesh to build', parseCount, 16_000_000)
    .option('--leaves <count>', 'in a crown of foliage', parseCount, 20_000)
    .option('--small-field <side>', 'dragons along the field that the peer draws', parseCount, 10)
    .option('--medium-field <side>', 'dragons along the medium field', parseCount, 100)
    .option('--large-field <side>', 'dragons along the large field', parseCount, 1000)
    .option('--samples <count>', 'a pixel, in the path-traced pictures', parseCount, 32)
    .option('--meshes <count>', 'distinct small meshes', parseCount, 20_000)
    .option('--texture-size <side>', 'of each of the eight images', parseCount, 8192)
    .addHelpText('after', `\nCases:\n${list.join('\n')}`)
    .parse();
  const {skip = [], ...options} = command.opts<Options & {skip?: string[]}>();
  const names = command.args.length > 0 ? command.args : Object.keys(cases);
  return {names: names.filter(name => !skip.includes(name)), options};
}
