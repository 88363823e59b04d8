import {
  ATTRIBUTE_NAMES,
  type GeometryState,
  haveSameShape,
  type InstanceAttributes,
  type InstanceEntry,
  type WorldLayout
} from '../../../device/index.ts';
import {type Block, type Heap, SharedCache} from '../../gpu/index.ts';
import {FIELD, FIELD_SCOPES} from './layouts.ts';
import {store, wordsOf, writeDifference} from './table.ts';

type Numbers = Float32Array | Float64Array | Uint32Array;

/** Where a geometry's part of the table is; 0 for what it lacks. */
interface Addresses {
  fields: number;
  spheres: number;
}

const NOWHERE: Addresses = {fields: 0, spheres: 0};

/** Whether its clusters alone do not give its attributes. */
function needsFields({attributes, builtAttributes}: GeometryState): boolean {
  return ATTRIBUTE_NAMES.some(name => attributes?.[name] !== builtAttributes?.[name]);
}

/** The attributes of a world's geometries and instances that are not in clusters. */
export class AttributeTable {
  readonly #heap: Heap;
  readonly #arrays: SharedCache<Numbers, Block>;
  readonly #fields: SharedCache<
    GeometryState,
    {addresses: Addresses; block?: Block; arrays: Numbers[]}
  >;
  #fieldCount = 0;
  readonly #bySlot = new Map<number, GeometryState>();
  readonly #byInstance = new Map<
    InstanceEntry['instance'],
    {attributes: InstanceAttributes; block: Block}
  >();

  constructor(heap: Heap) {
    this.#heap = heap;
    this.#arrays = new SharedCache(
      values =>
        store(
          heap,
          wordsOf(values instanceof Float64Array ? new Float32Array(values) : values),
          'An attribute'
        ),
      block => heap.free(block)
    );
    this.#fields = new SharedCache(
      geometry => this.#storeFields(geometry),
      ({block, arrays}) => {
        if (block) this.#fieldCount--;
        heap.free(block);
        for (const values of arrays) this.#arrays.release(values);
      }
    );
  }

  /** Whether shaders need not look attributes up here. */
  get isEmpty(): boolean {
    return this.#fieldCount + this.#byInstance.size === 0;
  }

  /** Gives the slots from `first` their geometries. */
  setSlots(first: number, geometries: readonly GeometryState[]): Addresses[] {
    const before: GeometryState[] = [];
    const all = geometries.map((geometry, index) => {
      const isHeld = needsFields(geometry) || geometry.sphereList;
      const addresses = isHeld ? this.#fields.acquire(geometry).addresses : NOWHERE;
      const old = this.#bySlot.get(first + index);
      if (old) before.push(old);
      if (isHeld) this.#bySlot.set(first + index, geometry);
      else this.#bySlot.delete(first + index);
      return addresses;
    });
    for (const old of before) this.#fields.release(old);
    return all;
  }

  /** The address of an instance's attributes as they are now, or 0. */
  addressOf({instance, placements: {attributes}}: InstanceEntry): number {
    if (!attributes && this.#byInstance.size === 0) return 0;
    const old = this.#byInstance.get(instance);
    if (old && old.attributes === attributes) return old.block.address;
    if (old && attributes && haveSameShape(old.attributes, attributes)) {
      // In place, since only the placements whose values differ are written again.
      const words = wordsOf(attributes.values);
      // One row goes whole, so that those of many instances make one upload.
      if (words.length === attributes.rowLength) this.#heap.write(old.block.address, words);
      else writeDifference(this.#heap, old.block.address, words, wordsOf(old.attributes.values));
      old.attributes = attributes;
      return old.block.address;
    }
    this.#dropInstance(instance);
    if (!attributes) return 0;
    const block = store(this.#heap, wordsOf(attributes.values), 'An attribute');
    this.#byInstance.set(instance, {attributes, block});
    return block.address;
  }

  /** Frees those of slots and instances that the layout does not have. */
  keepOnly({surfaces, instances}: Pick<WorldLayout, 'surfaces' | 'instances'>): void {
    for (const [slot, geometry] of this.#bySlot) {
      if (slot < surfaces.length) continue;
      this.#bySlot.delete(slot);
      this.#fields.release(geometry);
    }
    if (this.#byInstance.size === 0) return;
    const kept = new Set(instances.map(({instance}) => instance));
    for (const instance of this.#byInstance.keys())
      if (!kept.has(instance)) this.#dropInstance(instance);
  }

  free(): void {
    this.keepOnly({surfaces: [], instances: []});
  }

  #dropInstance(instance: InstanceEntry['instance']): void {
    this.#heap.free(this.#byInstance.get(instance)?.block);
    this.#byInstance.delete(instance);
  }

  #storeFields(geometry: GeometryState) {
    const {attributes, builtAttributes, topology, sphereList} = geometry;
    const arrays: Numbers[] = [];
    const hold = (values: Numbers | undefined) => {
      if (!values) return 0;
      const {address} = this.#arrays.acquire(values);
      arrays.push(values);
      return address;
    };
    const spheres = hold(sphereList?.spheres);
    if (!needsFields(geometry)) return {addresses: {fields: 0, spheres}, arrays};
    const rows = ATTRIBUTE_NAMES.map(name => {
      const attribute = attributes?.[name];
      const isBuilt = attribute === builtAttributes?.[name];
      const field = isBuilt ? undefined : attribute;
      return {
        scope: FIELD_SCOPES.indexOf(isBuilt ? 'built' : (field?.scope ?? 'none')),
        size: field?.size ?? 0,
        values: hold(field?.values),
        corners: hold(field?.scope === 'vertex' ? topology?.corners : undefined)
      };
    });
    const block = store(this.#heap, FIELD.pack(rows), 'An attribute');
    this.#fieldCount++;
    return {addresses: {fields: block.address, spheres}, block, arrays};
  }
}
