// What the scene's tables are made from, besides the layout itself.

export {ATTRIBUTE_NAMES} from '../objects/geometry/attributes.ts';
export {boundsOfMesh, type Shape} from '../objects/geometry/mesh.ts';
export {haveSameShape, type InstanceAttributes} from '../objects/instance-attributes.ts';
export {jointMatrix} from '../objects/pose.ts';
export type {RangeChange} from './range-change.ts';
export {branchesByHeight, isCluster} from './rig/outline.ts';
export {PROBE_WORDS} from './rig/probes.ts';
export {overRig, positionsOverRig, type Rig} from './rig/rig.ts';
export {deforms} from './rig/rigs.ts';
export {CORNERS, DIRECTION_BITS, packDirections, WIDE_POSITION_BITS} from './rig/widen.ts';
export {boundsOfRange} from './world-bounds.ts';
export type {WorldWatch} from './world-watch.ts';
