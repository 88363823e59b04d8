import {textureFormatDecoder} from '@luma.gl/core';
import {sumOf} from '../../support/numbers.ts';

/** Valid at default limits, and more than any machine has: 256 GiB. */
const VAST_TEXTURE = {size: [8192, 8192, 256], format: 'rgba32float', usage: 4};

const KINDS = {
  createBuffer: ({size}) => size,
  createTexture: ({width, height, depthOrArrayLayers, format}) =>
    width * height * depthOrArrayLayers * (textureFormatDecoder.getInfo(format).bytesPerPixel ?? 4),
  createQuerySet: ({count}) => 8 * count
};

/** Accounts for all that a graphics device allocates, and can hold it to a capacity. */
export class Ledger {
  capacityBytes = Infinity;
  /** Whether to refuse an allocation that would fit. */
  refuses = (_label: string) => false;
  /** As a driver does, gets destroyed memory back only once the GPU has finished with it. */
  freesLate = false;
  bytes = 0;
  refusalCount = 0;
  shaderCount = 0;
  readonly #live = new Map<object, {label: string; bytes: number}>();
  readonly #handle;
  #unfreedBytes = 0;

  constructor({handle}) {
    this.#handle = handle;
    const createTexture = handle.createTexture.bind(handle);
    for (const [method, bytesOf] of Object.entries(KINDS)) {
      const create = handle[method].bind(handle);
      handle[method] = descriptor => {
        const resource = create(descriptor);
        const bytes = bytesOf(resource);
        const fits = this.bytes + this.#unfreedBytes + bytes <= this.capacityBytes;
        if (fits && !this.refuses(resource.label)) return this.#enter(resource, bytes);
        resource.destroy();
        this.refusalCount++;
        if (descriptor.mappedAtCreation)
          throw new RangeError('createBuffer failed to allocate a buffer mapped at creation.');
        // As when memory runs out: the driver's own error, and a resource that is invalid. No buffer
        // or texture may have this usage, and no query set this count.
        createTexture(VAST_TEXTURE);
        return this.#quietly(() => create({...descriptor, usage: 0, count: 2 ** 20}));
      };
    }
    const createShaderModule = handle.createShaderModule.bind(handle);
    handle.createShaderModule = descriptor => {
      this.shaderCount++;
      return createShaderModule(descriptor);
    };
  }

  /** The label and the bytes of all that is not yet destroyed. */
  get entries(): string[] {
    return Array.from(this.#live.values(), ({label, bytes}) => `${label}: ${bytes}`).sort();
  }

  bytesOf(label: string): number {
    const labelled = [...this.#live.values()].filter(entry => entry.label === label);
    return sumOf(labelled.map(({bytes}) => bytes));
  }

  /** Leaves the device as it was. */
  close(): void {
    for (const method of [...Object.keys(KINDS), 'createShaderModule']) delete this.#handle[method];
  }

  /** So that one test's leak does not fail the next. */
  clear(): void {
    this.#live.clear();
    this.bytes = 0;
  }

  #enter(resource, bytes: number) {
    const destroy = resource.destroy.bind(resource);
    this.#live.set(resource, {label: resource.label, bytes});
    this.bytes += bytes;
    resource.destroy = () => {
      if (this.#live.delete(resource)) this.#free(bytes);
      destroy();
    };
    return resource;
  }

  async #free(bytes: number) {
    this.bytes -= bytes;
    if (!this.freesLate) return;
    this.#unfreedBytes += bytes;
    await this.#handle.queue.onSubmittedWorkDone();
    this.#unfreedBytes -= bytes;
  }

  #quietly(create) {
    this.#handle.pushErrorScope('validation');
    const resource = create();
    this.#handle.popErrorScope();
    return resource;
  }
}
