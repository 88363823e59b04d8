import {
  type ANARICamera,
  type ANARIDevice,
  ANARIFrame,
  type ANARIRenderer,
  type ANARIWorld
} from 'lumanari';
import {locate} from '#platform/byte-files';
import type {Clip} from '../../animation/clip.ts';
import type {Permissions} from '../../input/access.ts';
import {readWhole} from '../../input/model-file.ts';
import {camerasOf, targetIdOf} from '../animation/choreography.ts';
import {isSame} from '../committed.ts';
import {
  type CameraEntry,
  isDataUrl,
  SCENE_VERSION,
  type SceneDescription,
  worldListsOf
} from '../format/description.ts';
import {type Loaded, loadedScenes} from '../loaded.ts';
import {dataUrlOf, namerFor} from './files.ts';
import {Reviser} from './reviser.ts';
import {Writer} from './writer.ts';

/** What is saved. A loaded scene is one of these. */
export interface SceneParts {
  world: ANARIWorld;
  /** Comes before the `cameras`. */
  camera?: ANARICamera;
  cameras?: readonly ANARICamera[];
  renderer?: ANARIRenderer;
  clips?: readonly Clip[];
}

export interface DescribeOptions extends Permissions {
  /**
   * The URL or path at which the description will be kept. Files that it may read from there are
   * named, and others are written into it. Unset, a JSON scene keeps the names that it has.
   */
  base?: string | URL;
  /** Writes every file into the description. Default false. */
  embed?: boolean;
}

function warnOfClips(anari: ANARIDevice, clips: readonly Clip[] = []): void {
  if (clips.length === 0) return;
  const message = `A model is saved as it stands, without its ${clips.length} clips. They stay only where a JSON scene names its file, and it is not edited.`;
  anari.report({severity: 'warning', message});
}

/** An instance that its model's entry cannot describe has been written as meshes. */
function warnOfDetachedModels(anari: ANARIDevice, {build}: Loaded, writer: Writer): void {
  for (const {'@@id': id, model} of build.description.instances ?? []) {
    if (model && build.placements.get(id)?.some(part => writer.ids.has(part))) {
      warnOfClips(anari, build.models.get(model)?.model.scene.clips);
    }
  }
}

/** Names each file from the new base, or else holds its bytes. */
async function relocateFiles({build, loader}: Loaded, writer: Writer): Promise<void> {
  const {arrays = {}, textures = {}, lights = []} = writer.description;
  // A texture that was missing on loading stays so.
  const images = Object.entries(build.description.textures ?? {})
    .filter(([, entry]) => build.resources.sources.get(entry))
    .map(([id]) => textures[id]);
  for (const entry of [...Object.values(arrays), ...images, ...lights]) {
    if (!entry.source || isDataUrl(entry.source) || 'imageIndex' in entry) continue;
    const file = await loader.fileAt(entry.source);
    entry.source = (await writer.nameOf(file.location)) ?? dataUrlOf(await readWhole(file));
  }
}

async function reviseModels({build, loader}: Loaded, writer: Writer, options: DescribeOptions) {
  const {models = {}} = writer.description;
  for (const [id, {model}] of build.models) {
    const {source, material, materials} = models[id];
    const stays = source && (!(options.base || options.embed) || isDataUrl(source));
    const name = stays
      ? source
      : source && (await writer.nameOf((await loader.fileAt(source)).location));
    if (name && !model.isEdited) models[id].source = name;
    else {
      const scene = await describeScene(model.scene, options);
      const clip = source ? undefined : models[id].clip;
      const kept = Object.entries({material, materials, clip}).filter(
        ([, value]) => value !== undefined
      );
      models[id] = {...Object.fromEntries(kept), scene};
    }
  }
}

