import type {Picture} from '../../examples/png.ts';

const ROW_ALIGNMENT = 256;

/** Stands in for a canvas under Node, for peers that draw to nothing else. */
export class TextureCanvas {
  readonly style = {};
  width: number;
  height: number;
  #device: GPUDevice | undefined;
  #texture: GPUTexture | undefined;

  constructor([width, height]: readonly number[]) {
    this.width = width;
    this.height = height;
  }

  getContext() {
    return {
      configure: ({device, format}: GPUCanvasConfiguration) => {
        const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
        this.#device = device;
        this.#texture = device.createTexture({size: [this.width, this.height], format, usage});
      },
      getCurrentTexture: () => this.#texture
    };
  }

  async readPicture(): Promise<Picture> {
    const [device, texture] = [this.#device, this.#texture];
    if (!device || !texture) throw new Error('The peer has not drawn to its canvas.');
    const {width, height} = texture;
    const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = device.createBuffer({size: bytesPerRow * height, usage});
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({texture}, {buffer, bytesPerRow}, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);

    const rows = new Uint8Array(buffer.getMappedRange());
    const order = texture.format.startsWith('bgra') ? [2, 1, 0, 3] : [0, 1, 2, 3];
    const data = new Uint8Array(width * height * 4).map((_, index) => {
      const pixel = index >> 2;
      return rows[Math.floor(pixel / width) * bytesPerRow + (pixel % width) * 4 + order[index & 3]];
    });
    buffer.destroy();
    return {data, width, height};
  }
}
