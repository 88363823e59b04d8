import {sightWgsl} from '../../wgsl/lumen/sight.ts';
import {
  type Bindings,
  bind,
  constantsWgsl,
  type Gpu,
  type Kernel,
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
  UNPROCESSED
} from '../shared/index.ts';
import {cacheBindings, cacheSource} from './cards/index.ts';
import type {GlobalLighting} from './global-lighting.ts';
import {illuminationBindings} from './job.ts';
import {type LumenState, SIGHT_DEBUG_VIEWS} from './parameters.ts';

/** Shows the structures that rays meet, by tracing them from the camera. */
export class SightViews implements Painter<LumenState> {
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
    this.#lighting.prepareToIlluminate(job.scene, job.options);
    this.#lighting.world.prepare(job.scene, job.options);
    this.#kernelFor(job);
  }

  paint(asked: PaintJob<LumenState>): number {
    const job = this.#lighting.lightWorld(asked);
    const resources = {
      ...job.resources,
      ...this.#lighting.world.resources,
      debugView: this.#gpu.constant(
        (SIGHT_DEBUG_VIEWS as readonly string[]).indexOf(job.options.debugView)
      )
    };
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
    const {tracer} = this.#lighting.world.tracingFor(options);
    return specializedKernel<Bindings>(this.#gpu, `sight of ${tracer.name}`, {
      bindings: {
        ...illuminationBindings,
        ...lightBindings,
        ...tracer.bindings,
        ...cacheBindings,
        ...radianceWriteBindings,
        debugView: bind.uniform('u32')
      },
      source: [
        constantsWgsl('SIGHT', SIGHT_DEBUG_VIEWS),
        lightSource,
        tracer.source,
        cacheSource,
        debugPaletteWgsl,
        sightWgsl
      ]
    })(scene.features);
  }
}
