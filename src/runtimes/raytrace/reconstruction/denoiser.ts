import {combine, type Gpu, type Passes, Uniform} from '../../gpu/index.ts';
import {TextureHistory} from '../../shared/index.ts';
import {DEBUG_VIEWS, DENOISING, denoiserKernels} from './denoiser-kernels.ts';
import type {Film} from './film.ts';
import type {FrameChanges, ReconstructionFrame} from './frame.ts';
import type {ReconstructionOptions} from './parameters.ts';

const STRIDES = [1, 2, 4, 8, 16];

/** How far, in pixels, one path can affect a resting picture: the strides, and what lies around them. */
export const DENOISE_REACH = 40;

/** Frames that a history keeps across each kind of change. What alters the light more keeps fewer. */
const KEPT_FRAMES = {view: 18, placements: 16, shading: 4};
/** The same for a pixel's picture, whose samples have little noise left. */
const ANTIALIASED_FRAMES = {view: 16, placements: 8, shading: 3};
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
  readonly #guides: TextureHistory;
  readonly #light: Record<'diffuse' | 'specular' | 'recent', TextureHistory>;
  readonly #picture: Record<'means' | 'slopes' | 'records', TextureHistory>;
  #frame!: ReconstructionFrame;
  /** The last change that may have altered the light, and the frames that it is still looked for in. */
  #relighting = {kind: 'view' as keyof FrameChanges, frames: 0};
  /** Whether the picture so far is to be dropped. */
  #isBlank = true;
  /** Whether this frame has filtered its light yet. */
  #isFiltered = false;

  constructor(gpu: Gpu, film: Film, size: readonly [number, number]) {
    this.#gpu = gpu;
    this.#film = film;
    this.#kernels = denoiserKernels(gpu);
    this.#settings = new Uniform(gpu, DENOISING);
    this.#guides = new TextureHistory(gpu, 'guides', 'rgba32uint', size);
    this.#light = {
      diffuse: new TextureHistory(gpu, 'diffuse history', 'rgba32float', size),
      specular: new TextureHistory(gpu, 'specular history', 'rgba32float', size),
      recent: new TextureHistory(gpu, 'recent history', 'rgba32uint', size)
    };
    this.#picture = {
      means: new TextureHistory(gpu, 'denoised picture', 'rgba32float', size),
      slopes: new TextureHistory(gpu, 'slopes of the picture', 'rgba32uint', size),
      records: new TextureHistory(gpu, 'records of the picture', 'rg32float', size)
    };
  }

  /** Call it before the frame's first round. */
  beginFrame(passes: Passes, frame: ReconstructionFrame): void {
    const {changes, options, restartsHistory} = frame;
    this.#frame = frame;
    this.#isFiltered = false;
    this.#isBlank ||= restartsHistory;
    const kind = changes.shading ? 'shading' : 'placements';
    if (changes[kind]) this.#relighting = {kind, frames: CHECKED_FRAMES};
    else this.#relighting.frames--;
    if (restartsHistory || !options.denoise) this.#relighting.frames = 0;
    if (!(restartsHistory || changes.view || changes[kind])) return;
    passes.compute('denoise', pass => {
      const resources = combine(this.#resources, {output: this.#guides.next});
      this.#kernels.writeGuides.dispatchPixels(pass, resources, frame.gBuffer.size);
    });
    this.#guides.advance();
  }

  /** Adds the round that was just traced to the histories, and its sample to the picture. */
  addRound(passes: Passes, sampling: Sampling): void {
    const {size} = this.#frame.gBuffer;
    this.#writeSettings(sampling);
    passes.compute('denoise', pass => {
      this.#kernels.advanceHistory.dispatchPixels(pass, this.#resources, size);
      advance(this.#light);
      if (this.#isFilterDue) this.#smoothLight(pass);
      this.#kernels.antialias.dispatchPixels(pass, this.#resources, size);
      advance(this.#picture);
    });
    this.#isBlank = false;
  }

  /** Replaces the G-buffer's radiance. */
  endFrame(passes: Passes): void {
    passes.compute('denoise', pass =>
      this.#kernels.develop.dispatchPixels(pass, this.#resources, this.#frame.gBuffer.size)
    );
  }

  destroy(): void {
    const histories = [this.#light, this.#picture].flatMap(each => Object.values(each));
    for (const part of [this.#settings, this.#guides, ...histories]) part.destroy();
  }

  /**
   * Beside a sound history, the later rounds of a frame tell the filter little, and it takes most of
   * the denoiser's time. A still is worth even that little.
   */
  get #isFilterDue(): boolean {
    const {isSettling, restartsHistory} = this.#frame;
    return !this.#isFiltered || isSettling || restartsHistory || this.#relighting.frames > 0;
  }

  get #resources() {
    const {diffuse, specular, recent} = this.#light;
    const {means, slopes, records} = this.#picture;
    return combine(this.#frame.gBuffer.textures, this.#film.resources, {
      views: this.#frame.views.buffer,
      denoising: this.#settings.buffer,
      guides: this.#guides.latest,
      previousGuides: this.#guides.next,
      // Only a frame's first round reads the guides before, and does so before it filters.
      estimates: this.#guides.next,
      diffuseHistory: diffuse.latest,
      specularHistory: specular.latest,
      recentHistory: recent.latest,
      nextDiffuse: diffuse.next,
      nextSpecular: specular.next,
      nextRecent: recent.next,
      denoised: means.latest,
      slopes: slopes.latest,
      records: records.latest,
      nextDenoised: means.next,
      nextSlopes: slopes.next,
      nextRecords: records.next
    });
  }

  #writeSettings({coverage, pathCount}: Sampling): void {
    const {changes, options, restartsHistory, hasSharpLight} = this.#frame;
    const mayBeStale = this.#relighting.frames > 0;
    const pathsPerFrame = coverage * options.samplesPerPixel;
    const limit = options.historySampleLimit ?? Infinity;
    const kind = mayBeStale ? this.#relighting.kind : 'view';
    // At rest after a change of light, half of the frames since then soon outweigh all before it.
    const isRelit = kind === 'shading' && !(changes.view || changes.placements || changes.shading);
    const soundFrames = isRelit ? (CHECKED_FRAMES - this.#relighting.frames) / 2 : Infinity;
    const keptPaths = Math.min(KEPT_FRAMES[kind], soundFrames) * pathsPerFrame;
    // At rest the later half of the samples counts most, since their light was the better filtered.
    const restingSamples = mayBeStale ? 0 : Math.min(pathCount, limit) / 2;
    const antialiasedFrames = ANTIALIASED_FRAMES[kind] * options.samplesPerPixel + restingSamples;
    this.#settings.write({
      coverage,
      pathsPerFrame,
      keptPaths: options.denoise && !restartsHistory ? Math.min(keptPaths, limit - 1) : 0,
      antialiasedFrames: options.denoise && !this.#isBlank ? antialiasedFrames : 0,
      mayBeStale: Number(mayBeStale),
      havePlacementsChanged: Number(changes.placements),
      hasSharpLight: Number(hasSharpLight),
      leastTrustInMean: leastTrustInMean(Math.min(pathCount, limit), options),
      debugView: debugViewOf(options)
    });
  }

  /** Leaves the filtered illumination in `estimates`, by way of two textures that are spent by now. */
  #smoothLight(pass: GPUComputePassEncoder): void {
    const {gBuffer, options} = this.#frame;
    const {assessHistory, smoothLight} = this.#kernels;
    const result = this.#resources.estimates;
    assessHistory.dispatchPixels(pass, combine(this.#resources, {output: result}), gBuffer.size);
    advance(this.#light);
    const resources = this.#resources;
    const spares = [this.#light.recent.next, this.#picture.slopes.next];
    let estimates = result;
    for (const [index, stride] of (options.denoise ? STRIDES : []).entries()) {
      const output = index === STRIDES.length - 1 ? result : spares[index % 2];
      const level = {estimates, output, stride: this.#gpu.constant(stride)};
      smoothLight.dispatchPixels(pass, combine(resources, level), gBuffer.size);
      estimates = output;
    }
    this.#isFiltered = true;
  }
}

function advance(histories: Record<string, TextureHistory>): void {
  for (const history of Object.values(histories)) history.advance();
}
