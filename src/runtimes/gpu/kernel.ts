import type {Bindings, Resources} from './bindings.ts';
import type {Gpu} from './gpu.ts';
import {Program, type ProgramProps} from './program.ts';

/** Kernels with a thread a pixel use square workgroups of this side. */
export const PIXEL_TILE = 8;
/** What devices allow in one dimension of a dispatch. */
export const MOST_WORKGROUPS = 65535;

/** A compute shader. Its source has one entry point. */
export class Kernel<Declared extends Bindings = Bindings> extends Program<
  Declared,
  GPUComputePipeline
> {
  constructor(gpu: Gpu, props: ProgramProps<Declared>) {
    const source = [`const PIXEL_TILE = ${PIXEL_TILE}u;`, props.source];
    super(gpu, {...props, source}, GPUShaderStage.COMPUTE);
  }

  dispatch(pass: GPUComputePassEncoder, resources: Resources<Declared>, x = 1, y = 1, z = 1): void {
    // Chromium warns of an empty dispatch in the console.
    if (x === 0 || y === 0) return;
    if (Math.max(x, y, z) > MOST_WORKGROUPS) {
      throw new Error(
        `The scene is too large for "${this.label}", which would take ${x} × ${y} × ${z} ` +
          `workgroups; a device allows ${MOST_WORKGROUPS} each way.`
      );
    }
    const {current} = this.gpu;
    if (current.pass !== pass || current.kernel !== this) pass.setPipeline(this.pipeline);
    current.pass = pass;
    current.kernel = this;
    pass.setBindGroup(0, this.bindGroup(resources));
    pass.dispatchWorkgroups(x, y, z);
  }

  /** Runs at least a thread for each pixel of a rectangle. */
  dispatchPixels(
    pass: GPUComputePassEncoder,
    resources: Resources<Declared>,
    size: readonly number[]
  ): void {
    this.dispatch(
      pass,
      resources,
      Math.ceil(size[0] / PIXEL_TILE),
      Math.ceil(size[1] / PIXEL_TILE)
    );
  }

  protected createPipeline(): GPUComputePipeline {
    return this.gpu.handle.createComputePipeline(this.#descriptor());
  }

  protected createPipelineAsync(): Promise<GPUComputePipeline> {
    return this.gpu.handle.createComputePipelineAsync(this.#descriptor());
  }

  #descriptor(): GPUComputePipelineDescriptor {
    return {label: this.label, layout: this.pipelineLayout, compute: {module: this.module}};
  }
}

/** The runtime's one kernel of this name. */
export function kernel<Declared extends Bindings>(
  gpu: Gpu,
  name: string,
  props: Omit<ProgramProps<Declared>, 'label'>
): Kernel<Declared> {
  return gpu.program(name, label => new Kernel(gpu, {label, ...props}));
}

/** A kernel that is made, and so compiled ahead, only once it has been asked for. */
export function lazyKernel<Declared extends Bindings>(
  gpu: Gpu,
  name: string,
  props: Omit<ProgramProps<Declared>, 'label'>
): () => Kernel<Declared> {
  return () => kernel(gpu, name, props);
}
