// `lumanari build`, in a process of its own, so that the peak memory is the build's.

import {Command} from 'commander';
import {addBuildCommand} from '../../src/node/commands/build.ts';

const program = new Command();
addBuildCommand(program);
await program.parseAsync();
