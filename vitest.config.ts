import {defineConfig} from 'vitest/config';

export default defineConfig({
  ssr: {resolve: {conditions: ['lumanari-source', 'node']}},
  test: {
    include: ['test/**/*.test.ts'],
    execArgv: ['--conditions=lumanari-source'],
    testTimeout: 120_000,
    hookTimeout: 120_000
  }
});
