import {areAlike} from '../../common/records.ts';
import type {Gpu} from './gpu.ts';

type Size = readonly [number, number];

/** `old` if it has this size. Otherwise a new one, and `old` is retired once that has been made. */
export function resized<Target extends {readonly size: Size; destroy(): void}>(
  gpu: Gpu,
  old: Target | undefined,
  size: Size,
  Kind: new (gpu: Gpu, size: Size) => Target
): Target {
  if (old && areAlike(old.size, size)) return old;
  const target = new Kind(gpu, size);
  gpu.retire(old);
  return target;
}
