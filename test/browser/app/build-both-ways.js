// Uses lumanari by its package name alone, in a browser or in Node.

import {ANARIDevice} from 'lumanari';
import {buildClusters} from 'lumanari/clusters';
import {readModel} from 'lumanari/scene';

const SIDE = 160;

function wavyObj() {
  const lines = [];
  for (let row = 0; row <= SIDE; row++) {
    for (let column = 0; column <= SIDE; column++) {
      lines.push(`v ${column} ${Math.sin(column / 5) * Math.cos(row / 7)} ${row}`);
      if (row > 0 && column > 0) lines.push(`f -1 ${-SIDE - 2} ${-SIDE - 3} -2`);
    }
  }
  return new Blob([lines.join('\n')]);
}

/** Builds one mesh in workers and on this thread. */
export async function buildBothWays() {
  const {mesh} = (await readModel(wavyObj())).parts[0].surfaces[0];
  const fallbacks = [];
  const inWorkers = await buildClusters(mesh, {workers: 2, onFallback: why => fallbacks.push(why)});
  const here = await buildClusters(mesh, {workers: 0});
  return {
    fallbacks,
    device: typeof ANARIDevice,
    triangleCount: inWorkers.triangleCount,
    isSame: inWorkers.pages.join(';') === here.pages.join(';')
  };
}
