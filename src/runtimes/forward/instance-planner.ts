import type {Buffer} from '@luma.gl/core';
import type {CommittedWorld, GpuStatistics, SurfaceEntry} from '../../device/index.ts';
import {instancesWgsl} from '../../wgsl/forward/instances.ts';
import {
  BufferUsage,
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  type Passes,
  readBuffer,
  SizedBuffer,
  structWgsl,
  Uniform,
  Words
} from '../gpu/index.ts';
import {
  poolBindings,
  type SceneTables,
  sceneBindings,
  type ViewBuffer,
  viewBindings
} from '../shared/index.ts';
import {type Draw, type DrawKind, drawKindsOf, listDraws, placementsOf} from './draw-list.ts';
import {
  COMMAND,
  COMMAND_BYTES,
  DRAW,
  forwardSource,
  INSTANCE,
  INSTANCE_BYTES,
  MAX_WORKGROUPS
} from './layouts.ts';
import type {MeshBuffers} from './mesh-buffers.ts';

const PLAN = new Layout('Plan', {drawCount: 'u32'});

/** Keeps a frame's list of draws, and has the GPU fill in their instances and arguments. */
export class InstancePlanner {
  /** Replaced when the world's structure changes, and kept while things only move or change colour. */
  draws: readonly Draw[] = [];
  buffers!: Record<'draws' | 'drawnPlacements' | 'instances' | 'commands', Buffer>;
  readonly #gpu: Gpu;
  readonly #kernel;
  readonly #plan;
  readonly #storage;
  #kinds: (DrawKind | undefined)[] = [];
  /** What the draws were listed for. */
  #structure: unknown[] = [];
  #version = 0;
  #hidden: SurfaceEntry[] = [];
  #visibleCount = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#plan = new Uniform(gpu, PLAN);
    this.#storage = {
      draws: new SizedBuffer(gpu, 'draws'),
      drawnPlacements: new SizedBuffer(gpu, 'placements of draws'),
      instances: new SizedBuffer(gpu, 'instances', BufferUsage.vertex),
      commands: new SizedBuffer(gpu, 'draw commands', BufferUsage.indirect | BufferUsage.storage)
    };
    this.#kernel = kernel(gpu, 'plan draws', {
      bindings: {
        ...sceneBindings,
        ...poolBindings,
        ...viewBindings,
        plan: bind.uniform(PLAN),
        draws: bind.read('array<Draw>', structWgsl(DRAW)),
        drawnPlacements: bind.read('array<u32>'),
        instances: bind.write('array<Instance>', structWgsl(INSTANCE)),
        commands: bind.write('array<Command>', structWgsl(COMMAND))
      },
      source: [constantsWgsl('', {INSTANCE_THREADS: 128}), forwardSource, instancesWgsl]
    });
  }

  /** Call it between passes. */
  update(scene: SceneTables, {spans}: MeshBuffers, includesTranslucent: boolean): void {
    const {world, surfaces} = scene;
    const structure = [spans, world.layout, surfaces.meshVersion];
    const hasSameMeshes = structure.every((part, index) => part === this.#structure[index]);
    const mayHaveOtherKinds = !hasSameMeshes || this.#isRestyled(world);
    this.#structure = structure;
    this.#version = world.version;
    if (!mayHaveOtherKinds) return;

    const kinds = drawKindsOf(scene, includesTranslucent);
    this.#hidden = world.layout.surfaces.filter(({isVisible}) => !isVisible);
    this.#visibleCount = world.counts.surfaceCount;
    if (hasSameMeshes && kinds.every((kind, slot) => kind === this.#kinds[slot])) return;
    this.#kinds = kinds;
    this.draws = listDraws(scene, kinds, spans);
    this.#upload();
  }

  plan(passes: Passes, scene: SceneTables, views: ViewBuffer): void {
    const own = {views: views.buffer, plan: this.#plan.buffer};
    const resources = combine(scene.resources, this.buffers, own);
    passes.compute('cull', pass =>
      this.#kernel.dispatch(pass, resources, Math.min(this.draws.length, MAX_WORKGROUPS))
    );
  }

  /** Submits, and waits for what the last frame drew. */
  async readStatistics(): Promise<Partial<GpuStatistics>> {
    const {draws, buffers} = this;
    if (draws.length === 0) return {};
    const words = new Words(new Uint32Array(await readBuffer(this.#gpu, buffers.commands)));
    let drawnTriangleCount = 0;
    let drawnClusterCount = 0;
    for (const [index, {triangleCount, clusterCount}] of draws.entries()) {
      const {instanceCount} = COMMAND.read(words, index * COMMAND.words);
      drawnTriangleCount += instanceCount * triangleCount;
      drawnClusterCount += instanceCount * clusterCount;
    }
    return {drawnTriangleCount, drawnClusterCount, hardwareTriangleCount: drawnTriangleCount};
  }

  destroy(): void {
    for (const resource of [this.#plan, ...Object.values(this.#storage)]) resource.destroy();
  }

  /** Whether a material has changed, or a surface has been shown or hidden. */
  #isRestyled(world: CommittedWorld): boolean {
    return (
      world.version !== this.#version &&
      (world.changesSince(this.#version).materials ||
        world.counts.surfaceCount !== this.#visibleCount ||
        this.#hidden.some(({isVisible}) => isVisible))
    );
  }

  #upload(): void {
    const rows = DRAW.pack(this.draws);
    const placements = placementsOf(this.draws);
    const {draws, drawnPlacements, instances, commands} = this.#storage;
    this.buffers = {
      draws: draws.fit(rows.byteLength),
      drawnPlacements: drawnPlacements.fit(placements.byteLength),
      instances: instances.fit(placements.length * INSTANCE_BYTES),
      commands: commands.fit(this.draws.length * COMMAND_BYTES)
    };
    this.#gpu.uploads.write(this.buffers.draws, 0, rows);
    this.#gpu.uploads.write(this.buffers.drawnPlacements, 0, placements);
    this.#plan.write({drawCount: this.draws.length});
  }
}
