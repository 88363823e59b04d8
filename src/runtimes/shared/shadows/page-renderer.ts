import {countersWgsl, phaseRangeWgsl} from '../../../wgsl/clusters/counters.ts';
import {errorOctaveWgsl} from '../../../wgsl/clusters/cull.ts';
import {rasterSoftwareWgsl} from '../../../wgsl/clusters/raster-software.ts';
import {scanTriangleWgsl} from '../../../wgsl/clusters/scan-triangle.ts';
import {screenTriangleWgsl} from '../../../wgsl/clusters/screen-triangle.ts';
import {holesWgsl, noHolesWgsl} from '../../../wgsl/clusters/write-pixel.ts';
import {openPagesWgsl, pooledPageWgsl} from '../../../wgsl/shadows/pool.ts';
import {
  largeCastersWgsl,
  opaqueCastersWgsl,
  pageRasterWgsl,
  sheerCastersWgsl
} from '../../../wgsl/shadows/raster.ts';
import {
  type Bindings,
  bind,
  combine,
  type Features,
  type Gpu,
  type Kernel,
  kernel,
  lazyKernel,
  type Resource,
  specializedKernel
} from '../../gpu/index.ts';
import {shapeOfMadeViews, type TargetShape} from '../clusters/cluster-target.ts';
import {ClusterCuller, type CullJob} from '../clusters/culler.ts';
import {
  constantsSource,
  SETTINGS,
  visibleClusterBindings,
  visibleClusterSource
} from '../clusters/layouts.ts';
import {MAX_RASTER_WORKGROUPS} from '../clusters/rasterizer.ts';
import {ClusterSelection} from '../clusters/selection.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import {materialSource, opacitySourceWithRequests} from '../materials/source.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {textureBindings} from '../textures/texture-store.ts';
import {tileRequestBindings} from '../textures/tile-requests.ts';
import {viewBindings, viewSource} from '../view/view-buffer.ts';
import {PAGE_SIZE, pagesBindings, shadowSettingsBindings, texelSource} from './layouts.ts';
import type {ShadowOptions} from './parameters.ts';
import type {ShadowPool} from './shadow-pool.ts';

/** Of the view's, in texels. A low light draws a caster's error out, and a gap lets in all of it. */
const ERROR_SHARE = 0.5;
/** The coarsest pages show a whole scene, which is too much at full detail. */
const LEAST_PIXEL_ERROR = 0.25;
/** Past this many texels across, a workgroup scans a triangle sooner than a thread does. */
const SMALL_TRIANGLE_TEXELS = 24;
const DEFAULT_MAX_CLUSTERS = 1 << 22;
const MAX_OPEN_WORKGROUPS = 1024;

const counters = bind.write('array<atomic<u32>>');
const rasterBindings = {
  ...visibleClusterBindings,
  ...shadowSettingsBindings,
  ...pagesBindings,
  counters,
  texels: bind.write('array<atomic<u32>>')
};
const materialBindings = {...rasterBindings, ...textureBindings, ...tileRequestBindings};
const rasterSource = [
  constantsSource,
  visibleClusterSource,
  countersWgsl,
  phaseRangeWgsl,
  screenTriangleWgsl,
  errorOctaveWgsl,
  texelSource,
  pooledPageWgsl,
  pageRasterWgsl,
  largeCastersWgsl,
  scanTriangleWgsl,
  rasterSoftwareWgsl
];

/** Selects clusters for the views of the pages that must be drawn, and rasterises them. */
export class PageRenderer {
  readonly selection: ClusterSelection;
  readonly #culler: ClusterCuller;
  readonly #target: TargetShape;
  readonly #open;
  readonly #solid;
  readonly #masked;
  readonly #sheer;

  constructor(gpu: Gpu, streamer: PageStreamer, pageView: object) {
    this.selection = new ClusterSelection(gpu, streamer, pageView);
    this.#culler = new ClusterCuller(gpu, 'many views');
    this.#target = shapeOfMadeViews(gpu, PAGE_SIZE, 1);
    this.#open = kernel<Bindings>(gpu, 'open shadow pages', {
      bindings: {
        ...viewBindings,
        ...shadowSettingsBindings,
        ...pagesBindings,
        counters,
        settings: bind.uniform(SETTINGS),
        shadowMaps: bind.write('array<vec4u>')
      },
      source: [
        viewSource,
        constantsSource,
        countersWgsl,
        texelSource,
        pooledPageWgsl,
        openPagesWgsl
      ]
    });
    this.#solid = lazyKernel<Bindings>(gpu, 'shadow raster', {
      bindings: rasterBindings,
      source: [rasterSource, noHolesWgsl, opaqueCastersWgsl]
    });
    this.#masked = specializedKernel<Bindings>(gpu, 'shadow raster with masks', {
      bindings: materialBindings,
      source: [rasterSource, opacitySourceWithRequests, holesWgsl, opaqueCastersWgsl]
    });
    this.#sheer = specializedKernel<Bindings>(gpu, 'shadow raster of sheer casters', {
      bindings: materialBindings,
      source: [rasterSource, materialSource, sheerCastersWgsl]
    });
  }

  /** The rasterisers that a world needs, in their order. */
  prepare(features: Features): Kernel[] {
    const opaque = features.HAS_MASKS ? this.#masked(features) : this.#solid();
    return features.HAS_TRANSLUCENCY ? [opaque, this.#sheer(features)] : [opaque];
  }

  /** Call it between passes. */
  begin(
    scene: SceneTables,
    pool: ShadowPool,
    options: ShadowOptions,
    keepsDemand: boolean
  ): CullJob {
    const {pixelError = 0, lodLevel = -1, maxVisibleClusters = DEFAULT_MAX_CLUSTERS} = options;
    return this.selection.begin({
      scene,
      options: {
        pixelError: Math.max(lodLevel === 0 ? 0 : pixelError * ERROR_SHARE, LEAST_PIXEL_ERROR),
        lodLevel: lodLevel > 0 ? lodLevel : -1,
        occlusionCulling: false,
        softwareRasterLimit: SMALL_TRIANGLE_TEXELS,
        threadRasterLimit: SMALL_TRIANGLE_TEXELS + 1,
        maxVisibleClusters
      },
      surfaces: 'casters',
      views: pool.buffers.views,
      viewCount: pool.shape.pageCount,
      target: this.#target,
      hasPreviousDepth: false,
      cache: {keepsDemand}
    });
  }

  /** @param resources Those of the job and the pool, and the tile requests. */
  draw(
    pass: GPUComputePassEncoder,
    job: CullJob,
    resources: Record<string, Resource>,
    features: Features
  ): void {
    this.#culler.selectMain(pass, job);
    if (job.plan.mayOverflow) this.#culler.recover(pass, job);
    this.#open.dispatch(pass, resources, Math.min(job.viewCount, MAX_OPEN_WORKGROUPS));
    const workgroups = Math.min(job.plan.visibleCapacity, job.viewCount, MAX_RASTER_WORKGROUPS);
    const withTexels = combine(resources, {texels: resources.shadowMaps});
    for (const rasterizer of this.prepare(features))
      rasterizer.dispatch(pass, withTexels, workgroups);
  }

  destroy(): void {
    this.selection.destroy();
    this.#target.pyramid.destroy();
  }
}
