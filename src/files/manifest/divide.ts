// Deals a model out into chunks, so that what is largest in the world comes first.

import {sphereOfBox} from '../../clusters/volumes.ts';
import {checkLimit} from '../limits.ts';
import {type ClusterModel, imagesOf, type ModelInstance} from '../model.ts';
import {type Addition, type Chunk, MATRIX_BYTES, type RootedMesh} from './chunk.ts';
import type {ImageEntry} from './description.ts';
import {boxOfMesh, scaleOf} from './extents.ts';

export interface WholeModel extends ClusterModel {
  meshes: readonly RootedMesh[];
  images: readonly ImageEntry[];
}

type Kind = Exclude<keyof Chunk, 'additions'>;

/** What a number takes in a description, about. */
const NUMBER_BYTES = 6;
/** The longest list that is a single value: a matrix. */
const LONGEST_VALUE = 16;

/** An instance's parameters, less those with values for each placement, and then those. */
function splitParameters({parameters, transforms}: ModelInstance) {
  const count = transforms.length / 16;
  const lists = Object.entries(parameters ?? {}).filter(
    (pair): pair is [string, readonly number[]] =>
      count > LONGEST_VALUE && typeof pair[1] === 'object' && pair[1].length % count === 0
  );
  const shared = parameters && {...parameters};
  for (const [name] of lists) delete shared?.[name];
  return {shared, lists};
}

function additionOf(instance: ModelInstance, members: number[]): Addition {
  const {length: surfaceCount} = instance.surfaces;
  members.sort((a, b) => a - b);
  const slots = members.filter(member => member < surfaceCount);
  const placements = members.slice(slots.length).map(member => member - surfaceCount);
  const share = (values: ArrayLike<number>) => {
    const size = (values.length * 16) / instance.transforms.length;
    const picked = new Float64Array(placements.length === 0 ? 0 : placements.length * size);
    for (let at = 0; at < picked.length; at++) {
      picked[at] = values[placements[Math.floor(at / size)] * size + (at % size)];
    }
    return picked;
  };
  const lists = splitParameters(instance).lists.map(([name, list]) => [name, [...share(list)]]);
  return {
    slots,
    surfaces: slots.map(slot => instance.surfaces[slot]),
    placements,
    transforms: share(instance.transforms),
    lists: lists.length > 0 ? Object.fromEntries(lists) : undefined
  };
}

/** Fills one chunk after another. An object goes into the first chunk that needs it. */
class Dealer {
  readonly #model: WholeModel;
  readonly #dealt: Record<Kind, Uint8Array>;
  /** By instance. Its members are its surfaces, and then its placements. */
  readonly #members = new Map<number, number[]>();
  readonly #placementBytes: number[];
  #objects = Dealer.#noObjects();
  #bytes = 0;

