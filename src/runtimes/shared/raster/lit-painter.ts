import {float, integer, type Values} from '../../../device/index.ts';
import type {Passes} from '../../gpu/index.ts';
import {MAX_SOFTWARE_LIMIT} from '../clusters/index.ts';
import type {Lighting} from '../lighting/index.ts';
import {antialiasingParameters, bloomReach} from '../post/index.ts';
import type {FrameJob, RuntimeContext, SceneOptions} from '../runtime/index.ts';
import {shadowParameters} from '../shadows/index.ts';
import type {Painter, PaintJob} from './parts.ts';

/** In pixels: the neighbourhood that history is checked against, and the filter that resamples it. */
const ANTIALIASING_REACH = 4;

export const litParameters = {
  ...shadowParameters,
  ...antialiasingParameters,
  maxVisibleClusters: integer({
    description: 'Bounds the lists of clusters, at 64 bytes each. Past it, detail is lowered.',
    default: 1 << 22,
    minimum: 1
  }),
  softwareRasterLimit: float({
    description: 'Triangles wider or taller than this many pixels go to the hardware rasteriser.',
    default: 32,
    minimum: 0,
    maximum: MAX_SOFTWARE_LIMIT
  })
};

export type LitOptions = SceneOptions & Values<typeof litParameters>;

export const LISTS_ARE_FULL =
  'the lists of visible clusters are full, so detail is lowered; raise "maxVisibleClusters" or "pixelError".';

/** How many pixels away a lit pixel may draw from. Each stage widens what the one before reached. */
export function litTileMargin(options: LitOptions): number {
  return (options.temporalAntialiasing ? ANTIALIASING_REACH : 0) + bloomReach(options);
}

/** Lights the surfaces. */
export class LitPainter<Options extends LitOptions> implements Painter<Options> {
  readonly surfaces = 'all';
  readonly #passes: Passes;
  readonly #lighting: Lighting;

  constructor(_context: RuntimeContext, passes: Passes, lighting: Lighting) {
    this.#passes = passes;
    this.#lighting = lighting;
  }

  prepare({scene, options}: FrameJob<Options>): void {
    this.#lighting.prepare(scene, options);
  }

  paint({gBuffer, scene, views, options}: PaintJob<Options>): number {
    this.#lighting.shade(this.#passes, gBuffer, scene, views, options);
    return 0;
  }

  destroy(): void {
    this.#lighting.destroy();
  }
}
