import {visibilityWgsl} from '../../../wgsl/clusters/visibility.ts';
import {worldBoxWgsl} from '../../../wgsl/clusters/world-box.ts';
import {
  pageViewWgsl,
  placePagesWgsl,
  pooledPageWgsl,
  reviewPagesWgsl
} from '../../../wgsl/shadows/pool.ts';
import {markPagesWgsl, rankPagesWgsl, requestTableWgsl} from '../../../wgsl/shadows/requests.ts';
import {
  type Bindings,
  bind,
  type Features,
  type Gpu,
  kernel,
  type Resource,
  roundUp,
  type Source,
  specializedKernel,
  structWgsl
} from '../../gpu/index.ts';
import {constantsSource} from '../clusters/layouts.ts';
import {gBufferReadBindings, gBufferReadSource} from '../g-buffer/index.ts';
import {sceneBindings, sceneSource} from '../scene/layouts.ts';
import {viewBindings} from '../view/view-buffer.ts';
import {
  CHANGE,
  mapsSource,
  pagesBindings,
  shadowBindings,
  THREADS,
  tallySource
} from './layouts.ts';
import type {PoolShape} from './shadow-pool.ts';

/** How to find the lights that reach a point. */
export interface LightVisitor {
  /** Beyond those of the scene, the view and the G-buffer. There is room for two storage buffers. */
  bindings: Bindings;
  /**
   * Defines `fn visitLights(view: View, pixel: vec2u, receiver: ShadowReceiver)`, which calls
   * `requestShadow(lightIndex, receiver)`, from one place, for each light that may reach it.
   */
  source: Source;
}

const tableBindings = {
  ...shadowBindings,
  requests: bind.write('array<Request>'),
  tallies: bind.write('array<atomic<u32>>')
};
const poolBindings = {...tableBindings, ...pagesBindings, spare: bind.write('array<u32>')};
const tableSource = [mapsSource, tallySource, requestTableWgsl];

/** Decides which pages a frame reads, and makes a view for each that must be drawn. */
export class PageChooser {
  readonly #mark;
  readonly #rank;
  readonly #review;
  readonly #place;

  constructor(gpu: Gpu, lights: LightVisitor) {
    this.#mark = specializedKernel<Bindings>(gpu, 'mark shadow pages', {
      bindings: {
        ...sceneBindings,
        ...viewBindings,
        ...gBufferReadBindings,
        ...lights.bindings,
        ...tableBindings,
        layerKeys: bind.read('array<u32>')
      },
      source: [
        sceneSource,
        gBufferReadSource,
        visibilityWgsl,
        tableSource,
        lights.source,
        markPagesWgsl
      ]
    });
    this.#rank = kernel<Bindings>(gpu, 'rank shadow pages', {
      bindings: tableBindings,
      source: [tableSource, rankPagesWgsl]
    });
    this.#review = kernel<Bindings>(gpu, 'review shadow pages', {
      bindings: {...poolBindings, changes: bind.read('array<Change>', structWgsl(CHANGE))},
      source: [tableSource, worldBoxWgsl, pageViewWgsl, reviewPagesWgsl]
    });
    this.#place = kernel<Bindings>(gpu, 'place shadow pages', {
      bindings: {
        ...poolBindings,
        shadowMaps: bind.write('array<vec4u>'),
        views: bind.write('array<View>'),
        counters: bind.write('array<atomic<u32>>')
      },
      source: [tableSource, constantsSource, pageViewWgsl, pooledPageWgsl, placePagesWgsl]
    });
  }

  prepare(features: Features): void {
    this.#mark(features);
  }

  /** @param resources With the camera's `views`. */
  mark(
    pass: GPUComputePassEncoder,
    resources: Record<string, Resource>,
    features: Features,
    size: readonly number[]
  ): void {
    const threads = features.HAS_MANY_LIGHTS ? size.map(pixels => roundUp(pixels, 4) / 2) : size;
    this.#mark(features).dispatchPixels(pass, resources, threads);
  }

  /** @param resources With the `views` of the pages. */
  place(
    pass: GPUComputePassEncoder,
    resources: Record<string, Resource>,
    {slotCount, pageCount}: PoolShape
  ): void {
    this.#rank.dispatch(pass, resources, slotCount / THREADS);
    this.#review.dispatch(pass, resources, Math.ceil(pageCount / THREADS));
    this.#place.dispatch(pass, resources, slotCount / THREADS);
  }
}