  constructor(model: WholeModel) {
    this.#model = model;
    const flags = (kind: Kind) => new Uint8Array(model[kind].length);
    this.#dealt = {
      meshes: flags('meshes'),
      images: flags('images'),
      materials: flags('materials'),
      surfaces: flags('surfaces'),
      instances: flags('instances')
    };
    this.#placementBytes = model.instances.map(instance => {
      const numbers = splitParameters(instance).lists.reduce(
        (sum, [, {length}]) => sum + length,
        0
      );
      return MATRIX_BYTES + NUMBER_BYTES * (1 + (numbers * 16) / instance.transforms.length);
    });
  }

  static #noObjects(): Omit<Chunk, 'additions'> {
    return {meshes: [], images: [], materials: [], surfaces: [], instances: []};
  }

  /** Of this chunk so far, before compression, about. */
  get bytes(): number {
    return this.#bytes;
  }

  addMember(instance: number, member: number): void {
    const {surfaces, transforms} = this.#model.instances[instance];
    const count = transforms.length / 16;
    // The lists of so few placements are not split, so they must all be there from the start.
    const early = count > LONGEST_VALUE ? 0 : count;
    if (!this.#dealt.instances[instance]) {
      this.add('instances', instance);
      for (let at = 0; at < early; at++) this.#deal(instance, surfaces.length + at);
    }
    if (early === 0 || member < surfaces.length) this.#deal(instance, member);
  }

  #deal(instance: number, member: number): void {
    const surface = this.#model.instances[instance].surfaces[member];
    if (surface !== undefined) this.add('surfaces', surface);
    this.#bytes += surface === undefined ? this.#placementBytes[instance] : 2 * NUMBER_BYTES;
    if (!this.#members.get(instance)?.push(member)) this.#members.set(instance, [member]);
  }

  add(kind: Kind, index: number): void {
    if (this.#dealt[kind][index]) return;
    this.#dealt[kind][index] = 1;
    const item = this.#describe(kind, index);
    (this.#objects[kind] as [number, object][]).push([index, item]);
    // A root's channels take about half of its words.
    if ('root' in item) this.#bytes += JSON.stringify(item.entry).length + item.root.byteLength / 2;
    else this.#bytes += JSON.stringify(item).length;
  }

  takeChunk(): Chunk {
    const additions = Array.from(this.#members, ([instance, members]): [number, Addition] => [
      instance,
      additionOf(this.#model.instances[instance], members)
    ]);
    const chunk = {...this.#objects, additions};
    for (const list of Object.values(chunk)) list.sort(([a], [b]) => a - b);
    this.#objects = Dealer.#noObjects();
    this.#members.clear();
    this.#bytes = 0;
    return chunk;
  }

  /** An object as chunks hold it. This deals what it refers to. */
  #describe(kind: Kind, index: number): Chunk[Kind][number][1] {
    const model = this.#model;
    if (kind === 'instances') {
      const instance = model.instances[index];
      const placementCount = instance.transforms.length / 16;
      checkLimit('placements of one instance', placementCount);
      const {name, surfaces} = instance;
      const parameters = splitParameters(instance).shared;
      return {name, parameters, surfaceCount: surfaces.length, placementCount};
    }
    if (kind === 'surfaces') {
      this.add('meshes', model.surfaces[index].mesh);
      this.add('materials', model.surfaces[index].material);
    }
    if (kind === 'materials') {
      for (const image of imagesOf(model.materials[index])) this.add('images', image);
    }
    return model[kind][index];
  }
}

/**
 * The members of all instances, from the largest to the smallest. A surface counts as in its
 * largest placement, and a placement as its largest surface.
 */
function* membersBySize({instances, surfaces, meshes}: WholeModel): Generator<[number, number]> {
  const radii = meshes.map(({entry}) => sphereOfBox(boxOfMesh(entry))[3]);
  const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, b), 0);
  const sizes: number[] = [];
  const owners: number[] = [];
  const firsts = instances.map(({surfaces: own, transforms}, instance) => {
    const first = sizes.length;
    const ownRadii = own.map(surface => radii[surfaces[surface].mesh]);
    const scales = Array.from({length: transforms.length / 16}, (_, at) => scaleOf(transforms, at));
    const [largestRadius, largestScale] = [largest(ownRadii), largest(scales)];
    for (const radius of ownRadii) sizes.push(radius * largestScale);
    for (const scale of scales) sizes.push(largestRadius * scale);
    while (owners.length < sizes.length) owners.push(instance);
    return first;
  });
  for (const at of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    yield [owners[at], at - firsts[owners[at]]];
  }
}

/** Gives at least one chunk. What nothing places comes last. */
export function* divideModel(model: WholeModel, chunkBytes: number): Generator<Chunk> {
  const dealer = new Dealer(model);
  for (const [instance, member] of membersBySize(model)) {
    if (dealer.bytes >= chunkBytes) yield dealer.takeChunk();
    dealer.addMember(instance, member);
  }
  for (const kind of ['instances', 'surfaces', 'meshes', 'materials', 'images'] as const) {
    for (const index of model[kind].keys()) {
      if (dealer.bytes >= chunkBytes) yield dealer.takeChunk();
      dealer.add(kind, index);
    }
  }
  yield dealer.takeChunk();
}
