import type {
  ANARICamera,
  ANARIDevice,
  ANARIInstance,
  ANARILight,
  ANARIRenderer,
  ANARIWorld,
  Bounds
} from 'lumanari';
import type {Clip} from './animation/clip.ts';
import {type Join, joinMeshes} from './join/index.ts';
import type {AnyModel} from './model.ts';
import type {NamedObjects} from './named-objects.ts';
import {SceneObjects} from './scene-objects.ts';

/** One of a model's sets of materials, such as a colour in which a product is sold. */
export interface Variant {
  name: string;
  /** Gives each surface its material in this variant, or its default where it has none. */
  apply(): void;
  /** Gives all surfaces their default materials. */
  reset(): void;
}

export interface Scene {
  /** Holds the instances and the lights. */
  world: ANARIWorld;
  /** One for each distinct part, with all of its placements. */
  instances: ANARIInstance[];
  /** The file's own, which may be none. */
  lights: ANARILight[];
  cameras: ANARICamera[];
  clips: Clip[];
  variants: Variant[];
  objects: NamedObjects;
  /** Only a JSON scene may name one. */
  renderer?: ANARIRenderer;
  /** Of the whole model, as it stands before any clip plays. Null if there is nothing to draw. */
  bounds: Bounds | null;
  /**
   * Resolves when every instance has its name, surfaces and placements. Only a `.clusters` file
   * with thousands of objects is not so at once.
   */
  complete: Promise<void>;
}

export interface SceneOptions {
  /**
   * Meshes that share a border become one surface, so that it cannot open, if their materials
   * differ only in `images` (the default), or in `colors` as well. `none` keeps them all apart.
   */
  join?: Join;
}

/** Makes the objects of what `readModel` or `openModel` gave, or of a description of your own. */
export async function createScene(
  anari: ANARIDevice,
  model: AnyModel,
  {join = 'images'}: SceneOptions = {}
): Promise<Scene> {
  const {parts} = await joinMeshes(model, join);
  const objects = new SceneObjects(anari);
  await objects.createMaterials(parts);
  const instances = parts.map(part => anari.newInstance(objects.instanceParametersOf(part)));
  for (const [index, part] of parts.entries()) objects.named.add(part.name, instances[index]);
  const {lights, cameras} = objects.createLightsAndCameras(model);
  const world = anari.newWorld({instance: instances, light: lights});
  return {
    world,
    instances,
    lights,
    cameras,
    clips: [],
    variants: [],
    objects: objects.named,
    bounds: world.bounds,
    complete: Promise.resolve()
  };
}
