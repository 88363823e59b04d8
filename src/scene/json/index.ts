import type {ANARIDevice, ANARIObject, ANARIWorld, Bounds} from 'lumanari';
import {raceSignal} from 'race-signal';
import type {Clip} from '../animation/clip.ts';
import type {Scene, Variant} from '../create-scene.ts';
import type {ModelFile} from '../input/model-file.ts';
import type {LoadOptions} from '../load-scene.ts';
import {NamedObjects} from '../named-objects.ts';
import {Player} from './animation/player.ts';
import {Build} from './build/builder.ts';
import {SceneError} from './errors.ts';
import type {SceneDescription} from './format/description.ts';
import {validate} from './format/validate.ts';
import {type DescribedScene, loadedScenes} from './loaded.ts';
import {ResourceLoader} from './resources.ts';
import {parseText, placeOf} from './text.ts';
import {checkDescribedTotals, checkPlacementTotal} from './totals.ts';

const MOVING_KEYS = ['position', 'rotation', 'scale', 'matrix', 'transform', 'parent'];

function nameObjects(objects: NamedObjects, {draft, placements, description, models}: Build): void {
  objects.clear();
  for (const [id, instances] of placements) for (const one of instances) objects.add(id, one);
  for (const {id, type, object} of draft.members.values()) {
    if (type !== 'instance') objects.add(id, object);
  }
  for (const {'@@id': id, model} of description.instances ?? []) {
    const inner = model === undefined ? undefined : models.get(model)?.model.scene;
    const counterparts = new Map<ANARIObject, ANARIObject | undefined>(
      inner?.world.state.instance.map((instance, part) => [instance, placements.get(id)?.[part]])
    );
    for (const {name, object, placement} of inner?.objects ?? []) {
      objects.add(name, counterparts.get(object) ?? object, placement);
    }
  }
}

/** A model's cameras are in its own space, so they serve only where it stands as it is. */
function camerasOfModels({description, models}: Build) {
  const unmoved = (description.instances ?? []).filter(
    entry => !MOVING_KEYS.some(key => key in entry)
  );
  const used = new Set(unmoved.map(({model}) => models.get(model ?? '')));
  return [...used].flatMap(placed => placed?.model.scene.cameras ?? []);
}

class JsonScene implements DescribedScene {
  readonly objects = new NamedObjects();
  readonly variants: Variant[] = [];
  readonly complete = Promise.resolve();
  bounds: Bounds | null = null;
  readonly #anari: ANARIDevice;
  readonly #file: ModelFile;
  readonly #options: LoadOptions;
  readonly #loader: ResourceLoader;
  readonly #player = new Player();
  #build!: Build;
  #applying: AbortController | undefined;

  constructor(anari: ANARIDevice, file: ModelFile, options: LoadOptions) {
    this.#anari = anari;
    this.#file = file;
    this.#options = options;
    this.#loader = new ResourceLoader(anari, file, options, inner =>
      loadJsonScene(anari, inner, file, options)
    );
  }

  get description(): SceneDescription {
    return structuredClone(this.#build.description);
  }

  get world(): ANARIWorld {
    return this.#build.world;
  }

  get instances() {
    return [...this.world.state.instance];
  }

  get lights() {
    const {light, instance} = this.world.state;
    const groups = new Set(instance.flatMap(({state}) => state.groups));
    return [...new Set([...light, ...[...groups].flatMap(({state}) => state.light)])];
  }

  get cameras() {
    return [...this.#build.cameras, ...camerasOfModels(this.#build)];
  }

  get renderer() {
    return this.#build.renderer;
  }

  get clips(): Clip[] {
    return this.#player.clips;
  }

  get playback() {
    const {playback = {}, time = 0} = this.#build.description;
    const clip = this.clips.find(({name}) => name === playback.clip) ?? this.clips.at(0);
    return {clip, time, playing: playback.playing ?? true};
  }

  async apply(input: string | object, {signal}: {signal?: AbortSignal} = {}) {
    this.#applying?.abort();
    this.#applying = new AbortController();
    const stop = AbortSignal.any([this.#applying.signal, ...(signal ? [signal] : [])]);
    const file = this.#file.name;
    const text = typeof input === 'string' ? input.replace(/^\uFEFF/, '') : undefined;
    const parsed = text === undefined ? input : parseText(text, file);
    try {
      const description = validate(this.#anari, parsed);
      checkDescribedTotals(description);
      const resources = await raceSignal(this.#loader.load(description), stop);
      stop.throwIfAborted();
      checkPlacementTotal(description, resources);
      const members = this.#build?.draft.members ?? new Map();
      const times = this.#player.timesFor(description);
      return this.#adopt(new Build(this.#anari, description, resources, {members, times}));
    } catch (error) {
      if (!(error instanceof SceneError)) throw error;
      const place = text === undefined ? {file} : placeOf(text, file, error.path);
      throw new SceneError(error.path, error.reason, place, {cause: error.cause});
    }
  }

  /** Nothing here can fail. */
  #adopt(build: Build): ANARIObject[] {
    const changed = new Set([...build.draft.commit(), ...this.#player.adopt(build)]);
    this.#build = build;
    this.bounds = build.world.bounds;
    build.resources.keep();
    nameObjects(this.objects, build);
    const [file, options, loader, player] = [this.#file, this.#options, this.#loader, this.#player];
    loadedScenes.set(build.world, {build, file, options, loader, player});
    return [...changed];
  }
}

/** @param description The text of `file`, or an object whose references are relative to it. */
export async function loadJsonScene(
  anari: ANARIDevice,
  description: string | object,
  file: ModelFile,
  options: LoadOptions
): Promise<Scene> {
  const scene = new JsonScene(anari, file, options);
  await scene.apply(description, options);
  return scene;
}
