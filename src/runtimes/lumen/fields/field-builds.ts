import type {Buffer} from '@luma.gl/core';
import {
  BufferUsage,
  type Gpu,
  nativeBuffer,
  readStaged,
  WORD_BYTES,
  type Words
} from '../../gpu/index.ts';
import {
  buildFields,
  type Cut,
  type FieldOrder,
  type MeshField,
  type Page,
  type PagePool
} from '../../shared/index.ts';
import {triangleCountOf} from './detail.ts';

/** Small meshes share a job, up to about this many triangles. */
const JOB_TRIANGLES = 16_000;
const TRIANGLES_OF_AN_ORDER = 64;

export interface BuildRequest extends Omit<FieldOrder, 'pages'> {
  cut: Cut;
  /** Gets nothing if the build fails. */
  receive(field: MeshField | undefined): void;
}

function recordsByPage({clusters}: Cut): Map<Page, number[]> {
  const records = new Map<Page, number[]>();
  for (const {page, offset} of clusters) {
    if (!records.get(page)?.push(offset)) records.set(page, [offset]);
  }
  return records;
}

function orderOf({cut, detail, mostWords}: BuildRequest): FieldOrder {
  const pages = Array.from(recordsByPage(cut), ([page, records]) => ({
    words: (page.words as Words).u32,
    records
  }));
  return {pages, detail, mostWords};
}

/** Has workers build fields from cuts. */
export class FieldBuilds {
  readonly #gpu: Gpu;
  readonly #pool: PagePool;
  readonly #jobs = new Set<Promise<void>>();
  readonly #closing = new AbortController();

  constructor(gpu: Gpu, pool: PagePool) {
    this.#gpu = gpu;
    this.#pool = pool;
  }

  /** The cuts' pages must be resident. Call it between passes. */
  start(requests: readonly BuildRequest[]): void {
    let batch: BuildRequest[] = [];
    let triangles = 0;
    for (const request of requests) {
      if (request.cut.clusters[0].page.mesh.deformationVersion > 0) {
        this.#run([request], this.#readPose(request));
        continue;
      }
      batch.push(request);
      triangles += triangleCountOf(request.cut) + TRIANGLES_OF_AN_ORDER;
      if (triangles < JOB_TRIANGLES) continue;
      this.#run(batch, batch.map(orderOf));
      [batch, triangles] = [[], 0];
    }
    if (batch.length > 0) this.#run(batch, batch.map(orderOf));
  }

  /** Submits, and resolves when the builds that are under way have ended. */
  async finish(): Promise<void> {
    this.#gpu.submissions.submit();
    await Promise.all(this.#jobs);
  }

  /** Gives up the builds, which would keep workers busy and Node from exiting. */
  destroy(): void {
    this.#closing.abort();
  }

  #run(requests: readonly BuildRequest[], orders: FieldOrder[] | Promise<FieldOrder[]>): void {
    const {signal} = this.#closing;
    const job = Promise.resolve(orders)
      .then(ready => buildFields(this.#gpu, ready, signal))
      .catch(error => {
        const message = `Some geometry blocks no indirect light, as building its distance field failed: ${error}`;
        if (!signal.aborted) this.#gpu.report({severity: 'error', message});
        return [];
      })
      .then(fields => {
        this.#jobs.delete(job);
        if (signal.aborted) return;
        for (const [index, {receive}] of requests.entries()) receive(fields[index]);
      });
    this.#jobs.add(job);
  }

  /** Only the GPU has a deformed mesh's pages as they are posed. */
  async #readPose(request: BuildRequest): Promise<FieldOrder[]> {
    const gpu = this.#gpu;
    const order = orderOf(request);
    const bytes = order.pages.reduce((sum, {words}) => sum + words.byteLength, 0);
    const staging: Buffer = gpu.createBuffer('posed pages', bytes, BufferUsage.readback);
    const [from, to] = [this.#pool.heap.buffer, staging].map(nativeBuffer);
    let end = 0;
    const starts = Array.from(recordsByPage(request.cut).keys(), ({block, words}) => {
      const {byteLength} = (words as Words).u32;
      gpu.encoder.copyBufferToBuffer(from, (block?.address ?? 0) * WORD_BYTES, to, end, byteLength);
      end += byteLength;
      return end - byteLength;
    });
    try {
      await new Promise<void>(resolve => gpu.submissions.afterSubmit(resolve));
      const posed = await readStaged(gpu, staging);
      for (const [index, page] of order.pages.entries()) {
        page.words = new Uint32Array(posed, starts[index], page.words.length);
      }
      return [order];
    } finally {
      staging.destroy();
    }
  }
}
