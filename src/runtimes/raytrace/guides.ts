import type {Texture} from '@luma.gl/core';
import {debugViewsWgsl} from '../../wgsl/raytrace/debug-views.ts';
import {guidesWgsl, primaryHitWgsl, primaryWgsl} from '../../wgsl/raytrace/guides.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Features,
  type Gpu,
  type Passes,
  type Resources,
  specializedKernel
} from '../gpu/index.ts';
import {
  debugColorsWgsl,
  type GBuffer,
  gBufferWriteBindings,
  gBufferWriteSource,
  materialSource,
  motionSource,
  radianceWriteBindings,
  tileRequestBindings
} from '../shared/index.ts';
import {hitPointSource, tracingSource, type WorldResources, worldBindings} from './layouts.ts';
import {HIT_DEBUG_VIEWS, type RaytraceState} from './parameters.ts';

const HIT_FORMAT = 'rgba32uint';
/** Rows that one dispatch traces, so that none of a huge frame's is long. */
const BAND_ROWS = 1088;

type DebugView = RaytraceState['debugView'];

function hitViewIndexOf(debugView: string): number {
  return (HIT_DEBUG_VIEWS as readonly string[]).indexOf(debugView);
}

export function showsHits(debugView: DebugView): boolean {
  return hitViewIndexOf(debugView) >= 0;
}

/** Traces the ray through each pixel's centre, and keeps what it shows in the G-buffer. */
export class Guides {
  readonly #gpu: Gpu;
  readonly #primary;
  readonly #primaryWithCost;
  readonly #guides;
  readonly #debugViews;
  #hits: Texture | undefined;

  constructor(gpu: Gpu) {
    const hitBindings = {...worldBindings, hits: bind.texture('u32')};
    const primary = (name: string, showsCost: boolean) =>
      specializedKernel(gpu, name, {
        bindings: {
          ...worldBindings,
          ...radianceWriteBindings,
          hits: bind.storageTexture(HIT_FORMAT),
          band: bind.uniform('u32')
        },
        source: [
          `const SHOWS_COST = ${showsCost};`,
          constantsWgsl('', {BAND_ROWS}),
          tracingSource,
          debugColorsWgsl,
          primaryWgsl
        ]
      });
    this.#gpu = gpu;
    this.#primary = primary('primary rays', false);
    this.#primaryWithCost = primary('traversal cost', true);
    this.#guides = specializedKernel(gpu, 'guides', {
      bindings: {...hitBindings, ...tileRequestBindings, ...gBufferWriteBindings},
      source: [
        hitPointSource,
        materialSource,
        motionSource,
        gBufferWriteSource,
        primaryHitWgsl,
        guidesWgsl
      ]
    });
    this.#debugViews = specializedKernel(gpu, 'hit debug views', {
      bindings: {...hitBindings, ...radianceWriteBindings, debugView: bind.uniform('u32')},
      source: [
        constantsWgsl('DEBUG', HIT_DEBUG_VIEWS),
        hitPointSource,
        debugColorsWgsl,
        primaryHitWgsl,
        debugViewsWgsl
      ]
    });
  }

  /** The kernels for a world, made now so that they can be compiled ahead. */
  prepare(features: Features, debugView: DebugView) {
    const showsCost = debugView === 'traversalCost';
    return {
      primary: (showsCost ? this.#primaryWithCost : this.#primary)(features),
      guides: this.#guides(features),
      debugViews: showsHits(debugView) && !showsCost ? this.#debugViews(features) : undefined
    };
  }

  /** A debug view of the hits goes to the G-buffer's radiance. */
  trace(
    passes: Passes,
    world: WorldResources & Resources<typeof tileRequestBindings>,
    gBuffer: GBuffer,
    features: Features,
    debugView: DebugView
  ): void {
    const kernels = this.prepare(features, debugView);
    const [width, height] = gBuffer.size;
    const resources = combine(this.resourcesOf(gBuffer), world);
    passes.compute('primary', pass => {
      for (let row = 0; row < height; row += BAND_ROWS) {
        const band = this.#gpu.constant(row / BAND_ROWS);
        const size = [width, Math.min(BAND_ROWS, height - row)];
        kernels.primary.dispatchPixels(pass, combine(resources, {band}), size);
      }
    });
    passes.compute('guides', pass => {
      kernels.guides.dispatchPixels(pass, resources, gBuffer.size);
      if (!kernels.debugViews) return;
      const index = this.#gpu.constant(hitViewIndexOf(debugView));
      kernels.debugViews.dispatchPixels(pass, combine(resources, {debugView: index}), gBuffer.size);
    });
  }

  /** What was last traced into a G-buffer. */
  resourcesOf({size, textures}: GBuffer) {
    return {...textures, hits: this.#hitsOf(...size)};
  }

  destroy(): void {
    this.#hits?.destroy();
  }

  #hitsOf(width: number, height: number): Texture {
    if (this.#hits?.width === width && this.#hits.height === height) return this.#hits;
    this.#gpu.retire(this.#hits);
    this.#hits = this.#gpu.createStorageTexture({id: 'hits', width, height, format: HIT_FORMAT});
    return this.#hits;
  }
}
