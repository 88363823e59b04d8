export type {Clip} from './animation/clip.ts';
export {createScene, type Scene, type SceneOptions, type Variant} from './create-scene.ts';
export {loadEnvironment} from './environment/index.ts';
export {type Framing, type FramingOptions, frameBounds} from './framing.ts';
export type {AccessOptions, ModelSource} from './input/model-file.ts';
export {SceneError} from './json/errors.ts';
export {SCENE_VERSION, type SceneDescription} from './json/format/description.ts';
export {sceneSchema} from './json/format/schema.ts';
export {type DescribedScene, isDescribedScene} from './json/loaded.ts';
export {
  type DescribeOptions,
  describeScene,
  type SceneParts
} from './json/save/describe-scene.ts';
export {formatScene} from './json/save/format-scene.ts';
export {type LoadOptions, loadScene} from './load-scene.ts';
export type {
  AnyModel,
  DeformableMesh,
  Model,
  ModelCamera,
  ModelClip,
  ModelImage,
  ModelLight,
  ModelMaterial,
  ModelMesh,
  ModelNode,
  ModelPart,
  ModelSampler,
  ModelSurface
} from './model.ts';
export type {NamedObject, NamedObjects} from './named-objects.ts';
export {openModel, type ReadOptions, readModel} from './read-model.ts';
