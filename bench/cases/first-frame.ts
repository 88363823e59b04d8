import type {Case} from '../harness/case.ts';
import {percent} from '../harness/checks.ts';
import {runScript} from '../harness/run-script.ts';
import type {FirstFrame} from '../start/first-frame-process.ts';

const RENDERERS = ['default', 'nanite', 'lumen', 'raytrace'];
/** Turns off the caches that NVIDIA's and Mesa's drivers keep on disk. */
const UNCACHED = {__GL_SHADER_DISK_CACHE: '0', MESA_SHADER_CACHE_DISABLE: 'true'};

export const firstFrame: Case = {
  description: 'From a new device to the settled frame of a small scene, with no shader cached',
  async *run({options}) {
    const script = new URL('../start/first-frame-process.ts', import.meta.url);
    for (const renderer of RENDERERS) {
      const parameters = [renderer, ...options.size.map(String)];
      const details = await runScript<FirstFrame>(script, parameters, UNCACHED);
      const {milliseconds, stallMilliseconds, backgroundCount, blockingCount, coveredShare} =
        details;
      const checks = [
        {
          passed: backgroundCount > 0 && blockingCount === 0,
          description: `${backgroundCount} pipelines made in the background, ${blockingCount} on the spot; the longest task took ${Math.round(stallMilliseconds)} ms`
        },
        {passed: coveredShare > 0, description: `surfaces cover ${percent(coveredShare)}`}
      ];
      const work = `First frame, ${renderer}`;
      yield {work, value: milliseconds / 1000, unit: 's wall', bar: '2 s', checks, details};
    }
  }
};
