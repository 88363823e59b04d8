import type {Case} from '../harness/case.ts';
import {measureField} from '../harness/measure.ts';

const DEVICES = [
  {kind: 'timedPortable', features: 'timestamps only', bar: '5 ms'},
  {kind: 'portable', features: 'no optional feature', bar: undefined}
] as const;

export const portable: Case = {
  description: 'The large field at default limits, with timestamps only and with no feature',
  async *run(session) {
    const size = session.options.largeField;
    for (const {kind, features, bar} of DEVICES) {
      const anari = await session.device(kind);
      const scene = await session.dragonField(anari, size);
      const work = `Field ${size}, default limits, ${features}`;
      yield* measureField(session, {work, bar, anari, scene, size});
    }
  }
};
