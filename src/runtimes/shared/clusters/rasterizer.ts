import type {Buffer} from '@luma.gl/core';
import {
  countersWgsl,
  phaseRangeWgsl,
  readOnlyCountersWgsl
} from '../../../wgsl/clusters/counters.ts';
import {rasterHardwareWgsl} from '../../../wgsl/clusters/raster-hardware.ts';
import {rasterSoftwareWgsl} from '../../../wgsl/clusters/raster-software.ts';
import {scanTriangleWgsl} from '../../../wgsl/clusters/scan-triangle.ts';
import {screenTriangleWgsl} from '../../../wgsl/clusters/screen-triangle.ts';
import {
  fillQueueWgsl,
  scanBandsWgsl,
  triangleQueueWgsl
} from '../../../wgsl/clusters/triangle-queue.ts';
import {vastTriangleWgsl} from '../../../wgsl/clusters/vast-triangle.ts';
import {
  atlasAddressWgsl,
  holesWgsl,
  keepEveryPixelWgsl,
  noHolesWgsl,
  storeDepthWgsl,
  storeTwiceWgsl,
  storeWideWgsl,
  writePixelWgsl
} from '../../../wgsl/clusters/write-pixel.ts';
import {
  type Bindings,
  bind,
  combine,
  constantsWgsl,
  type Features,
  type Gpu,
  type Resource,
  type Resources,
  type Source,
  specializedDrawProgram,
  specializedKernel
} from '../../gpu/index.ts';
import {opacitySource, opacitySourceWithRequests} from '../materials/source.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {textureBindings} from '../textures/texture-store.ts';
import {tileRequestBindings} from '../textures/tile-requests.ts';
import {DUMMY_FORMAT} from './cluster-target.ts';
import {
  constantsSource,
  DRAW_BYTES,
  PAYLOAD_PASS,
  type SurfaceSet,
  visibleClusterBindings,
  visibleClusterSource
} from './layouts.ts';
import {BAND_ROWS} from './limits.ts';

/**
 * The software rasteriser strides over its clusters with a fixed grid. Dawn checks an indirect
 * dispatch with a pass and buffers of its own, which costs more CPU time than the rest of a frame.
 */
export const MAX_RASTER_WORKGROUPS = 8192;
const WIDE_ATOMICS = 'atomic-vec2u-min-max';
/** A small target has few clusters to draw, and a software driver pays dearly for each idle workgroup. */
const SMALL_TARGET = {pixelsPerWorkgroup: 128, leastWorkgroups: 128};
const PIXELS_PER_BAND_WORKGROUP = 512;
const NO_FEATURES: Features = {};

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
  /** What those need. There is room for one storage buffer; masks then ask for no tiles. */
  bindings?: Bindings;
}

export type RasterResources = Resources<typeof visibleClusterBindings> &
  Record<'settings' | 'counters' | 'triangleQueue' | 'pixels' | 'draws', Buffer> &
  Record<string, Resource>;

/** Both rasterisers, as one draw uses them. `rasterPass` is the phase, plus `PAYLOAD_PASS` the second time round. */
export interface RasterPrograms {
  requestsTiles: boolean;
  software(
    pass: GPUComputePassEncoder,
    resources: RasterResources,
    rasterPass: number,
    mostClusters: number,
    pixelCount: number
  ): void;
  /** Scans the large triangles that `software` queued, in a target of so many pixels. */
  bands(
    pass: GPUComputePassEncoder,
    resources: RasterResources,
    rasterPass: number,
    pixelCount: number
  ): void;
  hardware(pass: GPURenderPassEncoder, resources: RasterResources, rasterPass: number): void;
}

/** The ways to treat pixels of opacity 0. A world that has none pays nothing for them. */
const HOLE_TESTS = {
  none: {bindings: {}, source: noHolesWgsl},
  resident: {bindings: textureBindings, source: [opacitySource, holesWgsl]},
  requested: {
    bindings: {...textureBindings, ...tileRequestBindings},
    source: [opacitySourceWithRequests, holesWgsl]
  }
};
type HoleTest = keyof typeof HOLE_TESTS;

