import {developWgsl} from '../../../wgsl/raytrace/reconstruction/film.ts';
import {type Gpu, kernel, type Passes, SizedBuffer, Uniform} from '../../gpu/index.ts';
import {type GBuffer, radianceWriteBindings, type ViewBuffer} from '../../shared/index.ts';
import {FILM, type FilmResources, filmBindings} from './film.ts';
import type {ReconstructionOptions} from './parameters.ts';

/** What differs from the frame before. */
export interface FrameChanges {
  view: boolean;
  /** Placements moved, came or went, or geometry changed. */
  placements: boolean;
  /** Lights, materials, or options of the transport. */
  shading: boolean;
}

export interface ReconstructionFrame {
  /** Holds what each pixel's centre shows, and takes the radiance. */
  gBuffer: GBuffer;
  views: ViewBuffer;
  options: ReconstructionOptions;
  changes: FrameChanges;
  /** Gives every pixel its `samplesPerPixel`, whatever that takes. */
  isSettling: boolean;
  /** Nothing of earlier frames may be reused. */
  restartsHistory: boolean;
}

/** Records one path for each thread of a grid. It is called between passes. */
export type Trace = (gridSize: readonly [number, number], resources: FilmResources) => void;

export interface ReconstructionStatistics {
  internalWidth: number;
  internalHeight: number;
  resolutionScale: number;
  /** The share of the frame's pixels that it traced paths for. */
  sampledPixelCoverage: number;
  frameTimeMilliseconds: number;
  /** Paths a pixel since the last change. */
  accumulatedSamples: number;
}

/** Decides which pixels get paths, and makes a picture of them. */
export class Reconstruction {
  readonly #film;
  readonly #means: SizedBuffer;
  readonly #develop;
  #gBuffer: GBuffer | undefined;
  #seed = 0;
  #sampleCount = 0;

  constructor(gpu: Gpu) {
    this.#film = new Uniform(gpu, FILM);
    this.#means = new SizedBuffer(gpu, 'film means');
    this.#develop = kernel(gpu, 'develop film', {
      bindings: {...filmBindings, ...radianceWriteBindings},
      source: developWgsl
    });
  }

  /** Makes the programs that `render` will need, so that they can be compiled ahead. */
  prepare(_options: ReconstructionOptions): void {}

  render(passes: Passes, frame: ReconstructionFrame, trace: Trace): ReconstructionStatistics {
    const {gBuffer, options, changes} = frame;
    const {size} = gBuffer;
    const isStale =
      frame.restartsHistory || gBuffer !== this.#gBuffer || options.samplingSeed !== this.#seed;
    if (isStale || changes.view || changes.placements || changes.shading) this.#sampleCount = 0;
    this.#gBuffer = gBuffer;
    this.#seed = options.samplingSeed;
    const resources = {film: this.#film.buffer, filmMeans: this.#means.fit(size[0] * size[1] * 16)};
    for (let sample = 0; sample < options.samplesPerPixel; sample++) {
      this.#film.write({size, sampleCount: this.#sampleCount++, seed: this.#seed});
      trace(size, resources);
    }
    passes.compute('reconstruct', pass =>
      this.#develop.dispatchPixels(pass, {...resources, ...gBuffer.textures}, size)
    );
    return {
      internalWidth: size[0],
      internalHeight: size[1],
      resolutionScale: 1,
      sampledPixelCoverage: 1,
      frameTimeMilliseconds: 0,
      accumulatedSamples: this.#sampleCount
    };
  }

  destroy(): void {
    this.#film.destroy();
    this.#means.destroy();
  }
}
