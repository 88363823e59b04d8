import {type FieldValues, type Gpu, type Passes, roundUp} from '../../gpu/index.ts';
import {fogOf, type GBuffer} from '../../shared/index.ts';
import {Denoiser, debugViewOf, leastTrustInMean} from './denoiser.ts';
import {denoiserKernels} from './denoiser-kernels.ts';
import {Film, filmKernels} from './film.ts';
import type {ReconstructionFrame, ReconstructionStatistics, Trace} from './frame.ts';
import {FrameBudget} from './frame-budget.ts';
import {FrameTimer} from './frame-timer.ts';
import {ADDED_ALBEDO, type FILM, FILM_TILE} from './layouts.ts';
import type {ReconstructionOptions} from './parameters.ts';

type Round = Omit<FieldValues<typeof FILM.declared>, 'firstRow' | 'rowCount'>;

/** The largest count that single precision can add one to. */
const NO_SAMPLE_LIMIT = 2 ** 24;
/** Steps of Roberts' sequence, which stays even when a steady motion is added to it. */
const JITTER_STEP = [0.7548776662, 0.569840291];
/** Tiles are rated again after this many rounds. */
const RATING_ROUNDS = 8;

function jitterOf(round: number): number[] {
  return JITTER_STEP.map(step => ((0.5 + step * round) % 1) - 0.5);
}

/** Whether frames may need more than the plain means. */
function needsDenoiser(options: ReconstructionOptions): boolean {
  const isSparse = options.adaptiveResolution || options.resolutionScale < 1;
  return options.denoise || isSparse || debugViewOf(options) > 0;
}

/** The options that paths so far are void without. */
function keyOf(options: ReconstructionOptions): string {
  return [options.samplingSeed, options.denoise, fogOf(options)].join();
}

