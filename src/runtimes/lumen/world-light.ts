import {vec3} from '@math.gl/core';
import {combine, merge, type Passes, type Resources, Uniform} from '../gpu/index.ts';
import type {
  ClusterTrees,
  PaintJob,
  RuntimeContext,
  SceneTables,
  skyBindings
} from '../shared/index.ts';
import {SurfaceCache} from './cards/index.ts';
import {DistanceFields} from './fields/index.ts';
import {FocusFinder} from './focus.ts';
import {ILLUMINATION, type IlluminationJob, type Structure} from './job.ts';
import type {LumenState} from './parameters.ts';
import {CoarseCut} from './rays/coarse-cut.ts';
import {Ladder} from './rays/ladder.ts';
import type {Tracer} from './rays/layouts.ts';
import {Screen} from './rays/screen.ts';
import {TriangleTracer} from './rays/triangle-tracer.ts';
import {Unrest} from './unrest.ts';

interface Tracing {
  mode: LumenState['tracing'];
  tracer: Tracer;
  ladder: Ladder;
}

/** The world as rays see it, and the light on its surfaces. */
export class WorldLight implements Structure {
  readonly #context: RuntimeContext;
  readonly #passes: Passes;
  readonly #cut: CoarseCut;
  readonly #cards: SurfaceCache;
  readonly #screen: Screen;
  readonly #focus: FocusFinder;
  readonly #unrest = new Unrest();
  readonly #settings;
  #tracing: Tracing | undefined;
  #frameIndex = 0;

  constructor(context: RuntimeContext, passes: Passes, trees: ClusterTrees) {
    this.#context = context;
    this.#passes = passes;
    this.#cut = new CoarseCut(context, trees);
    this.#cards = new SurfaceCache(context, passes);
    this.#screen = new Screen(context.gpu);
    this.#focus = new FocusFinder(context.gpu);
    this.#settings = new Uniform(context.gpu, ILLUMINATION);
  }

  get bytes(): number {
    const rayBytes = this.#screen.bytes + (this.#tracing?.ladder.bytes ?? 0);
    return this.#structures.reduce((sum, {bytes}) => sum + bytes, rayBytes);
  }

  get isChanging(): boolean {
    return this.#unrest.isChanging;
  }

  get pageViews(): object[] {
    return [this.#cut.pageView, ...this.#structures.flatMap(({pageViews = []}) => pageViews)];
  }

  tracingFor({tracing: mode}: LumenState): Tracing {
    const old = this.#tracing;
    if (old?.mode === mode) return old;
    const {gpu} = this.#context;
    old?.tracer.release?.();
    gpu.retire(old?.tracer, old?.ladder);
    const tracer =
      mode === 'triangles'
        ? new TriangleTracer(gpu, this.#cut)
        : new DistanceFields(this.#context, this.#cut);
    this.#tracing = {mode, tracer, ladder: new Ladder(gpu, tracer)};
    return this.#tracing;
  }

  prepare(scene: SceneTables, options: LumenState): void {
    this.tracingFor(options).ladder.prepare(scene);
    for (const structure of this.#structures) structure.prepare(scene, options);
  }

  /**
   * Records the frame's share of work on the caches, after which rays can be traced. The job that it
   * returns has their resources too.
   */
  update(asked: PaintJob<LumenState>, sky: Resources<typeof skyBindings>): IlluminationJob {
    const {tracer, ladder} = this.tracingFor(asked.options);
    const job = this.#begin(asked, sky);
    tracer.update(this.#passes, job);
    this.#screen.update(this.#passes, job);
    const plan = this.#cards.begin(job);
    const {resources: cards} = this.#cards;
    job.resources = combine(job.resources, this.#screen.resources, tracer.resources, cards);
    ladder.begin(job.scene, job.resources);
    this.#cards.update(job, plan, ladder);
    return job;
  }

  async refine(): Promise<boolean> {
    const parts = [this.#cut, this.#focus, ...this.#structures];
    return (await Promise.all(parts.map(part => part.refine?.()))).includes(true);
  }

  async settleTextures(): Promise<void> {
    await Promise.all(this.#structures.map(structure => structure.settleTextures?.()));
  }

  release(): void {
    for (const part of [...this.#structures, this.#cut]) part.release?.();
  }

  destroy(): void {
    const parts = [this.#cut, this.#screen, this.#focus, this.#settings, this.#tracing?.ladder];
    for (const part of [...this.#structures, ...parts]) part?.destroy();
  }

  get #structures(): Structure[] {
    return this.#tracing ? [this.#tracing.tracer, this.#cards] : [this.#cards];
  }

  #begin(job: PaintJob<LumenState>, sky: Resources<typeof skyBindings>): IlluminationJob {
    const {scene, views, gBuffer, options} = job;
    const focus = this.#focus.update(this.#passes, job);
    const frameIndex = ++this.#frameIndex;
    this.#unrest.advance(job, focus, this.#tracing?.tracer.arrivalCount);
    const {memory, lightAge, hasMoved, isChanging, isCut} = this.#unrest;
    this.#cut.update(this.#passes, job);
    this.#settings.write({
      focusCenter: vec3.subtract([], focus.center, views.views[0].origin),
      focusRadius: focus.radius,
      frameIndex,
      memory,
      perEmittedPower: this.#cut.perEmittedPower,
      hasShadows: Number(options.shadows),
      isCut: Number(isCut)
    });
    const own = {views: views.buffer, illumination: this.#settings.buffer};
    const resources = combine(sky, scene.resources, gBuffer.textures, this.#cut.resources, own);
    return merge(job, {
      focus,
      frameIndex,
      memory,
      lightAge,
      hasMoved,
      isWorldChanging: isChanging,
      resources
    });
  }
}
