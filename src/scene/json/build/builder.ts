// Declares the objects of a description, each after those that it refers to.

import type {
  ANARICamera,
  ANARIDevice,
  ANARIInstance,
  ANARIObject,
  ANARIRenderer,
  ANARIWorld
} from 'lumanari';
import {addressOf, Choreography, camerasOf, Pose, type Times} from '../animation/choreography.ts';
import {motionsOf} from '../animation/motions.ts';
import type {Parameters, Placements} from '../committed.ts';
import {lookUp, type Path, SceneError} from '../errors.ts';
import type {TargetType} from '../format/animation.ts';
import {
  type GeometryEntry,
  type InstanceEntry,
  type LightEntry,
  type SceneDescription,
  type SurfaceEntry,
  type TextureEntry,
  worldListsOf
} from '../format/description.ts';
import type {Entry} from '../format/values.ts';
import type {Resources} from '../resources.ts';
import {attributeNames, type NamedType, SECTIONS, type Tables, tablesOf} from '../tables.ts';
import {Draft, type Member, type MemberType} from './draft.ts';
import {generate} from './generators.ts';
import {PlacedModel} from './placed-model.ts';
import {References} from './references.ts';
import {aimOf, lookupOf, movedLight} from './shorthands.ts';
import {jointMatricesOf, positionOf, starfieldTransforms, transformsOf} from './transforms.ts';

/** An entry, and what it means beyond its plain parameters. */
interface Recipe<Kind extends Entry> {
  type: MemberType;
  id: string;
  entry: Kind;
  path: Path;
  isMoving?: boolean;
  fixedWith?: readonly ANARIObject[];
  complete?(parameters: Parameters, posed: Kind, pose: Pose): Parameters;
}

const ID_KEYS = new Set(['@@id', 'name', 'surface', 'group']);

/** Whether it names no array, node or model, as any string under another key does. */
function isSelfContained(entry: InstanceEntry): boolean {
  for (const key in entry) if (typeof entry[key] === 'string' && !ID_KEYS.has(key)) return false;
  return true;
}

/** The objects of a description. Until its `draft` is committed, no existing object has changed. */
export class Build {
  readonly description: SceneDescription;
  readonly resources: Resources;
  readonly choreography: Choreography;
  readonly draft: Draft;
  readonly world: ANARIWorld;
  readonly cameras: ANARICamera[];
  readonly renderer: ANARIRenderer | undefined;
  readonly models = new Map<string, PlacedModel>();
  /** By the id of an instance or a distribution. One that places a model has several. */
  readonly placements = new Map<string, ANARIInstance[]>();
  readonly #anari: ANARIDevice;
  readonly #tables: Tables;
  readonly #references: References;
  /** By the id of the surface. */
  readonly #groupsAround = new Map<string, ANARIObject>();

