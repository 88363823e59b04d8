import type {Buffer} from '@luma.gl/core';
import {unpackWgsl} from '../../wgsl/forward/unpack.ts';
import {
  BufferUsage,
  bind,
  type FieldValues,
  type Gpu,
  kernel,
  Layout,
  type Passes,
  SizedBuffer,
  Uniform
} from '../gpu/index.ts';
import {
  clusterSource,
  type PagePool,
  type PooledMesh,
  poolBindings,
  type SceneTables,
  visibilityWgsl
} from '../shared/index.ts';
import {type FinestCut, finestCut} from './finest-cut.ts';
import {CUT_CLUSTER, cutBindings, MAX_WORKGROUPS, TRIANGLE_BYTES, VERTEX_BYTES} from './layouts.ts';

const COPY = new Layout('Copy', {clusterCount: 'u32'});

/** Where a mesh's triangles are in the index buffer. */
export interface MeshSpan {
  firstTriangle: number;
  triangleCount: number;
  firstCluster: number;
  clusterCount: number;
}

/**
 * A world's meshes as the graphics hardware takes them: the resident cut of each, in one vertex and
 * one index buffer. They are copied from the page pool, again when pages change, and one by one as they deform.
 */
export class MeshBuffers {
  /** Replaced when any mesh's span changes. */
  spans = new Map<PooledMesh, MeshSpan>();
  buffers!: {cutClusters: Buffer; vertices: Buffer; indices: Buffer};
  /** For the streamer: by page number, what the cuts use and what would refine them. */
  urgencies = new Float32Array(0);
  /** Whether the cuts are coarser than the resident pages allow, to fit the device's buffers. */
  isCoarsened = false;
  byteLength = 0;
  readonly #gpu: Gpu;
  readonly #pool: PagePool;
  readonly #scene: SceneTables;
  readonly #kernel;
  readonly #copy;
  readonly #storage;
  readonly #cuts = new WeakMap<PooledMesh, {cut: FinestCut; level: number; poolVersion: number}>();
  #laidOutFor = '';
  #laidOut: FinestCut[] = [];
  /** The shapes that the buffers hold, of the world and of each mesh; unset after a new layout. */
  #shapeVersion: number | undefined;
  #copiedShapes = new WeakMap<PooledMesh, number>();

