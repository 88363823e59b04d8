import {runScript} from '../harness/run-script.ts';

/** Of what `lumanari build --json` prints. */
interface BuildStatistics {
  triangleCount: number;
  bytesPerTriangle: number;
  seconds: number;
  peakMemoryBytes: number;
}

export function buildFile(model: string, out: string): Promise<BuildStatistics> {
  const script = new URL('build-process', import.meta.url);
  return runScript(script, ['build', model, '--out', out, '--json']);
}
