// Pipelines are made on the WebGPU device itself: luma.gl's cache tells neither entry points nor
// constants apart, and its pipelines are synchronous, with automatic layouts.

import {type Bindings, bindingsWgsl, nativeResource, type Resources} from './bindings.ts';
import type {Gpu} from './gpu.ts';
import {link, piecesOf, type Source} from './linking/link.ts';
import {Combined, Trail} from './resources.ts';

export interface ProgramProps<Declared extends Bindings> {
  label: string;
  bindings: Declared;
  source: Source;
}

/** The part of a program that depends on nothing but its device and its source. */
interface Compiled<Pipeline> {
  code: string;
  module?: GPUShaderModule;
  pipeline?: Pipeline;
  compiling?: Promise<void>;
}

/** Runtimes have many stages in common, and a shader can take seconds to compile. */
const compiledByDevice = new WeakMap<GPUDevice, Map<string, Compiled<unknown>>>();

function compiledOn<Pipeline>(
  device: GPUDevice,
  interfaceKey: string,
  code: string
): Compiled<Pipeline> {
  const key = interfaceKey + code;
  const all = compiledByDevice.get(device) ?? new Map();
  compiledByDevice.set(device, all);
  if (!all.has(key)) all.set(key, {code});
  return all.get(key);
}

function quoteMessage({lineNum, message}: GPUCompilationMessage, code: string): string {
  const line = code.split('\n')[lineNum - 1]?.trim();
  return line ? `${message}, in \`${line}\`` : message;
}

/** A shader with one bind group, compiled when it is first needed. */
export abstract class Program<Declared extends Bindings = Bindings, Pipeline = unknown> {
  protected readonly gpu: Gpu;
  protected readonly label: string;
  readonly #pieces: string[];
  readonly #interfaceKey: string;
  readonly #names: string[];
  readonly #layout: GPUBindGroupLayout;
  readonly #bindGroups = new Trail<GPUBindGroup>();
  readonly #combinedGroups = new WeakMap<object, GPUBindGroup>();
  #linked: Compiled<Pipeline> | undefined;

  /** @param fixedState All else that tells its pipeline from another. */
  constructor(
    gpu: Gpu,
    props: ProgramProps<Declared>,
    stages: GPUShaderStageFlags,
    fixedState?: object
  ) {
    this.gpu = gpu;
    this.label = props.label;
    this.#pieces = [...piecesOf([bindingsWgsl(props.bindings), props.source])];
    this.#names = Object.keys(props.bindings);
    const entries = Object.values(props.bindings).map(({entry, isWritable}, binding) => {
      const visibility = isWritable ? stages & ~GPUShaderStage.VERTEX : stages;
      return {binding, visibility, ...entry};
    });
    this.#layout = gpu.handle.createBindGroupLayout({label: props.label, entries});
    this.#interfaceKey = JSON.stringify([entries, fixedState]);
  }

  /** A guide to how long it takes to compile. */
  get sourceLength(): number {
    return this.#pieces.reduce((sum, piece) => sum + piece.length, 0);
  }

  /** Whether it is compiled, or on its way. */
  get isRequested(): boolean {
    return this.#compiled.module !== undefined;
  }

  async compile(): Promise<void> {
    if (this.#compiled.pipeline) return;
    this.#compiled.compiling ??= this.createPipelineAsync().then(
      pipeline => {
        this.#compiled.pipeline ??= pipeline;
      },
      async error => {
        const {messages} = await this.module.getCompilationInfo();
        const reasons = messages.map(message => quoteMessage(message, this.#compiled.code));
        throw new Error(
          `Shader "${this.label}" does not compile: ${reasons.join('; ') || error.message}`
        );
      }
    );
    await this.#compiled.compiling;
  }

  protected abstract createPipeline(): Pipeline;
  protected abstract createPipelineAsync(): Promise<Pipeline>;

  protected get pipeline(): Pipeline {
    this.#compiled.pipeline ??= this.createPipeline();
    return this.#compiled.pipeline;
  }

  protected get module(): GPUShaderModule {
    this.#compiled.module ??= this.gpu.handle.createShaderModule({
      label: this.label,
      code: this.#compiled.code
    });
    return this.#compiled.module;
  }

  protected get pipelineLayout(): GPUPipelineLayout {
    return this.gpu.handle.createPipelineLayout({bindGroupLayouts: [this.#layout]});
  }

  /** Cached for as long as all of its resources live. */
  protected bindGroup(resources: Resources<Declared>): GPUBindGroup {
    const known = this.#combinedGroups.get(resources);
    if (known) return known;
    let trail = this.#bindGroups;
    for (const name of this.#names) trail = trail.after(resources[name]);
    trail.value ??= this.#createBindGroup(resources);
    if (resources instanceof Combined) this.#combinedGroups.set(resources, trail.value);
    return trail.value;
  }

  #createBindGroup(resources: Resources<Declared>): GPUBindGroup {
    const {handle, memory} = this.gpu;
    const entries = this.#names.map((name, binding) => ({
      binding,
      resource: nativeResource(resources[name])
    }));
    return memory.use(() =>
      handle.createBindGroup({label: this.label, layout: this.#layout, entries})
    );
  }

  get #compiled(): Compiled<Pipeline> {
    this.#linked ??= compiledOn(this.gpu.handle, this.#interfaceKey, link(this.#pieces));
    return this.#linked;
  }
}
