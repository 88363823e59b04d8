import type {
  ANARICamera,
  ANARIDevice,
  ANARIInstance,
  ANARILight,
  ANARIWorld,
  Bounds
} from 'lumanari';
import {type Join, joinMeshes} from './join/index.ts';
import type {AnyModel} from './model.ts';
import {createLightsAndCameras, SceneObjects} from './scene-objects.ts';

export interface Scene {
  /** Holds the instances and the lights. */
  world: ANARIWorld;
  /** One for each distinct part, with all of its placements. */
  instances: ANARIInstance[];
  /** The file's own, which may be none. */
  lights: ANARILight[];
  cameras: ANARICamera[];
  /** Of the whole model. Null if there is nothing to draw. */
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
  const {lights, cameras} = createLightsAndCameras(anari, model);
  const world = anari.newWorld({instance: instances, light: lights});
  return {world, instances, lights, cameras, bounds: world.bounds, complete: Promise.resolve()};
}