function writeTimes({player}: Loaded, description: SceneDescription): void {
  const {clips = []} = description;
  const {time, clips: times} = player.times;
  for (const clip of clips) Object.assign(clip, {time: times.get(clip.name)});
  description.time = time;
  for (const timed of [description, ...clips]) if (timed.time === undefined) delete timed.time;
  // Where clips move the same thing, the last in the list wins on loading.
  const order = [...times.keys()];
  const sorted = clips.toSorted(
    (one, other) => order.indexOf(one.name) - order.indexOf(other.name)
  );
  const posed = (list: typeof clips) => list.filter(({name}) => times.has(name));
  if (isSame(posed(sorted), posed(clips))) return;
  description.playback = {clip: clips[0].name, ...description.playback};
  description.clips = sorted;
}

async function writeCameras(parts: SceneParts, writer: Writer, loaded: Loaded | undefined) {
  const {description} = writer;
  const own = loaded?.build.cameras ?? [];
  const others = loaded ? own : (parts.cameras ?? []);
  const cameras = [...new Set([...(parts.camera ? [parts.camera] : []), ...others])];
  if (isSame(cameras, own)) return;

  // The ids that were implied would change.
  const known = camerasOf(description).map(({id, entry}) => ({...entry, '@@id': id}));
  for (const track of description.clips?.flatMap(({tracks}) => tracks) ?? []) {
    if (track.target.type === 'camera') track.target.identifier = targetIdOf(description, track);
  }
  const entries: CameraEntry[] = [];
  for (const camera of cameras)
    entries.push(known[own.indexOf(camera)] ?? (await writer.entryOf(camera)));
  const taken = new Set(known.map(entry => entry['@@id']));
  for (
    let count = 1;
    taken.has(entries[0]['@@id'] ?? 'camera') && !own.includes(cameras[0]);
    count++
  ) {
    entries[0]['@@id'] = `view-${count}`;
  }
  description.camera = entries[0];
  if (entries.length > 1) description.cameras = entries.slice(1);
  else delete description.cameras;
}

async function writeWorld({state}: ANARIWorld, writer: Writer, reviser: Reviser | undefined) {
  const {description} = writer;
  const lists = {
    surfaces: await writer.idsOf(state.surface),
    instances: await (reviser?.idsOfInstances(state.instance) ?? writer.idsOf(state.instance)),
    lights: await writer.idsOf(state.light)
  };
  const implied = worldListsOf(description);
  for (const key of ['surfaces', 'instances', 'lights'] as const) {
    if (!isSame(lists[key], implied[key]))
      description.world = {...description.world, [key]: lists[key]};
  }
}

/**
 * Describes a scene as it is committed now, whether it was loaded, edited or built in code. Keep
 * its objects and their arrays unchanged until this resolves.
 *
 * @example
 * await writeFile('room.json', formatScene(await describeScene(frame, {base: 'room.json'})));
 */
export async function describeScene(
  scene: SceneParts | ANARIFrame,
  options: DescribeOptions = {}
): Promise<SceneDescription> {
  const parts: SceneParts = scene instanceof ANARIFrame ? scene.state : scene;
  const {world, renderer} = parts;
  const anari = world.device as ANARIDevice;
  const loaded = loadedScenes.get(world);
  const {location} = loaded?.file ?? {};
  const base = options.base ? locate(options.base) : location;
  const nameOf = namerFor(base instanceof URL && !options.embed ? base : undefined, {
    ...loaded?.options,
    ...options
  });
  const description = structuredClone(loaded?.build.description) ?? {version: SCENE_VERSION};
  const writer = new Writer(anari, description, nameOf);
  const reviser = loaded && new Reviser(loaded, writer);
  if (loaded && reviser) {
    const isRelocated = Boolean(options.base || options.embed);
    if (isRelocated) await relocateFiles(loaded, writer);
    await reviser.reviseEntries(isRelocated);
    await reviseModels(loaded, writer, options);
    writeTimes(loaded, description);
  } else warnOfClips(anari, parts.clips);

  await writeCameras(parts, writer, loaded);
  if (renderer && renderer !== loaded?.build.renderer) {
    reviser?.release('renderer', 'renderer');
    description.renderer = await writer.entryOf(renderer);
  }
  await writeWorld(world, writer, reviser);
  if (loaded) warnOfDetachedModels(anari, loaded, writer);
  return description;
}
