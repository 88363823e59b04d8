export {type Fields, type FieldValues, Layout, roundUp, Words} from '../../clusters/layout.ts';
export {areAlike, merge} from '../../common/records.ts';
export {type Binding, type Bindings, bind, type Resource, type Resources} from './bindings.ts';
export {DrawProgram, drawProgram} from './draw-program.ts';
export {
  BufferUsage,
  Gpu,
  nativeBuffer,
  nativeTexture,
  STORAGE_TEXTURE_USAGE,
  WORD_BYTES
} from './gpu.ts';
export {type Allocator, type Block, Heap, ROW_WORDS} from './heap.ts';
export {HeapShare} from './heap-share.ts';
export {Kernel, kernel, lazyKernel, MOST_WORKGROUPS} from './kernel.ts';
export type {Source} from './linking/link.ts';
export {type GpuTimes, Passes} from './passes.ts';
export {RangeAllocator} from './range-allocator.ts';
export {Feedback, readBuffer, readBufferApart, readStaged} from './readback.ts';
export {resized} from './resized.ts';
export {combine} from './resources.ts';
export {SharedCache} from './shared-cache.ts';
export {SizedBuffer} from './sized-buffer.ts';
export * from './specialized.ts';
export {
  constantsWgsl,
  loaderWgsl,
  packerWgsl,
  storerWgsl,
  structWgsl,
  Uniform,
  unpackerWgsl
} from './struct.ts';
