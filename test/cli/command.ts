import {type ChildProcess, execFile} from 'node:child_process';
import {join} from 'node:path';
import sharp from 'sharp';
import {programOf} from '../support/program.ts';

const CLI = await programOf(join(import.meta.dirname, '../../src/node/cli.ts'));

/** Runs the command line in `folder`, until it exits by itself. The promise has its `child`. */
export function lumanari(folder, line) {
  let child: ChildProcess;
  const result = new Promise(resolve => {
    child = execFile(
      process.execPath,
      [...CLI, ...line.split(' ')],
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