function specializedRasterizers(gpu: Gpu, output: RasterOutput, isWide: boolean, holes: HoleTest) {
  const name = holes === 'none' ? output.name : `${output.name} with ${holes} masks`;
  const bindings: Bindings = {
    ...visibleClusterBindings,
    ...HOLE_TESTS[holes].bindings,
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
    HOLE_TESTS[holes].source,
    constantsSource,
    visibleClusterSource,
    phaseRangeWgsl,
    screenTriangleWgsl,
    constantsWgsl('', {BAND_ROWS, COUNTS_FRAGMENTS: Number(Boolean(output.storeSource))}),
    scanTriangleWgsl,
    triangleQueueWgsl,
    writePixelWgsl
  ];
  const queueReader = {
    ...bindings,
    counters: bind.read('array<u32>'),
    triangleQueue: bind.read('array<QueuedTriangle>')
  };
  return {
    software: specializedKernel<Bindings>(gpu, `software raster of ${name}`, {
      bindings: {
        ...bindings,
        counters: bind.write('array<atomic<u32>>'),
        triangleQueue: bind.write('array<QueuedTriangle>')
      },
      source: [source, countersWgsl, fillQueueWgsl, rasterSoftwareWgsl]
    }),
    bands: specializedKernel<Bindings>(gpu, `band raster of ${name}`, {
      bindings: queueReader,
      source: [source, readOnlyCountersWgsl, scanBandsWgsl]
    }),
    hardware: specializedDrawProgram<Bindings>(gpu, `hardware raster of ${name}`, {
      bindings: queueReader,
      source: [source, readOnlyCountersWgsl, vastTriangleWgsl, rasterHardwareWgsl],
      target: {format: DUMMY_FORMAT, writeMask: 0}
    })
  };
}

/** Both rasterisers, for one kind of output. */
export class ClusterRasterizer {
  /** Whether everything must be rasterised a second time, for payloads. */
  readonly needsPayloadPass: boolean;
  readonly #gpu: Gpu;
  readonly #output: RasterOutput;
  readonly #isWide: boolean;
  readonly #variants: Partial<Record<HoleTest, ReturnType<typeof specializedRasterizers>>> = {};

  constructor(gpu: Gpu, output: RasterOutput) {
    this.#gpu = gpu;
    this.#output = output;
    this.#isWide =
      !output.depthOnly && !output.storeSource && gpu.handle.features.has(WIDE_ATOMICS);
    this.needsPayloadPass = !output.depthOnly && !this.#isWide;
  }

  programsFor(scene: SceneTables, surfaces: SurfaceSet, mayRequestTiles: boolean): RasterPrograms {
    const gpu = this.#gpu;
    const holes = this.#holeTestFor(scene.features, surfaces, mayRequestTiles);
    this.#variants[holes] ??= specializedRasterizers(gpu, this.#output, this.#isWide, holes);
    const features = holes === 'none' ? NO_FEATURES : scene.features;
    const software = this.#variants[holes].software(features);
    const bands = this.#variants[holes].bands(features);
    const hardware = this.#variants[holes].hardware(features);
    const inPass = (resources: RasterResources, rasterPass: number) =>
      combine(resources, {rasterPass: gpu.constant(rasterPass)});
    return {
      requestsTiles: holes === 'requested',
      software(pass, resources, rasterPass, mostClusters, pixelCount) {
        const {pixelsPerWorkgroup, leastWorkgroups} = SMALL_TARGET;
        const useful = Math.max(Math.ceil(pixelCount / pixelsPerWorkgroup), leastWorkgroups);
        const workgroups = Math.min(mostClusters, useful, MAX_RASTER_WORKGROUPS);
        software.dispatch(pass, inPass(resources, rasterPass), workgroups);
      },
      bands(pass, resources, rasterPass, pixelCount) {
        const workgroups = Math.min(
          Math.ceil(pixelCount / PIXELS_PER_BAND_WORKGROUP),
          MAX_RASTER_WORKGROUPS
        );
        bands.dispatch(pass, inPass(resources, rasterPass), workgroups);
      },
      hardware(pass, resources, rasterPass) {
        const offset = (rasterPass % PAYLOAD_PASS) * DRAW_BYTES;
        hardware.drawIndirect(pass, inPass(resources, rasterPass), resources.draws, offset);
      }
    };
  }

  #holeTestFor(features: Features, surfaces: SurfaceSet, mayRequestTiles: boolean): HoleTest {
    if (!features.HAS_MASKS && (!features.HAS_BLENDING || surfaces === 'opaque')) return 'none';
    const own = Object.values(this.#output.bindings ?? {});
    const hasRoom = !own.some(({space}) => space.startsWith('<storage'));
    return mayRequestTiles && hasRoom && features.HAS_MAPS ? 'requested' : 'resident';
  }
}