  constructor(
    anari: ANARIDevice,
    description: SceneDescription,
    resources: Resources,
    previous: {members: ReadonlyMap<string, Member>; times: Times}
  ) {
    this.description = description;
    this.resources = resources;
    this.#anari = anari;
    this.#tables = tablesOf(anari);
    this.#references = new References(resources.arrays, attributeNames(this.#tables));
    this.choreography = new Choreography(description, this.#tables, this.#references.numbers);
    this.draft = new Draft(anari, previous.members, this.choreography.poseAt(previous.times));

    this.#addLooks();
    this.#addPlacements();
    this.world = this.#addWorld();
    this.cameras = camerasOf(description).map(({id, entry, path}) =>
      this.#add({
        ...{type: 'camera', id, entry, path, isMoving: Boolean(entry.orbit)},
        complete: (parameters, posed, {time}) => ({...parameters, ...aimOf(posed, time)})
      })
    ) as ANARICamera[];
    this.renderer = description.renderer && this.#addRenderer(description.renderer);
    this.#rehearseClips();
  }

  #addLooks(): void {
    const {geometries, textures, materials, surfaces, lights = [], groups} = this.description;
    const each = <Kind>(entries: Record<string, Kind> = {}) => Object.entries(entries);
    for (const [id, entry] of each(geometries)) this.#addGeometry(id, entry);
    for (const [id, entry] of each(textures)) this.#addTexture(id, entry);
    for (const [id, entry] of each(materials)) {
      this.#add({type: 'material', id, entry, path: ['materials', id]});
    }
    for (const [id, entry] of each(surfaces)) this.#addSurface(id, entry);
    for (const [index, entry] of lights.entries()) this.#addLight(entry, ['lights', index]);
    for (const [id, entry] of each(groups)) {
      const path = ['groups', id];
      const lists = this.#contents(entry, path);
      this.#add({type: 'group', id, entry, path, complete: own => ({...own, ...lists})});
    }
  }

  #addPlacements(): void {
    const {models = {}, instances = [], distributions = []} = this.description;
    for (const [id, entry] of Object.entries(models)) {
      const model = lookUp(this.resources.models, 'model', id, []);
      this.models.set(id, new PlacedModel(id, entry, model, this.draft, this.#references));
    }
    for (const [index, entry] of instances.entries()) {
      this.placements.set(entry['@@id'], this.#addInstance(entry, ['instances', index]));
    }
    for (const [index, entry] of distributions.entries()) {
      const {'@@id': id, surface} = entry;
      const path = ['distributions', index];
      if (this.placements.has(id)) {
        throw new SceneError([...path, '@@id'], `another has the id "${id}"`);
      }
      const group = this.#groupAround(surface, path);
      const parametersAt = () => ({name: id, group, transform: starfieldTransforms(entry)});
      this.placements.set(id, [
        this.draft.put(`instance ${id}`, {type: 'instance', path, parametersAt})
      ]);
    }
  }

  #addGeometry(id: string, entry: GeometryEntry): void {
    const path = ['geometries', id];
    const generated = entry.generator && generate(entry.generator);
    const morphTargets = entry.morphTargets?.map((target, index) => {
      const offsets = Object.entries(target).map(([key, numbers]) => [
        key,
        numbers && this.#references.contents(numbers, [...path, 'morphTargets', index, key])
      ]);
      return Object.fromEntries(offsets);
    });
    const source = this.resources.sources.get(entry);
    const complete = (own: Parameters, _: Entry, pose: Pose) => {
      const holder = pose.holderOf('geometry', id);
      const morphWeights = (holder !== undefined && pose.node(holder).weights) || own.morphWeights;
      return {...generated, ...own, source, morphTargets, morphWeights};
    };
    this.#add({type: 'geometry', id, entry, path, complete});
  }

  #addTexture(id: string, entry: TextureEntry): void {
    const image = this.resources.sources.get(entry);
    if (entry.source && !image) {
      this.#references.objectsOf('sampler').set(id, undefined);
      return;
    }
    this.#add({
      ...{
        type: 'sampler',
        id,
        entry: {'@@type': 'image2D' as const, ...entry},
        path: ['textures', id]
      },
      complete: (own, posed) => ({image, ...lookupOf(posed), ...own})
    });
  }

  #addSurface(id: string, entry: SurfaceEntry): void {
    const path = ['surfaces', id];
    const {skin} = entry;
    const read = this.#references.numbers;
    const complete = (own: Parameters, _: Entry, pose: Pose) => ({
      ...own,
      skin: skin && {jointMatrices: jointMatricesOf(skin, pose, read, [...path, 'skin'])}
    });
    this.#add({type: 'surface', id, entry, path, isMoving: Boolean(skin?.joints), complete});
  }

  #addLight(entry: LightEntry, path: Path): void {
    const table = this.#tables('light', entry['@@type']);
    const radiance = this.resources.sources.get(entry);
    const complete = (own: Parameters, posed: LightEntry, pose: Pose) => {
      const locate = (id: string) => positionOf(id, pose, this.#references.numbers, path);
      return {radiance, ...own, ...movedLight(posed, table, pose.time, locate)};
    };
    const isMoving = motionsOf(entry).length > 0;
    this.#add({type: 'light', id: entry['@@id'], entry, path, isMoving, complete});
  }

  #addInstance(entry: InstanceEntry, path: Path): ANARIInstance[] {
    const {'@@id': id, surface, model} = entry;
    if ([entry.group, surface, model].filter(Boolean).length !== 1) {
      throw new SceneError(path, 'it needs just one of "group", "surface" and "model"');
    }
    const group = surface ? this.#groupAround(surface, path) : this.#groupsOf(entry, path);
    const isMoving = motionsOf(entry).length > 0 || entry.parent !== undefined;
    const isFixed =
      !isMoving && !this.choreography.concerns('instance', id) && isSelfContained(entry);
    const recipe: Recipe<InstanceEntry> = {
      type: 'instance',
      id,
      entry,
      path,
      isMoving,
      fixedWith: isFixed ? group : undefined,
      complete: (own, posed, pose) => {
        const transform = transformsOf(posed, pose, this.#references.numbers, path);
        return {group, ...own, transform};
      }
    };
    return model ? this.#placeModel(model, recipe) : [this.#add(recipe) as ANARIInstance];
  }

  #groupsOf({group = []}: InstanceEntry, path: Path): ANARIObject[] {
    const named = this.#references.parameters({group}, this.#tables('instance'), path);
    return named.group as ANARIObject[];
  }

  #placeModel(model: string, recipe: Recipe<InstanceEntry>): ANARIInstance[] {
    const {id, path} = recipe;
    const {parametersAt, isMoving} = this.#declare(recipe);
    let last: {pose: Pose; placements: Placements} | undefined;
    const placementsAt = (pose: Pose) => {
      if (last?.pose === pose) return last.placements;
      last = {pose, placements: this.#anari.newInstance(parametersAt(pose)).state};
      return last.placements;
    };
    const placed = lookUp(this.models, 'model', model, [...path, 'model']);
    return placed.place({id, path, isMoving, placementsAt});
  }

  #addWorld(): ANARIWorld {
    const lists = worldListsOf(this.description);
    const instance: ANARIInstance[] = [];
    for (const [index, id] of lists.instances.entries()) {
      const placed = lookUp(this.placements, 'instance', id, ['world', 'instances', index]);
      for (const part of placed) instance.push(part);
    }
    const {name} = this.description.world ?? {};
    const parameters = {name, instance, ...this.#contents(lists, ['world'])};
    return this.draft.put('world', {
      type: 'world',
      path: ['world'],
      parametersAt: () => parameters
    });
  }

  #addRenderer(entry: Entry): ANARIRenderer {
    // Keys outside the table are those of a renderer that takes any.
    const complete = (own: Parameters, {'@@type': _, ...posed}: Entry) => ({...posed, ...own});
    const recipe = {id: 'renderer', entry, path: ['renderer'], complete};
    return this.#add({type: 'renderer', ...recipe}) as ANARIRenderer;
  }

  #contents({surfaces, lights}: {surfaces?: string[]; lights?: string[]}, path: Path) {
    return {
      surface: this.#references.list('surface', surfaces, [...path, 'surfaces']),
      light: this.#references.list('light', lights, [...path, 'lights'])
    };
  }

  /** All the placements of a surface share it. */
  #groupAround(surfaceId: string, path: Path): ANARIObject[] {
    const known = this.#groupsAround.get(surfaceId);
    if (known) return [known];
    const surface = [this.#references.object('surface', surfaceId, [...path, 'surface'])];
    const group = this.draft.put(`group around ${surfaceId}`, {
      type: 'group',
      path,
      parametersAt: () => ({surface})
    });
    this.#groupsAround.set(surfaceId, group);
    return [group];
  }

  #declare<Kind extends Entry>(recipe: Recipe<Kind>) {
    const {id, entry, path, fixedWith, complete} = recipe;
    const type = recipe.type as TargetType;
    const subtype = entry['@@type'];
    const table = this.#tables(recipe.type, subtype);
    const parametersAt = (pose: Pose) => {
      const posed = pose.entry(type, id, entry);
      const own = {name: id, ...this.#references.parameters(posed, table, path)};
      return complete ? complete(own, posed, pose) : own;
    };
    const isMoving = recipe.isMoving || this.choreography.moves(type, id);
    return {type: recipe.type, subtype, path, id, entry, isMoving, fixedWith, parametersAt};
  }

  #add<Kind extends Entry>(recipe: Recipe<Kind>): ANARIObject {
    const {type, id} = recipe;
    const object = this.draft.put(addressOf(type as TargetType, id), this.#declare(recipe));
    if (type in SECTIONS) this.#references.objectsOf(type as NamedType).set(id, object);
    return object;
  }

  /** A bad key should fail now, and not when its time comes. */
  #rehearseClips(): void {
    for (const clip of this.choreography.clips.values()) {
      for (const [address, tracks] of clip.tracks) {
        const member = this.draft.members.get(address);
        // These may be large, and any value of the right length suits them.
        const keyCount = /^(instance|geometry) /.test(address) ? 1 : Infinity;
        for (const {keyframes, path} of member ? tracks : []) {
          for (const time of Array.from(keyframes.times).slice(0, keyCount)) {
            const pose = new Pose(this.choreography, [{clip, time}], time);
            this.draft.rehearse(member as Member, pose, [...path, 'values']);
          }
        }
      }
    }
  }
}
