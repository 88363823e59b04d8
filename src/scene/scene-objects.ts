import type {
  ANARIDevice,
  ANARIGeometry,
  ANARIMaterial,
  ANARISurface,
  SamplerParameters
} from 'lumanari';
import type {StreamedMesh, TiledImage} from 'lumanari/clusters';
import {messageOf} from './errors.ts';
import {decodeImage, decodeOrReport} from './images.ts';
import {openAtlas} from './join/atlas-image.ts';
import type {ModelAtlas} from './join/atlas-layout.ts';
import {memoize} from './memoize.ts';
import type {DeformableMesh, Model, ModelImage, ModelMaterial, ModelPart} from './model.ts';
import {NamedObjects} from './named-objects.ts';

type AnyMesh = DeformableMesh | StreamedMesh;
type AnyImage = ModelImage | TiledImage | ModelAtlas;
export type AnyPart = ModelPart<AnyMesh, AnyImage>;

export async function createImage(
  anari: ANARIDevice,
  image: AnyImage
): Promise<SamplerParameters['image']> {
  const report = anari.report.bind(anari);
  if ('readTile' in image) return image;
  if ('cells' in image) return openAtlas(image, {report, keepsCells: true});
  const decoded = await decodeOrReport(image, decodeImage, report);
  if (!decoded || !('data' in decoded)) return decoded;
  const {data, width, height} = decoded;
  return anari.newArray({name: image.name, data, dimensions: [width, height]});
}

function createGeometry(anari: ANARIDevice, mesh: AnyMesh, name: string) {
  if ('readPage' in mesh) return anari.newGeometry('clusters', {name, source: mesh});
  return anari.newGeometry('triangle', {
    name,
    'vertex.position': mesh.positions,
    'vertex.normal': mesh.normals,
    'vertex.tangent': mesh.tangents,
    'vertex.attribute0': mesh.uv0,
    'vertex.attribute1': mesh.uv1,
    'vertex.color': mesh.colors,
    'vertex.joint': mesh.joints,
    'vertex.weight': mesh.weights,
    morphTargets: mesh.morphTargets,
    morphWeights: mesh.morphWeights,
    'primitive.index': mesh.indices
  });
}

/** A faulty light or camera is no reason to refuse a model. */
function createValid<Item, Made>(anari: ANARIDevice, items: Item[], create: (item: Item) => Made) {
  const made = new Map<Item, Made>();
  for (const item of items) {
    try {
      made.set(item, create(item));
    } catch (error) {
      anari.report({severity: 'warning', message: `${messageOf(error)} It is left out.`});
    }
  }
  return made;
}

/** Makes the objects of a model's parts, each once. */
export class SceneObjects {
  readonly named = new NamedObjects();
  readonly #anari: ANARIDevice;
  readonly #imageOf: (image: AnyImage) => Promise<SamplerParameters['image']>;
  readonly #materials = new Map<ModelMaterial<AnyImage>, ANARIMaterial>();
  readonly #geometries = new Map<AnyMesh, ANARIGeometry>();
  readonly #surfaces = new Map<AnyPart['surfaces'][number], ANARISurface>();

  constructor(anari: ANARIDevice) {
    this.#anari = anari;
    this.#imageOf = memoize(image => createImage(anari, image));
  }

  /** Must come before the parts' surfaces are asked for. */
  async createMaterials(parts: readonly AnyPart[]): Promise<void> {
    const surfaces = parts.flatMap(part => part.surfaces);
    const distinct = new Set(
      surfaces.flatMap(({material, variants = {}}) => [material, ...Object.values(variants)])
    );
    const missing = [...distinct].filter(material => !this.#materials.has(material));
    await Promise.all(missing.map(material => this.#createMaterial(material)));
  }

  materialOf(material: ModelMaterial<AnyImage>): ANARIMaterial {
    return this.#materials.get(material) as ANARIMaterial;
  }

  surfaceOf(surface: AnyPart['surfaces'][number], {name}: AnyPart): ANARISurface {
    const known = this.#surfaces.get(surface);
    if (known) return known;
    const {mesh, jointMatrices} = surface.rig ?? {mesh: surface.mesh};
    const made = this.#anari.newSurface({
      skin: jointMatrices && {jointMatrices},
      ...surface.parameters,
      geometry: this.#geometryOf(mesh, name),
      material: this.materialOf(surface.material)
    });
    this.#surfaces.set(surface, made);
    this.named.add(surface.parameters?.name ?? name, made);
    return made;
  }

  /** With a new group. */
  instanceParametersOf(part: AnyPart) {
    const {name, surfaces, transforms, parameters} = part;
    const group = this.#anari.newGroup({surface: surfaces.map(each => this.surfaceOf(each, part))});
    return {...parameters, name, group, transform: transforms};
  }

  /** By the descriptions that they were made of. */
  createLightsAndCameras(model: Pick<Model, 'lights' | 'cameras'>) {
    const anari = this.#anari;
    const lights = createValid(anari, model.lights, light =>
      anari.newLight(light.subtype, light.parameters)
    );
    const cameras = createValid(anari, model.cameras, camera =>
      anari.newCamera(camera.subtype, camera.parameters)
    );
    for (const light of lights.values()) this.named.add(light.getParameter('name'), light);
    for (const camera of cameras.values()) this.named.add(camera.getParameter('name'), camera);
    return {lights, cameras};
  }

  #geometryOf(mesh: AnyMesh, name: string): ANARIGeometry {
    const known = this.#geometries.get(mesh);
    if (known) return known;
    const geometry = createGeometry(this.#anari, mesh, name);
    this.#geometries.set(mesh, geometry);
    this.named.add(name, geometry);
    return geometry;
  }

  async #createMaterial(material: ModelMaterial<AnyImage>): Promise<void> {
    const {subtype = 'physicallyBased', samplers} = material;
    const parameters: Record<string, unknown> = {...material.parameters};
    for (const [name, sampler] of Object.entries(samplers)) {
      const image = await this.#imageOf(sampler.image);
      if (image) parameters[name] = this.#anari.newSampler('image2D', {...sampler, image});
    }
    const made = this.#anari.newMaterial(subtype, parameters);
    this.#materials.set(material, made);
    this.named.add(material.parameters.name, made);
  }
}
