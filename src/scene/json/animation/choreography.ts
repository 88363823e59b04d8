// What moves in a description, and how it stands at given times.

import {Matrix4, mat4} from '@math.gl/core';
import {sampleKeyframes} from '../../animation/keyframes.ts';
import {lookUp, type Path, SceneError} from '../errors.ts';
import type {NodeEntry, Playback, TargetType, TrackEntry} from '../format/animation.ts';
import type {InstanceEntry, SceneDescription} from '../format/description.ts';
import type {Entry} from '../format/values.ts';
import type {Tables} from '../tables.ts';
import {type NumberReader, readTrack, type Track} from './tracks.ts';

export interface Times {
  /** Of the clips that pose the scene, by name. Where two move one thing, the later wins. */
  clips: ReadonlyMap<string, number>;
  /** Of motions and of models' clips. Unset, models are at rest. */
  time: number | undefined;
}

export interface KeyframeClip {
  /** Before the playback's speed and loop. */
  duration: number;
  /** By `addressOf` their target. */
  tracks: Map<string, Track[]>;
}

/** Deeper than any rig, and shallow enough for the call stack. */
const DEEPEST_NODE = 1000;

export function addressOf(type: TargetType, id: string): string {
  return `${type} ${id}`;
}

function byId<Item extends Entry>(items: readonly Item[] = [], key: string) {
  const map = new Map<string, Item>();
  for (const [index, item] of items.entries()) {
    const id = item['@@id'] as string;
    if (map.has(id)) throw new SceneError([key, index, '@@id'], `another has the id "${id}"`);
    map.set(id, item);
  }
  return map;
}

/** The `camera`, then the others. Each has an id, given or not, and its path. */
export function camerasOf({camera, cameras = []}: SceneDescription) {
  const others = cameras.map((entry, index) => ({
    id: entry['@@id'] ?? `camera ${index + 1}`,
    entry,
    path: ['cameras', index] as Path
  }));
  const id = camera?.['@@id'] ?? 'camera';
  return camera ? [{id, entry: camera, path: ['camera']}, ...others] : others;
}

/** The id of a track's target. There is no need to name the only camera or renderer. */
export function targetIdOf(description: SceneDescription, {target}: TrackEntry): string {
  const cameras = target.type === 'camera' ? camerasOf(description) : [];
  if (cameras.length === 1) return cameras[0].id;
  return target.type === 'renderer' ? 'renderer' : (target.identifier ?? cameras[0]?.id ?? '');
}

function targetsOf(description: SceneDescription): Record<TargetType, Map<string, Entry>> {
  const {nodes, geometries, materials, textures, renderer} = description;
  const keyed = (entries: Record<string, Entry> = {}) => new Map(Object.entries(entries));
  const cameras = camerasOf(description).map(({id, entry}) => ({...entry, '@@id': id}));
  return {
    node: keyed(nodes),
    geometry: keyed(geometries),
    material: keyed(materials),
    sampler: keyed(textures),
    instance: byId(description.instances, 'instances'),
    light: byId(description.lights, 'lights'),
    camera: byId(cameras, 'cameras'),
    renderer: keyed(renderer && {renderer})
  };
}

/** The time within a clip, after `seconds` of playing. */
export function timeWithin(duration: number, seconds: number, playback: Playback = {}): number {
  const {speed = 1, loop = 'repeat'} = playback;
  const time = seconds * speed + (speed < 0 ? duration : 0);
  if (time >= 0 && time <= duration) return time;
  if (loop === 'once' || duration === 0) return Math.min(Math.max(time, 0), duration);
  const period = loop === 'repeat' ? duration : 2 * duration;
  const phase = time - Math.floor(time / period) * period;
  return phase > duration ? period - phase : phase;
}

export class Choreography {
  readonly description: SceneDescription;
  readonly clips = new Map<string, KeyframeClip>();
  readonly targets: Record<TargetType, Map<string, Entry>>;
  /** By the address of an instance or a geometry, the node that lists it. */
  readonly holders = new Map<string, string>();
  readonly #moving = new Set<string>();

  constructor(description: SceneDescription, tables: Tables, read: NumberReader) {
    this.description = description;
    this.targets = targetsOf(description);
    for (const [id, node] of Object.entries(description.nodes ?? {})) this.#addNode(id, node);
    for (const [index, clip] of (description.clips ?? []).entries()) {
      const path = ['clips', index];
      if (this.clips.has(clip.name)) {
        throw new SceneError([...path, 'name'], `another has the name "${clip.name}"`);
      }
      const tracks = new Map<string, Track[]>();
      let end = 0;
      for (const [at, entry] of clip.tracks.entries()) {
        const {address, track} = this.#readTrack(entry, tables, read, [...path, 'tracks', at]);
        tracks.set(address, [...(tracks.get(address) ?? []), track]);
        end = Math.max(end, track.keyframes.times[track.keyframes.times.length - 1]);
        this.#moving.add(address);
      }
      this.clips.set(clip.name, {duration: clip.duration ?? end, tracks});
    }
    const played = description.playback?.clip;
    if (played !== undefined) lookUp(this.clips, 'clip', played, ['playback', 'clip']);
  }

  /** Whether tracks move an entry, or the node that lists it. */
  moves(type: TargetType, id: string): boolean {
    return this.clips.size > 0 && this.concerns(type, id);
  }

