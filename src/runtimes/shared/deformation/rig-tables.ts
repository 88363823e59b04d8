import {snap} from '../../../clusters/grid.ts';
import {
  boundsOfMesh,
  branchesByHeight,
  isCluster,
  overRig,
  PROBE_WORDS,
  packDirections,
  positionsOverRig,
  type Rig
} from '../../../device/index.ts';
import {type Allocator, type Block, SharedCache, Words} from '../../gpu/index.ts';
import {store, wordsOf} from '../scene/table.ts';
import {POSED_WORDS, RIG_ENTRY} from './layouts.ts';
import {gridAround, Pose} from './pose.ts';

type Numbers = Float32Array | Float64Array | Uint32Array;

/** An array over a rig's vertices, on the GPU. */
export interface VertexArray {
  block: Block;
  /** Of positions: what has been taken from them, so that single precision suffices. */
  center: readonly number[];
}

function restPoseOf(heap: Allocator, rig: Rig): Pose {
  const {rest} = rig;
  const grid = gridAround(boundsOfMesh(rest));
  const positions = positionsOverRig(rig, rest);
  const normals = rest.normals && overRig(rig, packDirections(rest.normals, 3), 1);
  const words = new Words((positions.length / 3) * POSED_WORDS);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    snap(grid, positions, vertex, words.i32, vertex * POSED_WORDS);
    if (normals) words.u32[vertex * POSED_WORDS + 3] = normals[vertex];
  }
  return new Pose(heap, store(heap, words.u32, 'A deformed mesh'), rig, grid);
}

/** The entries, then their lists. */
function packRig(rig: Rig, restStep: number) {
  const {entries, clusters} = rig;
  const lists: ArrayLike<number>[] = [];
  let end = entries.length * RIG_ENTRY.words;
  const append = (list: ArrayLike<number>) => {
    lists.push(list);
    end += list.length;
    return end - list.length;
  };
  const rows = entries.map(entry => {
    const items = isCluster(entry) ? entry.vertices : entry.parts;
    return {
      ...entry.places,
      page: entry.record.home.page,
      source: entry.source,
      items: append(items),
      itemCount: items.length,
      probes: append(entry.probes),
      probeCount: entry.probes.length / PROBE_WORDS,
      restError: (entry.restError * clusters.step) / restStep
    };
  });
  const branches = branchesByHeight(entries);
  const ends = branches.flatMap((branch, at) =>
    entries[branch].height === entries[branches[at + 1]]?.height ? [] : [at + 1]
  );
  const places = {order: append(branches), heightEnds: append(ends), heightCount: ends.length};

  const words = new Uint32Array(end);
  let at = 0;
  for (const list of [RIG_ENTRY.pack(rows), ...lists]) {
    words.set(list, at);
    at += list.length;
  }
  return {words, places};
}

/** What the surfaces that deform one rig share on the GPU. */
export class RigTables {
  readonly rig: Rig;
  readonly restPose: Pose;
  /** Its part of a `PoseJob`. */
  readonly job;
  /** The positions of shapes, and all other arrays, by the geometry's own. */
  readonly shapes: SharedCache<Float32Array | Float64Array, VertexArray>;
  readonly arrays: SharedCache<Numbers, Block>;
  readonly #heap: Allocator;
  readonly #block: Block;

  constructor(heap: Allocator, rig: Rig) {
    const sourceCount = rig.rest.positions.length / 3;
    this.rig = rig;
    this.#heap = heap;
    this.restPose = restPoseOf(heap, rig);
    const {words, places} = packRig(rig, this.restPose.grid.step);
    try {
      this.#block = store(heap, words, 'A deformed mesh');
    } catch (error) {
      this.restPose.release();
      throw error;
    }
    this.job = {
      ...places,
      rig: this.#block.address,
      entryCount: rig.entries.length,
      vertexCount: sourceCount + rig.anchors.length,
      restVertices: this.restPose.vertices.address,
      restStep: this.restPose.grid.step
    };
    this.shapes = new SharedCache(
      positions => this.#storeShape(positions),
      ({block}) => heap.free(block)
    );
    this.arrays = new SharedCache(
      values =>
        store(heap, wordsOf(overRig(rig, values, values.length / sourceCount)), 'A deformed mesh'),
      block => heap.free(block)
    );
  }

  free(): void {
    this.restPose.release();
    this.#heap.free(this.#block);
  }

  #storeShape(source: Float32Array | Float64Array): VertexArray {
    const positions = positionsOverRig(this.rig, {positions: source});
    // Any vertex that is in use lies within the shape's extent of all others.
    const first = this.rig.rest.indices[0] * 3;
    const center = Array.from(positions.subarray(first, first + 3));
    const relative = new Float32Array(positions.length);
    for (let at = 0; at < positions.length; at += 3) {
      for (let axis = 0; axis < 3; axis++)
        relative[at + axis] = positions[at + axis] - center[axis];
    }
    return {block: store(this.#heap, wordsOf(relative), 'A deformed mesh'), center};
  }
}
