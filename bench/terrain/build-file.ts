import {runScript} from '../harness/run-script.ts';

const COMMAND_LINE = new URL('../../dist/node/cli.js', import.meta.url);

/** Of what `lumanari build --json` prints. */
interface BuildStatistics {
  triangleCount: number;
  bytesPerTriangle: number;
  seconds: number;
  peakMemoryBytes: number;
}

/** Runs `lumanari build` in a process of its own, so that the peak memory is the build's. */
export function buildFile(model: string, out: string): Promise<BuildStatistics> {
  return runScript(COMMAND_LINE, ['build', model, '--out', out, '--json']);
}
