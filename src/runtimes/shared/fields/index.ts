// Distance fields of meshes: their format, and the workers that build them.

import {runJob} from '../../../building/pool.ts';
import type {FieldOrder} from '../../../clusters/fields/build-field.ts';
import type {MeshField} from '../../../clusters/fields/format.ts';
import type {Gpu} from '../../gpu/index.ts';

export type {FieldDetail} from '../../../clusters/fields/format.ts';
export * as fieldFormat from '../../../clusters/fields/format.ts';
export type {FieldOrder, MeshField};

/** Builds some fields in one worker. */
export function buildFields(
  gpu: Gpu,
  orders: readonly FieldOrder[],
  signal?: AbortSignal
): Promise<MeshField[]> {
  // A message would copy all of the buffer that a page lies in.
  const prepare = () =>
    orders.map(order => ({
      ...order,
      pages: order.pages.map(({words, records}) => ({words: words.slice(), records}))
    }));
  const onFallback = (message: string) => gpu.report({severity: 'performance', message});
  return runJob('buildFields', prepare, {onFallback, signal});
}
