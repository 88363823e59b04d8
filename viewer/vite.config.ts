import {fileURLToPath} from 'node:url';
import {defaultClientConditions, defineConfig} from 'vite';
import {stripWgsl} from '../scripts/strip-wgsl.js';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export default defineConfig({
  base: './',
  // Takes lumanari from this checkout's source. An application that installs it needs no such line.
  resolve: {conditions: ['lumanari-source', ...defaultClientConditions]},
  server: {host: '127.0.0.1'},
  worker: {format: 'es'},
  plugins: [
    {
      name: 'strip-wgsl',
      apply: 'build',
      enforce: 'pre',
      transform: {filter: {id: /src\/wgsl\//}, handler: stripWgsl}
    }
  ],
  build: {
    outDir: '../dist/viewer',
    emptyOutDir: true,
    license: {fileName: 'licenses.md'},
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      // Draco names these, in code that runs only in Node.
      external: ['node:fs', 'node:path'],
      // The page's import map gives `runtimes.js` the last two, which share the page's own modules.
      input: {
        page: pathOf('index.html'),
        lumanari: pathOf('../src/index.ts'),
        runtime: pathOf('../src/runtime.ts')
      },
      preserveEntrySignatures: 'exports-only',
      output: {
        entryFileNames: ({name}) => (name === 'page' ? 'assets/page-[hash].js' : '[name].js')
      }
    }
  }
});
