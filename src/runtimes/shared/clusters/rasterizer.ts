import {type Buffer, Texture} from '@luma.gl/core';
import {
  countersWgsl,
  phaseRangeWgsl,
  readOnlyCountersWgsl
} from '../../../wgsl/clusters/counters.ts';
import {rasterHardwareWgsl} from '../../../wgsl/clusters/raster-hardware.ts';
import {rasterSoftwareWgsl} from '../../../wgsl/clusters/raster-software.ts';
import {screenTriangleWgsl} from '../../../wgsl/clusters/screen-triangle.ts';
import {
  atlasAddressWgsl,
  keepEveryPixelWgsl,
  storeDepthWgsl,
  storeTwiceWgsl,
  storeWideWgsl,
  writePixelWgsl
} from '../../../wgsl/clusters/write-pixel.ts';
import {
  type Bindings,
  bind,
  drawProgram,
  type Gpu,
  kernel,
  type Resource,
  type Resources,
  type Source
} from '../../gpu/index.ts';
import {
  constantsSource,
  DRAW_BYTES,
  PAYLOAD_PASS,
  visibleClusterBindings,
  visibleClusterSource
} from './layouts.ts';

/** The most that the software rasteriser's 32-bit edge functions allow, in pixels. */
export const MAX_SOFTWARE_LIMIT = 64;

/**
 * The software rasteriser strides over its clusters with a fixed grid. Dawn checks an indirect
 * dispatch with a pass and buffers of its own, which costs more CPU time than the rest of a frame.
 */
const MAX_WORKGROUPS = 8192;
const WIDE_ATOMICS = 'atomic-vec2u-min-max';
const DUMMY_FORMAT = 'r8unorm';

/** What the rasterisers write, and where. */
export interface RasterOutput {
  /** Tells this output's shaders from those of others. */
  name: string;
  /** One word a pixel, the depth key, instead of that and a payload. */
  depthOnly?: boolean;
  /** Defines `fn pixelAddress(view: View, pixel: vec2u) -> u32`. Unset, views share rows of one target. */
  addressSource?: Source;
  /** Defines `fn keepsPixel(view: View, pixel: vec2u, payload: u32) -> bool`. Unset, all are kept. */
  discardSource?: Source;
  /**
   * Defines `fn storePixel(address: u32, key: u32, payload: u32)` over `pixels`, an array of 32-bit
   * atomics. Everything is then rasterised twice, and `isPayloadPass()` tells the second time.
   */
  storeSource?: Source;
  /** What those need. There is room for one storage buffer. */
  bindings?: Bindings;
}

export type RasterResources = Resources<typeof visibleClusterBindings> &
  Record<'counters' | 'hardwareQueue' | 'pixels' | 'draws', Buffer> &
  Record<string, Resource>;

/**
 * The viewport for views of up to `size`. It reaches past them by the largest software triangle,
 * since clipping moves an edge, which must not happen to one that the two rasterisers share.
 * As a power of two, it maps snapped vertices to clip space and back without rounding.
 */
export function guardedViewport(gpu: Gpu, size: readonly number[]) {
  const largest = gpu.handle.limits.maxTextureDimension2D;
  const extent = size.map(pixels =>
    Math.min(2 ** Math.ceil(Math.log2(pixels + 2 * MAX_SOFTWARE_LIMIT + 4)), largest)
  );
  const origin = size.map((pixels, axis) => -((extent[axis] - pixels) >> 1));
  return {
    origin,
    extent,
    center: origin.map((start, axis) => start + extent[axis] / 2),
    clipPerPixel: [2 / extent[0], -2 / extent[1]]
  };
}

/** Render passes need an attachment, though nothing is written to it. */
export function createDummyAttachment(gpu: Gpu, [width, height]: readonly number[]): Texture {
  return gpu.graphics.createTexture({
    id: 'dummy attachment',
    width,
    height,
    format: DUMMY_FORMAT,
    usage: Texture.RENDER
  });
}

/** Both rasterisers, for one kind of output. */
export class ClusterRasterizer {
  /** Whether everything must be rasterised a second time, for payloads. */
  readonly needsPayloadPass: boolean;
  readonly #gpu: Gpu;
  readonly #software;
  readonly #hardware;

  constructor(gpu: Gpu, output: RasterOutput) {
    const isWide =
      !output.depthOnly && !output.storeSource && gpu.handle.features.has(WIDE_ATOMICS);
    this.#gpu = gpu;
    this.needsPayloadPass = !output.depthOnly && !isWide;

    const bindings = {
      ...visibleClusterBindings,
      ...output.bindings,
      rasterPass: bind.uniform('u32'),
      pixels: bind.write(isWide ? 'array<atomic<vec2u>>' : 'array<atomic<u32>>')
    };
    const source = [
      isWide
        ? ['enable atomic_vec2u_min_max;', storeWideWgsl]
        : (output.storeSource ?? (output.depthOnly ? storeDepthWgsl : storeTwiceWgsl)),
      output.addressSource ?? atlasAddressWgsl,
      output.discardSource ?? keepEveryPixelWgsl,
      constantsSource,
      visibleClusterSource,
      phaseRangeWgsl,
      screenTriangleWgsl,
      writePixelWgsl
    ];
    this.#software = kernel(gpu, `software raster of ${output.name}`, {
      bindings: {
        ...bindings,
        counters: bind.write('array<atomic<u32>>'),
        hardwareQueue: bind.write('array<HardwareTriangle>')
      },
      source: [source, countersWgsl, rasterSoftwareWgsl]
    });
    this.#hardware = drawProgram(gpu, `hardware raster of ${output.name}`, {
      bindings: {
        ...bindings,
        counters: bind.read('array<u32>'),
        hardwareQueue: bind.read('array<HardwareTriangle>')
      },
      source: [source, readOnlyCountersWgsl, rasterHardwareWgsl],
      target: {format: DUMMY_FORMAT, writeMask: 0}
    });
  }

  /** @param rasterPass The phase, plus `PAYLOAD_PASS` the second time round. */
  software(
    pass: GPUComputePassEncoder,
    resources: RasterResources,
    rasterPass: number,
    mostClusters: number
  ): void {
    const workgroups = Math.min(mostClusters, MAX_WORKGROUPS);
    this.#software.dispatch(
      pass,
      {...resources, rasterPass: this.#gpu.constant(rasterPass)},
      workgroups
    );
  }

  hardware(pass: GPURenderPassEncoder, resources: RasterResources, rasterPass: number): void {
    const offset = (rasterPass % PAYLOAD_PASS) * DRAW_BYTES;
    this.#hardware.drawIndirect(
      pass,
      {...resources, rasterPass: this.#gpu.constant(rasterPass)},
      resources.draws,
      offset
    );
  }
}
