import type {Texture} from '@luma.gl/core';
import {type Gpu, type Passes, Uniform} from '../../gpu/index.ts';
import {antialiasingKernels, TemporalAntialiasing, TextureHistory} from '../../shared/index.ts';
import {DEBUG_VIEWS, DENOISING, denoiserKernels} from './denoiser-kernels.ts';
import type {Film} from './film.ts';
import type {FrameChanges, ReconstructionFrame} from './frame.ts';
import type {ReconstructionOptions} from './parameters.ts';

const STRIDES = [1, 2, 4, 8, 16];

/** How far, in pixels, one path can affect a resting picture: the strides, and what lies around them. */
export const DENOISE_REACH = 40;

/** Frames that a history keeps across each kind of change. What alters the light more keeps fewer. */
const KEPT_FRAMES = {view: 32, placements: 16, shading: 6};
/** Of a moving pixel. Few, since its light is already a mean over many. */
const ANTIALIASED_FRAMES = 3.5;
/** After the light may have changed, histories are checked against it for this many frames. */
const CHECKED_FRAMES = 16;
/** Between these counts of paths, the plain mean takes over however noisy it still is. */
const FADE = {from: 64, to: 1024};

/** The least share of the plain mean in the picture, once pixels hold this many paths. */
export function leastTrustInMean(pathCount: number, {denoise}: ReconstructionOptions): number {
  const progress = Math.log(pathCount / FADE.from) / Math.log(FADE.to / FADE.from);
  return denoise ? Math.min(Math.max(progress, 0), 1) ** 2 : 1;
}

export function debugViewOf({debugView = 'none'}: ReconstructionOptions): number {
  return Math.max(DEBUG_VIEWS.indexOf(debugView), 0);
}

export interface Sampling {
  /** The share of the pixels that a round samples. */
  coverage: number;
  /** For each pixel since the last change, by the end of this frame. */
  pathCount: number;
}

/**
 * Makes a whole, smooth picture of few paths, by reusing those of earlier frames and nearby pixels.
 * With `denoise` off it only fills the pixels that have had no path yet.
 */
export class Denoiser {
  readonly #gpu: Gpu;
  readonly #film: Film;
  readonly #kernels;
  readonly #settings;
  readonly #antialiasing: TemporalAntialiasing;
  readonly #guides: TextureHistory;
  readonly #diffuse: TextureHistory;
  readonly #specular: TextureHistory;
  readonly #recent: TextureHistory;
  /** All that antialiasing asks of a scene is when its placements change. */
  readonly #scene = {world: {version: 0}};
  #frame!: ReconstructionFrame;
  #hasChanged = true;
  #checkedFrames = 0;

  /** Makes the programs, so that they can be compiled ahead. */
  static prepare(gpu: Gpu): void {
    denoiserKernels(gpu);
    antialiasingKernels(gpu);
  }

  constructor(gpu: Gpu, film: Film, size: readonly [number, number]) {
    this.#gpu = gpu;
    this.#film = film;
    this.#kernels = denoiserKernels(gpu);
    this.#settings = new Uniform(gpu, DENOISING);
    this.#antialiasing = new TemporalAntialiasing(gpu, ANTIALIASED_FRAMES);
    this.#guides = new TextureHistory(gpu, 'guides', 'rgba32uint', size);
    this.#diffuse = new TextureHistory(gpu, 'diffuse history', 'rgba32float', size);
    this.#specular = new TextureHistory(gpu, 'specular history', 'rgba32float', size);
    this.#recent = new TextureHistory(gpu, 'recent history', 'rgba32uint', size);
  }

