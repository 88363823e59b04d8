import {defineConfig} from 'vitest/config';

/** What all suites share. Those that need outside data or a registry have their own config. */
export function suiteConfig(files: {include: string[]; exclude?: string[]}) {
  return defineConfig({
    root: import.meta.dirname,
    ssr: {resolve: {conditions: ['lumanari-source', 'node']}},
    test: {
      ...files,
      execArgv: ['--conditions=lumanari-source'],
      testTimeout: 120_000,
      hookTimeout: 120_000
    }
  });
}

export default suiteConfig({
  include: ['test/**/*.test.ts'],
  exclude: ['test/data/**', 'test/package/**']
});
