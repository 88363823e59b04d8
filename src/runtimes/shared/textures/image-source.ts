import {meanOf, type Texels} from '../../../clusters/image-filter.ts';
import {ImageTiler, TILE_BYTES} from '../../../clusters/image-tiles.ts';
import {linearFromSrgb} from '../../../common/srgb.ts';
import type {SamplerImage} from '../../../device/index.ts';
import type {Gpu} from '../../gpu/index.ts';
import {isGone, readImage, type WholeImage} from './image-transfer.ts';
import type {Encoding} from './tile-layout.ts';

const GREY = [0.5, 0.5, 0.5, 1];
/** A side that no power of two divides, so that the samples do not line up with a pattern. */
const THUMBNAIL_SIZE = 61;

function thumbnailOf(bitmap: ImageBitmap) {
  const [width, height] = [THUMBNAIL_SIZE, THUMBNAIL_SIZE];
  const context = new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true
  }) as OffscreenCanvasRenderingContext2D;
  // Smoothing would blend sRGB values.
  context.imageSmoothingEnabled = false;
  context.drawImage(bitmap, 0, 0, width, height);
  return {width, height, texels: new Uint8Array(context.getImageData(0, 0, width, height).data)};
}

/** Gives the tiles of any kind of image. */
export class ImageSource {
  readonly image: SamplerImage;
  readonly encoding: Encoding;
  readonly #gpu: Gpu;
  #tiler: Promise<ImageTiler> | undefined;

  constructor(gpu: Gpu, image: SamplerImage, encoding: Encoding) {
    this.#gpu = gpu;
    this.image = image;
    this.encoding = encoding;
  }

  /** Linear RGBA. That of a texture cannot be had without waiting. */
  meanColor(): number[] {
    const {image, encoding} = this;
    if ('texture' in image || isGone(image)) return GREY;
    const isSrgb = encoding === 'srgb';
    const mean =
      'tiles' in image
        ? image.tiles.meanColor
        : meanOf('bitmap' in image ? thumbnailOf(image.bitmap) : image, isSrgb);
    const unit = encoding === 'float' ? 1 : 0xff;
    return Array.from(mean, (value, channel) =>
      isSrgb && channel < 3 ? linearFromSrgb(value / unit) : value / unit
    );
  }

  async readTile(tile: number, signal: AbortSignal): Promise<Texels> {
    const {image} = this;
    if ('tiles' in image) {
      const texels = await image.tiles.readTile(tile, signal);
      if (texels instanceof Uint8Array && texels.length === TILE_BYTES) return texels;
      throw new Error(`tile ${tile} is not a Uint8Array of ${TILE_BYTES} bytes`);
    }
    this.#tiler ??= this.#createTiler(image).catch(error => {
      this.#tiler = undefined;
      throw error;
    });
    return (await this.#tiler).readTile(tile, signal);
  }

  async #createTiler(image: WholeImage): Promise<ImageTiler> {
    const bitmap = 'texels' in image ? image : await readImage(this.#gpu, image, this.encoding);
    return new ImageTiler(bitmap, this.encoding === 'srgb');
  }
}
