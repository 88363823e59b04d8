import {ALWAYS_REFINED, MAX_CLUSTER_VERTICES, RECORD} from '../../../clusters/format.ts';
import {OCTAHEDRAL_UNIT} from '../../../clusters/octahedral.ts';
import {ROUNDING_MARGIN} from '../../../clusters/volumes.ts';
import {
  DIRECTION_BITS,
  PROBE_WORDS,
  type Rig,
  type SurfaceEntry,
  WIDE_POSITION_BITS
} from '../../../device/index.ts';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {fitBranchesWgsl} from '../../../wgsl/deformation/fit-branches.ts';
import {fitEntriesWgsl} from '../../../wgsl/deformation/fit-entries.ts';
import {poseVerticesWgsl} from '../../../wgsl/deformation/pose-vertices.ts';
import {rigWgsl} from '../../../wgsl/deformation/rig.ts';
import {
  bind,
  constantsWgsl,
  type Gpu,
  type Heap,
  HeapShare,
  kernel,
  type Layout,
  SharedCache,
  SizedBuffer,
  type Source,
  structWgsl,
  Uniform,
  unpackerWgsl
} from '../../gpu/index.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import {DeformedMesh, type PoseJob} from './deformed-mesh.ts';
import {EXTENT, JOB_COUNT, JOINT, POSE_JOB, POSED_WORDS, RIG_ENTRY, TERM} from './layouts.ts';
import {RigTables} from './rig-tables.ts';

const DEFORM_THREADS = MAX_CLUSTER_VERTICES;
/** Kernels stride over their jobs and over each job's work, with about this many workgroups in all. */
const MOST_WORKGROUPS = 16_384;

// Threads write neighbouring words, which a binding of `vec4u` would make a race.
const bindings = {
  jobs: bind.read('array<PoseJob>', structWgsl(POSE_JOB)),
  batch: bind.uniform(JOB_COUNT),
  tables: bind.write('array<u32>'),
  pool: bind.write('array<u32>')
};

function wordLoaderWgsl(layout: Layout): string {
  const rows = Array.from({length: layout.words / 4}, (_, row) => `rowAt(address + ${row * 4}u)`);
  return `${unpackerWgsl(layout)}
fn load${layout.name}(address: u32) -> ${layout.name} {
  return unpack${layout.name}(${rows.join(', ')});
}`;
}

const sharedSource: Source = [
  constantsWgsl('', {DEFORM_THREADS, DIRECTION_BITS, POSED_WORDS, PROBE_WORDS, WIDE_POSITION_BITS}),
  constantsWgsl('RECORD_AT', RECORD.offsets),
  constantsWgsl('EXTENT_AT', EXTENT.offsets),
  `const ALWAYS_REFINED = ${ALWAYS_REFINED}f;`,
  `const OCTAHEDRAL_UNIT = ${OCTAHEDRAL_UNIT}f;`,
  `const ROUNDING_MARGIN = ${ROUNDING_MARGIN}f;`,
  [RIG_ENTRY, EXTENT, TERM, JOINT].map(wordLoaderWgsl),
  mathWgsl,
  rigWgsl
];

/** Rewrites the pages of deformed meshes in the pool, whenever their poses change or pages arrive. */
export class Deformer {
  readonly #gpu: Gpu;
  readonly #heap: Heap;
  readonly #share: HeapShare;
  readonly #streamer: PageStreamer;
  readonly #rigs: SharedCache<Rig, RigTables>;
  readonly #meshes = new Set<DeformedMesh>();
  readonly #due = new Set<DeformedMesh>();
  readonly #jobs: SizedBuffer;
  #jobCount: Uniform<typeof JOB_COUNT.declared> | undefined;
  #poolVersion = 0;
  #reservedBytes = 0;

  constructor(gpu: Gpu, heap: Heap, streamer: PageStreamer) {
    this.#gpu = gpu;
    this.#heap = heap;
    this.#share = new HeapShare(heap);
    this.#streamer = streamer;
    this.#rigs = new SharedCache(
      rig => new RigTables(this.#share, rig),
      tables => tables.free()
    );
    this.#jobs = new SizedBuffer(gpu, 'pose jobs');
  }

  /** What its rigs and poses take of the scene's tables. */
  get usedBytes(): number {
    return this.#share.usedBytes;
  }

  /** The most that they have taken since a mesh left. Poses come and go, and a budget must not follow each. */
  reserveBytes(): number {
    this.#reservedBytes = Math.max(this.#reservedBytes, this.usedBytes);
    return this.#reservedBytes;
  }

  add(rig: Rig, onRewrite: () => void): DeformedMesh {
    const tables = this.#rigs.acquire(rig);
    // The pool tells meshes apart by identity, so a copy gets pages of its own there.
    const pooled = this.#streamer.meshes.acquire({...rig.clusters});
    const mesh = new DeformedMesh(this.#share, tables, pooled, onRewrite);
    this.#meshes.add(mesh);
    return mesh;
  }

  setPose(mesh: DeformedMesh, entry: SurfaceEntry): void {
    if (mesh.setPose(entry)) this.#due.add(mesh);
  }

  remove(mesh: DeformedMesh): void {
    this.#meshes.delete(mesh);
    this.#due.delete(mesh);
    mesh.free();
    this.#streamer.meshes.release(mesh.pooled.clusters);
    this.#rigs.release(mesh.tables.rig);
    this.#reservedBytes = 0;
  }

  /** Call it between passes, when the tables and the pool have recorded their uploads. */
  update(): void {
    const {version} = this.#streamer.pool;
    for (const mesh of version === this.#poolVersion ? [] : this.#meshes) {
      const hasNewPages = mesh.pooled.knownPages.some(
        page => page.block && page.version > this.#poolVersion
      );
      if (hasNewPages && mesh.job) this.#due.add(mesh);
    }
    this.#poolVersion = version;
    if (this.#due.size === 0) return;
    this.#record(Array.from(this.#due, ({job}) => job as PoseJob));
    for (const mesh of this.#due) {
      mesh.pooled.deformationVersion++;
      mesh.onRewrite();
    }
    this.#due.clear();
  }

  destroy(): void {
    this.#jobs.destroy();
    this.#jobCount?.destroy();
  }

  #record(list: PoseJob[]): void {
    const gpu = this.#gpu;
    const words = POSE_JOB.pack(list);
    const jobs = this.#jobs.fit(words.byteLength);
    gpu.uploads.write(jobs, 0, words);
    this.#jobCount ??= new Uniform(gpu, JOB_COUNT);
    this.#jobCount.write({count: list.length});
    const resources = {
      jobs,
      batch: this.#jobCount.buffer,
      tables: this.#heap.buffer,
      pool: this.#streamer.pool.heap.buffer
    };

    const rows = Math.min(list.length, MOST_WORKGROUPS);
    const pass = gpu.encoder.beginComputePass({label: 'deformation'});
    const run = (name: string, source: string, workgroupsOf: (job: PoseJob) => number) => {
      const most = list.reduce((most, job) => Math.max(most, workgroupsOf(job)), 1);
      const columns = Math.ceil(Math.min(most, MOST_WORKGROUPS / rows));
      kernel(gpu, name, {bindings, source: [sharedSource, source]}).dispatch(
        pass,
        resources,
        columns,
        rows
      );
    };
    run('pose vertices', poseVerticesWgsl, job => job.vertexCount / DEFORM_THREADS);
    run('fit entries', fitEntriesWgsl, job => job.entryCount);
    run('fit branches', fitBranchesWgsl, () => 1);
    pass.end();
  }
}
