#!/usr/bin/env node
import {createRequire} from 'node:module';
import {Command} from 'commander';
import {addBuildCommand} from './commands/build.ts';
import {addJoinCommand} from './commands/join.ts';
import {addRenderCommand} from './commands/render/command.ts';
import {reportFailure} from './commands/reporting.ts';
import {addViewCommand} from './commands/view.ts';

const {version} = createRequire(import.meta.url)('../../package.json');

const EXAMPLES = `
Examples:
  lumanari render dragon.ply --out dragon.png
  lumanari render scene.json --renderer raytrace --frames 256
  lumanari view helmet.glb
  lumanari build scan.ply --out scan.clusters
  lumanari help render

Exit codes: 0 done, 1 failed, 2 a mistake in the arguments, 130 interrupted.`;

// Each command loads the code that does its work only when it runs.
const program = new Command('lumanari')
  .description('Renders and shows models and JSON scenes, and builds streamed .clusters files.')
  .version(version)
  .addHelpText('after', EXAMPLES)
  .configureOutput({outputError: () => {}})
  .exitOverride();
addRenderCommand(program);
addJoinCommand(program);
addBuildCommand(program);
addViewCommand(program);

await program.parseAsync().catch(reportFailure);
// Dawn keeps the event loop alive. A pipe may still hold output, which an exit would drop.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
