import {composeWgsl} from '../../../wgsl/translucency/compose.ts';
import {filmsAlongWgsl, filmsWgsl, shadeFilmsWgsl} from '../../../wgsl/translucency/films.ts';
import {storeLayersWgsl} from '../../../wgsl/translucency/layers.ts';
import {lookupWgsl} from '../../../wgsl/translucency/lookup.ts';
import {refractionWgsl} from '../../../wgsl/translucency/refraction.ts';
import {driftWgsl, trailsWgsl} from '../../../wgsl/translucency/trails.ts';
import {veilsWgsl} from '../../../wgsl/translucency/veils.ts';
import {bind, combine, type Gpu, type Passes, specializedKernel} from '../../gpu/index.ts';
import {
  ClusterPipeline,
  ClusterRasterizer,
  type VisibleClusters,
  visibleClusterBindings,
  visibleClusterSource
} from '../clusters/index.ts';
import {
  type GBuffer,
  gBufferSource,
  gBufferWriteBindings,
  gBufferWriteSource,
  radianceWriteBindings
} from '../g-buffer/index.ts';
import {type Lighting, surfaceLightingBindings, surfaceLightingSource} from '../lighting/index.ts';
import {materialSource} from '../materials/index.ts';
import {reprojectionSource} from '../post/index.ts';
import type {RuntimeContext} from '../runtime/index.ts';
import {motionSource, type SceneTables} from '../scene/index.ts';
import {TileRequests, textureBindings, tileRequestBindings} from '../textures/index.ts';
import type {ViewBuffer} from '../view/index.ts';
import {
  Backdrop,
  backdropBindings,
  backdropSource,
  blurKernel,
  copyKernel,
  filmBindings
} from './backdrop.ts';
import {Layers, layerCountOf, layeringBindings, PAYLOAD_FORMAT} from './layers.ts';
import type {TranslucencyOptions} from './parameters.ts';

/** In pixels across. A layer's pixel keeps a thread waiting several times as long as an opaque one. */
const THREAD_LIMIT = 8;

/** As `HAS_FILMS` in the shaders. */
const hasFilms = ({features}: SceneTables) => features.HAS_TRANSMISSION && features.HAS_BLENDING;

/** One drawing's translucent surfaces, found but not yet shaded. */
export interface GatheredLayers {
  layers: Layers;
  backdrop: Backdrop;
  visible: VisibleClusters;
  drawCount: number;
}

export interface TranslucencyJob {
  scene: SceneTables;
  views: ViewBuffer;
  gBuffer: GBuffer;
  /** The opaque surfaces, which hide what is behind them. */
  visible: VisibleClusters;
  options: TranslucencyOptions;
}

/**
 * Draws blended and transmissive surfaces in the right order at each pixel. They are gathered before
 * lighting, so that they get shadow pages too, and composed over the lit picture after it.
 */
export class Translucency {
  readonly clusters: ClusterPipeline;
  readonly tileRequests: TileRequests;
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #rasterizer: ClusterRasterizer;
  readonly #shadeFilms;
  readonly #compose;
  #targets: {gBuffer: GBuffer; layers: Layers; backdrop: Backdrop} | undefined;

