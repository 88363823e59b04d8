// Brings the description of a loaded scene up to date. What code has not edited stays as written.

import {Matrix4} from '@math.gl/core';
import {ANARIArray, type ANARIInstance, type ANARIObject} from 'lumanari';
import {memoize} from '../../memoize.ts';
import {origins} from '../../origins.ts';
import {type Pose, targetIdOf} from '../animation/choreography.ts';
import {keyOf} from '../animation/tracks.ts';
import {isUntouched, type Member} from '../build/draft.ts';
import {STRENGTHS} from '../build/shorthands.ts';
import {products} from '../build/transforms.ts';
import {differences, isSame, type Parameters} from '../committed.ts';
import type {Path} from '../errors.ts';
import type {Entry} from '../format/values.ts';
import type {Loaded} from '../loaded.ts';
import type {Writer} from './writer.ts';

/** Keys that together give some parameters. If one of those is edited, all are written plainly. */
interface Shorthand {
  keys: string[];
  parameters: string[];
}

const MOTIONS = ['animation', 'animations'];
const PLACEMENT_KEYS = [
  'position',
  'rotation',
  'scale',
  'matrix',
  'transform',
  'parent',
  ...MOTIONS
];
const GENERATED = ['vertex.position', 'vertex.normal', 'vertex.attribute0', 'primitive.index'];
const SHORTHANDS: Record<string, Shorthand[] | undefined> = {
  camera: [{keys: ['target', 'orbit'], parameters: ['position', 'direction', 'up']}],
  geometry: [{keys: ['generator'], parameters: GENERATED}],
  sampler: [
    {keys: ['source', 'imageIndex', 'colorSpace'], parameters: ['image', 'wrapMode1', 'wrapMode2']}
  ],
  light: [
    {keys: MOTIONS, parameters: ['position', 'direction', ...STRENGTHS]},
    {keys: ['source'], parameters: ['radiance']}
  ],
  instance: [
    {keys: PLACEMENT_KEYS, parameters: ['transform']},
    {keys: ['surface'], parameters: ['group']}
  ]
};

/** Of a matrix's largest element: what inverting and multiplying may lose. */
const ROUNDING = 1e-12;

/** The one matrix that takes a model's own instances to `parts`, if there is one. */
function commonMatrix(parts: ANARIInstance[], inner: readonly ANARIInstance[]) {
  const first = ({state}: ANARIInstance) =>
    new Matrix4().copy(Array.from({length: 16}, (_, at) => state.transforms[at] ?? 0));
  const matrix = first(parts[0]).multiplyRight(first(inner[0]).invert());
  const fits = parts.every(({state: {transforms}}, part) => {
    const wanted = products(matrix, inner[part]?.state.transforms ?? Matrix4.IDENTITY);
    const tolerance = ROUNDING * wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return (
      wanted.length === transforms.length &&
      wanted.every((value, at) => Math.abs(value - transforms[at]) <= tolerance)
    );
  });
  return fits ? [...matrix] : undefined;
}

/** The one flag that shows as much of a model as `parts` do, if there is one. */
function commonVisibility(parts: ANARIInstance[], inner: readonly ANARIInstance[]) {
  if (parts.every(({state}) => state.visibleCount === 0)) return false;
  return [...parts, ...inner].every(({state}) => state.visibleCount === state.count) || undefined;
}

/** Those that lie in a `.clusters` file. */
function streamedParametersOf({parameters}: Member): string[] {
  return ['source', 'image'].filter(
    name => origins.get(parameters[name] as object)?.index !== undefined
  );
}

export class Reviser {
  readonly #loaded: Loaded;
  readonly #writer: Writer;
  readonly #pose: Pose;
  readonly #members = new Map<unknown, Member>();
  /** Many instances share one group. */
  readonly #hasNoEdits = memoize((member: Member): boolean => this.#editsOf(member).length === 0);

  /** @param writer Starts from a copy of the scene's description. */
  constructor(loaded: Loaded, writer: Writer) {
    const {draft, choreography, resources} = loaded.build;
    this.#loaded = loaded;
    this.#writer = writer;
    this.#pose = choreography.poseAt(loaded.player.times);
    for (const member of draft.members.values()) {
      this.#members.set(member.object, member);
      if (member.id) writer.ids.set(member.object, member.id);
    }
    for (const [id, array] of resources.arrays) writer.ids.set(array, id);
  }

