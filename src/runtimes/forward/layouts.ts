// What the kernels and the draws of the forward renderers pass to each other.

import {tagWgsl} from '../../wgsl/forward/draw.ts';
import {bind, Layout, type Source, structWgsl, WORD_BYTES} from '../gpu/index.ts';
import {visibleClusterSource} from '../shared/index.ts';

/** A cluster of a cut, and where it lies in the vertex and index buffers. */
export const CUT_CLUSTER = new Layout('CutCluster', {
  mesh: 'u32',
  record: 'u32',
  firstVertex: 'u32',
  firstTriangle: 'u32'
});

/** A surface's mesh, and the stretch of instances that its placements may fill. */
export const DRAW = new Layout('Draw', {
  mesh: 'u32',
  firstTriangle: 'u32',
  triangleCount: 'u32',
  firstInstance: 'u32',
  placementCount: 'u32'
});

export const INSTANCE = new Layout('Instance', {clipFromObject: 'mat4x4f', tag: 'u32'});

/** The arguments of `drawIndexedIndirect`. */
export const COMMAND = new Layout('Command', {
  indexCount: 'u32',
  instanceCount: 'u32',
  firstIndex: 'u32',
  baseVertex: 'u32',
  firstInstance: 'u32'
});

export const VERTEX_BYTES = 4 * WORD_BYTES;
export const TRIANGLE_BYTES = 3 * WORD_BYTES;
export const INSTANCE_BYTES = INSTANCE.words * WORD_BYTES;
export const COMMAND_BYTES = COMMAND.words * WORD_BYTES;

export const FRAGMENT_FORMAT = 'rg32uint';
export const DEPTH_FORMAT = 'depth32float';

/** Kernels stride over their lists with at most this many workgroups. */
export const MAX_WORKGROUPS = 8192;

export const VERTEX_LAYOUT: GPUVertexBufferLayout = {
  arrayStride: VERTEX_BYTES,
  attributes: [
    {shaderLocation: 0, offset: 0, format: 'float32x3'},
    {shaderLocation: 1, offset: 3 * WORD_BYTES, format: 'uint32'}
  ]
};

export const INSTANCE_LAYOUT: GPUVertexBufferLayout = {
  arrayStride: INSTANCE_BYTES,
  stepMode: 'instance',
  attributes: [
    ...[0, 1, 2, 3].map(column => ({
      shaderLocation: 2 + column,
      offset: column * 4 * WORD_BYTES,
      format: 'float32x4' as const
    })),
    {shaderLocation: 6, offset: INSTANCE.offsets.tag * WORD_BYTES, format: 'uint32'}
  ]
};

export const cutBindings = {cutClusters: bind.read('array<CutCluster>', structWgsl(CUT_CLUSTER))};

export const forwardSource: Source = [visibleClusterSource, tagWgsl];
