import {textureFormatDecoder} from '@luma.gl/core';
import {afterEach, beforeAll, expect, vi} from 'vitest';
import {useDevice} from '../../support/gpu.ts';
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
class Ledger {
  capacityBytes = Infinity;
  bytes = 0;
  refusalCount = 0;
  shaderCount = 0;
  readonly #live = new Map<object, {label: string; bytes: number}>();
  readonly #handle;

  constructor({handle}) {
    this.#handle = handle;
    const createTexture = handle.createTexture.bind(handle);
    for (const [method, bytesOf] of Object.entries(KINDS)) {
      const create = handle[method].bind(handle);
      handle[method] = descriptor => {
        const resource = create(descriptor);
        const bytes = bytesOf(resource);
        const isRefusable = method !== 'createQuerySet' && !descriptor.mappedAtCreation;
        if (this.bytes + bytes <= this.capacityBytes || !isRefusable)
          return this.#enter(resource, bytes);
        resource.destroy();
        this.refusalCount++;
        // As when memory runs out: the driver's own error, and a resource that is invalid.
        createTexture(VAST_TEXTURE);
        return this.#quietly(() => create({...descriptor, usage: 0}));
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
      if (this.#live.delete(resource)) this.bytes -= bytes;
      destroy();
    };
    return resource;
  }

  #quietly(create) {
    this.#handle.pushErrorScope('validation');
    const resource = create();
    this.#handle.popErrorScope();
    return resource;
  }
}

/** `useDevice`, which also fails a test after which anything stays on the GPU. */
export function useAuditedDevice(options = {portable: true}) {
  const context = Object.assign(useDevice(options), {ledger: undefined});
  beforeAll(() => {
    context.ledger = new Ledger(context.graphics);
    return () => context.ledger.close();
  });
  // Hooks that follow a test run last to first, so no further submission helps this one.
  afterEach(async () => {
    const {anari, graphics, ledger} = context;
    anari.destroy();
    await graphics.handle.queue.onSubmittedWorkDone();
    await vi.waitFor(() => expect(ledger.entries).toEqual([]), 5000).finally(() => ledger.clear());
  });
  return context;
}