  entryAt(path: Path): Entry {
    return path.reduce<Entry>((entry, key) => entry[key] as Entry, this.#writer.description);
  }

  /** @param isRelocated Whether the files must be named afresh. */
  async reviseEntries(isRelocated: boolean): Promise<void> {
    for (const [id, array] of this.#loaded.build.resources.arrays) {
      if (array.version > 1) this.#writer.rewriteArray(id, array);
    }
    for (const member of this.#members.values()) {
      if (!member.id) continue;
      const edited = [
        ...this.#editsOf(member),
        ...(isRelocated ? streamedParametersOf(member) : [])
      ];
      if (edited.length > 0) await this.#revise(member, edited);
    }
  }

  /**
   * The ids that the world lists for its instances. Those that an entry gives together keep its
   * id if they are all there, and it can still say how they are.
   */
  async idsOfInstances(instances: readonly ANARIInstance[]): Promise<string[]> {
    const byFirst = new Map(
      Array.from(this.#loaded.build.placements, ([id, parts]) => [parts[0], {id, parts}])
    );
    const ids = [];
    for (let at = 0; at < instances.length; ) {
      const {id, parts = []} = byFirst.get(instances[at]) ?? {};
      const isWhole = id !== undefined && isSame(parts, instances.slice(at, at + parts.length));
      const isKept =
        isWhole &&
        !this.#writer.ids.has(parts[0]) &&
        (parts.every(part => this.#isAsImplied(part)) || this.#followEdits(id, parts));
      ids.push(isKept ? id : await this.#writer.idOf(instances[at]));
      at += isKept ? parts.length : 1;
    }
    return ids;
  }

  /** Removes whatever else would set these keys of an entry. */
  release(type: string, id: string, keys?: readonly string[]): void {
    const {description} = this.#writer;
    const original = this.#loaded.build.description;
    for (const clip of description.clips ?? []) {
      clip.tracks = clip.tracks.filter(track => {
        const isItsOwn = track.target.type === type && targetIdOf(original, track) === id;
        return !isItsOwn || (keys && !keys.includes(keyOf(track.target)));
      });
    }
    const held = type === 'instance' ? 'instances' : 'geometries';
    if (!keys?.includes(type === 'instance' ? 'transform' : 'morphWeights')) return;
    for (const node of Object.values(description.nodes ?? {})) {
      if (node[held]) node[held] = node[held].filter(other => other !== id);
    }
  }

  /** The parameters that are not what the entry gives. */
  #editsOf(member: Member): string[] {
    if (isUntouched(member) && member.fixedWith?.every(one => this.#isAsImplied(one))) return [];
    const expected = member.parametersAt(this.#pose);
    const current = member.object.copyParameters() as Parameters;
    const holdsEdit = (value: unknown) =>
      value instanceof ANARIArray
        ? value.version > 1 && !this.#writer.ids.has(value)
        : Array.isArray(value) &&
          typeof value[0] === 'object' &&
          !value.every(one => this.#isAsImplied(one));
    const within = Object.keys(current).filter(name => holdsEdit(current[name]));
    return [...differences(expected, current), ...within];
  }

  /** False for an object that has no entry of its own to take its edits. */
  #isAsImplied(object: ANARIObject): boolean {
    const member = this.#members.get(object);
    return !member || member.id !== undefined || this.#hasNoEdits(member);
  }

  async #revise({object, type, id, path, entry: written = {}}: Member, edited: string[]) {
    const entry = this.entryAt(path);
    const current = this.#writer.parametersOf(object);
    const isVoid = ({keys, parameters}: Shorthand) =>
      (type !== 'sampler' || edited.includes('image')) &&
      (type !== 'light' || keys.some(key => key in written)) &&
      parameters.some(name => edited.includes(name));
    const voided = (SHORTHANDS[type] ?? []).filter(isVoid);
    const keys = voided.flatMap(shorthand => shorthand.keys);
    const names = [
      ...edited,
      ...voided.flatMap(({parameters}) => parameters.filter(name => name in current))
    ];
    for (const key of keys) delete entry[key];
    this.release(type, id as string, [...keys, ...names]);
    await this.#writer.write(entry, object, names);
  }

  /** If a model has only been moved, hidden or shown as a whole, makes its entry say so. */
  #followEdits(id: string, parts: ANARIInstance[]): boolean {
    const members = parts.map(part => this.#members.get(part) as Member);
    const entry = this.entryAt(members[0].path);
    const inner = this.#loaded.build.models.get(entry.model as string)?.model.scene.world.state
      .instance;
    if (!inner?.length) return false;
    const edited = new Set(members.flatMap(member => this.#editsOf(member)));
    const followed: Parameters = {};
    if (edited.delete('transform')) followed.matrix = commonMatrix(parts, inner);
    if (edited.delete('visible')) followed.visible = commonVisibility(parts, inner);
    if (edited.size > 0 || Object.values(followed).includes(undefined)) return false;
    const replaced = [...Object.keys(followed), ...(followed.matrix ? PLACEMENT_KEYS : [])];
    for (const key of replaced) delete entry[key];
    this.release('instance', id, replaced);
    Object.assign(entry, followed);
    return true;
  }
}
