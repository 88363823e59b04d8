import type {Buffer} from '@luma.gl/core';
import {mat4} from '@math.gl/core';
import {
  matrixOf,
  type PlacementRange,
  type Placements,
  type Span,
  type SphereList,
  valueAt,
  visitParts,
  type WorldLayout
} from '../../device/index.ts';
import {type Block, type Gpu, Heap, Layout} from '../gpu/index.ts';
import type {CutCluster, SceneTables, TracedScene} from '../shared/index.ts';
import {EMITTER_PATCH, patchesOf, sumsOf} from './emitter-patches.ts';

/** Consecutive placements of a surface that emits, of which any is as likely. */
export const EMITTER = new Layout('Emitter', {
  /** The probabilities of the emitters up to and with this one. */
  sum: 'f32',
  firstPlacement: 'u32',
  placementCount: 'u32',
  /** The row of its mesh's patches; 0 for spheres. */
  patches: 'u32'
});

/** The first row of the tables, which no block takes. */
export const EMITTER_SUMMARY = new Layout('EmitterSummary', {
  firstEmitter: 'u32',
  emitterCount: 'u32',
  perEmittedPower: 'f32'
});

/** Of an instance's placements, so many tell how large they all are. */
const SAMPLED_PLACEMENTS = 16;
/** A turn changes the scale that a matrix seems to have by less than this. */
const ROUNDING_SHARE = 1e-4;
const LUMINANCE = [0.2126, 0.7152, 0.0722];

interface StoredPatches {
  block: Block | undefined;
  area: number;
}

/** About how many times a unit of area is placed. */
function placedAreaOf({count, transforms, visible}: Placements): number {
  const stride = Math.ceil(count / SAMPLED_PLACEMENTS);
  let area = 0;
  for (let first = 0; first < count; first += stride) {
    const end = Math.min(first + stride, count);
    let index = first;
    while (index < end - 1 && !valueAt(visible, index)) index++;
    const matrix = matrixOf({transforms}, index);
    const [x, y, z] = mat4.getScaling([], matrix).sort((a: number, b: number) => b - a);
    area += ((x * y + y * z + z * x) / 3) * valueAt(visible, index) * (end - index);
  }
  return area;
}

const sphereAreas = new WeakMap<SphereList, number>();

function areaOfSpheres(list: SphereList): number {
  let area = sphereAreas.get(list) ?? 0;
  for (let sphere = area > 0 ? list.count : 0; sphere < list.count; sphere++) {
    area += 4 * Math.PI * list.spheres[4 * sphere + 3] ** 2;
  }
  sphereAreas.set(list, area);
  return area;
}

/** All that a range's power takes from where and how it is placed. */
function extentOf({surfaces}: WorldLayout, {surface, owner}: PlacementRange): number {
  const {isVisible, geometry} = surfaces[surface];
  if (!isVisible) return 0;
  return (
    (geometry.sphereList ? areaOfSpheres(geometry.sphereList) : 1) * placedAreaOf(owner.placements)
  );
}

/** The tables by which a frame's paths pick points on emitting surfaces, as they are cut. */
export class Emitters {
  summary = {firstEmitter: 0, emitterCount: 0, perEmittedPower: 0};
  readonly #heap: Heap;
  #patches = new Map<readonly CutCluster[], StoredPatches>();
  #rows: Block | undefined;
  #slots: number[] = [];
  /** Of the ranges of those slots, by their first placement, as the tables have them. */
  readonly #extents = new Map<number, number>();
  #seen = {scene: undefined as SceneTables | undefined, world: 0, cuts: 0};

  constructor(gpu: Gpu) {
    this.#heap = new Heap(gpu, 'emitters');
  }

  get buffer(): Buffer {
    return this.#heap.buffer;
  }

