import type {ANARIDevice, SamplerParameters, Status} from 'lumanari';
import {decodeImage} from '#platform/images';
import {createObjects, type Scene} from './create-objects.ts';
import type {AccessOptions, ModelSource} from './input/model-file.ts';
import {missingTextureMessage} from './input/named-files.ts';
import {type Model, type ModelImage, type ModelMesh, samplersOf} from './model.ts';
import {readModel, warningsAbout} from './read-model.ts';

export type LoadOptions = AccessOptions;

async function imageParameter(anari: ANARIDevice, {name, bytes}: ModelImage) {
  try {
    const image = await decodeImage(bytes);
    if (!('data' in image)) return image;
    return anari.newArray({name, data: image.data, dimensions: [image.width, image.height]});
  } catch (error) {
    const warn = warningsAbout({name: 'A model'}, status => anari.report(status));
    warn(missingTextureMessage(name, error));
    return undefined;
  }
}

function triangleGeometry(anari: ANARIDevice, mesh: ModelMesh, name: string) {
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

/** Makes the objects of what `readModel` gave. An image that cannot be decoded is reported. */
export async function createScene(anari: ANARIDevice, model: Model): Promise<Scene> {
  const images = new Map<ModelImage, SamplerParameters['image']>();
  const distinct = new Set(samplersOf(model).map(([, {image}]) => image));
  await Promise.all(
    Array.from(distinct, async image => images.set(image, await imageParameter(anari, image)))
  );
  return createObjects(anari, model, {
    geometryOf: (mesh, name) => triangleGeometry(anari, mesh, name),
    imageOf: image => images.get(image)
  });
}

/**
 * Loads a PLY, OBJ, glTF or GLB file. What is missing or skipped goes to the device's `onStatus`.
 *
 * @example
 * const {world, cameras, bounds} = await loadScene(anari, 'models/helmet.glb');
 * const camera = cameras[0] ?? anari.newCamera('perspective', frameBounds(bounds));
 */
export async function loadScene(
  anari: ANARIDevice,
  source: ModelSource,
  options: LoadOptions = {}
): Promise<Scene> {
  const onStatus = (status: Status) => anari.report(status);
  return createScene(anari, await readModel(source, {...options, onStatus}));
}
