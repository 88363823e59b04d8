// A building is often one mesh a material, each as large as the whole, so that every ray would
// enter them all. In such a world the placement tree is built over parts of the meshes instead.

import {type Bounds, boundsOfRange, type WorldLayout} from '../../../device/index.ts';

/** Two levels of a mesh's tree, at two bits each. */
const PART_BITS = 4;
/** The tree is then rebuilt whenever a cut changes, which must stay cheap. */
const MOST_PARTED_PLACEMENTS = 256;
/** In how many placements' boxes the mean point of the world must lie. */
const LEAST_OVERLAP = 1.5;

function volumeOf(bounds: Bounds | undefined): number {
  const sideOf = (axis: number) => (bounds ? Math.max(bounds.max[axis] - bounds.min[axis], 0) : 0);
  return sideOf(0) * sideOf(1) * sideOf(2);
}

/** The low bits of an item's index that tell the parts of one placement apart. */
export function partBitsOf(layout: WorldLayout, bounds: Bounds): number {
  if (layout.placementCount > MOST_PARTED_PLACEMENTS) return 0;
  const filled = layout.ranges.reduce(
    (sum, range) => sum + volumeOf(boundsOfRange(layout, range)),
    0
  );
  return filled > LEAST_OVERLAP * volumeOf(bounds) ? PART_BITS : 0;
}
