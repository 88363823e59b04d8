import type {MaterialSubtype} from 'lumanari';
import {isModelSampler, openClusters, type StreamedMesh, type TiledImage} from 'lumanari/clusters';
import type {AccessOptions, ModelFile} from './input/model-file.ts';
import type {Model, ModelMaterial} from './model.ts';

/** A file keeps its lights and cameras in `extras`, as a model describes them. */
function listIn<Item>(extra: unknown): Item[] {
  return Array.isArray(extra) ? extra : [];
}

export async function openClusterModel(
  {location, name}: ModelFile,
  {files = [], signal}: AccessOptions
): Promise<Model<StreamedMesh, TiledImage>> {
  const laterParts = [...files].filter(part => part.name.startsWith(`${name}.`));
  const file = await openClusters([location, ...laterParts], {signal});
  const materials = file.materials.map(({name, subtype, parameters = {}}) => {
    const constants = Object.entries(parameters).filter(([, value]) => !isModelSampler(value));
    const samplers = Object.entries(parameters).flatMap(([parameter, value]) =>
      isModelSampler(value)
        ? [[parameter, {...value.parameters, image: file.images[value.image]}]]
        : []
    );
    return {
      subtype: subtype as MaterialSubtype,
      parameters: {name, ...Object.fromEntries(constants)},
      samplers: Object.fromEntries(samplers)
    } satisfies ModelMaterial<TiledImage>;
  });
  const surfaces = file.surfaces.map(({name, mesh, material, parameters}) => ({
    mesh: file.meshes[mesh],
    material: materials[material],
    parameters: {name, ...parameters}
  }));
  const parts = file.instances.map((instance, index) => ({
    ...instance,
    name: instance.name ?? `part ${index}`,
    surfaces: instance.surfaces.map(surface => surfaces[surface])
  }));
  return {parts, lights: listIn(file.extras?.lights), cameras: listIn(file.extras?.cameras)};
}
