export type {Scene} from './create-objects.ts';
export {type Framing, type FramingOptions, frameBounds} from './framing.ts';
export type {AccessOptions, ModelSource} from './input/model-file.ts';
export {createScene, type LoadOptions, loadScene} from './load-scene.ts';
export type {
  Model,
  ModelCamera,
  ModelImage,
  ModelLight,
  ModelMaterial,
  ModelMesh,
  ModelPart,
  ModelSampler,
  ModelSurface
} from './model.ts';
export {type ReadOptions, readModel} from './read-model.ts';