  /** Call it between passes. It does nothing unless an emitter or a cut may have changed. */
  update(scene: SceneTables, traced: TracedScene): void {
    const {world} = scene;
    const seen = this.#seen;
    const edits = world.changesSince(seen.scene === scene ? seen.world : 0);
    const isRestyled = edits.topology || edits.materials;
    const isRecut = seen.cuts !== traced.cuts.version;
    if (isRestyled || isRecut || this.#isResized(world.layout, edits.dirtyPlacements))
      this.#rebuild(scene, traced, isRestyled);
    this.#seen = {scene, world: world.version, cuts: traced.cuts.version};
  }

  /** The tables name placements, so those that only move or turn leave them as they are. */
  #isResized(layout: WorldLayout, dirty: readonly Span[]): boolean {
    let isResized = false;
    let last: PlacementRange | undefined;
    visitParts(layout, this.#extents.size > 0 ? dirty : [], range => {
      const known = this.#extents.get(range.first);
      if (isResized || known === undefined || range === last || range.count === 0) return;
      last = range;
      isResized = Math.abs(extentOf(layout, range) - known) > ROUNDING_SHARE * known;
    });
    return isResized;
  }

  #rebuild(scene: SceneTables, traced: TracedScene, isRestyled: boolean): void {
    const {layout} = scene.world;
    const {surfaces, materials} = layout;
    const materialOf = (slot: number) => materials[surfaces[slot].material]?.state;
    if (isRestyled) this.#slots = [...surfaces.keys()].filter(slot => materialOf(slot)?.isEmissive);
    this.#extents.clear();
    const before = this.#patches;
    this.#patches = new Map();
    const emitters = this.#slots.flatMap(slot => {
      const {geometry, isVisible} = surfaces[slot];
      const ranges = surfaces[slot].ranges.filter(({count}) => count > 0);
      for (const range of ranges) this.#extents.set(range.first, extentOf(layout, range));
      const clusters = traced.cuts.treeOf(scene.surfaces.meshes[slot])?.selection.clusters;
      if (!isVisible || !(geometry.sphereList || clusters)) return [];
      const {block, area} = geometry.sphereList
        ? {block: undefined, area: 1}
        : this.#patchesOf(clusters ?? [], before);
      const emissive = materialOf(slot)?.emissive ?? [];
      const luminance = LUMINANCE.reduce(
        (sum, share, channel) => sum + share * emissive[channel],
        0
      );
      return ranges.map(({first, count}) => ({
        firstPlacement: first,
        placementCount: count,
        patches: (block?.address ?? 0) / EMITTER_PATCH.words,
        power: luminance * area * (this.#extents.get(first) as number)
      }));
    });
    for (const [clusters, {block}] of before)
      if (!this.#patches.has(clusters)) this.#heap.free(block);

    const powers = emitters.map(({power}) => power);
    const sums = sumsOf(powers);
    const total = powers.reduce((sum, power) => sum + power, 0);
    this.#heap.free(this.#rows);
    this.#rows = this.#store(
      EMITTER.pack(emitters.map((row, index) => ({sum: sums[index], ...row})))
    );
    this.summary = {
      firstEmitter: this.#rows.address / EMITTER.words,
      emitterCount: emitters.length,
      // The total is a guess. With a density of 0, both ways of finding an emitter would count whole.
      perEmittedPower: total > 0 ? 1 / total : 1
    };
    this.#heap.write(0, EMITTER_SUMMARY.pack([this.summary]));
    this.#heap.flush();
  }

  destroy(): void {
    this.#heap.destroy();
  }

  #patchesOf(clusters: readonly CutCluster[], before: Map<readonly CutCluster[], StoredPatches>) {
    let stored = this.#patches.get(clusters) ?? before.get(clusters);
    if (!stored) {
      const {words, area} = patchesOf(clusters);
      stored = {block: this.#store(words), area};
    }
    this.#patches.set(clusters, stored);
    return stored;
  }

  #store(words: Uint32Array): Block {
    const block = this.#heap.allocate(words.length);
    if (!block) {
      throw new Error(
        'The emitting triangles of this world are too many for one buffer on this device; ' +
          'merge their meshes, or create it with RECOMMENDED_DEVICE_PROPS.'
      );
    }
    if (words.length > 0) this.#heap.write(block.address, words);
    return block;
  }
}
