import type {Buffer} from '@luma.gl/core';
import type {GpuStatistics} from '../../../device/index.ts';
import type {Bindings, Passes, Resource, Resources, Source} from '../../gpu/index.ts';
import type {GBuffer} from '../g-buffer/index.ts';
import type {SceneStorage, SceneTables} from '../scene/scene-tables.ts';
import type {ViewBuffer} from '../view/view-buffer.ts';
import type {shadowBindings} from './layouts.ts';
import type {ShadowOptions} from './parameters.ts';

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

export interface ShadowJob {
  scene: SceneTables;
  views: ViewBuffer;
  gBuffer: GBuffer;
  options: ShadowOptions;
  /** For the bindings of the `LightVisitor`. */
  lightResources: Record<string, Resource>;
  /** Translucent surfaces, as planes of depth keys. After an empty key, a pixel's others are too. */
  layers?: {keys: Buffer; count: number};
  /** Whether points in the air will be looked up too. They get coarse pages. */
  hasVolume?: boolean;
}

/** One frame's virtual shadow maps. */
export class Shadows {
  /** The key under which shadows ask the streamer for geometry. */
  readonly pageView: object = this;
  readonly #maps: Buffer;

  constructor({gpu}: SceneStorage, _passes: Passes, _lights: LightVisitor) {
    this.#maps = gpu.createBuffer('shadow maps', 1024);
  }

  /** Read it after `render`. */
  get resources(): Resources<typeof shadowBindings> {
    return {shadowMaps: this.#maps};
  }

  prepare(_scene: SceneTables, _options: ShadowOptions): void {}

  render(_job: ShadowJob): void {}

  /** Submits. Resolves to whether rendering again would come closer to what was asked for. */
  refine(): Promise<boolean> {
    return Promise.resolve(false);
  }

  settleTextures(): Promise<void> {
    return Promise.resolve();
  }

  readStatistics(): Promise<Partial<GpuStatistics>> {
    return Promise.resolve({});
  }

  shortfalls(): string[] {
    return [];
  }

  destroy(): void {
    this.#maps.destroy();
  }
}
