import type {Document, Mesh, Node} from '@gltf-transform/core';
import type {Light} from '@gltf-transform/extensions';
import {Matrix4} from '@math.gl/core';
import type {Input} from '../input/byte-reader.ts';
import type {ModelFile} from '../input/model-file.ts';
import {memoize} from '../memoize.ts';
import {NumberList} from '../meshes/number-list.ts';
import {type Model, type ModelSurface, plainMaterial, type Warn} from '../model.ts';
import {readDocument} from './document.ts';
import {materialReader} from './materials.ts';
import {convertCamera, convertLight, placementsOf, visibleNodes} from './nodes.ts';
import {jointMatrices, type Pose} from './pose.ts';
import {primitiveReader} from './primitives.ts';

interface GrowingPart {
  name: string;
  surfaces: ModelSurface[];
  transforms: NumberList<Float64Array>;
}

/** Gathers the placements of each mesh, so that one used many times is one part. */
function partCollector(warn: Warn) {
  const readPrimitive = primitiveReader(warn);
  const readMaterial = materialReader(warn);
  const parts: GrowingPart[] = [];

  const addPart = (source: Mesh, pose: Pose, node: Node): GrowingPart => {
    const surfaces = source.listPrimitives().flatMap(primitive => {
      const mesh = readPrimitive(primitive, pose);
      const material = primitive.getMaterial();
      return mesh
        ? [{mesh, material: material ? readMaterial(material) : plainMaterial(mesh)}]
        : [];
    });
    const name = source.getName() || node.getName() || `mesh ${parts.length}`;
    const part = {name, surfaces, transforms: new NumberList(Float64Array)};
    if (surfaces.length > 0) parts.push(part);
    return part;
  };

  const partsByWeights = memoize((_: Mesh) => new Map<string, GrowingPart>());
  const place = (node: Node, mesh: Mesh, worldFromNode: Matrix4) => {
    const weights = node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights();
    const skin = node.getSkin();
    const joints = skin ? jointMatrices(skin) : undefined;
    const shared = joints ? new Map<string, GrowingPart>() : partsByWeights(mesh);
    const part = shared.get(weights.join()) ?? addPart(mesh, {weights, joints}, node);
    shared.set(weights.join(), part);
    // Joints alone place a skinned mesh.
    for (const matrix of placementsOf(node, joints ? new Matrix4() : worldFromNode)) {
      for (const element of matrix) part.transforms.push(element);
    }
  };
  const finish = () => parts.map(part => ({...part, transforms: part.transforms.finish()}));
  return {place, finish};
}

function convertDocument(document: Document, warn: Warn): Model {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const roots = scene?.listChildren() ?? root.listNodes().filter(node => !node.getParentNode());
  if (root.listAnimations().length > 0) warn('its animations are not played');

  const parts = partCollector(warn);
  const {lights, cameras}: Omit<Model, 'parts'> = {lights: [], cameras: []};
  for (const [node, matrix] of visibleNodes(roots)) {
    const mesh = node.getMesh();
    const camera = node.getCamera();
    const light = node.getExtension<Light>('KHR_lights_punctual');
    if (mesh) parts.place(node, mesh, matrix);
    if (camera) cameras.push(convertCamera(camera, node.getName() || camera.getName(), matrix));
    if (light) lights.push(convertLight(light, node.getName() || light.getName(), matrix));
  }
  return {parts: parts.finish(), lights, cameras};
}

/** Reads the default scene of a glTF 2 file, text or binary. */
export async function readGltf({reader}: Input, file: ModelFile, warn: Warn): Promise<Model> {
  const bytes = await reader.peek(Number.POSITIVE_INFINITY);
  try {
    return convertDocument(await readDocument(bytes, file, warn), warn);
  } catch (error) {
    // The library does not validate, so a reference to nothing shows as a fault in its code.
    if (!(error instanceof TypeError || error instanceof SyntaxError)) throw error;
    throw new Error(`it is not valid glTF (${error.message})`, {cause: error});
  }
}
