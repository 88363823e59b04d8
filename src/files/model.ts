// What a file says about its meshes and images: how they look and where they stand.

/** A parameter as `newMaterial` or `newSampler` takes it. */
export type PlainParameter = number | boolean | string | readonly number[];

export interface ModelSampler {
  /** An ANARI sampler subtype: `image2D`. */
  subtype: string;
  /** An index into the file's images. */
  image: number;
  parameters?: Record<string, PlainParameter>;
}

export interface ModelMaterial {
  name?: string;
  /** An ANARI material subtype, such as `physicallyBased`. */
  subtype: string;
  parameters?: Record<string, PlainParameter | ModelSampler>;
}

export interface ModelSurface {
  name?: string;
  /** An index into the file's meshes. */
  mesh: number;
  /** An index into `materials`. */
  material: number;
  /** Other parameters of the ANARI surface, such as `id`. */
  parameters?: Record<string, PlainParameter>;
}

/** A group of surfaces, placed once or many times. */
export interface ModelInstance {
  name?: string;
  /** Indices into `surfaces`. */
  surfaces: readonly number[];
  /** 16 column-major numbers a placement. */
  transforms: Float64Array;
  /** Other parameters of the ANARI instance, such as `id`. */
  parameters?: Record<string, PlainParameter>;
}

export interface ClusterModel {
  materials: readonly ModelMaterial[];
  surfaces: readonly ModelSurface[];
  instances: readonly ModelInstance[];
  /** Any JSON, such as a copyright notice. */
  extras?: Record<string, unknown>;
}

export function isModelSampler(value: PlainParameter | ModelSampler): value is ModelSampler {
  return typeof value === 'object' && 'image' in value;
}

/** Fills in what is unset: a matte material, a surface a mesh, and one placement of them all. */
export function completeModel(model: Partial<ClusterModel>, meshCount: number): ClusterModel {
  const {
    materials = [{subtype: 'matte'}],
    surfaces = Array.from({length: meshCount}, (_, mesh) => ({mesh, material: 0})),
    instances = [
      {
        surfaces: surfaces.map((_, index) => index),
        transforms: Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
      }
    ],
    extras
  } = model;
  return {materials, surfaces, instances, extras};
}

export function imagesOf({parameters = {}}: ModelMaterial): number[] {
  return Object.values(parameters)
    .filter(isModelSampler)
    .map(({image}) => image);
}

export function checkPlacements(instance: number, transforms: Float64Array): void {
  if (transforms.length % 16 === 0 && transforms.every(Number.isFinite)) return;
  throw new Error(`Instance ${instance} must have 16 finite numbers a placement.`);
}

/** Throws unless all indices lead somewhere and all placements are whole and finite. */
export function checkModel(model: ClusterModel, meshCount: number, imageCount: number): void {
  const check = (owner: string, kind: string, index: number, count: number) => {
    if (Number.isInteger(index) && index >= 0 && index < count) return;
    throw new Error(`${owner} refers to ${kind} ${index}, but there are ${count}.`);
  };
  for (const [index, material] of model.materials.entries()) {
    for (const image of imagesOf(material)) check(`Material ${index}`, 'image', image, imageCount);
  }
  for (const [index, {mesh, material}] of model.surfaces.entries()) {
    check(`Surface ${index}`, 'mesh', mesh, meshCount);
    check(`Surface ${index}`, 'material', material, model.materials.length);
  }
  for (const [index, {surfaces, transforms}] of model.instances.entries()) {
    for (const surface of surfaces) {
      check(`Instance ${index}`, 'surface', surface, model.surfaces.length);
    }
    checkPlacements(index, transforms);
  }
}

/** Each item's index among those that are kept, or -1. */
function renumber(isKept: readonly boolean[]): number[] {
  let count = 0;
  return isKept.map(kept => (kept ? count++ : -1));
}

/** The model without some meshes and their surfaces. */
export function keepMeshes(model: ClusterModel, isKept: readonly boolean[]): ClusterModel {
  const meshIndices = renumber(isKept);
  const surfaceIndices = renumber(model.surfaces.map(({mesh}) => isKept[mesh]));
  return {
    ...model,
    surfaces: model.surfaces
      .filter(({mesh}) => isKept[mesh])
      .map(surface => ({...surface, mesh: meshIndices[surface.mesh]})),
    instances: model.instances.map(instance => ({
      ...instance,
      surfaces: instance.surfaces.map(index => surfaceIndices[index]).filter(index => index >= 0)
    }))
  };
}
