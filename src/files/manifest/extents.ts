// Where a file's meshes lie, and how large they are once placed.

import type {StreamedMesh} from '../../clusters/streamed.ts';
import {type Box, emptyBox, unionOfBoxes} from '../../clusters/volumes.ts';
import type {ClusterModel} from '../model.ts';
import type {RootedMesh} from './chunk.ts';
import type {MeshEntry} from './description.ts';

type Bounds = StreamedMesh['bounds'];

/** In object space. */
export function boxOfMesh({origin, step, box}: MeshEntry): Box {
  return box.map((coordinate, at) => origin[at % 3] + coordinate * step) as Box;
}

export function boundsOfBox([x0, y0, z0, x1, y1, z1]: Box): Bounds {
  return {min: [x0, y0, z0], max: [x1, y1, z1]};
}

/** The length of the longest of a placement's axes. */
export function scaleOf(transforms: Float64Array, placement: number): number {
  let squared = 0;
  for (let at = 16 * placement; at < 16 * placement + 12; at += 4) {
    const length = transforms[at] ** 2 + transforms[at + 1] ** 2 + transforms[at + 2] ** 2;
    squared = Math.max(squared, length);
  }
  return Math.sqrt(squared);
}

/** Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990. */
function includePlaced(union: Box, box: Box, transforms: Float64Array, at: number): void {
  for (let row = 0; row < 3; row++) {
    let low = transforms[at + 12 + row];
    let high = low;
    for (let axis = 0; axis < 3; axis++) {
      const factor = transforms[at + 4 * axis + row];
      low += factor * box[factor < 0 ? axis + 3 : axis];
      high += factor * box[factor < 0 ? axis : axis + 3];
    }
    union[row] = Math.min(union[row], low);
    union[row + 3] = Math.max(union[row + 3], high);
  }
}

/** Around all that is visible, or null if nothing is. */
export function boundsOfModel(model: ClusterModel, meshes: readonly RootedMesh[]): Bounds | null {
  const union = emptyBox();
  for (const {surfaces, transforms, parameters} of model.instances) {
    const boxes = surfaces
      .map(index => model.surfaces[index])
      .filter(surface => surface.parameters?.visible ?? true)
      .map(({mesh}) => boxOfMesh(meshes[mesh].entry));
    if (boxes.length === 0) continue;
    const box = unionOfBoxes(boxes);
    const given = parameters?.visible ?? true;
    const visible = typeof given === 'object' ? given : [given];
    for (let placement = 0; placement < transforms.length / 16; placement++) {
      if (visible[placement % visible.length])
        includePlaced(union, box, transforms, 16 * placement);
    }
  }
  return union[0] <= union[3] ? boundsOfBox(union) : null;
}
