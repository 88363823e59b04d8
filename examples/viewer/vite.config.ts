import {defaultClientConditions, defineConfig} from 'vite';

export default defineConfig({
  base: './',
  // Takes lumanari from this checkout's source. An application that installs it needs no such line.
  resolve: {conditions: ['lumanari-source', ...defaultClientConditions]},
  server: {host: '127.0.0.1'},
  worker: {format: 'es'}
});
