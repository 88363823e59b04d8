import type {Buffer} from '@luma.gl/core';
import type {GpuStatistics} from '../../../device/index.ts';
import {type Passes, type Resource, type Resources, Uniform} from '../../gpu/index.ts';
import type {GBuffer} from '../g-buffer/index.ts';
import type {SceneStorage, SceneTables} from '../scene/scene-tables.ts';
import type {ViewBuffer} from '../view/view-buffer.ts';
import {SHADOW_SETTINGS, type shadowBindings} from './layouts.ts';
import type {LightVisitor} from './page-chooser.ts';
import type {ShadowOptions} from './parameters.ts';
import {ShadowMaps} from './shadow-maps.ts';

export interface ShadowJob {
  scene: SceneTables;
  views: ViewBuffer;
  gBuffer: GBuffer;
  options: ShadowOptions;
  /** For the bindings of the `LightVisitor`. */
  lightResources: Record<string, Resource>;
  /** Translucent surfaces, as planes of depth keys. After an empty key, a pixel's others are too. */
  layers?: {keys: Buffer; count: number};
}

const NO_PAGES = {shadowBytes: 0, residentShadowPageCount: 0, redrawnShadowPageCount: 0};

function castsShadows({lights, world}: SceneTables, {shadows}: ShadowOptions): boolean {
  const {min, max} = world.bounds;
  return shadows && min[0] <= max[0] && lights.rows.some(({kind}) => kind !== 'hdri');
}

/** One frame's shadows. While it has none, they take no memory and no programs. */
export class Shadows {
  /** The key under which shadows ask the streamer for geometry. */
  readonly pageView: object = this;
  readonly #storage: SceneStorage;
  readonly #passes: Passes;
  readonly #lights: LightVisitor;
  readonly #unshadowed;
  #maps: ShadowMaps | undefined;

  constructor(storage: SceneStorage, passes: Passes, lights: LightVisitor) {
    this.#storage = storage;
    this.#passes = passes;
    this.#lights = lights;
    this.#unshadowed = {
      shadowSettings: new Uniform(storage.gpu, SHADOW_SETTINGS).buffer,
      shadowMaps: storage.gpu.createBuffer('no shadow maps', 16)
    };
  }

  /** Read it after `render`. */
  get resources(): Resources<typeof shadowBindings> {
    return this.#maps?.resources ?? this.#unshadowed;
  }

  /** Makes the programs that `render` will need, so that they can be compiled ahead. */
  prepare(scene: SceneTables, options: ShadowOptions): void {
    if (castsShadows(scene, options)) this.#ownMaps().prepare(scene);
  }

  /** Draws the pages that the G-buffer and the layers need, but for those that are cached. */
  render(job: ShadowJob): void {
    if (castsShadows(job.scene, job.options)) {
      this.#ownMaps().render(job);
      return;
    }
    this.#storage.gpu.retire(this.#maps);
    this.#maps = undefined;
  }

  /** Submits. Resolves to whether rendering again would come closer to what was asked for. */
  async refine(): Promise<boolean> {
    return (await this.#maps?.refine()) ?? false;
  }

  /** Waits for the texture tiles that masked and sheer casters asked for. */
  async settleTextures(): Promise<void> {
    await this.#maps?.tileRequests.settle();
  }

  async readStatistics(): Promise<Partial<GpuStatistics>> {
    return (await this.#maps?.readStatistics()) ?? NO_PAGES;
  }

  shortfalls(): string[] {
    return this.#maps?.shortfalls() ?? [];
  }

  destroy(): void {
    for (const resource of [this.#maps, ...Object.values(this.#unshadowed)]) resource?.destroy();
  }

  #ownMaps(): ShadowMaps {
    this.#maps ??= new ShadowMaps(this.#storage, this.#passes, this.#lights, this.pageView);
    return this.#maps;
  }
}
