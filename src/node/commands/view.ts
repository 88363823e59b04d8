import {once} from 'node:events';
import {type Command, InvalidArgumentError} from 'commander';
import {addReadingOptions, collectSetting, parseCount} from './arguments.ts';
import {interruption} from './reporting.ts';
import type {ViewerOptions} from './view/server.ts';

const LAST_PORT = 65_535;

interface Options extends ViewerOptions {
  open: boolean;
}

function parsePort(text: string): number {
  const port = text === '0' ? 0 : parseCount(text);
  if (port <= LAST_PORT) return port;
  throw new InvalidArgumentError(`It must be at most ${LAST_PORT}.`);
}

async function view(file: string | undefined, options: Options): Promise<void> {
  const {serveViewer} = await import('./view/server.ts');
  const signal = interruption();
  const viewer = await serveViewer(file, options);
  process.stdout.write(`${viewer.url}\n`);
  process.stderr.write('Serving the viewer to this machine alone. Press Ctrl-C to stop.\n');
  if (options.open && process.stdout.isTTY) await (await import('open')).default(viewer.url);
  if (!signal.aborted) await once(signal, 'abort');
  await viewer.close();
  // Being stopped is how a server ends.
  process.exitCode = 0;
}

export function addViewCommand(program: Command): void {
  const command = program
    .command('view')
    .description('Shows a model or a scene in the browser.')
    .argument('[file]', 'a model, a JSON scene or a .clusters file; unset, a demo scene')
    .option('--renderer <name>', 'to start with')
    .option('--compare <name>', 'a second renderer, in a split view')
    .option('--set <name=value>', 'a renderer parameter to start with; repeatable', collectSetting)
    .option('--environment <file>', 'an .hdr, .exr, PNG or JPEG panorama that lights the scene')
    .option('--runtime <file>', 'an ES module whose default export registers custom renderers')
    .option('--port <number>', 'to listen on; unset, any free one', parsePort)
    .option('--no-open', 'print the address without opening a browser')
    .addHelpText(
      'after',
      `
Examples:
  lumanari view helmet.glb
  lumanari view room.glb --compare raytrace --environment sunset.hdr
  lumanari view city.clusters --set debugView=clusters --port 8080 --no-open`
    );
  addReadingOptions(command).action(view);
}
