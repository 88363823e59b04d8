export {createScene, type Scene, type SceneOptions} from './create-scene.ts';
export {type Framing, type FramingOptions, frameBounds} from './framing.ts';
export type {AccessOptions, ModelSource} from './input/model-file.ts';
export {type LoadOptions, loadScene} from './load-scene.ts';
export type {
  AnyModel,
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
export {openModel, type ReadOptions, readModel} from './read-model.ts';
