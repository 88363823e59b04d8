import {execFile} from 'node:child_process';
import {extname} from 'node:path';
import {fileURLToPath} from 'node:url';
import {promisify} from 'node:util';

/** Of what `lumanari build --json` prints. */
interface BuildStatistics {
  triangleCount: number;
  bytesPerTriangle: number;
  seconds: number;
  peakMemoryBytes: number;
}

export async function buildFile(model: string, out: string): Promise<BuildStatistics> {
  // With this file's own extension, so that a bundled benchmark finds a bundle beside it.
  const script = new URL(`build-process${extname(import.meta.url)}`, import.meta.url);
  const command = [fileURLToPath(script), 'build', model, '--out', out, '--json'];
  const {stdout} = await promisify(execFile)(process.execPath, [...process.execArgv, ...command]);
  return JSON.parse(stdout);
}
