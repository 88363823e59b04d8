import type {Case} from '../harness/case.ts';
import {measureField} from '../harness/measure.ts';

export const fields: Case = {
  description: 'The medium and the large dragon field',
  async *run(session) {
    const {mediumField, largeField} = session.options;
    const anari = await session.device();
    for (const size of [mediumField, largeField]) {
      const scene = await session.dragonField(anari, size);
      yield* measureField(session, {work: `Field ${size}`, bar: '2 ms', anari, scene, size});
    }
  }
};
