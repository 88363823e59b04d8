import {Texture} from '@luma.gl/core';
import type {Environment} from '../../../device/index.ts';
import {bind, type Gpu, nativeBuffer, nativeTexture, roundUp, WORD_BYTES} from '../../gpu/index.ts';
import {type Distribution, distributionOf, type Flux, fluxOf} from './environment-distribution.ts';
import {
  coarsened,
  leastAlphaOf,
  PREFILTERED_WORDS,
  prefilter,
  prefilterKernel
} from './environment-prefilter.ts';
import {extractSun, type Sun} from './environment-sun.ts';

/** The texture is one run of words, in layers of this side. A buffer could not hold an 8K image. */
export const STORE_SIDE = 1024;

export const environmentBindings = {environments: bind.layers('u32')};

/** An `ENVIRONMENT`, and what the host needs of it. */
export interface StoredEnvironment {
  size: number[];
  cells: number[];
  texels: number;
  distribution: number;
  prefiltered: number;
  leastAlpha: number;
  meanBrightness: number;
  sun: Sun | undefined;
}

interface Derived extends Distribution {
  sun: Sun | undefined;
  /** Without the sun. Enough to make the blurred images from, which only raster frames need. */
  flux: Flux;
}

/** Outlives stores, so that neither another world nor another renderer repeats the work. */
const derivations = new WeakMap<Environment, Derived>();

function derivedFrom(environment: Environment): Derived {
  let derived = derivations.get(environment);
  if (!derived) {
    const flux = fluxOf(environment);
    const distribution = distributionOf(flux);
    const coarse = coarsened(flux);
    derived = {...distribution, sun: extractSun(coarse), flux: coarse};
    derivations.set(environment, derived);
  }
  return derived;
}

/** A run of words as whole rows, cut where it passes from one layer to the next. */
function* piecesOf(address: number, count: number) {
  for (let first = 0; first < count; ) {
    const row = (address + first) / STORE_SIDE;
    const origin = [0, row % STORE_SIDE, Math.floor(row / STORE_SIDE)];
    const rows = Math.min(Math.ceil((count - first) / STORE_SIDE), STORE_SIDE - origin[1]);
    yield {first, origin, rows};
    first += rows * STORE_SIDE;
  }
}

/** Some environments on the GPU, with what is derived from them. It never changes its set. */
export class EnvironmentStore {
  readonly texture: Texture;
  readonly entries = new Map<Environment, StoredEnvironment>();
  readonly #gpu: Gpu;
  #isPrefiltered = false;

  constructor(gpu: Gpu, environments: readonly Environment[]) {
    this.#gpu = gpu;
    let end = 0;
    const reserve = (words: number) => {
      const address = end;
      end += roundUp(words, STORE_SIDE);
      return address;
    };
    const writes: [number, Uint32Array][] = [];
    for (const environment of environments) {
      const {width, height, texels} = environment;
      const {cells, sums, meanBrightness, sun} = derivedFrom(environment);
      const entry = {
        size: [width, height],
        cells,
        texels: reserve(texels.length),
        distribution: reserve(sums.length),
        prefiltered: reserve(PREFILTERED_WORDS),
        leastAlpha: leastAlphaOf(environment),
        meanBrightness,
        sun
      };
      this.entries.set(environment, entry);
      writes.push([entry.texels, texels], [entry.distribution, new Uint32Array(sums.buffer)]);
    }
    this.texture = this.#createTexture(end / STORE_SIDE);
    for (const [address, words] of writes) this.#write(address, words);
  }

  holdsJust(environments: readonly Environment[]): boolean {
    const {entries} = this;
    return environments.length === entries.size && environments.every(one => entries.has(one));
  }

  /** Makes the program that `prefilter` will need, so that it can be compiled ahead. */
  prepare(): void {
    if (this.entries.size > 0) prefilterKernel(this.#gpu);
  }

  /** Adds the blurred images, once. Call it between passes. */
  prefilter(): void {
    if (this.#isPrefiltered) return;
    this.#isPrefiltered = true;
    const gpu = this.#gpu;
    const texture = nativeTexture(this.texture);
    for (const [environment, entry] of this.entries) {
      const texels = gpu.createBuffer(
        'blurred environment',
        roundUp(PREFILTERED_WORDS, STORE_SIDE) * WORD_BYTES
      );
      prefilter(gpu, derivedFrom(environment).flux, entry.leastAlpha, texels);
      for (const {first, origin, rows} of piecesOf(entry.prefiltered, PREFILTERED_WORDS)) {
        const source = {
          buffer: nativeBuffer(texels),
          offset: first * WORD_BYTES,
          bytesPerRow: STORE_SIDE * WORD_BYTES
        };
        gpu.encoder.copyBufferToTexture(source, {texture, origin}, [STORE_SIDE, rows]);
      }
      gpu.retire(texels);
    }
  }

  destroy(): void {
    this.texture.destroy();
  }

  #createTexture(rows: number): Texture {
    const layers = Math.ceil(rows / STORE_SIDE);
    if (layers > this.#gpu.handle.limits.maxTextureArrayLayers) {
      throw new Error(
        "The world's hdri lights have more texels than this device can hold; use smaller images."
      );
    }
    return this.#gpu.memory.createTexture({
      id: 'environments',
      dimension: '2d-array',
      format: 'r32uint',
      width: rows > 0 ? STORE_SIDE : 1,
      height: Math.min(rows, STORE_SIDE) || 1,
      depth: layers || 1,
      usage: Texture.SAMPLE | Texture.COPY_DST
    });
  }

  #write(address: number, words: Uint32Array): void {
    const texture = nativeTexture(this.texture);
    for (const {first, origin, rows} of piecesOf(address, words.length)) {
      const piece = new Uint32Array(rows * STORE_SIDE);
      piece.set(words.subarray(first, first + piece.length));
      const bytes = new Uint8Array(piece.buffer);
      this.#gpu.uploads.writeTexture({texture, origin}, bytes, [STORE_SIDE, rows]);
    }
  }
}
