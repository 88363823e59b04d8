// What readers make of a file: plain data, which needs no device.

import type {
  CameraParameters,
  InstanceParameters,
  LightParameters,
  MaterialParameters,
  MaterialSubtype,
  SamplerParameters,
  SurfaceParameters
} from 'lumanari';
import type {SourceMesh, StreamedMesh, TiledImage} from 'lumanari/clusters';
import type {Keyframes} from './animation/keyframes.ts';

/** Indexed triangles, with v = 0 at the top of an image. */
export type ModelMesh = Omit<SourceMesh, 'primitiveIds'>;

/** A mesh at rest, with what the parameters of a `triangle` geometry need to pose it. */
export interface DeformableMesh extends ModelMesh {
  joints?: Uint32Array;
  weights?: Float32Array;
  morphTargets?: Partial<Record<'POSITION' | 'NORMAL' | 'TANGENT', Float32Array>>[];
  morphWeights?: number[];
}

/** An image as its file holds it, since decoded ones are many times larger. */
export interface ModelImage {
  /** For messages. */
  name: string;
  bytes: Uint8Array;
}

export interface ModelSampler<Image = ModelImage> extends Omit<SamplerParameters, 'image'> {
  image: Image;
}

type PhysicalParameters = MaterialParameters<'physicallyBased'>;

export interface ModelMaterial<Image = ModelImage> {
  /** Default `physicallyBased`. */
  subtype?: MaterialSubtype;
  parameters: PhysicalParameters;
  /** By the parameter that each is for. */
  samplers: Partial<Record<keyof PhysicalParameters, ModelSampler<Image>>>;
}

export interface ModelSurface<Mesh = ModelMesh, Image = ModelImage> {
  /** As it stands before any clip plays. */
  mesh: Mesh;
  material: ModelMaterial<Image>;
  /** For a surface that can deform: what a scene uses in place of `mesh`. */
  rig?: {mesh: DeformableMesh; jointMatrices?: Float64Array};
  /** By the name of each variant that gives it a material. */
  variants?: Record<string, ModelMaterial<Image>>;
  parameters?: Omit<SurfaceParameters, 'geometry' | 'material'>;
}

/** Surfaces that are placed together, once or many times. */
export interface ModelPart<Mesh = ModelMesh, Image = ModelImage> {
  name: string;
  surfaces: ModelSurface<Mesh, Image>[];
  /** 16 column-major numbers a placement. */
  transforms: Float64Array;
  /** The nodes that the transforms come from. */
  placements?: ModelPlacement[];
  parameters?: Omit<InstanceParameters, 'group' | 'transform'>;
}

export interface ModelLight {
  subtype: 'directional' | 'point' | 'spot';
  parameters: LightParameters<'directional'> & LightParameters<'spot'>;
}

export interface ModelCamera {
  subtype: 'perspective' | 'orthographic';
  parameters: CameraParameters<'perspective'> & CameraParameters<'orthographic'>;
}

/** In the space of the node's parent. */
export interface NodePose {
  translation: number[];
  /** A quaternion: x, y, z, w. */
  rotation: number[];
  scale: number[];
  /** Of the morph targets of its mesh. */
  weights: number[];
}

export interface ModelNode extends NodePose {
  name: string;
  parent?: ModelNode;
  skin?: ModelSkin;
  light?: ModelLight;
  camera?: ModelCamera;
}

export interface ModelSkin {
  joints: ModelNode[];
  inverseBindMatrices: Float64Array;
}

export interface ModelPlacement {
  node: ModelNode;
  /** Its index among the part's placements. */
  first: number;
  /** For a node with GPU instances, each of which is a placement: their transforms in its space. */
  offsets?: Float64Array;
}

export interface ModelChannel {
  node: ModelNode;
  path: keyof NodePose;
  keyframes: Keyframes;
}

export interface ModelClip {
  name: string;
  channels: ModelChannel[];
}

/** Meshes, materials and images that are used more than once are the same object each time. */
export interface Model<Mesh = ModelMesh, Image = ModelImage> {
  parts: ModelPart<Mesh, Image>[];
  /** In world space, as the cameras are. */
  lights: ModelLight[];
  cameras: ModelCamera[];
  /** Parents first. */
  nodes?: ModelNode[];
  clips?: ModelClip[];
  /** The names of the material variants. */
  variants?: string[];
}

/** A model that is in memory, or one that is streamed from a `.clusters` file. */
export type AnyModel = Model<ModelMesh | StreamedMesh, ModelImage | TiledImage>;

/** Takes a phrase about what was skipped or is missing. */
export type Warn = (message: string) => void;

export function modelOfSurfaces(name: string, surfaces: ModelSurface[]): Model {
  const transforms = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
  return {
    parts: surfaces.length > 0 ? [{name, surfaces, transforms}] : [],
    lights: [],
    cameras: []
  };
}

/** For surfaces that have no material of their own. */
export function plainMaterial({colors}: {colors?: ModelMesh['colors'] | boolean}): ModelMaterial {
  const baseColor = colors ? [1, 1, 1] : [0.6, 0.6, 0.6];
  return {parameters: {baseColor, metallic: 0, roughness: 0.5}, samplers: {}};
}

export function repeatingSampler(image: ModelImage): ModelSampler {
  return {image, wrapMode1: 'repeat', wrapMode2: 'repeat'};
}
