import type {
  ANARICamera,
  ANARIDevice,
  ANARIInstance,
  ANARILight,
  ANARIRenderer,
  ANARIWorld,
  Bounds
} from 'lumanari';
import {raceSignal} from 'race-signal';
import type {Clip} from './animation/clip.ts';
import {modelClips} from './animation/model-clips.ts';
import {movingNodes} from './animation/node-poses.ts';
import {joinMeshes} from './join/index.ts';
import type {Join} from './join/kinds.ts';
import type {AnyModel} from './model.ts';
import type {NamedObjects} from './named-objects.ts';
import {type AnyPart, SceneObjects} from './scene-objects.ts';
import {createVariants, type Variant} from './variants.ts';

export type {Variant};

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
  signal?: AbortSignal;
}

/** Meshes that move or change material by themselves get `parameters`, so that none is joined. */
function keepingApart(model: AnyModel): AnyModel {
  const moving = movingNodes(model);
  const apart = <Item extends {parameters?: object}>(item: Item) => ({parameters: {}, ...item});
  const parts = model.parts.map(part => {
    const surfaces = part.surfaces.map(each => (each.rig || each.variants ? apart(each) : each));
    const moves = part.placements?.some(({node}) => moving.has(node));
    return {...(moves ? apart(part) : part), surfaces};
  });
  return {...model, parts};
}

function createInstance(anari: ANARIDevice, objects: SceneObjects, part: AnyPart): ANARIInstance {
  const instance = anari.newInstance(objects.instanceParametersOf(part));
  const {name, placements = []} = part;
  if (!placements.some(({node}) => node.name === name)) objects.named.add(name, instance);
  for (const {node, first, offsets} of placements) {
    objects.named.add(node.name, instance, offsets ? undefined : first);
  }
  return instance;
}

/** Makes the objects of what `readModel` or `openModel` gave, or of a description of your own. */
export async function createScene(
  anari: ANARIDevice,
  model: AnyModel,
  {join = 'images', signal}: SceneOptions = {}
): Promise<Scene> {
  const objects = new SceneObjects(anari);
  const {parts} = await raceSignal(joinMeshes(keepingApart(model), join), signal);
  await raceSignal(objects.createMaterials(parts), signal);
  const instances = parts.map(part => createInstance(anari, objects, part));
  const made = objects.createLightsAndCameras(model);
  const [lights, cameras] = [[...made.lights.values()], [...made.cameras.values()]];
  const world = anari.newWorld({instance: instances, light: lights});
  const clips = modelClips(model, {
    ...made,
    parts: parts.map((part, index) => ({
      placements: part.placements,
      transforms: part.transforms,
      instance: instances[index],
      rigged: part.surfaces.filter(({rig}) => rig).map(each => objects.surfaceOf(each, part))
    }))
  });
  return {
    world,
    instances,
    lights,
    cameras,
    clips,
    variants: createVariants(model.variants ?? [], parts, objects),
    objects: objects.named,
    bounds: world.bounds,
    complete: Promise.resolve()
  };
}
