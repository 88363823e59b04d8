import type {Command} from 'commander';
import {addReportingOptions, TILES_SUFFIX} from './arguments.ts';

const EXAMPLES = `
Examples:
  lumanari join room.png.tiles
  lumanari join frames/*.tiles`;

export function addJoinCommand(program: Command): void {
  const command = program
    .command('join')
    .description('join the tiles of "render --tiles" into pictures; needs no GPU')
    .argument('<folders...>', 'each holds all the tiles of one picture')
    .option('-o, --out <image>', `the file to write (default: the folder without ${TILES_SUFFIX})`);
  addReportingOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (folders, options) => (await import('./join-tiles.ts')).join(folders, options));
}
