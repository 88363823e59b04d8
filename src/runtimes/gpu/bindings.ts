// A program declares its bindings once; their WGSL and their layout both come from that.

import {Buffer, Texture, TextureView} from '@luma.gl/core';
import type {Layout} from '../../clusters/layout.ts';
import {nativeBuffer} from './gpu.ts';
import {structWgsl} from './struct.ts';

export interface Binding {
  /** The variable's address space, with its brackets, and its type. */
  space: string;
  type: string;
  entry: Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>;
  isWritable?: boolean;
  /** Declares `type`. */
  source?: string;
}

export type Bindings = Readonly<Record<string, Binding>>;
export type Resource = Buffer | Texture | TextureView | GPUTextureView | GPUSampler;
export type Resources<Declared extends Bindings> = Record<keyof Declared, Resource>;

export const bind = {
  uniform: (type: Layout | 'u32'): Binding => ({
    space: '<uniform>',
    entry: {buffer: {type: 'uniform'}},
    ...(type === 'u32' ? {type} : {type: type.name, source: structWgsl(type)})
  }),

  read: (type: string, source?: string): Binding => ({
    space: '<storage, read>',
    type,
    source,
    entry: {buffer: {type: 'read-only-storage'}}
  }),

  write: (type: string, source?: string): Binding => ({
    space: '<storage, read_write>',
    type,
    source,
    entry: {buffer: {type: 'storage'}},
    isWritable: true
  }),

  /** A texture that is read texel by texel. */
  texture: (scalar: 'f32' | 'u32'): Binding => ({
    space: '',
    type: `texture_2d<${scalar}>`,
    entry: {texture: {sampleType: scalar === 'u32' ? 'uint' : 'unfilterable-float'}}
  }),

  layers: (scalar: 'f32' | 'u32'): Binding => ({
    space: '',
    type: `texture_2d_array<${scalar}>`,
    entry: {texture: {...bind.texture(scalar).entry.texture, viewDimension: '2d-array'}}
  }),

  filteredTexture: (): Binding => ({
    space: '',
    type: 'texture_2d<f32>',
    entry: {texture: {sampleType: 'float'}}
  }),

  filteredLayers: (): Binding => ({
    space: '',
    type: 'texture_2d_array<f32>',
    entry: {texture: {sampleType: 'float', viewDimension: '2d-array'}}
  }),

  storageTexture: (format: GPUTextureFormat, viewDimension: '2d' | '2d-array' = '2d'): Binding => ({
    space: '',
    type: `texture_storage_${viewDimension.replace('-', '_')}<${format}, write>`,
    entry: {storageTexture: {format, viewDimension, access: 'write-only'}},
    isWritable: true
  }),

  sampler: (): Binding => ({space: '', type: 'sampler', entry: {sampler: {type: 'filtering'}}})
};

export function bindingsWgsl(bindings: Bindings): string[] {
  return Object.entries(bindings).flatMap(([name, {space, type, source}], index) => [
    source ?? '',
    `@group(0) @binding(${index}) var${space} ${name}: ${type};`
  ]);
}

export function nativeResource(resource: Resource): GPUBindingResource {
  if (resource instanceof Buffer) return {buffer: nativeBuffer(resource)};
  if (resource instanceof Texture) return resource.view.handle as GPUTextureView;
  return resource instanceof TextureView ? (resource.handle as GPUTextureView) : resource;
}
