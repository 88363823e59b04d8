import type {ANARIObject} from '../objects/object.ts';
import {append, type SurfaceEntry} from './world-layout.ts';

function dropLast(lists: Map<ANARIObject, number[]>, key: ANARIObject): void {
  const list = lists.get(key);
  list?.pop();
  if (list?.length === 0) lists.delete(key);
}

/** Which of a layout's slots each surface and each geometry is in. */
export class SurfaceSlots {
  readonly #ofSurfaces = new Map<ANARIObject, number[]>();
  readonly #ofGeometries = new Map<ANARIObject, number[]>();

  get surfaceCount(): number {
    return this.#ofSurfaces.size;
  }

  of(object: ANARIObject): readonly number[] | undefined {
    return this.#ofSurfaces.get(object) ?? this.#ofGeometries.get(object);
  }

  /** Follows one list with another that has the same `keptCount` first slots. */
  replace(
    before: readonly SurfaceEntry[],
    after: readonly SurfaceEntry[],
    keptCount: number
  ): void {
    for (let slot = before.length - 1; slot >= keptCount; slot--) {
      dropLast(this.#ofSurfaces, before[slot].surface);
      dropLast(this.#ofGeometries, before[slot].source);
    }
    for (let slot = keptCount; slot < after.length; slot++) {
      append(this.#ofSurfaces, after[slot].surface, slot);
      append(this.#ofGeometries, after[slot].source, slot);
    }
  }
}
