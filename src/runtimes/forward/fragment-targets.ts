import {type Buffer, Texture} from '@luma.gl/core';
import {type Gpu, type Passes, WORD_BYTES} from '../gpu/index.ts';
import {ITEM, type View} from '../shared/index.ts';
import {DEPTH_FORMAT, FRAGMENT_FORMAT} from './layouts.ts';

const ITEM_BYTES = ITEM.words * WORD_BYTES;
const VISIBLE_PIXEL_BYTES = 2 * WORD_BYTES;
/** What a payload can address. */
const MAX_PIXELS = 2 ** 25;

/** The attachments of the draws, and the visibility buffer that is made of them. */
export class FragmentTargets {
  readonly size: readonly [number, number];
  readonly resources: {fragments: Texture; depths: Texture; visible: Buffer; pixels: Buffer};

  constructor(gpu: Gpu, size: readonly [number, number]) {
    const [width, height] = size;
    const mostPixels = Math.min(gpu.largestBinding / ITEM_BYTES, MAX_PIXELS);
    if (width * height > mostPixels) {
      throw new Error(
        `A frame of ${size.join(' × ')} is more than the ${mostPixels} pixels that this renderer ` +
          'can draw on this device; render it in parts with frame.exportTiles.'
      );
    }
    const attachment = {width, height, usage: Texture.RENDER | Texture.SAMPLE};
    this.size = size;
    this.resources = {
      fragments: gpu.memory.createTexture({
        id: 'fragments',
        format: FRAGMENT_FORMAT,
        ...attachment
      }),
      depths: gpu.memory.createTexture({id: 'depths', format: DEPTH_FORMAT, ...attachment}),
      visible: gpu.createBuffer('clusters of pixels', width * height * ITEM_BYTES),
      pixels: gpu.createBuffer('visibility buffer', width * height * VISIBLE_PIXEL_BYTES)
    };
  }

  /** Depth is cleared to the far plane, so that what lies beyond it fails the test. */
  draw(passes: Passes, {farDepth}: View, record: (pass: GPURenderPassEncoder) => void): void {
    const {fragments, depths} = this.resources;
    const color = fragments.view.handle as GPUTextureView;
    passes.render('hardwareRaster', {view: color, loadOp: 'clear', storeOp: 'store'}, record, {
      view: depths.view.handle as GPUTextureView,
      depthClearValue: Math.min(farDepth, 1),
      depthLoadOp: 'clear',
      depthStoreOp: 'store'
    });
  }

  destroy(): void {
    for (const resource of Object.values(this.resources)) resource.destroy();
  }
}
