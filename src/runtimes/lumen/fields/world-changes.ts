import {
  type Bounds,
  boundsOfRange,
  type ChangeSet,
  unionOfBounds,
  type WorldLayout
} from '../../../device/index.ts';

import type {SceneTables} from '../../shared/index.ts';

/** More changes share boxes. */
const MOST_BOXES = 128;

/** Joins boxes that follow one another, until there are few enough. */
export function fewBoxesOf(boxes: readonly Bounds[]): readonly Bounds[] {
  const each = Math.ceil(boxes.length / MOST_BOXES);
  if (each <= 1) return boxes;
  return Array.from(
    {length: Math.ceil(boxes.length / each)},
    (_, at) => unionOfBounds(boxes.slice(at * each, (at + 1) * each)) as Bounds
  );
}

/** The boxes of the ranges whose placements have other numbers than before, as cells know them by those. */
function renumbered(before: WorldLayout, after: WorldLayout): Bounds[] {
  const ranges = after.ranges.filter((range, index) => {
    const old = before.ranges[index];
    if (old === range) return false;
    const isSame =
      old?.first === range.first &&
      old.owner.instance === range.owner.instance &&
      before.surfaces[old.surface].surface === after.surfaces[range.surface].surface;
    return !isSame;
  });
  return ranges.flatMap(range => boundsOfRange(after, range) ?? []);
}

/** Follows one world for where its placements have come, gone or moved. */
export class WorldChanges {
  readonly scene: SceneTables;
  readonly #watch;
  #layout: WorldLayout;
  #version = 0;

  constructor(scene: SceneTables) {
    this.scene = scene;
    this.#watch = scene.world.watch();
    this.#layout = scene.world.layout;
  }

  take(): {changes: ChangeSet; boxes: Bounds[]} {
    const {world} = this.scene;
    const changes = world.changesSince(this.#version);
    const moved = world.version === this.#version ? [] : this.#watch.takeBoxes(MOST_BOXES);
    const shifted = world.layout === this.#layout ? [] : renumbered(this.#layout, world.layout);
    this.#version = world.version;
    this.#layout = world.layout;
    return {changes, boxes: moved.concat(shifted)};
  }

  close(): void {
    this.#watch.close();
  }
}
