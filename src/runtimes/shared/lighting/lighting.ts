import type {RendererState} from '../../../device/index.ts';
import {lightingWgsl} from '../../../wgsl/common/lighting.ts';
import {bind, type Gpu, kernel, Layout, type Passes, Uniform} from '../../gpu/index.ts';
import {
  type GBuffer,
  gBufferReadBindings,
  gBufferReadSource,
  radianceWriteBindings
} from '../g-buffer/g-buffer.ts';
import {sceneBindings, shadingSource} from '../scene/layouts.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {type ViewBuffer, viewBindings} from '../view/view-buffer.ts';

const SKY = new Layout('Sky', {background: 'vec4f', ambient: 'vec3f'});

/** Fills a G-buffer's radiance with direct light, and the background. */
export class Lighting {
  readonly #kernel;
  readonly #sky;

  constructor(gpu: Gpu) {
    this.#sky = new Uniform(gpu, SKY);
    this.#kernel = kernel(gpu, 'lighting', {
      bindings: {
        ...sceneBindings,
        ...viewBindings,
        ...gBufferReadBindings,
        ...radianceWriteBindings,
        sky: bind.uniform(SKY)
      },
      source: [shadingSource, gBufferReadSource, lightingWgsl]
    });
  }

  shade(
    passes: Passes,
    gBuffer: GBuffer,
    scene: SceneTables,
    views: ViewBuffer,
    renderer: RendererState
  ): void {
    const {background, ambientColor, ambientRadiance} = renderer;
    const ambient = scene.ambient.map(
      (fromLights, channel) => fromLights + ambientColor[channel] * ambientRadiance
    );
    this.#sky.write({background, ambient});
    const own = {views: views.buffer, sky: this.#sky.buffer};
    const resources = Object.assign(own, scene.resources, gBuffer.textures);
    passes.compute('lighting', pass => this.#kernel.dispatchPixels(pass, resources, gBuffer.size));
  }

  destroy(): void {
    this.#sky.destroy();
  }
}
