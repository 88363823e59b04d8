import {materialsWgsl} from '../../wgsl/nanite/materials.ts';
import {seamsWgsl} from '../../wgsl/nanite/seams.ts';
import {bind, type Gpu, type Passes, specializedKernel} from '../gpu/index.ts';
import {
  type GBuffer,
  gBufferSource,
  gBufferWriteBindings,
  materialSource,
  type SceneTables,
  screenTriangleWgsl,
  type TextureStore,
  TileRequests,
  textureBindings,
  tileRequestBindings,
  type VisibleClusters,
  visibleClusterBindings,
  visibleClusterSource
} from '../shared/index.ts';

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
        gBufferSource,
        screenTriangleWgsl,
        seamsWgsl,
        materialsWgsl
      ]
    });
  }

  prepare(scene: SceneTables): void {
    this.#kernel(scene.features);
  }

  resolve(passes: Passes, visible: VisibleClusters, scene: SceneTables, gBuffer: GBuffer): void {
    this.tileRequests.collect(requests => {
      const resources = Object.assign(scene.resources, visible, gBuffer.textures, requests);
      passes.compute('materials', pass =>
        this.#kernel(scene.features).dispatchPixels(pass, resources, gBuffer.size)
      );
    });
  }
}
