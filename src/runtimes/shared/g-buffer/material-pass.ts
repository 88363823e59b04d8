import {resolveMaterialsWgsl} from '../../../wgsl/materials/resolve.ts';
import {seamsWgsl} from '../../../wgsl/materials/seams.ts';
import {bind, combine, type Gpu, type Passes, specializedKernel} from '../../gpu/index.ts';
import {
  screenTriangleWgsl,
  type VisibleClusters,
  visibleClusterBindings,
  visibleClusterSource
} from '../clusters/index.ts';
import {materialSource} from '../materials/source.ts';
import {motionSource} from '../scene/layouts.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {
  type TextureStore,
  TileRequests,
  textureBindings,
  tileRequestBindings
} from '../textures/index.ts';
import {type GBuffer, gBufferLobeWriteSource, gBufferWriteBindings} from './g-buffer.ts';

/** For passes that read the visibility buffer. */
export const visibilityBindings = {
  ...visibleClusterBindings,
  pixels: bind.read('array<VisiblePixel>')
};

/** Evaluates each pixel's material once, into the G-buffer. */
export class MaterialPass {
  readonly tileRequests: TileRequests;
  readonly #kernel;

  constructor(gpu: Gpu, textures: TextureStore) {
    this.tileRequests = new TileRequests(gpu, textures);
    this.#kernel = specializedKernel(gpu, 'materials', {
      bindings: {
        ...visibilityBindings,
        ...textureBindings,
        ...tileRequestBindings,
        ...gBufferWriteBindings
      },
      source: [
        visibleClusterSource,
        materialSource,
        motionSource,
        gBufferLobeWriteSource,
        screenTriangleWgsl,
        seamsWgsl,
        resolveMaterialsWgsl
      ]
    });
  }

  prepare(scene: SceneTables): void {
    this.#kernel(scene.features);
  }

  resolve(passes: Passes, visible: VisibleClusters, scene: SceneTables, gBuffer: GBuffer): void {
    gBuffer.fit(scene.features);
    this.tileRequests.collect(requests => {
      const resources = combine(scene.resources, visible, gBuffer.textures, requests);
      passes.compute('materials', pass =>
        this.#kernel(scene.features).dispatchPixels(pass, resources, gBuffer.size)
      );
    });
  }
}
