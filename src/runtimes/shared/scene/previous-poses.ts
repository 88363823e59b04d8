import {deforms, type RangeChange, type SurfaceEntry} from '../../../device/index.ts';
import type {Heap} from '../../gpu/index.ts';
import type {Pose} from '../deformation/pose.ts';
import {MOVED, PREVIOUS_POSE} from './layouts.ts';
import type {SceneTables} from './scene-tables.ts';
import {Table} from './table.ts';

const NO_LIMIT = 0xffffffff;

/** The poses in which one frame last drew the surfaces that have deformed since. */
export class PreviousPoses {
  /** Part of the `Scene`. */
  addresses = {reposedSurfaces: 0, reposedSurfaceCount: 0};
  readonly #scene: SceneTables;
  readonly #spans: Table;
  readonly #rows: Table;
  /** What the last render drew, and what it measured motion from. */
  #drawn = new Map<SurfaceEntry['surface'], Pose>();
  #shown: Pose[] = [];
  #shapeVersion = 0;

  constructor(heap: Heap, scene: SceneTables) {
    this.#scene = scene;
    this.#spans = new Table(heap, MOVED);
    this.#rows = new Table(heap, PREVIOUS_POSE);
  }

  advance(changes: readonly RangeChange[]): void {
    const {surfaces, world} = this.#scene;
    const reposed = this.#reposedIn(changes).sort((a, b) => a.slot - b.slot);
    for (const {before} of reposed) before.retain();
    for (const pose of this.#shown) pose.release();
    this.#shown = reposed.map(({before}) => before);
    if (changes.length > 0 || this.#shapeVersion !== surfaces.shapeVersion) {
      const old = this.#drawn;
      this.#drawn = new Map();
      for (const [surface, {pose}] of surfaces.deformed)
        if (pose) this.#drawn.set(surface, pose.retain());
      for (const pose of old.values()) pose.release();
      this.#shapeVersion = surfaces.shapeVersion;
    }

    this.#spans.reserve(reposed.length);
    this.#rows.reserve(reposed.length);
    const rows = reposed.map(({before, now, slot}) => ({
      shift: before.grid.origin.map((value, axis) => value - now.grid.origin[axis]),
      step: before.grid.step,
      vertices: before.vertices.address,
      // Past the source's own, the vertices of two rigs have nothing in common.
      vertexCount:
        before.rig === now.rig
          ? NO_LIMIT
          : world.layout.surfaces[slot].geometry.mesh.positions.length / 3
    }));
    const spans = reposed.map(({slot}, at) => ({
      first: slot,
      count: 1,
      address: this.#rows.address + at * PREVIOUS_POSE.words
    }));
    this.#rows.write(0, PREVIOUS_POSE.pack(rows));
    this.#spans.write(0, MOVED.pack(spans));
    this.addresses = {reposedSurfaces: this.#spans.address, reposedSurfaceCount: spans.length};
  }

  free(): void {
    for (const pose of [...this.#shown, ...this.#drawn.values()]) pose.release();
    this.#spans.free();
    this.#rows.free();
  }

  #reposedIn(changes: readonly RangeChange[]) {
    const {surfaces, world} = this.#scene;
    const bySlot = new Map<number, {slot: number; before: Pose; now: Pose}>();
    for (const {range, surface: slot, before: was, hasOnlyMoved} of changes) {
      if (hasOnlyMoved || !range || !was) continue;
      const {surface, bounds, geometry} = world.layout.surfaces[slot];
      if (was.bounds === bounds || was.geometry.mesh !== geometry.mesh) continue;
      const mesh = surfaces.deformed.get(surface);
      const before = deforms(was.geometry) ? this.#drawn.get(surface) : mesh?.tables.restPose;
      if (before && mesh?.pose) bySlot.set(slot, {slot, before, now: mesh.pose});
    }
    return [...bySlot.values()];
  }
}