/** Decides which pixels get paths, and makes a picture of them. */
export class Reconstruction {
  readonly #gpu: Gpu;
  readonly #budget = new FrameBudget();
  readonly #timer: FrameTimer;
  #target: {gBuffer: GBuffer; film: Film} | undefined;
  #denoiser: Denoiser | undefined;
  #key = '';
  /** Since the history began. */
  #round = 0;
  /** The round with which the means began. */
  #firstRound = 0;
  /** Whether the last frame's paths were laid out for that frame alone, and are not to stay in the means. */
  #isFleeting = false;
  #startsAtCentres = false;
  /** For each pixel since then, on average, counting those that quiet tiles did without. */
  #pathCount = 0;
  /** Whether every pixel has had a path since then. */
  #isCovered = false;
  #atScale = {scale: 0, rounds: 0};
  #unsubmittedPaths = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#timer = new FrameTimer(gpu);
  }

  /** Makes the programs that a settled frame will need, so that they can be compiled ahead. */
  prepare(options: ReconstructionOptions): void {
    filmKernels(this.#gpu);
    if (options.denoise || debugViewOf(options) > 0) denoiserKernels(this.#gpu);
  }

  render(passes: Passes, given: ReconstructionFrame, trace: Trace): ReconstructionStatistics {
    const {gBuffer, options, changes, isSettling} = given;
    const film = this.#filmOf(gBuffer);
    const restartsHistory = given.restartsHistory || keyOf(options) !== this.#key;
    const hasChanged = restartsHistory || changes.view || changes.placements || changes.shading;
    this.#key = keyOf(options);
    if (restartsHistory && isSettling) this.#budget.forget();
    if (hasChanged || this.#isFleeting) this.#clear(restartsHistory || !options.denoise);
    const isInMotion = hasChanged && !restartsHistory && !isSettling;
    // A lone path that nothing averages is best at the centre, where its first ray costs nothing.
    const isLone = !options.denoise && options.samplesPerPixel === 1;
    this.#startsAtCentres = isInMotion && isLone && given.canStartAtCentres;
    this.#isFleeting = (isInMotion && options.denoise) || this.#startsAtCentres;

    const scale = isSettling ? 1 : this.#budget.nextScale(options, !hasChanged);
    const gridSize = gBuffer.size.map(pixels => Math.max(Math.round(pixels * scale), 1));
    const coverage = (gridSize[0] * gridSize[1]) / (gBuffer.size[0] * gBuffer.size[1]);
    this.#pathCount += coverage * options.samplesPerPixel;
    this.#noteCoverage(scale, options.samplesPerPixel);
    const denoiser = this.#denoiserFor(film, given, hasChanged);
    const frame = {...given, restartsHistory};

    const record = () => {
      denoiser?.beginFrame(passes, frame);
      for (let sample = 0; sample < options.samplesPerPixel; sample++) {
        const round = this.#roundOf(frame, gridSize, hasChanged && sample === 0);
        this.#traceInBands(film, round, trace);
        passes.compute('accumulate', pass => {
          film.accumulate(pass, gBuffer.textures.radiance);
          const isDue = (++this.#round - this.#firstRound) % RATING_ROUNDS === 0;
          if (isDue) film.rateTiles(pass);
        });
        denoiser?.addRound(passes, {coverage, pathCount: this.#pathCount});
      }
      denoiser?.endFrame(passes);
    };
    const pathCount = gridSize[0] * gridSize[1] * options.samplesPerPixel;
    this.#timer.measure(passes, record, milliseconds =>
      this.#budget.record({scale, pathCount, milliseconds})
    );
    return {
      internalWidth: gridSize[0],
      internalHeight: gridSize[1],
      resolutionScale: scale,
      sampledPixelCoverage: coverage,
      frameTimeMilliseconds: this.#budget.milliseconds,
      accumulatedSamples: Math.min(this.#pathCount, options.historySampleLimit ?? Infinity)
    };
  }

  destroy(): void {
    this.#target?.film.destroy();
    this.#denoiser?.destroy();
  }

  #filmOf(gBuffer: GBuffer): Film {
    if (this.#target?.gBuffer === gBuffer) return this.#target.film;
    this.#gpu.retire(this.#target?.film, this.#denoiser);
    this.#target = {gBuffer, film: new Film(this.#gpu, gBuffer.size)};
    this.#denoiser = undefined;
    this.#key = '';
    return this.#target.film;
  }

  /** Where no history is kept, a picture depends only on its own frames. */
  #clear(forgetsAll: boolean): void {
    if (forgetsAll) this.#round = 0;
    this.#firstRound = this.#round;
    this.#pathCount = 0;
    this.#isCovered = false;
    this.#atScale.rounds = 0;
  }

  /** A cell goes through all of its pixels in as many rounds, unless the grid changes meanwhile. */
  #noteCoverage(scale: number, rounds: number): void {
    if (scale !== this.#atScale.scale) this.#atScale = {scale, rounds: 0};
    this.#atScale.rounds += rounds;
    this.#isCovered ||= scale === 1 || this.#atScale.rounds >= Math.ceil(2 / scale) ** 2;
  }

  /** The denoiser, if this frame has any use for it. */
  #denoiserFor(
    film: Film,
    {gBuffer, options}: ReconstructionFrame,
    hasChanged: boolean
  ): Denoiser | undefined {
    if (!needsDenoiser(options)) {
      this.#gpu.retire(this.#denoiser);
      this.#denoiser = undefined;
    }
    const pathCount = Math.min(this.#pathCount, options.historySampleLimit ?? Infinity);
    const isSpent = leastTrustInMean(pathCount, options) === 1 && this.#isCovered;
    // Its histories can do without some paths, but must follow every change.
    if (isSpent && !(hasChanged && options.denoise) && debugViewOf(options) === 0) return undefined;
    this.#denoiser ??= new Denoiser(this.#gpu, film, gBuffer.size);
    return this.#denoiser;
  }

  #roundOf(frame: ReconstructionFrame, gridSize: number[], followsChange: boolean): Round {
    const {gBuffer, options, isSettling} = frame;
    const isRated = this.#round - this.#firstRound >= RATING_ROUNDS;
    return {
      fog: fogOf(options),
      size: gBuffer.size,
      gridSize,
      round: this.#round,
      seed: options.samplingSeed,
      isBlank: Number(this.#round === this.#firstRound),
      followsChange: Number(followsChange),
      isFleeting: Number(this.#isFleeting),
      jitter: this.#startsAtCentres ? [0, 0] : jitterOf(this.#round),
      keepsGuides: Number(needsDenoiser(options) || options.fogDensity > 0),
      skipsQuietTiles: Number(options.adaptiveResolution && !isSettling && isRated),
      sampleLimit: options.historySampleLimit ?? NO_SAMPLE_LIMIT,
      exposure: options.exposure
    };
  }

  /** Traces in bands, and submits between them, so that no work is long enough to be taken for a hung GPU. */
  #traceInBands(film: Film, round: Round, trace: Trace): void {
    const {submissions} = this.#gpu;
    const [width, height] = Array.from(round.gridSize);
    const {pathsPerSubmission, pathsPerMillisecond} = this.#budget;
    const startsAtCentres = this.#startsAtCentres;
    const addedAlbedo = this.#isFleeting && !startsAtCentres ? ADDED_ALBEDO : 0;
    const bandCount = Math.ceil((width * height) / pathsPerSubmission);
    const bandRows = roundUp(height / bandCount, FILM_TILE);
    for (let firstRow = 0; firstRow < height; firstRow += bandRows) {
      const rowCount = Math.min(bandRows, height - firstRow);
      const isFull = this.#unsubmittedPaths + width * rowCount > pathsPerSubmission;
      if (isFull && this.#unsubmittedPaths > 0) submissions.submit();
      if (this.#unsubmittedPaths === 0)
        submissions.afterSubmit(() => {
          this.#unsubmittedPaths = 0;
        });
      this.#unsubmittedPaths += width * rowCount;
      film.settings.write({...round, firstRow, rowCount});
      trace(
        {size: [width, rowCount], startsAtCentres, addedAlbedo, pathsPerMillisecond},
        film.resources
      );
    }
  }
}
