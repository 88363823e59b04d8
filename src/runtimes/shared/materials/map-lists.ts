import {linearFromSrgb} from '../../../common/srgb.ts';
import {
  type ANARISampler,
  MAP_TARGETS,
  type MaterialState,
  SAMPLER_ATTRIBUTES,
  type SamplerImage,
  type SamplerState,
  WRAP_MODES
} from '../../../device/index.ts';
import {
  type Block,
  type FieldValues,
  type Gpu,
  type Heap,
  SharedCache,
  Words
} from '../../gpu/index.ts';
import type {TextureStore} from '../textures/texture-store.ts';
import {ENCODINGS, type Encoding, encodingOf} from '../textures/tile-layout.ts';
import {MAP, SAMPLER_KINDS} from './layouts.ts';

const COLOR_TARGETS: readonly string[] = ['baseColor', 'emissive', 'specularColor', 'sheenColor'];

type MapRow = FieldValues<typeof MAP.declared>;
type AnyMap = MaterialState['attributeMaps'][number];
type StateOf<Kind> = Extract<SamplerState, {kind: Kind}>;

const EMPTY_ROW = MAP.read(new Words(MAP.words), 0);

/** One material's maps in the heap. */
export interface MapList {
  address: number;
  count: number;
  /** Frees them, and lets go of their images. */
  release(): void;
}

export function allMapsOf({maps, attributeMaps}: MaterialState): AnyMap[] {
  return [...maps, ...attributeMaps];
}

function linearTexelsOf(image: SamplerImage, encoding: Encoding): Float32Array {
  const {texels} = image as Extract<SamplerImage, {texels: unknown}>;
  if (texels instanceof Float32Array) return texels;
  return Float32Array.from(texels, (byte, at) =>
    encoding === 'srgb' && at % 4 < 3 ? linearFromSrgb(byte / 0xff) : byte / 0xff
  );
}

/** Stores materials' maps, and keeps what they read on the GPU. */
export class MapLists {
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #textures: TextureStore;
  /** The arrays of primitive samplers, which are read exactly and so do not go through tiles. */
  readonly #arrays: Record<Encoding, SharedCache<SamplerImage, Block | undefined>>;

  constructor(gpu: Gpu, heap: Heap, textures: TextureStore) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#textures = textures;
    const cacheOf = (encoding: Encoding) =>
      new SharedCache(
        (array: SamplerImage) =>
          this.#upload(new Uint32Array(linearTexelsOf(array, encoding).buffer)),
        block => heap.free(block)
      );
    this.#arrays = {srgb: cacheOf('srgb'), unorm: cacheOf('unorm'), float: cacheOf('float')};
  }

  store(material: MaterialState): MapList {
    const releases: (() => void)[] = [];
    const rows = allMapsOf(material).flatMap(map => this.#rowOf(map, releases));
    const block = rows.length > 0 ? this.#upload(MAP.pack(rows)) : undefined;
    if (rows.length > 0 && !block) {
      const message = "A material is drawn without its maps: the scene's tables are full.";
      this.#gpu.report({severity: 'error', message});
    }
    return {
      address: block?.address ?? 0,
      count: block ? rows.length : 0,
      release: () => {
        for (const release of releases) release();
        this.#heap.free(block);
      }
    };
  }

  #upload(words: Uint32Array): Block | undefined {
    const block = this.#heap.allocate(words.length);
    if (block) this.#heap.write(block.address, words);
    return block;
  }

  #rowOf({target, sampler, channel, isPacked}: AnyMap, releases: (() => void)[]): MapRow[] {
    const {state} = sampler;
    const isColor = COLOR_TARGETS.includes(target);
    let source: Partial<MapRow> | string = {};
    if (state.kind === 'image')
      source = this.#imageOf(sampler as ANARISampler, state, isColor, releases);
    if (state.kind === 'primitive') source = this.#arrayOf(state, isColor, releases);
    if (typeof source === 'string') {
      const message = `${sampler} is left out: ${source}.`;
      this.#gpu.report({severity: 'error', message, object: sampler as ANARISampler});
      return [];
    }
    const row = {
      outTransform: state.outTransform,
      outOffset: state.outOffset,
      kind: SAMPLER_KINDS.indexOf(state.kind),
      input: SAMPLER_ATTRIBUTES.indexOf(state.inAttribute),
      role: MAP_TARGETS.indexOf(target),
      channel,
      isPacked: Number(isPacked)
    };
    return [{...EMPTY_ROW, ...row, ...source}];
  }

  /** These two give the fields that say where a sampler's data is, or why it is nowhere. */
  #imageOf(
    sampler: ANARISampler,
    state: StateOf<'image'>,
    isColor: boolean,
    releases: (() => void)[]
  ) {
    const {image, inTransform: matrix} = state;
    const encoding = encodingOf(image, isColor);
    const stored = this.#textures.images[encoding].acquire(image);
    releases.push(() => this.#textures.images[encoding].release(image));
    if ('refusal' in stored) return `its ${image.width} × ${image.height} image ${stored.refusal}`;
    stored.sampler = sampler;
    return {
      inRowU: [matrix[0], matrix[4], matrix[8], matrix[12]],
      inRowV: [matrix[1], matrix[5], matrix[9], matrix[13]],
      inOffset: state.inOffset,
      size: [image.width, image.height],
      image: stored.table.address,
      firstRequest: stored.firstRequest,
      levelCount: stored.levels.length,
      encoding: ENCODINGS.indexOf(encoding),
      wrapU: WRAP_MODES.indexOf(state.wrapMode1),
      wrapV: WRAP_MODES.indexOf(state.wrapMode2),
      isNearest: Number(state.filter === 'nearest')
    };
  }

  #arrayOf({array, inOffset}: StateOf<'primitive'>, isColor: boolean, releases: (() => void)[]) {
    const cache = this.#arrays[encodingOf(array, isColor)];
    const block = cache.acquire(array);
    releases.push(() => cache.release(array));
    if (!block) return `its array of ${array.width} does not fit in the scene's tables`;
    const first = Math.min(inOffset, array.width - 1);
    return {image: block.address + first * 4, size: [array.width - first, 1]};
  }
}
