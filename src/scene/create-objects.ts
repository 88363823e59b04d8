import type {
  ANARICamera,
  ANARIDevice,
  ANARIGeometry,
  ANARIInstance,
  ANARILight,
  ANARIWorld,
  Bounds,
  SamplerParameters
} from 'lumanari';
import {memoize} from './memoize.ts';
import type {Model, ModelMaterial, ModelPart} from './model.ts';

export interface Scene {
  /** Holds the instances and the lights. */
  world: ANARIWorld;
  /** One for each distinct part, with all of its placements. */
  instances: ANARIInstance[];
  /** The file's own, which may be none. */
  lights: ANARILight[];
  cameras: ANARICamera[];
  /** Null if there is nothing to draw. */
  bounds: Bounds | null;
}

/** How one kind of model's meshes and images become what a device takes. */
export interface Converters<Mesh, Image> {
  geometryOf(mesh: Mesh, name: string): ANARIGeometry;
  /** Undefined for an image that is left out. */
  imageOf(image: Image): SamplerParameters['image'];
}

export function createObjects<Mesh, Image>(
  anari: ANARIDevice,
  model: Model<Mesh, Image>,
  {geometryOf, imageOf}: Converters<Mesh, Image>
): Scene {
  const materialOf = memoize(({parameters, samplers}: ModelMaterial<Image>) => {
    const maps = Object.entries(samplers).flatMap(([name, sampler]) => {
      const image = imageOf(sampler.image);
      return image ? [[name, anari.newSampler('image2D', {...sampler, image})]] : [];
    });
    return anari.newMaterial('physicallyBased', {...parameters, ...Object.fromEntries(maps)});
  });
  const geometries = new Map<Mesh, ANARIGeometry>();
  const instanceOf = ({name, surfaces, transforms}: ModelPart<Mesh, Image>) => {
    const surface = surfaces.map(({mesh, material}) => {
      const geometry = geometries.get(mesh) ?? geometryOf(mesh, name);
      geometries.set(mesh, geometry);
      return anari.newSurface({geometry, material: materialOf(material)});
    });
    return anari.newInstance({name, group: anari.newGroup({surface}), transform: transforms});
  };

  const instances = model.parts.map(instanceOf);
  const lights = model.lights.map(({subtype, parameters}) => anari.newLight(subtype, parameters));
  const cameras = model.cameras.map(({subtype, parameters}) =>
    anari.newCamera(subtype, parameters)
  );
  const world = anari.newWorld({instance: instances, light: lights});
  return {world, instances, lights, cameras, bounds: world.bounds};
}
