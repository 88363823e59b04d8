// Rays go everywhere, so a cut's error is judged by distance alone, wherever the camera looks.

import {RECORD} from '../../../clusters/format.ts';
import {type InstanceEntry, type SurfaceEntry, valueAt} from '../../../device/index.ts';
import type {Words} from '../../gpu/index.ts';
import type {PooledMesh} from '../geometry/page-pool.ts';
import type {View} from '../view/view.ts';

/** Placements that are judged part by part. The rest share the error that suits the nearest of them. */
const NEAR_PLACEMENTS = 4;

/** A cut stays good until the camera has come this share of the way to any coarse cluster. */
const APPROACH = 0.2;

/** Also where the camera is inside a sphere, so that a large enough error selects the roots. */
export const MOST_PIXELS = 1e6;

/** To look at more placements of one instance than this is left to a new sight, which can wait. */
const MOST_CHECKED = 64;

interface Placed {
  owner: InstanceEntry;
  /** Column-major 4 × 4, at `at`. */
  matrices: ArrayLike<number>;
  at: number;
  stretch: number;
  /** Of the whole mesh. */
  distance: number;
}

function absoluteDot(m: ArrayLike<number>, a: number, b: number): number {
  return Math.abs(m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2]);
}

/** The most that a matrix lengthens anything: Gershgorin's bound, exact unless it shears. */
function stretchOf(m: ArrayLike<number>, at: number): number {
  const xy = absoluteDot(m, at, at + 4);
  const yz = absoluteDot(m, at + 4, at + 8);
  const zx = absoluteDot(m, at + 8, at);
  const x = absoluteDot(m, at, at) + xy + zx;
  const y = absoluteDot(m, at + 4, at + 4) + xy + yz;
  const z = absoluteDot(m, at + 8, at + 8) + yz + zx;
  return Math.sqrt(Math.max(x, y, z));
}

/** How one camera sees all the placements of one mesh. */
export class Sight {
  readonly #mesh: PooledMesh['clusters'];
  readonly #root: Words;
  readonly #view: View;
  /** Those that need the most detail first. The last stands for all the others too. */
  readonly #nearest: Placed[] = [];

  constructor(mesh: PooledMesh, root: Words, surfaces: readonly SurfaceEntry[], view: View) {
    this.#mesh = mesh.clusters;
    this.#root = root;
    this.#view = view;
    for (const {isVisible, ranges} of surfaces) {
      for (const {owner} of isVisible ? ranges : []) {
        const {count, visible} = owner.placements;
        for (let index = 0; index < count; index++) {
          if (valueAt(visible, index)) this.#consider(owner, index * 16);
        }
      }
    }
  }

  /** Whether a new sight might differ, now that this instance has changed. */
  isUpsetBy(owner: InstanceEntry): boolean {
    const {count} = owner.placements;
    if (count > MOST_CHECKED || this.#nearest.some(placed => placed.owner === owner)) return true;
    for (let index = 0; index < count; index++) {
      if (this.#consider(owner, index * 16)) return true;
    }
    return false;
  }

  /** The largest that a record's error may look before the camera has gone too far. */
  pixelsOf(page: Words, offset: number): number {
    let pixels = 0;
    for (const placed of this.#nearest) {
      const size = page.f32[offset + RECORD.offsets.error] * this.#mesh.step * placed.stretch;
      const distance = this.#distanceOf(placed, page, offset) * (1 - APPROACH);
      const seen = (size * this.#view.pixelsPerUnit) / distance;
      if (seen > pixels) pixels = seen;
    }
    return Math.min(pixels, MOST_PIXELS);
  }

  /** How far the camera may go before a cluster's error outgrows what `pixelsOf` said. */
  leewayOf(page: Words, offset: number): number {
    if (!this.#view.perspective) return Infinity;
    return APPROACH * Math.min(...this.#nearest.map(each => this.#distanceOf(each, page, offset)));
  }

  /** Returns whether the placement is among the nearest. */
  #consider(owner: InstanceEntry, at: number): boolean {
    const matrices = owner.placements.transforms;
    const nearest = this.#nearest;
    const stretch = stretchOf(matrices, at);
    const distance = this.#distanceToSphere(matrices, at, stretch, this.#root, 0);
    let place = nearest.length;
    for (; place > 0; place--) {
      const other = nearest[place - 1];
      if (stretch * other.distance <= other.stretch * distance) break;
    }
    if (place > NEAR_PLACEMENTS || stretch === 0) return false;
    nearest.splice(place, 0, {owner, matrices, at, stretch, distance});
    nearest.length = Math.min(nearest.length, NEAR_PLACEMENTS + 1);
    return true;
  }

  #distanceOf(placed: Placed, page: Words, offset: number): number {
    if (placed === this.#nearest[NEAR_PLACEMENTS]) return placed.distance;
    return this.#distanceToSphere(placed.matrices, placed.at, placed.stretch, page, offset);
  }

  #distanceToSphere(
    m: ArrayLike<number>,
    at: number,
    stretch: number,
    {f32}: Words,
    offset: number
  ) {
    // Without perspective, all is seen as at distance 1.
    if (!this.#view.perspective) return 1 / (1 - APPROACH);
    const {origin, step} = this.#mesh;
    const sphere = offset + RECORD.offsets.lodSphere;
    const x = origin[0] + f32[sphere] * step;
    const y = origin[1] + f32[sphere + 1] * step;
    const z = origin[2] + f32[sphere + 2] * step;
    let squared = 0;
    for (let row = at; row < at + 3; row++) {
      const world = m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12];
      squared += (world - this.#view.origin[row - at]) ** 2;
    }
    return Math.max(Math.sqrt(squared) - f32[sphere + 3] * step * stretch, 0);
  }
}
