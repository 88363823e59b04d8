import type {Document} from '@gltf-transform/core';
import type {Light, Variant} from '@gltf-transform/extensions';
import {movingNodes, NodePoses} from '../animation/node-poses.ts';
import {messageOf} from '../errors.ts';
import {type Input, readRest} from '../input/byte-reader.ts';
import type {ModelFile} from '../input/model-file.ts';
import type {Model, ModelNode, Warn} from '../model.ts';
import {readClips} from './clips.ts';
import {readDocument} from './document.ts';
import {convertCamera, convertLight, readNodes, visibleNodes} from './nodes.ts';
import {partCollector} from './parts.ts';

/** Each gets a name of its own, by which surfaces can refer to it. */
function nameVariants(document: Document): string[] {
  const extension = document
    .getRoot()
    .listExtensionsUsed()
    .find(({extensionName}) => extensionName === 'KHR_materials_variants');
  const variants =
    extension?.listProperties().filter(each => each.propertyType === 'Variant') ?? [];
  const names: string[] = [];
  for (const [index, variant] of (variants as Variant[]).entries()) {
    const name = variant.getName();
    if (!name || names.includes(name)) variant.setName(`${name || 'variant'} ${index}`);
    names.push(variant.getName());
  }
  return names;
}

function convertDocument(document: Document, warn: Warn): Model {
  const root = document.getRoot();
  const variants = nameVariants(document);
  for (const [index, texture] of root.listTextures().entries()) {
    texture.setName(texture.getName() || `image ${index}`);
  }
  const converted = readNodes(root);
  const nodes = [...converted.values()];
  const clips = readClips(root, converted, warn);
  const poses = new NodePoses(nodes);
  const weighted = clips.flatMap(clip => clip.channels).filter(({path}) => path === 'weights');
  const morphing = new Set(weighted.map(({node}) => node));
  const parts = partCollector({poses, moving: movingNodes({nodes, clips}), morphing}, warn);

  const {lights, cameras}: Pick<Model, 'lights' | 'cameras'> = {lights: [], cameras: []};
  for (const source of visibleNodes(root)) {
    const node = converted.get(source) as ModelNode;
    const mesh = source.getMesh();
    const camera = source.getCamera();
    const light = source.getExtension<Light>('KHR_lights_punctual');
    if (mesh) parts.place(mesh, source, node);
    if (camera) {
      node.camera = convertCamera(camera, node.name || camera.getName(), poses.viewOf(node));
      cameras.push(node.camera);
    }
    if (light) {
      node.light = convertLight(light, node.name || light.getName(), poses.viewOf(node));
      lights.push(node.light);
    }
  }
  return {parts: parts.finish(), lights, cameras, nodes, clips, variants};
}

/** Reads the default scene of a glTF 2 file, text or binary. */
export async function readGltf(input: Input, file: ModelFile, warn: Warn): Promise<Model> {
  const bytes = await readRest(input);
  try {
    return convertDocument(await readDocument(bytes, file, warn), warn);
  } catch (error) {
    // The library does not validate, so a reference to nothing shows as a fault in its code.
    if (![TypeError, SyntaxError, RangeError].some(Type => error instanceof Type)) throw error;
    throw new Error(`it is not valid glTF (${messageOf(error)})`, {cause: error});
  }
}
