import {
  combine,
  type Gpu,
  merge,
  Passes,
  type Resources,
  resized,
  type Source
} from '../../gpu/index.ts';
import {
  GBuffer,
  gBufferWriteBindings,
  gBufferWriteSource,
  type RenderedFrame,
  radianceWriteBindings
} from '../g-buffer/index.ts';
import {poolBindings} from '../geometry/index.ts';
import {lightBindings, lightSource} from '../lighting/index.ts';
import {materialSource} from '../materials/index.ts';
import {type AntialiasingOptions, TemporalAntialiasing} from '../post/index.ts';
import {Presenter} from '../presentation/index.ts';
import {sceneBindings} from '../scene/index.ts';
import {TileRequests, textureBindings, tileRequestBindings} from '../textures/index.ts';
import {fogOf, ViewBuffer, viewBindings, viewOf} from '../view/index.ts';
import type {FrameJob, FrameStages, RuntimeContext} from './frame-stages.ts';
import type {SceneOptions} from './parameters.ts';

/** The view and the scene to read, and the G-buffer and the radiance to write. */
export const directBindings = {
  ...viewBindings,
  ...sceneBindings,
  ...poolBindings,
  ...textureBindings,
  ...tileRequestBindings,
  ...lightBindings,
  ...gBufferWriteBindings,
  ...radianceWriteBindings
};

/** Rays, the scene's tables, materials, lights and `storePixel`. Needs the scene's features. */
export const directSource: Source = [materialSource, lightSource, gBufferWriteSource];

export interface DirectJob<Options extends SceneOptions> extends FrameJob<Options> {
  passes: Passes;
  resources: Resources<typeof directBindings>;
}

/** Fills every pixel of a frame's G-buffer and radiance, by whatever means. */
export interface Drawer<Options extends SceneOptions> {
  /** Makes the programs that `draw` will need, so that they can be compiled ahead. */
  prepare(job: FrameJob<Options>): void;
  draw(job: DirectJob<Options>): void;
  destroy(): void;
}

/**
 * The frame of a runtime that finds and shades its pixels by itself. It brings the view, textures,
 * channels, presentation and, where the renderer has `antialiasingParameters`, antialiasing.
 *
 * @example
 * stagedRuntime(context => ({newFrame: () => new DirectFrame(context, new MyDrawer(context.gpu))}));
 */
export class DirectFrame<Options extends SceneOptions> implements FrameStages<Options> {
  readonly passes: Passes;
  readonly pageViews: readonly object[] = [this];
  rendered: RenderedFrame | undefined;
  readonly #gpu: Gpu;
  readonly #stages;

  constructor({gpu, scenes}: RuntimeContext, drawer: Drawer<Options>) {
    this.passes = new Passes(gpu);
    this.#gpu = gpu;
    this.#stages = {
      drawer,
      views: new ViewBuffer(gpu),
      tileRequests: new TileRequests(gpu, scenes.textures),
      antialiasing: new TemporalAntialiasing(gpu),
      presenter: new Presenter(gpu)
    };
  }

  prepare(job: FrameJob<Options & AntialiasingOptions>): void {
    const {drawer, antialiasing, presenter} = this.#stages;
    drawer.prepare(job);
    antialiasing.prepare(job.options);
    presenter.prepare(job.frame.acquireTarget(), job.options);
  }

  render(job: FrameJob<Options & AntialiasingOptions>) {
    const {frame, scene, options} = job;
    const {passes} = this;
    const {drawer, views, tileRequests, antialiasing, presenter} = this.#stages;
    const gBuffer = resized(this.#gpu, this.rendered?.gBuffer, frame.size, GBuffer);
    const jitter = antialiasing.jitterOf(job);
    const camera = frame.state.camera.state;
    const view = viewOf(camera, gBuffer.size, scene.world.around(camera.position).bounds, jitter);
    views.update([merge(view, {fog: fogOf(options)})]);
    this.rendered = {gBuffer, presenter, view, layout: scene.world.layout};

    const inputs = combine(scene.resources, scene.lights.resources, {views: views.buffer});
    tileRequests.collect(requests =>
      drawer.draw(merge(job, {passes, resources: combine(inputs, requests, gBuffer.textures)}))
    );
    const {radiance} = gBuffer.textures;
    const picture = antialiasing.resolve(passes, job, {gBuffer, views, radiance});
    presenter.present(passes, picture, frame.acquireTarget(), options);
    return {drawCount: 0};
  }

  async refine(): Promise<boolean> {
    return false;
  }

  settleTextures(): Promise<void> {
    return this.#stages.tileRequests.settle();
  }

  async readStatistics() {
    return {};
  }

  destroy(): void {
    for (const stage of [...Object.values(this.#stages), this.passes, this.rendered?.gBuffer])
      stage?.destroy();
  }
}
