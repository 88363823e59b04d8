// Foliage is simplified by losing leaves, and would thin away. As in Cook et al., "Stochastic
// Simplification of Aggregate Detail", 2007, the parts that remain grow by the area that is lost.
// All grow by one margin and not by one factor, so a blade of grass widens but hardly lengthens.

import type {Patch} from './patch.ts';
import {type Simplification, VERTEX_LOCKED} from './simplify.ts';
import {faceNormal} from './source-mesh.ts';
import {splitItems} from './spatial-split.ts';
import type {VertexTable} from './vertex-table.ts';

/** A connected piece with more triangles is a surface, whose area says little of what it covers. */
const PART_TRIANGLES = 96;
const THICKET_PARTS = 8;
/** A part this small is dropped whole, and may be swapped for one of up to `COMPARABLE_AREA` times its area. */
const LEAST_PART_TRIANGLES = 8;
const COMPARABLE_AREA = 4;
/** Parts on a group's border cannot grow. The others make up for them, up to this much of their own area. */
const MOST_BORROWED = 0.75;
/** Keeps a few specks beside a scan from swelling into a blot. In units of the step's error. */
const LARGEST_MARGIN = 3;

/** A small connected piece of a patch. */
interface Part {
  triangles: number[];
  isLocked: boolean;
  /** Those that simplification has kept. */
  vertices: number[];
  areaBefore: number;
  area: number;
}

/** A part's longest axis through its centre, and how far it reaches along and across that. */
interface Frame {
  center: number[];
  axis: number[];
  along: number;
  across: number;
}

/** For each vertex, the least one that it is connected to. */
function connectedRoots({indices}: Patch, sites: Uint32Array): Uint32Array {
  const roots = sites.slice();
  const rootOf = (vertex: number) => {
    let root = vertex;
    for (; roots[root] !== root; root = roots[root]) roots[root] = roots[roots[root]];
    return root;
  };
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = rootOf(indices[corner]);
    const b = rootOf(indices[corner + 1]);
    const c = rootOf(indices[corner + 2]);
    const least = Math.min(a, b, c);
    roots[a] = least;
    roots[b] = least;
    roots[c] = least;
  }
  for (let vertex = 0; vertex < roots.length; vertex++) roots[vertex] = roots[roots[vertex]];
  return roots;
}

function trianglesByRoot({indices}: Patch, roots: Uint32Array): Uint32Array {
  const sizes = new Uint32Array(roots.length);
  for (let at = 0; at < indices.length; at += 3) sizes[roots[indices[at]]]++;
  return sizes;
}

function verticesOfSmallParts(roots: Uint32Array, sizes: Uint32Array): number[] {
  const vertices: number[] = [];
  for (let vertex = 0; vertex < roots.length; vertex++) {
    if (sizes[roots[vertex]] <= PART_TRIANGLES) vertices.push(vertex);
  }
  return vertices;
}

function offsetOf(positions: Float32Array, vertex: number, center: number[]): number[] {
  return center.map((value, axis) => positions[vertex * 3 + axis] - value);
}

function dot(a: number[], b: number[]): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function frameOf(positions: Float32Array, vertices: number[]): Frame {
  const center = [0, 1, 2].map(
    axis =>
      vertices.reduce((sum, vertex) => sum + positions[vertex * 3 + axis], 0) / vertices.length
  );
  const offsets = vertices.map(vertex => offsetOf(positions, vertex, center));
  const farthest = offsets.reduce((best, offset) =>
    dot(offset, offset) > dot(best, best) ? offset : best
  );
  const along = Math.sqrt(dot(farthest, farthest)) || 1;
  const axis = farthest.map(value => value / along);
  const squared = Math.max(...offsets.map(offset => dot(offset, offset) - dot(offset, axis) ** 2));
  return {center, axis, along, across: Math.sqrt(Math.max(squared, 1))};
}

/** The small parts of a patch that has several that are free to grow. */
export class Aggregate {
  readonly #patch: Patch;
  readonly #roots: Uint32Array;
  readonly #parts: Map<number, Part>;

  /**
   * @param sites For each of the patch's vertices, its first at the same position.
   * @param flags Which of them are locked.
   */
  static of(patch: Patch, sites: Uint32Array, flags: Uint8Array): Aggregate | undefined {
    const roots = connectedRoots(patch, sites);
    const parts = new Map<number, Part>();
    for (const vertex of verticesOfSmallParts(roots, trianglesByRoot(patch, roots))) {
      const part = parts.get(roots[vertex]) ?? {
        triangles: [],
        isLocked: false,
        vertices: [],
        areaBefore: 0,
        area: 0
      };
      part.isLocked ||= (flags[vertex] & VERTEX_LOCKED) !== 0;
      parts.set(roots[vertex], part);
    }
    const freeCount = [...parts.values()].filter(({isLocked}) => !isLocked).length;
    return freeCount > 1 ? new Aggregate(patch, roots, parts) : undefined;
  }

