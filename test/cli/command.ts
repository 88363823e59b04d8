import {type ChildProcess, execFile} from 'node:child_process';
import {createRequire} from 'node:module';
import {fileURLToPath, pathToFileURL} from 'node:url';
import sharp from 'sharp';

const CLI = fileURLToPath(new URL('../../src/node/cli.ts', import.meta.url));
const LOADER = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

/** Runs the command line in `folder`, until it exits by itself. The promise has its `child`. */
export function lumanari(folder, line) {
  const flags = ['--import', LOADER, '--conditions=lumanari-source', CLI];
  let child: ChildProcess;
  const result = new Promise(resolve => {
    child = execFile(
      process.execPath,
      [...flags, ...line.split(' ')],
      {cwd: folder},
      (_, stdout, stderr) => resolve({code: child.exitCode, stdout, stderr})
    );
  });
  return Object.assign(result, {child});
}

export async function readPicture(path) {
  const {data, info} = await sharp(path).removeAlpha().raw().toBuffer({resolveWithObject: true});
  const at = (x, y) => [...data.subarray((y * info.width + x) * 3, (y * info.width + x + 1) * 3)];
  return {...info, data, at};
}
