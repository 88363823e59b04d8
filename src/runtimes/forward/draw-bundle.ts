import {drawWgsl, keepFrontWgsl, keepUncutWgsl, tagWgsl} from '../../wgsl/forward/draw.ts';
import {findTriangleWgsl} from '../../wgsl/forward/resolve.ts';
import {
  type DrawProgram,
  type Gpu,
  nativeBuffer,
  type Resource,
  type Resources,
  specializedDrawProgram
} from '../gpu/index.ts';
import {
  opacitySourceWithRequests,
  poolBindings,
  type SceneTables,
  sceneBindings,
  textureBindings,
  tileRequestBindings,
  viewBindings
} from '../shared/index.ts';
import type {DrawKind} from './draw-list.ts';
import type {InstancePlanner} from './instance-planner.ts';
import {
  COMMAND_BYTES,
  cutBindings,
  DEPTH_FORMAT,
  FRAGMENT_FORMAT,
  forwardSource,
  INSTANCE_BYTES,
  VERTEX_BUFFERS
} from './layouts.ts';
import type {MeshBuffers} from './mesh-buffers.ts';

const PIPELINE = {
  target: {format: FRAGMENT_FORMAT},
  depthStencil: {format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater-equal'},
  buffers: VERTEX_BUFFERS
} as const;

const KEEPING = {DISCARDS: false};
const DISCARDING = {DISCARDS: true};

/** A frame's draws, recorded once and replayed until they or their buffers change. */
export class DrawBundle {
  readonly #gpu: Gpu;
  readonly #solid;
  readonly #cutOut;
  #recorded: {bundle: GPURenderBundle; inputs: object[]} | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#solid = specializedDrawProgram(gpu, 'draw solid surfaces', {
      ...PIPELINE,
      bindings: {},
      source: [tagWgsl, drawWgsl, keepFrontWgsl]
    });
    this.#cutOut = specializedDrawProgram(gpu, 'draw cut-out surfaces', {
      ...PIPELINE,
      bindings: {
        ...sceneBindings,
        ...poolBindings,
        ...viewBindings,
        ...textureBindings,
        ...tileRequestBindings,
        ...cutBindings
      },
      source: [
        'const DISCARDS = true;',
        forwardSource,
        opacitySourceWithRequests,
        findTriangleWgsl,
        drawWgsl,
        keepUncutWgsl
      ]
    });
  }

  programOf(kind: DrawKind, scene: SceneTables): DrawProgram {
    if (kind === 'cutOut') return this.#cutOut(scene.features);
    return this.#solid(kind === 'singleSided' ? DISCARDING : KEEPING);
  }

  of(
    scene: SceneTables,
    own: Resources<typeof viewBindings & typeof tileRequestBindings>,
    meshes: MeshBuffers,
    planner: InstancePlanner
  ): GPURenderBundle {
    const resources = Object.assign(scene.resources, meshes.buffers, own);
    const inputs = [planner.draws, scene.features, ...Object.values(resources)];
    if (!this.#recorded?.inputs.every((input, index) => input === inputs[index]))
      this.#recorded = {bundle: this.#record(scene, resources, meshes, planner), inputs};
    return this.#recorded.bundle;
  }

  #record(
    scene: SceneTables,
    resources: Record<string, Resource>,
    {buffers: {vertices, indices}}: MeshBuffers,
    {draws, buffers: {instances, commands}}: InstancePlanner
  ): GPURenderBundle {
    const encoder = this.#gpu.handle.createRenderBundleEncoder({
      colorFormats: [FRAGMENT_FORMAT],
      depthStencilFormat: DEPTH_FORMAT
    });
    encoder.setVertexBuffer(0, nativeBuffer(vertices));
    encoder.setIndexBuffer(nativeBuffer(indices), 'uint32');
    for (const [index, {kind, firstInstance}] of draws.entries()) {
      if (kind !== draws[index - 1]?.kind) this.programOf(kind, scene).bind(encoder, resources);
      // An indirect draw may name its first instance only with an optional feature.
      encoder.setVertexBuffer(1, nativeBuffer(instances), firstInstance * INSTANCE_BYTES);
      encoder.drawIndexedIndirect(nativeBuffer(commands), index * COMMAND_BYTES);
    }
    return encoder.finish();
  }
}
