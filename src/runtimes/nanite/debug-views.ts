import type {Buffer} from '@luma.gl/core';
import {countOverdrawWgsl, debugViewsWgsl} from '../../wgsl/nanite/debug-views.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  kernel,
  nativeBuffer,
  type Passes,
  SizedBuffer,
  WORD_BYTES
} from '../gpu/index.ts';
import {
  ClusterRasterizer,
  debugColorsWgsl,
  gBufferReadBindings,
  gBufferReadSource,
  type Painter,
  type PaintJob,
  radianceWriteBindings,
  screenTriangleWgsl,
  UNPROCESSED,
  visibilityBindings,
  visibleClusterSource
} from '../shared/index.ts';
import {DEBUG_VIEWS, type NaniteState} from './parameters.ts';

/** Colours the visibility buffer by how it was made. */
export class DebugViews implements Painter<NaniteState> {
  readonly surfaces = 'all';
  readonly overrides = UNPROCESSED;
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #overdraw: SizedBuffer;
  #counts!: Buffer;

  constructor(gpu: Gpu, passes: Passes) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.#overdraw = new SizedBuffer(gpu, 'overdraw');
  }

  prepare(): void {
    this.#kernel();
  }

  /** Call it before rasterising. For overdraw, returns rasterisers that count as they write. */
  begin(debugView: NaniteState['debugView'], [width, height]: readonly number[]) {
    const isCounting = debugView === 'overdraw';
    this.#counts = this.#overdraw.fit(isCounting ? width * height * WORD_BYTES : 0);
    if (!isCounting) return undefined;
    this.#gpu.encoder.clearBuffer(nativeBuffer(this.#counts));
    const rasterizer = new ClusterRasterizer(this.#gpu, {
      name: 'overdraw',
      discardSource: countOverdrawWgsl,
      bindings: {overdraw: bind.write('array<atomic<u32>>')}
    });
    return {rasterizer, outputResources: {overdraw: this.#counts}};
  }

  paint({visible, gBuffer, options}: PaintJob<NaniteState>): number {
    const debugView = this.#gpu.constant(
      (DEBUG_VIEWS as readonly string[]).indexOf(options.debugView)
    );
    const resources = combine(visible, gBuffer.textures, {debugView, overdraw: this.#counts});
    this.#passes.compute('debugView', pass =>
      this.#kernel().dispatchPixels(pass, resources, gBuffer.size)
    );
    return 0;
  }

  destroy(): void {
    this.#overdraw.destroy();
  }

  #kernel() {
    return kernel(this.#gpu, 'debug views', {
      bindings: {
        ...visibilityBindings,
        ...gBufferReadBindings,
        ...radianceWriteBindings,
        debugView: bind.uniform('u32'),
        overdraw: bind.read('array<u32>')
      },
      source: [
        constantsWgsl('DEBUG', DEBUG_VIEWS),
        visibleClusterSource,
        gBufferReadSource,
        screenTriangleWgsl,
        debugColorsWgsl,
        debugViewsWgsl
      ]
    });
  }
}
