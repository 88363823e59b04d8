import {traceFieldsWgsl} from '../../../wgsl/lumen/fields/trace.ts';
import {traceMeshFieldWgsl} from '../../../wgsl/lumen/fields/trace-mesh.ts';
import {liftedRayWgsl} from '../../../wgsl/lumen/rays/lifted-ray.ts';
import {bind, combine, loaderWgsl, merge, type Passes, Uniform} from '../../gpu/index.ts';
import type {RuntimeContext, SceneTables} from '../../shared/index.ts';
import type {IlluminationJob} from '../job.ts';
import {type Tracer, worldRaySource} from '../rays/layouts.ts';
import {GlobalField} from './global-field.ts';
import {CLIPMAP, FIELDS, fieldSource, meshFieldBindings} from './layouts.ts';
import {MeshFields} from './mesh-fields.ts';
import {fieldQualityOf} from './quality.ts';
import {SurfaceFields} from './surface-fields.ts';
import {Veils} from './veils.ts';
import {fewBoxesOf, WorldChanges} from './world-changes.ts';

/** Traces the distance fields of meshes for the first stretch of a ray, and then the global field. */
export class DistanceFields implements Tracer {
  readonly name = 'distance fields';
  readonly bindings = {...meshFieldBindings, globalField: bind.read('array<vec4u>')};
  readonly source = [
    worldRaySource,
    fieldSource,
    loaderWgsl(CLIPMAP, 'globalField'),
    liftedRayWgsl,
    traceMeshFieldWgsl,
    traceFieldsWgsl
  ];
  readonly #context: RuntimeContext;
  readonly #emitterCut;
  readonly #budgetLimitBytes: number;
  readonly #meshes: MeshFields;
  readonly #surfaces: SurfaceFields;
  readonly #veils: Veils;
  readonly #global: GlobalField;
  readonly #settings;
  #changes: WorldChanges | undefined;

  constructor(context: RuntimeContext, emitterCut: {readonly pixelError: number}) {
    const {gpu, scenes} = context;
    this.#context = context;
    this.#emitterCut = emitterCut;
    this.#budgetLimitBytes = gpu.memory.budgetLimitBytes;
    this.#meshes = new MeshFields(gpu, scenes.streamer);
    this.#surfaces = new SurfaceFields(this.#meshes);
    this.#veils = new Veils(gpu);
    this.#global = new GlobalField(gpu);
    this.#settings = new Uniform(gpu, FIELDS);
  }

  get bytes(): number {
    return this.#meshes.heap.buffer.byteLength + this.#global.bytes;
  }

  get arrivalCount(): number {
    return this.#meshes.arrivalCount;
  }

  get pageViews(): object[] {
    return [this.#meshes.wishes];
  }

  get resources() {
    return {
      fields: this.#settings.buffer,
      meshFields: this.#meshes.heap.buffer,
      globalField: this.#global.buffer
    };
  }

  prepare(scene: SceneTables): void {
    this.#veils.prepare(scene);
  }

  update(passes: Passes, job: IlluminationJob): void {
    const {scene, focus, views, options} = job;
    const {layout} = scene.world;
    const {bounds} = scene.world.around(views.views[0].origin);
    const quality = fieldQualityOf(options.quality, this.#budgetLimitBytes);
    const {changes, boxes} = this.#changesOf(scene).take();

    const refielded = this.#meshes.update(job, quality);
    const altered = this.#surfaces.update(scene, changes, refielded);
    this.#meshes.heap.flush(quality.meshBytes);
    this.#global.follow(bounds, focus, quality, fewBoxesOf(boxes.concat(altered)));
    this.#settings.write(
      merge(this.#global.describe(views.views[0].origin), {
        stretch: quality.stretch,
        tolerance: quality.tolerance,
        emitterPixelError: this.#emitterCut.pixelError,
        surfaces: this.#surfaces.address
      })
    );

    const {resources} = this;
    const {textures} = this.#context.scenes;
    this.#veils.update(passes, job, resources, this.#surfaces, textures.version);
    this.#global.update(passes, combine(job.resources, resources), layout.placementCount);
  }

  refine(): Promise<boolean> {
    return this.#meshes.refine();
  }

  release(): void {
    this.#meshes.release();
    this.#changes?.close();
  }

  destroy(): void {
    for (const part of [this.#meshes, this.#veils, this.#global, this.#settings]) part.destroy();
  }

  #changesOf(scene: SceneTables): WorldChanges {
    if (this.#changes?.scene !== scene) {
      this.#changes?.close();
      this.#changes = new WorldChanges(scene);
      this.#global.forget();
    }
    return this.#changes;
  }
}
