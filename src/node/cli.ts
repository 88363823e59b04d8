#!/usr/bin/env node
import {createRequire} from 'node:module';
import {Command} from 'commander';
import {addBuildCommand} from './commands/build.ts';
import {addRenderCommand} from './commands/render.ts';
import {reportFailure} from './commands/reporting.ts';

const {version} = createRequire(import.meta.url)('../../package.json');

const program = new Command('lumanari')
  .description('Renders models, and builds them into streamed .clusters files.')
  .version(version)
  .configureOutput({outputError: () => {}})
  .exitOverride();
addRenderCommand(program);
addBuildCommand(program);

await program.parseAsync().catch(reportFailure);
// Dawn keeps the event loop alive. A pipe may still hold output, which an exit would drop.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
