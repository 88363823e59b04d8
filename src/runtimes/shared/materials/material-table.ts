import {
  type ANARIMaterial,
  MAP_TARGETS,
  type MaterialMap,
  type MaterialState,
  mergeSpans,
  SAMPLER_ATTRIBUTES,
  type SamplerImage,
  type Span,
  WRAP_MODES
} from '../../../device/index.ts';
import type {Block, Features, Gpu, Heap} from '../../gpu/index.ts';
import {Table} from '../scene/table.ts';
import type {TextureStore} from '../textures/texture-store.ts';
import {ENCODINGS, type Encoding, encodingOf} from '../textures/tile-layout.ts';
import {FeatureCounts} from './features.ts';
import {MAP, MATERIAL} from './layouts.ts';

const COLOR_TARGETS: readonly string[] = ['baseColor', 'emissive', 'specularColor', 'sheenColor'];

/** What one material's row holds on to. */
interface Holdings {
  state?: MaterialState;
  images: {image: SamplerImage; encoding: Encoding}[];
  maps?: Block;
}

/** A world's materials, their maps, and the images that those keep resident. */
export class MaterialTable {
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #textures: TextureStore;
  readonly #table: Table;
  readonly #holdings: Holdings[] = [];
  readonly #counts = new FeatureCounts();

  constructor(gpu: Gpu, heap: Heap, textures: TextureStore) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#textures = textures;
    this.#table = new Table(heap, MATERIAL);
  }

  get address(): number {
    return this.#table.address;
  }

  get features(): Features {
    return {...this.#counts.features, HAS_MATERIALS: true};
  }

  get hasMasks(): boolean {
    return this.features.HAS_MASKS;
  }

  /** Whether any material is blended or transmissive. */
  get hasTranslucency(): boolean {
    return this.features.HAS_TRANSLUCENCY;
  }

  get hasTransmission(): boolean {
    return this.features.HAS_TRANSMISSION;
  }

  get hasEmission(): boolean {
    return this.features.HAS_EMISSION;
  }

  update(materials: readonly (ANARIMaterial | undefined)[], dirty: readonly Span[]): void {
    const hasMoved = this.#table.reserve(materials.length);
    const replaced = this.#holdings.splice(materials.length);
    for (const {first, count} of hasMoved
      ? mergeSpans([{first: 0, count: Infinity}], materials.length)
      : dirty) {
      for (let slot = first; slot < first + count; slot++) {
        const material = materials[slot];
        if (this.#holdings[slot]) replaced.push(this.#holdings[slot]);
        this.#holdings[slot] = {images: []};
        if (material)
          this.#table.write(slot, MATERIAL.pack([this.#rowOf(material, this.#holdings[slot])]));
      }
    }
    // Last, so that an image that only changes hands stays where it is.
    for (const holdings of replaced) this.#release(holdings);
  }

  free(): void {
    for (const holdings of this.#holdings.splice(0)) this.#release(holdings);
    this.#table.free();
  }

  #release({state, images, maps}: Holdings): void {
    if (state) this.#counts.remove(state);
    for (const {image, encoding} of images) this.#textures.images[encoding].release(image);
    this.#heap.free(maps);
  }

  #rowOf(material: ANARIMaterial, holdings: Holdings) {
    const {state} = material;
    holdings.state = state;
    this.#counts.add(state);
    const maps = state.maps.flatMap(map => this.#mapOf(map, holdings));
    if (maps.length > 0) holdings.maps = this.#heap.allocate(maps.length * MAP.words);
    if (holdings.maps) this.#heap.write(holdings.maps.address, MAP.pack(maps));
    return {
      ...state,
      maps: holdings.maps?.address ?? 0,
      mapCount: holdings.maps ? maps.length : 0,
      isSingleSided: Number(!state.doubleSided),
      isUnlit: Number(state.unlit),
      isEmissive: Number(state.isEmissive),
      isMasked: Number(state.isMasked),
      isBlended: Number(state.isBlended),
      isTransmissive: Number(state.isTransmissive),
      isTranslucent: Number(state.isTranslucent),
      isSolid: Number(state.isSolid)
    };
  }

  #mapOf({target, sampler, channel, isPacked}: MaterialMap, holdings: Holdings) {
    const {image, inTransform: matrix, inOffset, ...state} = sampler.state;
    const encoding = encodingOf(image, COLOR_TARGETS.includes(target));
    const stored = this.#textures.images[encoding].acquire(image);
    holdings.images.push({image, encoding});
    if ('refusal' in stored) {
      const message = `${sampler} is left out: its ${image.width} × ${image.height} image ${stored.refusal}.`;
      this.#gpu.report({severity: 'error', message, object: sampler});
      return [];
    }
    stored.sampler = sampler;
    return {
      outTransform: state.outTransform,
      outOffset: state.outOffset,
      inRowU: [matrix[0], matrix[4], matrix[8], matrix[12]],
      inRowV: [matrix[1], matrix[5], matrix[9], matrix[13]],
      inOffset,
      size: [image.width, image.height],
      image: stored.table.address,
      firstRequest: stored.firstRequest,
      levelCount: stored.levels.length,
      role: MAP_TARGETS.indexOf(target),
      channel,
      isPacked: Number(isPacked),
      encoding: ENCODINGS.indexOf(encoding),
      coordinateSet: SAMPLER_ATTRIBUTES.indexOf(state.inAttribute),
      wrapU: WRAP_MODES.indexOf(state.wrapMode1),
      wrapV: WRAP_MODES.indexOf(state.wrapMode2),
      isNearest: Number(state.filter === 'nearest')
    };
  }
}
