export {
  attributeSource,
  motionSource,
  movedSource,
  placementAttributeSource,
  sceneBindings,
  sceneSource
} from './layouts.ts';
export {SceneCache} from './scene-cache.ts';
export type {SceneTables} from './scene-tables.ts';
export type {Budgets} from './shared-budgets.ts';
