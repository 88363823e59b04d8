// Writes objects into a description, as their parameters stand.

import {ANARIArray, type ANARIDevice, ANARIObject, type ArrayParameters} from 'lumanari';
import {type ClusterSource, openClusters, type StreamedMesh} from 'lumanari/clusters';
import {locate} from '#platform/byte-files';
import {memoize} from '../../memoize.ts';
import {origins} from '../../origins.ts';
import {committedParameters, isList, isPlainObject, type Parameters} from '../committed.ts';
import type {SceneDescription} from '../format/description.ts';
import type {Entry} from '../format/values.ts';
import {
  aliased,
  attributeNames,
  type NamedType,
  RESERVED_IDS,
  SECTIONS,
  type Tables,
  tablesOf
} from '../tables.ts';
import {texelsOf} from '../texels.ts';
import {arrayEntryOf, dataUrlOfMesh, LONGEST_READABLE, type Namer, plainList} from './files.ts';

/** The keys of parameters that the format spells otherwise. */
const KEYS: Record<string, Record<string, string> | undefined> = {
  instance: {transform: 'matrix'},
  group: {surface: 'surfaces', light: 'lights'}
};

type Section = (typeof SECTIONS)[NamedType] | 'arrays';

export class Writer {
  readonly description: SceneDescription;
  /** Of objects, images and typed arrays that the description has. */
  readonly ids = new Map<object, string>();
  readonly nameOf: Namer;
  readonly #anari: ANARIDevice;
  readonly #tables: Tables;
  /** By section, the ids that a new entry cannot have. */
  readonly #takenIn = memoize((section: Section) => new Set(this.#idsIn(section)));
  readonly #suffixes = new Map<string, number>();

  constructor(anari: ANARIDevice, description: SceneDescription, nameOf: Namer) {
    this.description = description;
    this.nameOf = nameOf;
    this.#anari = anari;
    this.#tables = tablesOf(anari);
  }

  async idOf(object: ANARIObject): Promise<string> {
    const known = this.ids.get(object);
    if (known !== undefined) return known;
    const section = SECTIONS[object.type as NamedType];
    if (!section) throw new Error(`A scene cannot hold a reference to ${object}.`);
    const {name, ...entry} = await this.entryOf(object);
    const id = this.#newId(section, name || object.type);
    this.#put(section, id, {...(name && name !== id && {name}), ...entry});
    this.ids.set(object, id);
    return id;
  }

  /** One after another, so that the ids are the same each time. */
  async idsOf(objects: readonly ANARIObject[]): Promise<string[]> {
    const ids = [];
    for (const object of objects) ids.push(await this.idOf(object));
    return ids;
  }

  async entryOf(object: ANARIObject): Promise<Entry> {
    const entry: Entry =
      object.subtype === 'default' && object.type !== 'renderer' ? {} : {'@@type': object.subtype};
    // The format's defaults for these are not the device's.
    const stated = object.type === 'camera' ? ['position', 'direction'] : [];
    await this.write(entry, object, [...Object.keys(this.parametersOf(object)), ...stated]);
    return entry;
  }

