import type {ANARIObject} from '../objects/object.ts';
import type {ANARIWorld} from '../objects/world.ts';
import {CommittedWorld} from './committed-world.ts';

/** One committed world for each world that some frame shows. */
export class WorldCache {
  readonly #byWorld = new Map<ANARIWorld, CommittedWorld>();
  readonly #byFrame = new Map<ANARIObject, ANARIWorld>();

  noteCommit(object: ANARIObject): void {
    for (const committed of this.#byWorld.values()) committed.noteCommit(object);
  }

  /** Brings the world that a frame shows up to date, and lets go of the one it showed before. */
  acquire(frame: ANARIObject, world: ANARIWorld): CommittedWorld {
    if (this.#byFrame.get(frame) !== world) this.release(frame);
    const committed = this.#byWorld.get(world) ?? new CommittedWorld(world);
    this.#byFrame.set(frame, world);
    this.#byWorld.set(world, committed);
    committed.update();
    return committed;
  }

  release(frame: ANARIObject): void {
    const world = this.#byFrame.get(frame);
    this.#byFrame.delete(frame);
    if (world && ![...this.#byFrame.values()].includes(world)) this.#byWorld.delete(world);
  }
}
