// Turns a model into what a `.clusters` file holds, letting go of each mesh and image on the way.

import {pMapIterable} from 'p-map';
import type {Texels} from '#platform/images';
import {
  type ClusterContent,
  type ClusterMesh,
  type ModelMaterial as FileMaterial,
  type ModelSurface as FileSurface,
  type PlainParameter,
  type SourceMesh,
  type TiledImage,
  tileImage
} from '../../clusters.ts';
import type {Status} from '../../index.ts';
import {decodeOrReport} from '../../scene/images.ts';
import type {Model, ModelImage, ModelMaterial, ModelMesh} from '../../scene/index.ts';
import {memoize} from '../../scene/memoize.ts';

export interface ContentOptions {
  build(mesh: SourceMesh): Promise<ClusterMesh>;
  report(status: Status): void;
}

/** Enough that small meshes, which are built in batches, keep all workers busy. */
const MESHES_AT_ONCE = 1024;

const COLOR_MAPS = ['baseColorTexture', 'emissiveTexture', 'specularColorTexture'];

/** An image in one encoding, and how to give it to the materials that use it. */
interface ImageUse {
  image: ModelImage;
  srgb: boolean;
  users: ((index: number) => void)[];
}

function plain(parameters: object): Record<string, PlainParameter> {
  return Object.fromEntries(Object.entries(parameters).filter(([, value]) => value !== undefined));
}

function* drain<Item>(items: Item[]): Generator<Item> {
  items.reverse();
  while (items.length > 0) yield items.pop() as Item;
}

/** Gives each distinct item the index of its conversion in `list`. */
function indexInto<Item, Converted>(list: Converted[], convert: (item: Item) => Converted) {
  return memoize((item: Item) => list.push(convert(item)) - 1);
}

/** Samplers are added when their image has been decoded, so a damaged one is simply left out. */
function materialConverter(uses: ImageUse[]) {
  const indexOfUse = memoize((srgb: boolean) =>
    indexInto(uses, (image: ModelImage) => ({image, srgb, users: []}))
  );
  return (material: ModelMaterial): FileMaterial => {
    const {name, ...constants} = material.parameters;
    const parameters: FileMaterial['parameters'] = plain(constants);
    for (const [parameter, {image, ...settings}] of Object.entries(material.samplers)) {
      const sampler = {subtype: 'image2D', parameters: plain(settings)};
      uses[indexOfUse(COLOR_MAPS.includes(parameter))(image)].users.push(index => {
        parameters[parameter] = {...sampler, image: index};
      });
    }
    return {name, subtype: material.subtype ?? 'physicallyBased', parameters};
  };
}

async function* tiledImages(
  uses: ImageUse[],
  report: ContentOptions['report']
): AsyncGenerator<TiledImage> {
  let count = 0;
  for (const {image, srgb, users} of drain(uses)) {
    const decoded = (await decodeOrReport(image, report)) as Texels | undefined;
    if (!decoded) continue;
    for (const use of users) use(count);
    count++;
    yield tileImage({...decoded, texels: decoded.data, srgb});
  }
}

function describe({parts, lights, cameras}: Model) {
  const meshes: ModelMesh[] = [];
  const uses: ImageUse[] = [];
  const materials: FileMaterial[] = [];
  const surfaces: FileSurface[] = [];
  const meshIndex = indexInto(meshes, (mesh: ModelMesh) => mesh);
  const materialIndex = indexInto(materials, materialConverter(uses));
  const instances = parts.map(part => ({
    name: part.name,
    transforms: part.transforms,
    surfaces: part.surfaces.map(
      ({mesh, material}) =>
        surfaces.push({mesh: meshIndex(mesh), material: materialIndex(material)}) - 1
    )
  }));
  return {meshes, uses, model: {materials, surfaces, instances, extras: {lights, cameras}}};
}

/** Takes the model apart: its `parts` are empty afterwards. */
export function clusterContent(source: Model, {build, report}: ContentOptions) {
  const {meshes, uses, model} = describe(source);
  source.parts = [];
  const counts = {
    meshCount: meshes.length,
    sourceTriangleCount: meshes.reduce((sum, {indices}) => sum + indices.length / 3, 0),
    imageCount: uses.length
  };
  const content: ClusterContent = {
    ...model,
    meshes: pMapIterable(drain(meshes), build, {concurrency: MESHES_AT_ONCE}),
    images: tiledImages(uses, report)
  };
  return {content, ...counts};
}
