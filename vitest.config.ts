import {defineConfig, type TestUserConfig} from 'vitest/config';
import {BaseSequencer, type TestSpecification} from 'vitest/node';

const SLOWEST_FOLDERS = ['browser', 'features', 'lumen', 'reliability', 'raytrace', 'nanite'];

/** Few tests, but half of the time: they drive the whole product, or wait for light to converge. */
export const INTEGRATION_TESTS = [
  'test/{browser,cli,docs,features}/*.test.ts',
  'test/*/browser.test.ts',
  'test/lumen/{indirect-light,materials}.test.ts'
];

/** With a file for every core, lavapipe's own threads would only add a fifth to the work. */
export const ONE_THREAD_A_FILE = {LP_NUM_THREADS: process.env.LP_NUM_THREADS ?? '0'};

/** The slowest first, so that no core idles at the end, and a folder's files together, since they share shaders. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rankOf = ({moduleId}: TestSpecification) =>
      [...SLOWEST_FOLDERS.map(folder => moduleId.includes(`/test/${folder}/`)), true].indexOf(true);
    return [...files].sort((a, b) => rankOf(a) - rankOf(b) || a.moduleId.localeCompare(b.moduleId));
  }
}

/** What all suites share. Those that need outside data, a registry or much time have their own config. */
export function suiteConfig(own: Pick<TestUserConfig, 'include' | 'exclude' | 'env' | 'projects'>) {
  return defineConfig({
    root: import.meta.dirname,
    ssr: {resolve: {conditions: ['lumanari-source', 'node']}},
    test: {
      ...own,
      execArgv: ['--conditions=lumanari-source'],
      setupFiles: ['test/support/pace-dawn.ts', 'test/support/restore-spies.ts'],
      // The files of a process share its modules, build workers and graphics devices.
      isolate: false,
      sequence: {sequencer: SlowestFirst},
      // The default leaves a core idle, which on two cores is half of them.
      maxWorkers: '100%',
      // A software driver with a cold cache compiles the largest shaders for minutes.
      testTimeout: 600_000,
      hookTimeout: 600_000
    }
  });
}

export default suiteConfig({
  include: ['test/**/*.test.ts'],
  exclude: ['test/data/**', 'test/long/**', 'test/package/**', ...INTEGRATION_TESTS],
  env: ONE_THREAD_A_FILE
});
