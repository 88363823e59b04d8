import type {ReconstructionOptions} from './parameters.ts';

/** From one rung of the ladder of scales to the next, which has about 0.7 times the paths. */
const RUNG = 2 ** -0.25;
/** The scale rises only if the frame is then expected to leave this share of its time unused. */
const HEADROOM = 0.1;
/** Decisions go by the median of this many frames, which ignores a stall to compile a shader. */
const MEASURED_FRAMES = 3;

/** Systems reset a GPU that takes about two seconds over one piece of work. */
const SUBMISSION_MILLISECONDS = 500;
/** Of a weak integrated GPU: assumed until frames have been measured. */
const ASSUMED_PATHS_PER_MILLISECOND = 5000;
/** Less would leave most of any GPU idle, and a small frame's time says little about its paths. */
const FEWEST_PATHS_PER_SUBMISSION = 1 << 18;
/** The view may turn from the sky to the scene at any frame, so no measurement is trusted beyond this. */
const MOST_PATHS_PER_MILLISECOND = 50_000;

export interface FrameCost {
  scale: number;
  pathCount: number;
  milliseconds: number;
}

type BudgetOptions = Pick<
  ReconstructionOptions,
  | 'adaptiveResolution'
  | 'resolutionScale'
  | 'minimumResolutionScale'
  | 'targetFrameTimeMilliseconds'
>;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Decides how much a frame traces, and in what pieces, from what earlier frames took. */
export class FrameBudget {
  #costs: FrameCost[] = [];
  #rung = 0;

  /** Of the frames that were last measured; 0 before any was. */
  get milliseconds(): number {
    return median(this.#costs.map(cost => cost.milliseconds)) ?? 0;
  }

  get pathsPerMillisecond(): number {
    if (this.#costs.length < MEASURED_FRAMES) return ASSUMED_PATHS_PER_MILLISECOND;
    return median(this.#costs.map(cost => cost.pathCount / cost.milliseconds));
  }

  get pathsPerSubmission(): number {
    const trusted = Math.min(this.pathsPerMillisecond, MOST_PATHS_PER_MILLISECOND);
    return Math.max(trusted * SUBMISSION_MILLISECONDS, FEWEST_PATHS_PER_SUBMISSION);
  }

  /** Costs may come some frames late, so each has the scale that it was measured at. */
  record(cost: FrameCost): void {
    if (cost.milliseconds > 0) this.#costs = [...this.#costs, cost].slice(-MEASURED_FRAMES);
  }

  /** For when frames may cost quite otherwise from now on. The scale stays until that is known. */
  forget(): void {
    this.#costs = [];
  }

  /** The scale of the next frame. At rest only the budget holds it below 1. */
  nextScale(options: BudgetOptions, isResting: boolean): number {
    const ceiling = isResting ? 1 : options.resolutionScale;
    if (!options.adaptiveResolution) return ceiling;
    if (this.#costs.length === MEASURED_FRAMES) {
      // As if all of the time went on paths. What does not is made up for by later frames.
      const target = options.targetFrameTimeMilliseconds;
      const fitting = median(
        this.#costs.map(cost => cost.scale * Math.sqrt(target / cost.milliseconds))
      );
      const rungFor = (scale: number) =>
        Math.max(Math.ceil(Math.log(scale) / Math.log(RUNG) - 1e-9), 0);
      const roomy = rungFor(fitting * Math.sqrt(1 - HEADROOM));
      this.#rung = Math.max(Math.min(this.#rung, roomy), rungFor(fitting));
    }
    return Math.min(Math.max(RUNG ** this.#rung, options.minimumResolutionScale), ceiling);
  }
}
