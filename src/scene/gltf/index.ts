import {movingNodes, NodePoses} from '../animation/node-poses.ts';
import {messageOf} from '../errors.ts';
import {type Input, readRest} from '../input/byte-reader.ts';
import type {ModelFile} from '../input/model-file.ts';
import type {Model, Warn} from '../model.ts';
import {readClips} from './clips.ts';
import {type Document, readDocument} from './document.ts';
import {equip} from './lights-and-cameras.ts';
import {variantNames} from './materials.ts';
import {readHierarchy} from './nodes.ts';
import {readParts} from './parts.ts';

function convertDocument(document: Document): Model {
  const {json} = document;
  const hierarchy = readHierarchy(document);
  const {nodes, parentsFirst, shown} = hierarchy;
  const clips = readClips(document, nodes);
  const poses = new NodePoses(parentsFirst);
  const weighted = clips.flatMap(clip => clip.channels).filter(({path}) => path === 'weights');
  const morphing = new Set(weighted.map(({node}) => node));
  const moving = movingNodes({nodes: parentsFirst, clips});
  const {lights, cameras}: Pick<Model, 'lights' | 'cameras'> = {lights: [], cameras: []};
  for (const index of shown) {
    const node = nodes[index];
    equip(node, json.nodes?.[index] ?? {}, json, poses);
    if (node.camera) cameras.push(node.camera);
    if (node.light) lights.push(node.light);
  }
  const parts = readParts(document, hierarchy, {poses, moving, morphing});
  return {parts, lights, cameras, nodes: parentsFirst, clips, variants: variantNames(json)};
}

/** Reads the default scene of a glTF 2 file, text or binary. */
export async function readGltf(input: Input, file: ModelFile, warn: Warn): Promise<Model> {
  const bytes = await readRest(input);
  try {
    return convertDocument(await readDocument(bytes, file, warn));
  } catch (error) {
    // Only what could go wrong unseen is checked beforehand.
    if (![TypeError, SyntaxError, RangeError].some(Type => error instanceof Type)) throw error;
    throw new Error(`it is not valid glTF (${messageOf(error)})`, {cause: error});
  }
}
