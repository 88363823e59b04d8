import {defineConfig} from 'vitest/config';

/** What all suites share. Those that need outside data or a registry have their own config. */
export function suiteConfig(files: {include: string[]; exclude?: string[]}) {
  return defineConfig({
    root: import.meta.dirname,
    ssr: {resolve: {conditions: ['lumanari-source', 'node']}},
    test: {
      ...files,
      execArgv: ['--conditions=lumanari-source'],
      // The default leaves a core idle, which on two cores is half of them.
      maxWorkers: '100%',
      testTimeout: 120_000,
      hookTimeout: 120_000
    }
  });
}

export default suiteConfig({
  include: ['test/**/*.test.ts'],
  exclude: ['test/data/**', 'test/package/**']
});
