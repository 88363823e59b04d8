import type {ANARIMaterial, MaterialState, Span} from '../../../device/index.ts';
import {type Features, type Gpu, type Heap, Words} from '../../gpu/index.ts';
import {Table} from '../scene/table.ts';
import type {TextureStore} from '../textures/texture-store.ts';
import {FeatureCounts} from './features.ts';
import {MATERIAL} from './layouts.ts';
import {type MapList, MapLists} from './map-lists.ts';

/** What one material's row holds on to. */
interface Holding {
  features: number;
  maps: MapList;
}

function rowOf(state: MaterialState, maps: MapList) {
  // A colour map over the vertex colours takes their place.
  const mapsColors = state.maps.some(
    ({target, sampler}) => target === 'baseColor' && sampler.state.inAttribute === 'color'
  );
  return {
    mapCount: maps.count,
    // Not first, or each row would have a hidden class of its own.
    ...state,
    maps: maps.address,
    isSingleSided: Number(!state.doubleSided),
    isUnlit: Number(state.unlit),
    isEmissive: Number(state.isEmissive),
    isMasked: Number(state.isMasked),
    isBlended: Number(state.isBlended),
    isTransmissive: Number(state.isTransmissive),
    isTranslucent: Number(state.isTranslucent),
    isSolid: Number(state.isSolid),
    isTinted: Number(!mapsColors)
  };
}

/** A world's materials, their maps, and the images that those keep resident. */
export class MaterialTable {
  readonly #table: Table;
  readonly #mapLists: MapLists;
  readonly #holdings: (Holding | undefined)[] = [];
  readonly #counts = new FeatureCounts();

  constructor(gpu: Gpu, heap: Heap, textures: TextureStore) {
    this.#table = new Table(heap, MATERIAL);
    this.#mapLists = new MapLists(gpu, heap, textures);
  }

  get address(): number {
    return this.#table.address;
  }

  get features(): Features {
    return this.#counts.features;
  }

  get hasMasks(): boolean {
    return this.features.HAS_MASKS;
  }

  /** Whether any material is blended or transmissive. */
  get hasTranslucency(): boolean {
    return this.features.HAS_TRANSLUCENCY;
  }

  update(materials: readonly (ANARIMaterial | undefined)[], dirty: readonly Span[]): void {
    const hasMoved = this.#table.reserve(materials.length);
    const spans = hasMoved ? [{first: 0, count: materials.length}] : dirty;
    const replaced = this.#holdings.splice(materials.length);
    for (const {first, count} of spans) {
      const rows = new Words(count * MATERIAL.words);
      for (let slot = first; slot < first + count; slot++) {
        const material = materials[slot];
        replaced.push(this.#holdings[slot]);
        this.#holdings[slot] = material && this.#write(rows, slot - first, material.state);
      }
      this.#table.write(first, rows.u32);
    }
    // Last, so that an image that only changes hands stays where it is.
    this.#release(replaced);
  }

  free(): void {
    this.#release(this.#holdings.splice(0));
    this.#table.free();
  }

  #write(rows: Words, row: number, state: MaterialState): Holding {
    const maps = this.#mapLists.store(state);
    MATERIAL.write(rows, row * MATERIAL.words, rowOf(state, maps));
    return {features: this.#counts.add(state), maps};
  }

  #release(holdings: (Holding | undefined)[]): void {
    for (const holding of holdings) {
      if (!holding) continue;
      holding.maps.release();
      this.#counts.remove(holding.features);
    }
  }
}
