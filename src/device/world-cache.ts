import {ANARIInstance} from '../objects/instance.ts';
import type {ANARIObject} from '../objects/object.ts';
import type {ANARIWorld} from '../objects/world.ts';
import {CommittedWorld} from './committed-world.ts';
import {InstanceCommits} from './instance-uses.ts';

/** One committed world for each world that some frame shows. */
export class WorldCache {
  readonly #byWorld = new Map<ANARIWorld, CommittedWorld>();
  readonly #byFrame = new Map<ANARIObject, ANARIWorld>();
  readonly #instanceCommits = new InstanceCommits();

  noteCommit(object: ANARIObject): void {
    if (object instanceof ANARIInstance) this.#instanceCommits.note(object);
    else for (const committed of this.#byWorld.values()) committed.noteCommit(object);
  }

  /** Brings the world that a frame shows up to date, and lets go of the one it showed before. */
  acquire(frame: ANARIObject, world: ANARIWorld): CommittedWorld {
    if (this.#byFrame.get(frame) !== world) this.release(frame);
    const committed = this.#byWorld.get(world) ?? new CommittedWorld(world);
    this.#byFrame.set(frame, world);
    this.#byWorld.set(world, committed);
    this.#instanceCommits.flush();
    committed.update();
    return committed;
  }

  release(frame: ANARIObject): void {
    const world = this.#byFrame.get(frame);
    this.#byFrame.delete(frame);
    if (!world || [...this.#byFrame.values()].includes(world)) return;
    this.#instanceCommits.flush();
    this.#byWorld.get(world)?.close();
    this.#byWorld.delete(world);
  }
}
