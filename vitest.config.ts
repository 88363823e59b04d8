import {defineConfig} from 'vitest/config';

/** What all suites share. Those that need outside data, a registry or much time have their own config. */
export function suiteConfig(files: {include: string[]; exclude?: string[]}) {
  return defineConfig({
    root: import.meta.dirname,
    ssr: {resolve: {conditions: ['lumanari-source', 'node']}},
    test: {
      ...files,
      execArgv: ['--conditions=lumanari-source'],
      setupFiles: ['test/support/pace-dawn.ts'],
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
  exclude: ['test/data/**', 'test/long/**', 'test/package/**']
});
