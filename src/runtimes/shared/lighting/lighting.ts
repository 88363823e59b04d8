import type {RendererState} from '../../../device/index.ts';
import {lightingWgsl} from '../../../wgsl/common/lighting.ts';
import {bind, type Gpu, Layout, type Passes, specializedKernel, Uniform} from '../../gpu/index.ts';
import {
  type GBuffer,
  gBufferReadBindings,
  gBufferReadSource,
  radianceWriteBindings
} from '../g-buffer/g-buffer.ts';
import {sceneBindings} from '../scene/layouts.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import {type ViewBuffer, viewBindings} from '../view/view-buffer.ts';
import {shadingSource} from './source.ts';

const SKY = new Layout('Sky', {background: 'vec4f', ambient: 'vec3f'});

/** Fills a G-buffer's radiance with direct light, and the background. */
export class Lighting {
  readonly #kernel;
  readonly #sky;

  constructor(gpu: Gpu) {
    this.#sky = new Uniform(gpu, SKY);
    this.#kernel = specializedKernel(gpu, 'lighting', {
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

  /** Makes the programs that `shade` will need, so that they can be compiled ahead. */
  prepare(scene: SceneTables, _renderer: RendererState): void {
    this.#kernel(scene.features);
  }

  shade(
    passes: Passes,
    gBuffer: GBuffer,
    scene: SceneTables,
    views: ViewBuffer,
    renderer: RendererState
  ): void {
    const {background, ambientColor, ambientRadiance} = renderer;
    const ambient = scene.lights.ambient.map(
      (fromLights, channel) => fromLights + ambientColor[channel] * ambientRadiance
    );
    this.#sky.write({background, ambient});
    const own = {views: views.buffer, sky: this.#sky.buffer};
    const resources = Object.assign(own, scene.resources, gBuffer.textures);
    passes.compute('lighting', pass =>
      this.#kernel(scene.features).dispatchPixels(pass, resources, gBuffer.size)
    );
  }

  destroy(): void {
    this.#sky.destroy();
  }
}