  /** Call it before the frame's first round. */
  beginFrame(passes: Passes, frame: ReconstructionFrame, {coverage, pathCount}: Sampling): void {
    const {changes, options, restartsHistory} = frame;
    const kinds = (Object.keys(KEPT_FRAMES) as (keyof FrameChanges)[]).filter(
      kind => changes[kind]
    );
    const keepsHistory = options.denoise && !restartsHistory;
    this.#frame = frame;
    if (changes.placements) this.#scene.world.version++;
    this.#hasChanged = restartsHistory || kinds.length > 0;
    this.#checkedFrames =
      changes.placements || changes.shading ? CHECKED_FRAMES : this.#checkedFrames - 1;
    if (!keepsHistory) this.#checkedFrames = 0;

    const pathsPerFrame = coverage * options.samplesPerPixel;
    const keptFrames = Math.min(KEPT_FRAMES.view, ...kinds.map(kind => KEPT_FRAMES[kind]));
    const limit = options.historySampleLimit ?? Infinity;
    this.#settings.write({
      coverage,
      pathsPerFrame,
      keptPaths: keepsHistory ? Math.min(keptFrames * pathsPerFrame, limit - 1) : 0,
      mayBeStale: Number(this.#checkedFrames > 0),
      leastTrustInMean: leastTrustInMean(Math.min(pathCount, limit), options),
      debugView: debugViewOf(options)
    });
    if (!this.#hasChanged) return;
    passes.compute('denoise', pass => {
      const resources = {...this.#resources, output: this.#guides.next};
      this.#kernels.writeGuides.dispatchPixels(pass, resources, frame.gBuffer.size);
    });
    this.#guides.advance();
  }

  /** Adds the round that was just traced to the histories. */
  addRound(pass: GPUComputePassEncoder): void {
    this.#kernels.advanceHistory.dispatchPixels(pass, this.#resources, this.#frame.gBuffer.size);
    this.#advanceHistories();
  }

  /** Replaces the G-buffer's radiance. */
  endFrame(passes: Passes): void {
    const {gBuffer, views, options, restartsHistory} = this.#frame;
    const {radiance} = gBuffer.textures;
    passes.compute('denoise', pass => {
      const estimates = this.#smoothLight(pass);
      this.#kernels.compose.dispatchPixels(pass, {...this.#resources, estimates}, gBuffer.size);
    });
    const job = {
      scene: this.#scene,
      options: {...options, temporalAntialiasing: true},
      isRefining: false,
      hasChanged: this.#hasChanged,
      restartsHistory: restartsHistory || !options.denoise
    };
    const denoised = this.#antialiasing.resolve(passes, job, {gBuffer, views, radiance});
    passes.compute('denoise', pass =>
      this.#kernels.develop.dispatchPixels(pass, {...this.#resources, denoised}, gBuffer.size)
    );
  }

  destroy(): void {
    const histories = [this.#guides, this.#diffuse, this.#specular, this.#recent];
    for (const part of [this.#settings, this.#antialiasing, ...histories]) part.destroy();
  }

  get #resources() {
    return {
      ...this.#frame.gBuffer.textures,
      ...this.#film.resources,
      views: this.#frame.views.buffer,
      denoising: this.#settings.buffer,
      guides: this.#guides.latest,
      previousGuides: this.#guides.next,
      diffuseHistory: this.#diffuse.latest,
      specularHistory: this.#specular.latest,
      recentHistory: this.#recent.latest,
      nextDiffuse: this.#diffuse.next,
      nextSpecular: this.#specular.next,
      nextRecent: this.#recent.next
    };
  }

  #advanceHistories(): void {
    for (const history of [this.#diffuse, this.#specular, this.#recent]) history.advance();
  }

  /** Returns the filtered illumination. It works in two textures whose contents are spent by now. */
  #smoothLight(pass: GPUComputePassEncoder): Texture {
    const {gBuffer, options} = this.#frame;
    let estimates = this.#guides.next;
    this.#kernels.assessHistory.dispatchPixels(
      pass,
      {...this.#resources, output: estimates},
      gBuffer.size
    );
    this.#advanceHistories();
    const resources = this.#resources;
    let output = this.#recent.next;
    for (const stride of options.denoise ? STRIDES : []) {
      const level = {estimates, output, stride: this.#gpu.constant(stride)};
      this.#kernels.smoothLight.dispatchPixels(pass, {...resources, ...level}, gBuffer.size);
      [estimates, output] = [output, estimates];
    }
    return estimates;
  }
}