  constructor(gpu: Gpu, pool: PagePool, scene: SceneTables) {
    this.#gpu = gpu;
    this.#pool = pool;
    this.#scene = scene;
    this.#copy = new Uniform(gpu, COPY);
    this.#storage = {
      cutClusters: new SizedBuffer(gpu, 'clusters of cuts'),
      copied: new SizedBuffer(gpu, 'clusters to copy'),
      vertices: new SizedBuffer(gpu, 'vertices', BufferUsage.vertex),
      indices: new SizedBuffer(gpu, 'indices', BufferUsage.index)
    };
    this.#kernel = kernel(gpu, 'unpack cuts', {
      bindings: {
        ...poolBindings,
        ...cutBindings,
        copy: bind.uniform(COPY),
        copied: bind.read('array<u32>'),
        vertices: bind.write('array<vec4u>'),
        indices: bind.write('array<u32>')
      },
      source: [clusterSource, visibilityWgsl, unpackWgsl]
    });
  }

  /** Call it between passes. */
  update(passes: Passes, finestLevel: number): void {
    const {surfaces} = this.#scene;
    const wanted = [this.#pool.version, surfaces.meshVersion, finestLevel].join();
    if (wanted !== this.#laidOutFor) this.#chooseCuts(finestLevel);
    this.#laidOutFor = wanted;
    if (this.#shapeVersion === surfaces.shapeVersion) return;
    const suspects =
      this.#shapeVersion === undefined
        ? [...this.spans.keys()]
        : Array.from(surfaces.deformed.values(), ({pooled}) => pooled);
    this.#shapeVersion = surfaces.shapeVersion;
    this.#unpack(
      passes,
      suspects.filter(mesh => this.#copiedShapes.get(mesh) !== mesh.deformationVersion)
    );
  }

  destroy(): void {
    for (const resource of [this.#copy, ...Object.values(this.#storage)]) resource.destroy();
  }

  #unpack(passes: Passes, meshes: PooledMesh[]): void {
    const clusters: number[] = [];
    for (const mesh of meshes) {
      const {firstCluster, clusterCount} = this.spans.get(mesh) as MeshSpan;
      for (let at = 0; at < clusterCount; at++) clusters.push(firstCluster + at);
      this.#copiedShapes.set(mesh, mesh.deformationVersion);
    }
    if (clusters.length === 0) return;
    const words = Uint32Array.from(clusters);
    const copied = this.#storage.copied.reserve(words.byteLength);
    this.#gpu.uploads.write(copied, 0, words);
    this.#copy.write({clusterCount: words.length});
    const resources = {...this.#scene.resources, ...this.buffers, copied, copy: this.#copy.buffer};
    passes.compute('unpack', pass =>
      this.#kernel.dispatch(pass, resources, Math.min(words.length, MAX_WORKGROUPS))
    );
  }

  #chooseCuts(finestLevel: number): void {
    const meshes = [...new Set(this.#scene.surfaces.meshes)].filter(mesh => mesh !== undefined);
    let level = finestLevel;
    let cuts = meshes.map(mesh => this.#cutOf(mesh, level));
    const canCoarsen = () => meshes.some(({clusters}) => clusters.levelCount > level);
    while (!this.#fits(cuts) && canCoarsen()) {
      level++;
      cuts = meshes.map(mesh => this.#cutOf(mesh, level));
    }
    this.isCoarsened = level > finestLevel;
    this.urgencies = new Float32Array(this.#pool.pageNumberCount);
    for (const {wanted} of cuts) {
      for (const [{mesh, index}, urgency] of wanted)
        this.urgencies[mesh.firstPageNumber + index] = urgency;
    }
    const isSame =
      cuts.length === this.#laidOut.length && cuts.every((cut, at) => cut === this.#laidOut[at]);
    if (!isSame || !this.buffers) this.#layOut(meshes, cuts);
  }

  #cutOf(mesh: PooledMesh, level: number): FinestCut {
    const known = this.#cuts.get(mesh);
    if (known?.level === level && mesh.knownPages.every(page => page.version <= known.poolVersion))
      return known.cut;
    const cut = finestCut(mesh, level);
    this.#cuts.set(mesh, {cut, level, poolVersion: this.#pool.version});
    return cut;
  }

  #fits(cuts: FinestCut[]): boolean {
    const vertexBytes = cuts.reduce((sum, cut) => sum + cut.vertexCount * VERTEX_BYTES, 0);
    const indexBytes = cuts.reduce((sum, cut) => sum + cut.triangleCount * TRIANGLE_BYTES, 0);
    return Math.max(vertexBytes, indexBytes) <= this.#gpu.largestBinding;
  }

  #layOut(meshes: PooledMesh[], cuts: FinestCut[]): void {
    const rows: FieldValues<typeof CUT_CLUSTER.declared>[] = [];
    let firstVertex = 0;
    let firstTriangle = 0;
    this.spans = new Map();
    for (const [index, mesh] of meshes.entries()) {
      const {clusters, triangleCount} = cuts[index];
      this.spans.set(mesh, {
        firstTriangle,
        triangleCount,
        firstCluster: rows.length,
        clusterCount: clusters.length
      });
      for (const cluster of clusters) {
        const record = mesh.addressOf(cluster.page.index) + cluster.offset;
        rows.push({mesh: mesh.table.address, record, firstVertex, firstTriangle});
        firstVertex += cluster.vertexCount;
        firstTriangle += cluster.triangleCount;
      }
    }
    const words = CUT_CLUSTER.pack(rows);
    const {cutClusters, vertices, indices} = this.#storage;
    this.buffers = {
      cutClusters: cutClusters.fit(words.byteLength),
      vertices: vertices.fit(firstVertex * VERTEX_BYTES),
      indices: indices.fit(firstTriangle * TRIANGLE_BYTES)
    };
    this.#gpu.uploads.write(this.buffers.cutClusters, 0, words);
    this.byteLength =
      words.byteLength + firstVertex * VERTEX_BYTES + firstTriangle * TRIANGLE_BYTES;
    this.#laidOut = cuts;
    this.#shapeVersion = undefined;
    this.#copiedShapes = new WeakMap();
  }
}
