import type {Texture, TextureProps} from '@luma.gl/core';
import type {Gpu} from '../../gpu/index.ts';

/** Two textures that take turns, so that a kernel reads one frame's while it writes the next. */
export class TextureHistory {
  /** The one that was written last. */
  latest: Texture;
  /** The one to write, before `advance`. */
  next: Texture;

  constructor(gpu: Gpu, id: string, format: TextureProps['format'], size: readonly number[]) {
    const props = {id, format, width: size[0], height: size[1]};
    this.latest = gpu.createStorageTexture(props);
    this.next = gpu.createStorageTexture(props);
  }

  advance(): void {
    [this.latest, this.next] = [this.next, this.latest];
  }

  destroy(): void {
    this.latest.destroy();
    this.next.destroy();
  }
}
