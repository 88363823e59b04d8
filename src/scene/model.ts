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

/** Indexed triangles, with v = 0 at the top of an image. */
export type ModelMesh = Omit<SourceMesh, 'primitiveIds'>;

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
  mesh: Mesh;
  material: ModelMaterial<Image>;
  parameters?: Omit<SurfaceParameters, 'geometry' | 'material'>;
}

/** Surfaces that are placed together, once or many times. */
export interface ModelPart<Mesh = ModelMesh, Image = ModelImage> {
  name: string;
  surfaces: ModelSurface<Mesh, Image>[];
  /** 16 column-major numbers a placement. */
  transforms: Float64Array;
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

/** Meshes, materials and images that are used more than once are the same object each time. */
export interface Model<Mesh = ModelMesh, Image = ModelImage> {
  parts: ModelPart<Mesh, Image>[];
  /** In world space, as the cameras are. */
  lights: ModelLight[];
  cameras: ModelCamera[];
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
export function plainMaterial({colors}: Pick<ModelMesh, 'colors'>): ModelMaterial {
  const baseColor = colors ? [1, 1, 1] : [0.6, 0.6, 0.6];
  return {parameters: {baseColor, metallic: 0, roughness: 0.5}, samplers: {}};
}

export function repeatingSampler(image: ModelImage): ModelSampler {
  return {image, wrapMode1: 'repeat', wrapMode2: 'repeat'};
}
