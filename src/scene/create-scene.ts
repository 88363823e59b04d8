import type {
  ANARICamera,
  ANARIDevice,
  ANARIGeometry,
  ANARIInstance,
  ANARILight,
  ANARIMaterial,
  ANARIWorld,
  Bounds,
  SamplerParameters
} from 'lumanari';
import type {StreamedMesh, TiledImage} from 'lumanari/clusters';
import {messageOf} from './errors.ts';
import {decodeOrReport} from './images.ts';
import {memoize} from './memoize.ts';
import type {AnyModel, ModelImage, ModelMaterial, ModelMesh} from './model.ts';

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

type AnyImage = ModelImage | TiledImage;

async function createImage(
  anari: ANARIDevice,
  image: AnyImage
): Promise<SamplerParameters['image']> {
  if ('readTile' in image) return image;
  const decoded = await decodeOrReport(image, status => anari.report(status));
  if (!decoded || !('data' in decoded)) return decoded;
  const {data, width, height} = decoded;
  return anari.newArray({name: image.name, data, dimensions: [width, height]});
}

async function createMaterials(anari: ANARIDevice, {parts}: AnyModel) {
  const imageOf = memoize((image: AnyImage) => createImage(anari, image));
  const materials = new Map<ModelMaterial<AnyImage>, ANARIMaterial>();
  const create = async (material: ModelMaterial<AnyImage>) => {
    const {subtype = 'physicallyBased', samplers} = material;
    const parameters: Record<string, unknown> = {...material.parameters};
    for (const [name, sampler] of Object.entries(samplers)) {
      const image = await imageOf(sampler.image);
      if (image) parameters[name] = anari.newSampler('image2D', {...sampler, image});
    }
    materials.set(material, anari.newMaterial(subtype, parameters));
  };
  const distinct = new Set(parts.flatMap(({surfaces}) => surfaces.map(({material}) => material)));
  await Promise.all(Array.from(distinct, create));
  return materials;
}

function createGeometry(anari: ANARIDevice, mesh: ModelMesh | StreamedMesh, name: string) {
  if ('readPage' in mesh) return anari.newGeometry('clusters', {name, source: mesh});
  return anari.newGeometry('triangle', {
    name,
    'vertex.position': mesh.positions,
    'vertex.normal': mesh.normals,
    'vertex.tangent': mesh.tangents,
    'vertex.attribute0': mesh.uv0,
    'vertex.attribute1': mesh.uv1,
    'vertex.color': mesh.colors,
    'primitive.index': mesh.indices
  });
}

/** A faulty light or camera is no reason to refuse a model. */
function createValid<Item, Made>(anari: ANARIDevice, items: Item[], create: (item: Item) => Made) {
  return items.flatMap(item => {
    try {
      return [create(item)];
    } catch (error) {
      anari.report({severity: 'warning', message: `${messageOf(error)} It is left out.`});
      return [];
    }
  });
}

/** Makes the objects of what `readModel` or `openModel` gave, or of a description of your own. */
export async function createScene(anari: ANARIDevice, model: AnyModel): Promise<Scene> {
  const materials = await createMaterials(anari, model);
  const geometries = new Map<ModelMesh | StreamedMesh, ANARIGeometry>();
  const instances = model.parts.map(({name, surfaces, transforms, parameters}) => {
    const surface = surfaces.map(({mesh, material, parameters}) => {
      const geometry = geometries.get(mesh) ?? createGeometry(anari, mesh, name);
      geometries.set(mesh, geometry);
      return anari.newSurface({...parameters, geometry, material: materials.get(material)});
    });
    const group = anari.newGroup({surface});
    return anari.newInstance({...parameters, name, group, transform: transforms});
  });
  const lights = createValid(anari, model.lights, light =>
    anari.newLight(light.subtype, light.parameters)
  );
  const cameras = createValid(anari, model.cameras, camera =>
    anari.newCamera(camera.subtype, camera.parameters)
  );
  const world = anari.newWorld({instance: instances, light: lights});
  return {world, instances, lights, cameras, bounds: world.bounds};
}
