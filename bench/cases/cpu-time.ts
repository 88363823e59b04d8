import type {Case} from '../harness/case.ts';
import {measureField} from '../harness/measure.ts';

export const cpuTime: Case = {
  description: 'CPU time of render() and the camera commit, in the small and the large field',
  async *run(session) {
    const anari = await session.device();
    for (const size of [session.options.smallField, session.options.largeField]) {
      const scene = await session.dragonField(anari, size);
      const setup = {work: `render() in field ${size}`, bar: '1 ms', anari, scene, size};
      for await (const result of measureField(session, setup)) {
        yield {...result, value: result.times.cpuMilliseconds, unit: 'ms CPU'};
      }
    }
  }
};
