import type {Buffer} from '@luma.gl/core';
import {ToneMapMode} from '../../device/index.ts';
import {countOverdrawWgsl, debugViewsWgsl} from '../../wgsl/nanite/debug-views.ts';
import {
  bind,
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
  type GBuffer,
  gBufferReadBindings,
  gBufferReadSource,
  radianceWriteBindings,
  screenTriangleWgsl,
  type VisibleClusters,
  visibleClusterSource
} from '../shared/index.ts';
import {visibilityBindings} from './material-pass.ts';
import {DEBUG_VIEWS, type NaniteState} from './parameters.ts';

/** Debug colours are shown as they are. */
export const DEBUG_PRESENTATION = {exposure: 1, toneMapMode: ToneMapMode.none};

/** Colours the visibility buffer by how it was made. */
export class DebugViews {
  readonly #gpu: Gpu;
  readonly #kernel;
  readonly #overdraw: SizedBuffer;
  #counts!: Buffer;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#overdraw = new SizedBuffer(gpu, 'overdraw');
    this.#kernel = kernel(gpu, 'debug views', {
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
        debugViewsWgsl
      ]
    });
  }

  /** Starts a frame. For `overdraw`, returns rasterisers that count as they write. */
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

  show(
    passes: Passes,
    visible: VisibleClusters,
    gBuffer: GBuffer,
    view: NaniteState['debugView']
  ): void {
    const debugView = this.#gpu.constant(DEBUG_VIEWS.indexOf(view));
    const resources = {...visible, ...gBuffer.textures, debugView, overdraw: this.#counts};
    passes.compute('debugView', pass => this.#kernel.dispatchPixels(pass, resources, gBuffer.size));
  }

  destroy(): void {
    this.#overdraw.destroy();
  }
}
