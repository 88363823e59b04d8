export * from './direct-frame.ts';
export type {
  FrameJob,
  FrameStages,
  RuntimeContext,
  RuntimeDefinition,
  SharedStages
} from './frame-stages.ts';
export {type SceneOptions, sceneParameters} from './parameters.ts';
export {stagedRuntime} from './staged-runtime.ts';
