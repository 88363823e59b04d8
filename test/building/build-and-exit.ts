// A program that builds a mesh of two chunks and says, as it exits, what became of its workers.

import {buildClusters} from 'lumanari/clusters';
import {digestOf} from '../clusters/invariants.ts';
import {torus} from '../clusters/meshes.ts';

const counts = {started: 0, ended: 0};
const keepAlive = process.argv.includes('linger') ? setInterval(() => {}, 1000) : undefined;
process.on('worker', worker => {
  counts.started++;
  worker.on('exit', () => ++counts.ended === counts.started && clearInterval(keepAlive));
});

const fallbacks: string[] = [];
const onFallback = (message: string) => fallbacks.push(message);
const digest = digestOf(await buildClusters(torus(200, 130), {workers: 2, onFallback}));
process.once('beforeExit', () => console.log(JSON.stringify({digest, fallbacks, ...counts})));
