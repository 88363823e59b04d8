import type {Texels} from '../../../clusters/image-filter.ts';
import type {Gpu} from '../../gpu/index.ts';
import {ReadQueue} from '../streaming/read-queue.ts';
import type {Tile} from './pooled-image.ts';

export class TileReads extends ReadQueue<Tile, Texels> {
  constructor(gpu: Gpu) {
    super({
      sourceOf: ({image}) => image,
      read: ({image, index}, signal) => image.source.readTile(index, signal),
      reportFailure({image: {sampler}}, cause) {
        const message = `${sampler} is drawn coarser, as tiles of its image cannot be read: ${cause}`;
        gpu.report({severity: 'warning', message, object: sampler});
      }
    });
  }
}
