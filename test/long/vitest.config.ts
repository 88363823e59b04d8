import {suiteConfig} from '../../vitest.config.ts';
import {RUNTIMES} from '../reliability/life/stage.ts';

const project = test => ({extends: true, test});

const projects = [
  project({name: 'all runtimes', include: ['test/long/*.test.ts']}),
  ...RUNTIMES.map(({name}) =>
    project({name, include: ['test/long/each-runtime/*.test.ts'], provide: {runtime: name}})
  )
];

export default suiteConfig({include: [], projects});
