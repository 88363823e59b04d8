export {rayQueryWgsl} from '../../../wgsl/rays/hit.ts';
export {guessedAreaOf, triangleAreasOf} from './cluster-areas.ts';
export {ClusterTrees} from './cluster-trees.ts';
export {hitSource, rayBindings, traversalSource} from './layouts.ts';
export type {MeshTree} from './mesh-tree.ts';
export {TracedScene, type TraceRequest} from './traced-scene.ts';
