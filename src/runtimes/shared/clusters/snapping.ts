import {type Buffer, Texture} from '@luma.gl/core';
import {snappingProbeWgsl} from '../../../wgsl/clusters/snapping.ts';
import {drawProgram, type Gpu, nativeBuffer, WORD_BYTES} from '../../gpu/index.ts';
import {FINE_SNAPPING, SETTINGS} from './layouts.ts';

const FORMAT = 'rg32float';

/**
 * WebGPU does not say how finely the hardware snaps vertices. Where that is coarser than the software
 * rasteriser, the two would part. So it is measured, and the answer never leaves the GPU.
 */
export class HardwareSnapping {
  readonly #gpu: Gpu;
  readonly #probe;
  readonly #answer: Texture;
  #isMeasured = false;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#probe = drawProgram(gpu, 'snapping probe', {
      bindings: {},
      source: snappingProbeWgsl,
      target: {format: FORMAT}
    });
    this.#answer = gpu.memory.createTexture({
      id: 'snapping',
      width: 1,
      height: 1,
      format: FORMAT,
      usage: Texture.RENDER | Texture.COPY_SRC
    });
  }

  /** Puts it in place of the `snapping` that the host wrote. Call it between passes. */
  copyTo(settings: Buffer): void {
    if (!this.#isMeasured) this.#measure();
    this.#gpu.encoder.copyTextureToBuffer(
      {texture: this.#answer.handle as GPUTexture},
      {buffer: nativeBuffer(settings), offset: SETTINGS.offsets.snapping * WORD_BYTES},
      [1]
    );
  }

  destroy(): void {
    this.#answer.destroy();
  }

  #measure(): void {
    const view = this.#answer.view.handle as GPUTextureView;
    const clearValue = [...FINE_SNAPPING, 0, 0];
    const pass = this.#gpu.encoder.beginRenderPass({
      colorAttachments: [{view, clearValue, loadOp: 'clear', storeOp: 'store'}]
    });
    this.#probe.draw(pass, {}, 3);
    pass.end();
    this.#gpu.submissions.afterSubmit(() => {
      this.#isMeasured = true;
    });
  }
}
