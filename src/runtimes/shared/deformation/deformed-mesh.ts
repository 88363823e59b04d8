import type {Grid} from '../../../clusters/grid.ts';
import {type Bounds, jointMatrix, type Shape, type SurfaceEntry} from '../../../device/index.ts';
import type {Allocator, Block, FieldValues} from '../../gpu/index.ts';
import type {PooledMesh} from '../geometry/page-pool.ts';
import {reserve, store} from '../scene/table.ts';
import {EXTENT, JOINT, type POSE_JOB, POSED_WORDS, TERM} from './layouts.ts';
import {gridAround, Pose} from './pose.ts';
import type {RigTables} from './rig-tables.ts';

export type PoseJob = FieldValues<(typeof POSE_JOB)['declared']>;

/** Joins the moves from a shape's centre and to the grid with a joint's, in double precision. */
function jointRows(matrix: ArrayLike<number>, center: readonly number[], {origin, step}: Grid) {
  const [x, y, z] = [0, 1, 2].map(row => {
    const linear = [matrix[row], matrix[4 + row], matrix[8 + row]];
    const moved = linear.reduce((sum, part, axis) => sum + part * center[axis], matrix[12 + row]);
    return [...linear, moved - origin[row]].map(value => value / step);
  });
  return {x, y, z};
}

/** One surface's own copy of a rigged mesh in the pool, and the pose that its pages are to have. */
export class DeformedMesh {
  readonly pooled: PooledMesh;
  readonly tables: RigTables;
  /** Unset until `setPose`. */
  pose: Pose | undefined;
  job: PoseJob | undefined;
  /** Called when kernels have been recorded that rewrite its pages. */
  readonly onRewrite: () => void;
  readonly #heap: Allocator;
  #bounds: Bounds | null | undefined;
  /** Let go of what the present pose is made from. */
  #releases: (() => void)[] = [];

  constructor(heap: Allocator, tables: RigTables, pooled: PooledMesh, onRewrite: () => void) {
    this.#heap = heap;
    this.tables = tables;
    this.pooled = pooled;
    this.onRewrite = onRewrite;
  }

  /** Writes what the kernels need. Returns false if it has that pose already. */
  setPose(entry: SurfaceEntry): boolean {
    if (entry.bounds === this.#bounds) return false;
    const earlier = this.#releases.length;
    this.job = this.#jobFor(entry);
    this.#bounds = entry.bounds;
    // Only now, so that the arrays which both poses read stay where they are.
    for (const release of this.#releases.splice(0, earlier)) release();
    return true;
  }

  free(): void {
    for (const release of this.#releases.splice(0)) release();
  }

  #jobFor({geometry, skin, bounds}: SurfaceEntry): PoseJob {
    const {tables} = this;
    const heap = this.#heap;
    const {mesh, shape = mesh, morphing} = geometry;
    const skinning = skin && geometry.skinning;
    const grid = gridAround(bounds);
    const {block, center} = tables.shapes.acquire(shape.positions);
    this.#releases.push(() => tables.shapes.release(shape.positions));

    // Targets with no weight are held too, or an animation would upload them again and again.
    const targets =
      morphing?.targets.map((target, at) => this.#termOf(target, morphing.weights[at])) ?? [];
    const terms = [
      {...this.#termOf({...shape, positions: undefined}, 1), positions: block.address},
      ...targets.filter(({weight}) => weight !== 0)
    ];
    const palette = Array.from({length: 1 + (skinning?.jointCount ?? 0)}, (_, joint) =>
      jointRows(jointMatrix(skin, joint), center, grid)
    );
    const vertices = reserve(heap, tables.job.vertexCount * POSED_WORDS, 'A deformed mesh');
    const pose = new Pose(heap, vertices, tables.rig, grid);
    this.#releases.push(() => pose.release());
    this.pose = pose;
    return {
      ...tables.job,
      mesh: this.pooled.table.address,
      posedVertices: vertices.address,
      extents: this.#own(reserve(heap, tables.job.entryCount * EXTENT.words, 'A deformed mesh')),
      terms: this.#own(store(heap, TERM.pack(terms), 'A pose')),
      termCount: terms.length,
      palette: this.#own(store(heap, JOINT.pack(palette), 'A pose')),
      joints: this.#hold(skinning?.joints),
      weights: this.#hold(skinning?.weights),
      influences: skinning?.influences ?? 0,
      step: grid.step
    };
  }

  #termOf({positions, normals, tangents}: Partial<Shape>, weight: number) {
    return {
      weight,
      positions: this.#hold(positions),
      normals: this.#hold(normals),
      tangents: this.#hold(tangents)
    };
  }

  /** These two return an address, which holds until the next pose. */
  #hold(values: Shape['positions'] | Uint32Array | undefined): number {
    if (!values) return 0;
    const {address} = this.tables.arrays.acquire(values);
    this.#releases.push(() => this.tables.arrays.release(values));
    return address;
  }

  #own(block: Block): number {
    this.#releases.push(() => this.#heap.free(block));
    return block.address;
  }
}