  constructor({gpu, scenes}: RuntimeContext, passes: Passes, {layerShading}: Lighting) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.clusters = new ClusterPipeline(gpu, passes, scenes.streamer, scenes.textures);
    this.tileRequests = new TileRequests(gpu, scenes.textures);
    this.#rasterizer = new ClusterRasterizer(gpu, {
      name: 'translucent layers',
      storeSource: storeLayersWgsl,
      bindings: {
        ...layeringBindings,
        opaquePixels: bind.read('array<VisiblePixel>'),
        layerPayloads: bind.storageTexture(PAYLOAD_FORMAT, '2d-array')
      }
    });
    const bindings = {
      ...layerShading.bindings,
      ...visibleClusterBindings,
      ...textureBindings,
      ...tileRequestBindings,
      ...surfaceLightingBindings,
      layerPayloads: bind.layers('u32')
    };
    const source = [
      visibleClusterSource,
      materialSource,
      motionSource,
      surfaceLightingSource,
      layerShading.source,
      gBufferSource,
      reprojectionSource,
      backdropSource,
      veilsWgsl,
      driftWgsl,
      filmsWgsl
    ];
    this.#shadeFilms = specializedKernel(gpu, `shade films under ${layerShading.name}`, {
      bindings: {...bindings, ...filmBindings},
      source: [source, shadeFilmsWgsl]
    });
    this.#compose = specializedKernel(gpu, `compose layers under ${layerShading.name}`, {
      bindings: {
        ...bindings,
        ...backdropBindings,
        ...gBufferWriteBindings,
        ...radianceWriteBindings
      },
      source: [
        source,
        gBufferWriteSource,
        refractionWgsl,
        lookupWgsl,
        filmsAlongWgsl,
        trailsWgsl,
        composeWgsl
      ]
    });
  }

  /** Makes the remaining programs, so that they can be compiled ahead. */
  prepare(scene: SceneTables): void {
    const {features} = scene;
    this.clusters.prepare({scene, surfaces: 'translucent', rasterizer: this.#rasterizer});
    this.#compose(features);
    if (hasFilms(scene)) this.#shadeFilms(features);
    copyKernel(this.#gpu);
    if (features.HAS_TRANSMISSION) blurKernel(this.#gpu);
  }

  gather({scene, views, gBuffer, visible, options}: TranslucencyJob): GatheredLayers {
    const {layers, backdrop} = this.#targetsOf(scene, gBuffer, options);
    const drawn = this.clusters.draw({
      scene,
      views,
      surfaces: 'translucent',
      target: layers.target,
      rasterizer: this.#rasterizer,
      outputResources: {
        layering: layers.layering.buffer,
        opaquePixels: visible.pixels,
        layerPayloads: layers.payloads
      },
      options: {
        ...options,
        occlusionCulling: false,
        threadRasterLimit: THREAD_LIMIT
      }
    });
    return {layers, backdrop, ...drawn};
  }

  /** The G-buffer then shows the nearest layer, as the channels report it. */
  compose(
    {scene, views, gBuffer}: TranslucencyJob,
    {layers, backdrop, visible}: GatheredLayers,
    lighting: Lighting
  ): void {
    backdrop.advance();
    this.tileRequests.collect(requests => {
      const resources = combine(
        scene.resources,
        visible,
        lighting.resources,
        gBuffer.textures,
        backdrop.textures,
        requests,
        {layerPayloads: layers.payloads}
      );
      this.#passes.compute('translucency', pass => {
        backdrop.copy(pass, gBuffer, views, layers);
        if (backdrop.hasFilms) {
          const forFilms = combine(resources, backdrop.filmTextures);
          this.#shadeFilms(scene.features).dispatchPixels(pass, forFilms, gBuffer.size);
        }
        if (scene.features.HAS_TRANSMISSION) backdrop.blur(pass);
        this.#compose(scene.features).dispatchPixels(pass, resources, gBuffer.size);
      });
    });
  }

  shortfalls({translucentLayers}: TranslucencyOptions): string[] {
    const count = this.#targets?.layers.count ?? translucentLayers;
    if (count >= translucentLayers) return [];
    return [
      `a frame of this size has room for ${count} translucent layers on this device; lower "translucentLayers" or the size.`
    ];
  }

  destroy(): void {
    const {layers, backdrop} = this.#targets ?? {};
    for (const resource of [this.clusters, this.tileRequests, layers, backdrop])
      resource?.destroy();
  }

  #targetsOf(scene: SceneTables, gBuffer: GBuffer, {translucentLayers}: TranslucencyOptions) {
    const count = layerCountOf(this.#gpu, gBuffer.size, translucentLayers);
    const old = this.#targets;
    const withFilms = hasFilms(scene);
    if (
      old?.gBuffer === gBuffer &&
      old.layers.count === count &&
      old.backdrop.hasFilms === withFilms
    )
      return old;
    this.#targets = {
      gBuffer,
      layers: new Layers(this.#gpu, gBuffer.size, count),
      backdrop: new Backdrop(this.#gpu, gBuffer.size, withFilms)
    };
    this.#gpu.retire(old?.layers, old?.backdrop);
    return this.#targets;
  }
}
