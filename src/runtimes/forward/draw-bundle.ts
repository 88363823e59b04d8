import {
  drawWgsl,
  indexedCornersWgsl,
  keepFrontWgsl,
  keepUncutWgsl,
  pulledCornersWgsl,
  tagWgsl
} from '../../wgsl/forward/draw.ts';
import {findTriangleWgsl} from '../../wgsl/forward/resolve.ts';
import {
  type Bindings,
  bind,
  combine,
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
  vastTriangleWgsl,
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
  INSTANCE_LAYOUT,
  VERTEX_LAYOUT
} from './layouts.ts';
import type {MeshBuffers} from './mesh-buffers.ts';

const PIPELINE = {
  target: {format: FRAGMENT_FORMAT},
  depthStencil: {format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater-equal'}
} as const;

const KEEPING = {DISCARDS: false};
const DISCARDING = {DISCARDS: true};

const CORNERS = {
  indexed: {buffers: [VERTEX_LAYOUT, INSTANCE_LAYOUT], bindings: {}, source: indexedCornersWgsl},
  pulled: {
    buffers: [{arrayStride: 0, attributes: []}, INSTANCE_LAYOUT],
    bindings: {
      ...sceneBindings,
      ...poolBindings,
      ...viewBindings,
      vertices: bind.read('array<vec4u>'),
      indices: bind.read('array<u32>')
    },
    source: [forwardSource, vastTriangleWgsl, pulledCornersWgsl]
  }
};

function specializedPrograms(gpu: Gpu, corners: keyof typeof CORNERS) {
  const {buffers, bindings, source} = CORNERS[corners];
  return {
    solid: specializedDrawProgram<Bindings>(gpu, `draw solid surfaces, ${corners}`, {
      ...PIPELINE,
      buffers,
      bindings,
      source: [tagWgsl, source, drawWgsl, keepFrontWgsl]
    }),
    cutOut: specializedDrawProgram<Bindings>(gpu, `draw cut-out surfaces, ${corners}`, {
      ...PIPELINE,
      buffers,
      bindings: {
        ...sceneBindings,
        ...poolBindings,
        ...viewBindings,
        ...textureBindings,
        ...tileRequestBindings,
        ...cutBindings,
        ...bindings
      },
      source: [
        'const DISCARDS = true;',
        forwardSource,
        opacitySourceWithRequests,
        findTriangleWgsl,
        source,
        drawWgsl,
        keepUncutWgsl
      ]
    })
  };
}

const isSmall = (kind: DrawKind) => kind.endsWith('Small');

/** A frame's draws, recorded once and replayed until they or their buffers change. */
export class DrawBundle {
  readonly #gpu: Gpu;
  readonly #indexed;
  readonly #pulled;
  #recorded: {bundle: GPURenderBundle; inputs: object[]} | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#indexed = specializedPrograms(gpu, 'indexed');
    this.#pulled = specializedPrograms(gpu, 'pulled');
  }

  programOf(kind: DrawKind, scene: SceneTables): DrawProgram {
    const {solid, cutOut} = isSmall(kind) ? this.#pulled : this.#indexed;
    if (kind.startsWith('cutOut')) return cutOut(scene.features);
    return solid(kind.startsWith('singleSided') ? DISCARDING : KEEPING);
  }

  of(
    scene: SceneTables,
    own: Resources<typeof viewBindings & typeof tileRequestBindings>,
    meshes: MeshBuffers,
    planner: InstancePlanner
  ): GPURenderBundle {
    const resources = combine(scene.resources, meshes.buffers, own);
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
      // A command's first four words serve a draw without indices as well.
      const draw = isSmall(kind) ? 'drawIndirect' : 'drawIndexedIndirect';
      encoder[draw](nativeBuffer(commands), index * COMMAND_BYTES);
    }
    return this.#gpu.memory.use(() => encoder.finish());
  }
}
