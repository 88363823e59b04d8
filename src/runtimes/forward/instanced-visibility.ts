import type {GpuStatistics} from '../../device/index.ts';
import {findTriangleWgsl, resolveWgsl} from '../../wgsl/forward/resolve.ts';
import {
  bind,
  combine,
  type Gpu,
  kernel,
  type Passes,
  resized,
  type SharedCache,
  Uniform
} from '../gpu/index.ts';
import {
  type RuntimeContext,
  type SceneOptions,
  type SceneTables,
  SETTINGS,
  TileRequests,
  type ViewBuffer,
  type Visibility,
  type VisibilityJob,
  visibleClusterBindings
} from '../shared/index.ts';
import {DrawBundle} from './draw-bundle.ts';
import {drawKindsOf} from './draw-list.ts';
import {FragmentTargets} from './fragment-targets.ts';
import {InstancePlanner} from './instance-planner.ts';
import {cutBindings, forwardSource} from './layouts.ts';
import type {MeshBuffers} from './mesh-buffers.ts';

type Job = VisibilityJob<SceneOptions>;

/** Finds what each pixel shows with one instanced draw for each distinct surface. */
export class InstancedVisibility implements Visibility<SceneOptions> {
  readonly pageViews = [this];
  readonly #gpu: Gpu;
  readonly #scenes: RuntimeContext['scenes'];
  readonly #passes: Passes;
  readonly #meshCache: SharedCache<SceneTables, MeshBuffers>;
  readonly #planner: InstancePlanner;
  readonly #bundle: DrawBundle;
  /** What a mask cuts out never reaches the material pass, which asks for all other tiles. */
  readonly #tileRequests: TileRequests;
  readonly #resolve;
  /** Passes over a visibility buffer bind the cluster rasterisers' settings, which have no part here. */
  readonly #settings;
  #held: {scene: SceneTables; meshes: MeshBuffers} | undefined;
  #targets: FragmentTargets | undefined;

  /** @param meshCache Frames of one world share its meshes. */
  constructor(
    {gpu, scenes}: RuntimeContext,
    passes: Passes,
    meshCache: SharedCache<SceneTables, MeshBuffers>
  ) {
    this.#gpu = gpu;
    this.#scenes = scenes;
    this.#passes = passes;
    this.#meshCache = meshCache;
    this.#planner = new InstancePlanner(gpu);
    this.#bundle = new DrawBundle(gpu);
    this.#tileRequests = new TileRequests(gpu, scenes.textures);
    this.#settings = new Uniform(gpu, SETTINGS);
    this.#resolve = kernel(gpu, 'resolve fragments', {
      bindings: {
        ...visibleClusterBindings,
        ...cutBindings,
        fragments: bind.texture('u32'),
        depths: bind.texture('f32'),
        visible: bind.write('array<vec4u>'),
        pixels: bind.write('array<VisiblePixel>')
      },
      source: [forwardSource, findTriangleWgsl, resolveWgsl]
    });
  }

  prepare({scene, surfaces}: Job): void {
    this.#meshesOf(scene);
    for (const kind of new Set(drawKindsOf(scene, surfaces === 'all')))
      if (kind) this.#bundle.programOf(kind, scene);
  }

  draw({frame, scene, options, surfaces}: Job, views: ViewBuffer) {
    const passes = this.#passes;
    const planner = this.#planner;
    const targets = resized(this.#gpu, this.#targets, frame.size, FragmentTargets);
    this.#targets = targets;
    const meshes = this.#meshesOf(scene);
    meshes.update(passes, Math.max(options.lodLevel, 0));
    const {streamer} = this.#scenes;
    if (streamer.pool.missingCount > 0) streamer.demand(this, meshes.urgencies);

    planner.update(scene, meshes, surfaces === 'all');
    planner.plan(passes, scene, views);
    this.#tileRequests.collect(requests => {
      const bundle = this.#bundle.of(scene, {views: views.buffer, ...requests}, meshes, planner);
      targets.draw(passes, views.views[0], pass => pass.executeBundles([bundle]));
    });

    const own = {views: views.buffer, settings: this.#settings.buffer};
    const visible = combine(own, scene.resources, meshes.buffers, targets.resources);
    passes.compute('resolve', pass => this.#resolve.dispatchPixels(pass, visible, targets.size));
    return {visible, drawCount: planner.draws.length};
  }

  settleTextures(): Promise<void> {
    return this.#tileRequests.settle();
  }

  async readStatistics(): Promise<Partial<GpuStatistics>> {
    const geometryBytes = this.#scenes.geometryBytes + (this.#held?.meshes.byteLength ?? 0);
    return {geometryBytes, ...(await this.#planner.readStatistics())};
  }

  shortfalls(): string[] {
    if (!this.#held?.meshes.isCoarsened) return [];
    return ['the meshes are more than this device can index, so detail is lowered; use "nanite".'];
  }

  destroy(): void {
    this.#scenes.streamer.forget(this);
    if (this.#held) this.#meshCache.release(this.#held.scene);
    for (const resource of [this.#planner, this.#tileRequests, this.#settings, this.#targets])
      resource?.destroy();
  }

  #meshesOf(scene: SceneTables): MeshBuffers {
    if (this.#held?.scene === scene) return this.#held.meshes;
    if (this.#held) this.#meshCache.release(this.#held.scene);
    this.#held = {scene, meshes: this.#meshCache.acquire(scene)};
    return this.#held.meshes;
  }
}
