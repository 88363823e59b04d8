// A program that destroys its ANARI device amid a build, a load and reads, and then has nothing left
// to do. It says what became of them as it exits.

import {once} from 'node:events';
import {ANARIDevice} from 'lumanari';
import {createHeadlessDevice} from 'lumanari/node';
import {blob} from '../../support/shapes.ts';
import {ALL_RUNTIMES, meshParameters, newFrame, newStage} from './stage.ts';

const anari = new ANARIDevice(await createHeadlessDevice({portable: true}));
const {world, ball} = newStage(anari);
const runtime = ALL_RUNTIMES.find(({name}) => name === process.argv[2]);
const frame = newFrame(anari, runtime, world);
await frame.settle();

ball
  .getParameter('geometry')
  .setParameters(meshParameters(blob(60)))
  .commitParameters();
const {pendingGeometryCount} = frame.render();
const calls = Promise.allSettled([
  frame.map('color'),
  frame.settle(),
  anari.load(signal => {
    const timer = setInterval(() => {}, 1000);
    return once(signal, 'abort').finally(() => clearInterval(timer));
  })
]);
frame.render();
anari.destroy();

const outcomes = (await calls).map(({status}) => status);
process.once('beforeExit', () => console.log(JSON.stringify({pendingGeometryCount, outcomes})));
