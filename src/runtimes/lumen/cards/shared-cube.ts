import type {Bounds} from '../../../device/index.ts';

/** The cube is made with this much room for a world to grow, and again when it has this much too much. */
const ROOM = 1.5;
const MOST_ROOM = 8;

/** The box of the shared cards, in world space. It holds the world, and seldom changes. */
export class SharedCube {
  corner = [0, 0, 0];
  side = 0;
  /** Rises when it changes, which ends all its cards. */
  version = 0;

  follow({min, max}: Bounds): void {
    const extent = Math.max(...max.map((high, axis) => high - min[axis]));
    const holds = this.corner.every(
      (low, axis) => low <= min[axis] && max[axis] <= low + this.side
    );
    if (!(extent > 0) || (holds && this.side <= MOST_ROOM * extent)) return;
    this.side = ROOM * extent;
    this.corner = min.map((low, axis) => (low + max[axis] - this.side) / 2);
    this.version++;
  }
}