  /** Whether a track moves an entry, or a node lists it. */
  concerns(type: TargetType, id: string): boolean {
    if (this.#moving.size + this.holders.size === 0) return false;
    const address = addressOf(type, id);
    return this.#moving.has(address) || this.holders.has(address);
  }

  poseAt({clips, time}: Times): Pose {
    const {playback} = this.description;
    const playing = [...clips].flatMap(([name, seconds]) => {
      const clip = this.clips.get(name);
      return clip ? [{clip, time: timeWithin(clip.duration, seconds, playback)}] : [];
    });
    return new Pose(this, playing, (time ?? 0) * (playback?.speed ?? 1));
  }

  #addNode(id: string, node: NodeEntry): void {
    const path = ['nodes', id];
    for (let [above, depth] = [id, 0]; ; depth++) {
      const {parent} = this.targets.node.get(above) as NodeEntry;
      if (parent === undefined) break;
      lookUp(this.targets.node, 'node', parent, ['nodes', above, 'parent']);
      if (depth === DEEPEST_NODE) {
        throw new SceneError([...path, 'parent'], `its parents form a loop, or are over ${depth}`);
      }
      above = parent;
    }
    for (const [type, key] of [
      ['instance', 'instances'],
      ['geometry', 'geometries']
    ] as const) {
      for (const [index, held] of (node[key] ?? []).entries()) {
        lookUp(this.targets[type], type, held, [...path, key, index]);
        this.holders.set(addressOf(type, held), id);
      }
    }
  }

  #readTrack(track: TrackEntry, tables: Tables, read: NumberReader, path: Path) {
    const {type} = track.target;
    const id = targetIdOf(this.description, track);
    const entry = lookUp(this.targets[type], type, id, [...path, 'target', 'identifier']);
    const subtype = entry['@@type'] ?? (type === 'sampler' ? 'image2D' : undefined);
    const table = type === 'node' ? undefined : tables(type, subtype);
    return {address: addressOf(type, id), track: readTrack(track, {entry, table}, read, path)};
  }
}

/** The entries at one moment. Each is worked out when it is asked for. */
export class Pose {
  /** Of motions, in seconds. */
  readonly time: number;
  readonly #choreography: Choreography;
  readonly #playing: {clip: KeyframeClip; time: number}[];
  readonly #worldFromNodes = new Map<string, Matrix4>();

  constructor(
    choreography: Choreography,
    playing: {clip: KeyframeClip; time: number}[],
    time: number
  ) {
    this.#choreography = choreography;
    this.#playing = playing;
    this.time = time;
  }

  entry<Posed extends Entry>(type: TargetType, id: string, rest: Posed): Posed {
    const posed = {...rest};
    for (const {clip, time} of this.#playing) {
      for (const {keyframes, write} of clip.tracks.get(addressOf(type, id)) ?? []) {
        write(posed, sampleKeyframes(keyframes, time));
      }
    }
    return posed;
  }

  /** @param path Of the reference to it. */
  instance(id: string, path: Path): InstanceEntry {
    const rest = lookUp(this.#choreography.targets.instance, 'instance', id, path);
    return this.entry('instance', id, rest as InstanceEntry);
  }

  node(id: string, path: Path = []): NodeEntry {
    const rest = lookUp(this.#choreography.targets.node, 'node', id, path);
    return this.entry('node', id, rest as NodeEntry);
  }

  /** The id of the node that lists an instance or a geometry. */
  holderOf(type: TargetType, id: string): string | undefined {
    return this.#choreography.holders.get(addressOf(type, id));
  }

  worldFromNode(id: string, path: Path = []): Readonly<Matrix4> {
    const known = this.#worldFromNodes.get(id);
    if (known) return known;
    const {parent, matrix, translation, rotation, scale} = this.node(id, path);
    const world = matrix ? new Matrix4(matrix) : compose(translation, rotation, scale);
    if (parent !== undefined) world.multiplyLeft(this.worldFromNode(parent));
    this.#worldFromNodes.set(id, world);
    return world;
  }
}

type Vector = readonly number[];

/** @param rotation A quaternion, or angles about x, y and z of which z turns first. */
export function compose(
  translation: Vector = [0, 0, 0],
  rotation: Vector = [0, 0, 0],
  scale: Vector = [1, 1, 1]
): Matrix4 {
  return composeInto(new Matrix4(), translation, rotation, scale);
}

export function turnByAngles(matrix: number[], angles: Vector): void {
  if (angles[0] !== 0) mat4.rotateX(matrix, matrix, angles[0]);
  if (angles[1] !== 0) mat4.rotateY(matrix, matrix, angles[1]);
  if (angles[2] !== 0) mat4.rotateZ(matrix, matrix, angles[2]);
}

export function composeInto<Matrix extends number[]>(
  matrix: Matrix,
  translation: Vector,
  rotation: Vector,
  scale: Vector
): Matrix {
  if (rotation.length === 3) turnByAngles(mat4.identity(matrix) as Matrix, rotation);
  else {
    const length = Math.hypot(...rotation) || 1;
    mat4.fromQuat(
      matrix,
      rotation.map(component => component / length)
    );
  }
  for (let axis = 0; axis < 3; axis++) matrix[12 + axis] = translation[axis];
  mat4.scale(matrix, matrix, scale);
  return matrix;
}
