import type {Buffer} from '@luma.gl/core';
import type {Bindings, Resources} from './bindings.ts';
import {type Gpu, nativeBuffer} from './gpu.ts';
import {Program, type ProgramProps} from './program.ts';

export interface DrawProgramProps<Declared extends Bindings> extends ProgramProps<Declared> {
  target?: GPUColorTargetState;
  samples?: number;
  depthStencil?: GPUDepthStencilState;
  buffers?: GPUVertexBufferLayout[];
  primitive?: GPUPrimitiveState;
}

/** A vertex and a fragment shader that draw triangles. */
export class DrawProgram<Declared extends Bindings = Bindings> extends Program<
  Declared,
  GPURenderPipeline
> {
  readonly #props: DrawProgramProps<Declared>;

  constructor(gpu: Gpu, props: DrawProgramProps<Declared>) {
    const {label: _label, bindings: _bindings, source: _source, ...fixedState} = props;
    super(gpu, props, GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT, fixedState);
    this.#props = props;
  }

  bind(pass: GPURenderPassEncoder | GPURenderBundleEncoder, resources: Resources<Declared>): void {
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, this.bindGroup(resources));
  }

  draw(pass: GPURenderPassEncoder, resources: Resources<Declared>, vertexCount: number): void {
    this.bind(pass, resources);
    pass.draw(vertexCount);
  }

  drawIndirect(
    pass: GPURenderPassEncoder,
    resources: Resources<Declared>,
    commands: Buffer,
    byteOffset: number
  ): void {
    this.bind(pass, resources);
    pass.drawIndirect(nativeBuffer(commands), byteOffset);
  }

  protected createPipeline(): GPURenderPipeline {
    return this.gpu.handle.createRenderPipeline(this.#descriptor());
  }

  protected createPipelineAsync(): Promise<GPURenderPipeline> {
    return this.gpu.handle.createRenderPipelineAsync(this.#descriptor());
  }

  #descriptor(): GPURenderPipelineDescriptor {
    const {target, samples = 1, depthStencil, buffers, primitive} = this.#props;
    return {
      label: this.label,
      layout: this.pipelineLayout,
      vertex: {module: this.module, buffers},
      fragment: {module: this.module, targets: target ? [target] : []},
      primitive,
      depthStencil,
      multisample: {count: samples}
    };
  }
}

/** The runtime's one draw program of this name. */
export function drawProgram<Declared extends Bindings>(
  gpu: Gpu,
  name: string,
  props: Omit<DrawProgramProps<Declared>, 'label'>
): DrawProgram<Declared> {
  return gpu.program(name, label => new DrawProgram(gpu, {label, ...props}));
}
