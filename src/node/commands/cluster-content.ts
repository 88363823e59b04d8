// Turns a model into what a `.clusters` file holds, letting go of each mesh and image on the way.

import {pMapIterable} from 'p-map';
import {
  type ClusterContent,
  type ClusterMesh,
  type ModelMaterial as FileMaterial,
  type ModelSurface as FileSurface,
  type PlainParameter,
  type SourceMesh,
  tileImage
} from '../../clusters.ts';
import {SMALL_IMAGE_TEXELS} from '../../files/encode-image.ts';
import type {Status} from '../../index.ts';
import {decodeOrReport, decodeTexels, isColorMap} from '../../scene/images.ts';
import type {Model, ModelImage, ModelMaterial, ModelMesh} from '../../scene/index.ts';
import {openAtlas} from '../../scene/join/atlas-image.ts';
import type {ModelAtlas} from '../../scene/join/atlas-layout.ts';
import {memoize} from '../../scene/memoize.ts';

export interface ContentOptions {
  build(mesh: SourceMesh): Promise<ClusterMesh>;
  report(status: Status): void;
}

/** Enough that small meshes, which are built in batches, keep all workers busy. */
const MESHES_AT_ONCE = 1024;

type Image = ModelImage | ModelAtlas;

/** An image in one encoding, and how to give it to the materials that use it. */
interface ImageUse {
  image: Image;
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
    indexInto(uses, (image: Image) => ({image, srgb, users: []}))
  );
  return (material: ModelMaterial<Image>): FileMaterial => {
    const {name, ...constants} = material.parameters;
    const parameters: FileMaterial['parameters'] = plain(constants);
    for (const [parameter, {image, ...settings}] of Object.entries(material.samplers)) {
      const sampler = {subtype: 'image2D', parameters: plain(settings)};
      uses[indexOfUse(isColorMap(parameter))(image)].users.push(index => {
        parameters[parameter] = {...sampler, image: index};
      });
    }
    return {name, subtype: material.subtype ?? 'physicallyBased', parameters};
  };
}

async function tilesOf({image, srgb}: ImageUse, report: ContentOptions['report']) {
  if ('cells' in image) {
    const lossless = image.mostTexels <= SMALL_IMAGE_TEXELS || undefined;
    return {...(await openAtlas(image, {report, keepsCells: false})), lossless};
  }
  const decoded = await decodeOrReport(image, decodeTexels, report);
  return decoded && tileImage({...decoded, texels: decoded.data, srgb});
}

async function* tiledImages(uses: ImageUse[], report: ContentOptions['report']) {
  let count = 0;
  for (const use of drain(uses)) {
    const tiles = await tilesOf(use, report);
    if (!tiles) continue;
    for (const give of use.users) give(count);
    count++;
    yield tiles;
  }
}

function describe({parts, lights, cameras}: Model<ModelMesh, Image>) {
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
      ({mesh, material, parameters}) =>
        surfaces.push({
          mesh: meshIndex(mesh),
          material: materialIndex(material),
          parameters: parameters && plain(parameters)
        }) - 1
    )
  }));
  return {meshes, uses, model: {materials, surfaces, instances, extras: {lights, cameras}}};
}

/** Takes the model apart: its `parts` are empty afterwards. */
export function clusterContent(source: Model<ModelMesh, Image>, {build, report}: ContentOptions) {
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