  private constructor(patch: Patch, roots: Uint32Array, parts: Map<number, Part>) {
    this.#patch = patch;
    this.#roots = roots;
    this.#parts = parts;
    const normal = new Float64Array(3);
    for (let triangle = 0; triangle < patch.primitives.length; triangle++) {
      const part = parts.get(roots[patch.indices[triangle * 3]]);
      if (!part) continue;
      part.triangles.push(triangle);
      part.areaBefore += faceNormal(patch, triangle, normal);
    }
  }

  get isThicket(): boolean {
    return this.#parts.size >= THICKET_PARTS;
  }

  /**
   * The simplifier drops the smallest parts, which tend to stand together, and so strips one side
   * of a group bare. This drops as many, but evenly through space, from all of about that size.
   */
  thinEvenly(simplified: Simplification): Simplification {
    const {indices, positions} = this.#patch;
    const partAt = (vertex: number) => this.#parts.get(this.#roots[vertex]);
    const survivors = new Set(Array.from(simplified.indices, partAt));
    const least = [...this.#parts.values()].filter(
      ({isLocked, triangles}) => !isLocked && triangles.length <= LEAST_PART_TRIANGLES
    );
    const dropped = least.filter(part => !survivors.has(part));
    const largest = Math.max(0, ...dropped.map(({areaBefore}) => areaBefore)) * COMPARABLE_AREA;
    const candidates = least.filter(({areaBefore}) => areaBefore <= largest);
    if (dropped.length === 0) return simplified;

    const cornerOf = ({triangles}: Part) => positions.subarray(indices[triangles[0] * 3] * 3);
    const keptShare = 1 - dropped.length / candidates.length;
    const corners: number[] = [];
    for (const [rank, [part]] of splitItems(candidates, cornerOf, 1).entries()) {
      if (Math.round((rank + 1) * keptShare) === Math.round(rank * keptShare))
        survivors.delete(part);
      else if (!survivors.has(part)) {
        for (const at of part.triangles) corners.push(...indices.subarray(at * 3, at * 3 + 3));
      }
    }
    const kept = simplified.indices.filter(vertex => survivors.has(partAt(vertex)));
    return {...simplified, indices: Uint32Array.from([...kept, ...corners])};
  }

  /** Grows the parts that are kept, on new vertices that replace the patch's. Returns the margin. */
  restoreArea({indices, error}: Simplification, table: VertexTable): number {
    const {positions, vertices: rows} = this.#patch;
    this.#measure(indices);
    const parts = [...this.#parts.values()];
    const lostBy = (isLocked: boolean) =>
      parts.reduce(
        (sum, part) => sum + (part.isLocked === isLocked ? part.areaBefore - part.area : 0),
        0
      );
    const growing = parts.filter(({isLocked, area}) => !isLocked && area > 0);
    const kept = growing.reduce((sum, {area}) => sum + area, 0);
    const lost = lostBy(false) + Math.min(lostBy(true), MOST_BORROWED * (kept + lostBy(false)));
    if (lost <= 0 || kept === 0) return 0;

    // A margin m multiplies a part's area by (1 + m / along)(1 + m / across).
    const frames = growing.map(({vertices}) => frameOf(positions, vertices));
    let linear = 0;
    let quadratic = 0;
    for (const [index, {along, across}] of frames.entries()) {
      linear += growing[index].area * (1 / along + 1 / across);
      quadratic += growing[index].area / (along * across);
    }
    const solution = (2 * lost) / (linear + Math.sqrt(linear * linear + 4 * quadratic * lost));
    const margin = Math.min(solution, LARGEST_MARGIN * error);

    const origin = Array.from(table.data.subarray(rows[0] * table.stride).subarray(0, 3));
    for (const [index, {center, axis, along, across}] of frames.entries()) {
      for (const vertex of growing[index].vertices) {
        const offset = offsetOf(positions, vertex, center);
        const onAxis = dot(offset, axis);
        for (let i = 0; i < 3; i++) {
          const outwards = (axis[i] * onAxis) / along + (offset[i] - axis[i] * onAxis) / across;
          positions[vertex * 3 + i] += margin * outwards;
        }
        const position = origin.map((value, i) => value + positions[vertex * 3 + i]);
        rows[vertex] = table.appendMoved(rows[vertex], position);
      }
    }
    return margin;
  }

  #measure(indices: Uint32Array): void {
    const simplified = {positions: this.#patch.positions, indices};
    const normal = new Float64Array(3);
    for (let triangle = 0; triangle < indices.length / 3; triangle++) {
      const part = this.#parts.get(this.#roots[indices[triangle * 3]]);
      if (part) part.area += faceNormal(simplified, triangle, normal);
    }
    for (const vertex of new Set(indices))
      this.#parts.get(this.#roots[vertex])?.vertices.push(vertex);
  }
}
