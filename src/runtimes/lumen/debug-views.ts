import {screenViewsWgsl} from '../../wgsl/lumen/screen-views.ts';
import {sightWgsl} from '../../wgsl/lumen/sight.ts';
import {
  type Bindings,
  bind,
  constantsWgsl,
  type Gpu,
  type Kernel,
  kernel,
  type Passes,
  specializedKernel
} from '../gpu/index.ts';
import {
  debugPaletteWgsl,
  type FrameJob,
  lightBindings,
  lightSource,
  type Painter,
  type PaintJob,
  radianceWriteBindings,
  skyBindings,
  UNPROCESSED
} from '../shared/index.ts';
import {cacheBindings, cacheSource} from './cards/index.ts';
import {indirectLightBindings, indirectLightSource} from './gather/final-gather.ts';
import {radianceCacheBindings, radianceCacheSource} from './gather/radiance-cache.ts';
import {probeLightBindings} from './gather/screen-probes.ts';
import type {GlobalLighting} from './global-lighting.ts';
import {illuminationBindings} from './job.ts';
import {LUMEN_DEBUG_VIEWS, type LumenState, SIGHT_DEBUG_VIEWS} from './parameters.ts';
import {pyramidSource, screenBindings} from './rays/screen.ts';
import {volumeBindings, volumeSource} from './volume/froxel-volume.ts';

const viewNames = constantsWgsl('VIEW', LUMEN_DEBUG_VIEWS);
const outputBindings = {...radianceWriteBindings, debugView: bind.uniform('u32')};

/** Not one of `lumen`'s own is -1. */
export function indexOfView({debugView}: LumenState): number {
  return (LUMEN_DEBUG_VIEWS as readonly string[]).indexOf(debugView);
}

function showsSight(options: LumenState): boolean {
  return indexOfView(options) < SIGHT_DEBUG_VIEWS.length;
}

/** Shows a structure in place of the picture. Those of the world are traced from the camera. */
export class DebugViews implements Painter<LumenState> {
  readonly surfaces = 'opaque';
  readonly overrides = UNPROCESSED;
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #lighting: GlobalLighting;

  /** @param lighting Belongs to the painter of the lit picture. */
  constructor(gpu: Gpu, passes: Passes, lighting: GlobalLighting) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.#lighting = lighting;
  }

  prepare(job: FrameJob<LumenState>): void {
    if (showsSight(job.options)) this.#lighting.prepareWorld(job.scene, job.options);
    else this.#lighting.prepare(job.scene, job.options);
    this.#kernelFor(job);
  }

  paint(job: PaintJob<LumenState>): number {
    const lighting = this.#lighting;
    const shown = showsSight(job.options)
      ? lighting.lightWorld(job).resources
      : lighting.shade(job);
    const resources = {...shown, debugView: this.#gpu.constant(indexOfView(job.options))};
    this.#passes.compute('debugView', pass =>
      this.#kernelFor(job).dispatchPixels(pass, resources, job.gBuffer.size)
    );
    return 0;
  }

  refine(): Promise<boolean> {
    return this.#lighting.refine();
  }

  settleTextures(): Promise<void> {
    return this.#lighting.settleTextures();
  }

  readStatistics() {
    return this.#lighting.readStatistics();
  }

  destroy(): void {}

  #kernelFor({scene, options}: FrameJob<LumenState>): Kernel {
    if (!showsSight(options)) return this.#screenKernel();
    const {tracer} = this.#lighting.world.tracingFor(options);
    return specializedKernel<Bindings>(this.#gpu, `sight of ${tracer.name}`, {
      bindings: {
        ...illuminationBindings,
        ...lightBindings,
        ...tracer.bindings,
        ...cacheBindings,
        ...outputBindings
      },
      source: [viewNames, lightSource, tracer.source, cacheSource, debugPaletteWgsl, sightWgsl]
    })(scene.features);
  }

  #screenKernel(): Kernel {
    return kernel<Bindings>(this.#gpu, 'screen views', {
      bindings: {
        ...probeLightBindings,
        ...radianceCacheBindings,
        ...indirectLightBindings,
        ...screenBindings,
        ...volumeBindings,
        ...skyBindings,
        ...outputBindings,
        findings: bind.read('array<vec2u>')
      },
      source: [
        viewNames,
        radianceCacheSource,
        indirectLightSource,
        pyramidSource,
        volumeSource,
        screenViewsWgsl
      ]
    });
  }
}