  /** Under the names of the table, and without those that the object ignores. */
  parametersOf(object: ANARIObject): Parameters {
    const committed = committedParameters(object);
    // Only a renderer may take names that are not in its table.
    const {type, subtype} = object;
    if (type === 'renderer' && this.#anari.getObjectInfo(type, subtype).open) return committed;
    const table = this.#tables(type, subtype);
    const parameters: Parameters = {};
    for (const [key, value] of Object.entries(committed)) {
      const name = table.has(key) ? key : aliased(table, key);
      if (name) parameters[name] = committed[name] ?? value;
    }
    return parameters;
  }

  /** Sets the keys of these parameters. Those that are unset get their defaults. */
  async write(entry: Entry, object: ANARIObject, names: readonly string[]): Promise<void> {
    const parameters = this.parametersOf(object);
    const table = this.#tables(object.type, object.subtype);
    for (const name of new Set(names)) {
      const key = KEYS[object.type]?.[name] ?? name;
      const value = parameters[name] ?? table.get(name)?.default;
      if (object.subtype === 'clusters' && name !== 'name') {
        if (name === 'source') Object.assign(entry, await this.#meshKeys(parameters));
        continue;
      }
      const fileKeys = await this.#fileKeys(object, value);
      if (fileKeys) Object.assign(entry, fileKeys);
      // Infinity is only ever a default.
      else if (value === undefined || value === Infinity) delete entry[key];
      else entry[key] = await this.#valueOf(value, `${object}'s "${name}"`, name);
    }
  }

  /** Replaces the entry of an array whose contents have changed. */
  rewriteArray(id: string, array: ANARIArray): void {
    this.#put('arrays', id, arrayEntryOf(array.getParameters()));
  }

  async #valueOf(value: unknown, owner: string, name: string): Promise<unknown> {
    const list = value instanceof ANARIArray ? value.state.data : value;
    if (Array.isArray(list) && list[0] instanceof ANARIObject) {
      return name === 'group' && list.length === 1 ? this.idOf(list[0]) : this.idsOf(list);
    }
    if (value instanceof ANARIArray) return this.#arrayId(value, name, () => value.getParameters());
    if (value instanceof ANARIObject) return this.idOf(value);
    if (typeof value !== 'object' && typeof value !== 'function') return value;
    if (isList(value) && !isPlainObject(value[0])) {
      // The type of other arrays may say what their numbers mean, as with colours in bytes.
      const isExact = value instanceof Float64Array || /^(transform|visible|id)$/.test(name);
      const isInline = Array.isArray(value) || (isExact && value.length <= LONGEST_READABLE);
      const data = value as ArrayParameters['data'];
      return (isInline && plainList(value)) || this.#arrayId(value, name, () => ({data}));
    }
    if (name === 'image')
      return this.#arrayId(value as object, name, () => texelsOf(this.#anari, value as object));
    if (!isList(value) && !isPlainObject(value))
      throw new Error(`${owner} cannot be saved as JSON.`);
    const copy = (isList(value) ? [] : {}) as Parameters;
    for (const [key, part] of Object.entries(value)) {
      if (part !== undefined) copy[key] = await this.#valueOf(part, owner, key);
    }
    return copy;
  }

  async #arrayId(
    array: object,
    use: string,
    read: () => ArrayParameters | Promise<ArrayParameters>
  ) {
    const known = this.ids.get(array);
    if (known !== undefined) return known;
    const parameters = await read();
    const id = this.#newId('arrays', parameters.name || use.replace(/^.*\./, ''));
    this.#put('arrays', id, arrayEntryOf(parameters));
    this.ids.set(array, id);
    return id;
  }

  /** The keys that name the file from which an environment or a tiled image came, if they can. */
  async #fileKeys(object: ANARIObject, value: unknown): Promise<Entry | undefined> {
    const origin =
      value instanceof ANARIArray && value.version > 1 ? undefined : origins.get(value as object);
    const isImage = origin?.index !== undefined;
    const source =
      object.type === (isImage ? 'sampler' : 'light') && (await this.nameOf(origin?.location));
    if (!source) return undefined;
    const {wrapMode1, wrapMode2} = object.state as Parameters;
    return isImage ? {source, imageIndex: origin.index, wrapMode1, wrapMode2} : {source};
  }

  async #meshKeys({source, mesh = 0, headers}: Parameters): Promise<Entry> {
    const isOpen = typeof source === 'object' && 'readPage' in (source as object);
    const isAddress = typeof source === 'string' || source instanceof URL;
    const origin = isAddress
      ? {location: locate(source), index: mesh}
      : origins.get(source as object);
    const name = await this.nameOf(origin?.location);
    if (name) return {source: name, mesh: origin?.index};
    const file = isOpen
      ? undefined
      : await openClusters(source as ClusterSource, {headers: headers as Record<string, string>});
    const streamed = file ? file.meshes[mesh as number] : (source as StreamedMesh);
    return {source: await dataUrlOfMesh(streamed), mesh: 0};
  }

  #idsIn(section: Section): string[] {
    const {instances = [], distributions = [], lights = []} = this.description;
    if (section === 'lights') return lights.map(entry => entry['@@id']);
    if (section === 'instances')
      return [...instances, ...distributions].map(entry => entry['@@id']);
    // A texture would hide the attribute of its name.
    const attributes = section === 'textures' ? attributeNames(this.#tables) : [];
    return [...Object.keys(this.description[section] ?? {}), ...RESERVED_IDS, ...attributes];
  }

  #newId(section: Section, name: string): string {
    const wanted = name.normalize();
    const taken = this.#takenIn(section);
    const stem = `${section} ${wanted}`;
    let id = wanted;
    while (taken.has(id)) {
      this.#suffixes.set(stem, (this.#suffixes.get(stem) ?? 1) + 1);
      id = `${wanted}-${this.#suffixes.get(stem)}`;
    }
    taken.add(id);
    return id;
  }

  #put(section: Section, id: string, entry: object): void {
    const sections = this.description as Record<string, unknown>;
    const isListed = section === 'instances' || section === 'lights';
    sections[section] ??= isListed ? [] : {};
    if (isListed) (sections[section] as object[]).push({'@@id': id, ...entry});
    else (sections[section] as Parameters)[id] = entry;
  }
}
