import type {Buffer} from '@luma.gl/core';
import type {Bindings, Resources} from './bindings.ts';
import {type Gpu, nativeBuffer} from './gpu.ts';
import {Program, type ProgramProps} from './program.ts';

export interface DrawProgramProps<Declared extends Bindings> extends ProgramProps<Declared> {
  target: GPUColorTargetState;
  samples?: number;
}

/** A vertex and a fragment shader that draw triangles with no vertex buffers. */
export class DrawProgram<Declared extends Bindings = Bindings> extends Program<
  Declared,
  GPURenderPipeline
> {
  readonly #target: GPUColorTargetState;
  readonly #samples: number;

  constructor(gpu: Gpu, props: DrawProgramProps<Declared>) {
    super(gpu, props, GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT);
    this.#target = props.target;
    this.#samples = props.samples ?? 1;
  }

  draw(pass: GPURenderPassEncoder, resources: Resources<Declared>, vertexCount: number): void {
    this.#bind(pass, resources);
    pass.draw(vertexCount);
  }

  drawIndirect(
    pass: GPURenderPassEncoder,
    resources: Resources<Declared>,
    commands: Buffer,
    byteOffset: number
  ): void {
    this.#bind(pass, resources);
    pass.drawIndirect(nativeBuffer(commands), byteOffset);
  }

  protected createPipeline(): GPURenderPipeline {
    return this.gpu.handle.createRenderPipeline(this.#descriptor());
  }

  protected createPipelineAsync(): Promise<GPURenderPipeline> {
    return this.gpu.handle.createRenderPipelineAsync(this.#descriptor());
  }

  #descriptor(): GPURenderPipelineDescriptor {
    return {
      label: this.label,
      layout: this.pipelineLayout,
      vertex: {module: this.module},
      fragment: {module: this.module, targets: [this.#target]},
      multisample: {count: this.#samples}
    };
  }

  #bind(pass: GPURenderPassEncoder, resources: Resources<Declared>): void {
    pass.setPipeline(this.pipeline);
    pass.setBindGroup(0, this.bindGroup(resources));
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
