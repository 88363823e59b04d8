// How many triangles cover a pixel is the winding number of their edges around it, if each is
// turned to face the viewer. Edges between triangles that face alike cancel, so only the few on
// borders and contours are drawn.

import {areaNormal} from './source-mesh.ts';
import {weld} from './weld.ts';

type Direction = readonly [number, number, number];

/** A way to look at a mesh: along `direction`, with two image axes. */
export interface Viewpoint {
  direction: Direction;
  right: Direction;
  up: Direction;
}

/** The side of the bitmap that silhouettes are measured on. */
const RESOLUTION = 32;

/** Views spread evenly over a hemisphere, on a Fibonacci spiral. The opposite ones see the same. */
export function spreadViewpoints(count: number): Viewpoint[] {
  return Array.from({length: count}, (_, index) => {
    const height = (index + 0.5) / count;
    const reach = Math.sqrt(1 - height * height);
    const angle = index * Math.PI * (3 - Math.sqrt(5));
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    return {
      direction: [reach * cosine, height, reach * sine],
      right: [-sine, 0, cosine],
      up: [-height * cosine, reach, -height * sine]
    };
  });
}

/** An edge is its two vertices, the triangle that has it so, and the one that has it reversed. */
const EDGE_WORDS = 4;

/** By row, how the winding number changes at each pixel. The last column lies outside the bitmap. */
const steps = new Int32Array(RESOLUTION * (RESOLUTION + 1));

/** Each triangle's sides as unordered pairs of sites. */
function sidesOf(indices: Uint32Array, sites: Uint32Array): Uint32Array {
  const sides = new Uint32Array(indices.length * 2);
  for (let corner = 0; corner < indices.length; corner++) {
    const from = sites[indices[corner]];
    const to = sites[indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
    sides[2 * corner] = Math.min(from, to);
    sides[2 * corner + 1] = Math.max(from, to);
  }
  return sides;
}

/** A border names the triangle after the last as its second. */
function edgesOf(positions: Float32Array, indices: Uint32Array): Uint32Array {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const sites = weld(bits, 3, 3, positions.length / 3);
  const sides = sidesOf(indices, sites);
  const firstAlike = weld(sides, 2, 2, indices.length);
  const none = indices.length / 3;
  const edges = new Uint32Array(indices.length * EDGE_WORDS);
  const edgeOfSide = new Uint32Array(indices.length);
  let end = 0;
  for (let side = 0; side < indices.length; side++) {
    const from = sites[indices[side]];
    const first = edgeOfSide[firstAlike[side]];
    if (firstAlike[side] !== side && edges[first + 1] === from && edges[first + 3] === none) {
      edges[first + 3] = side / 3;
      continue;
    }
    edgeOfSide[side] = end;
    edges[end++] = from;
    edges[end++] = sides[2 * side] + sides[2 * side + 1] - from;
    edges[end++] = side / 3;
    edges[end++] = none;
  }
  return edges.subarray(0, end);
}

function normalsOf(positions: Float32Array, indices: Uint32Array): Float64Array {
  const normals = new Float64Array(indices.length);
  const normal = new Float64Array(3);
  for (let at = 0; at < indices.length; at += 3) {
    areaNormal(positions, 3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2], normal);
    for (let axis = 0; axis < 3; axis++) normals[at + axis] = normal[axis];
  }
  return normals;
}

/** Writes 1 for each triangle that faces along a direction, and -1 for the others. */
function findFacings(normals: Float64Array, direction: Direction, facings: Int8Array): void {
  const x = direction[0];
  const y = direction[1];
  const z = direction[2];
  for (let triangle = 0, at = 0; at < normals.length; triangle++, at += 3) {
    facings[triangle] = 2 * +(normals[at] * x + normals[at + 1] * y + normals[at + 2] * z > 0) - 1;
  }
}

function project(positions: Float32Array, axis: Direction, target: Float64Array) {
  const x = axis[0];
  const y = axis[1];
  const z = axis[2];
  let least = Infinity;
  let most = -Infinity;
  for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
    const distance = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z;
    target[vertex] = distance;
    if (distance < least) least = distance;
    if (distance > most) most = distance;
  }
  return {least, most};
}

function rescale(values: Float64Array, least: number, scale: number): void {
  for (let at = 0; at < values.length; at++) values[at] = (values[at] - least) * scale + 0.5;
}

/**
 * Projects positions on an axis, stretched to fill the bitmap, so that the whole part of each is
 * the first pixel whose centre lies beyond it. Returns the size of a pixel.
 */
function fitToBitmap(positions: Float32Array, axis: Direction, target: Float64Array): number {
  const {least, most} = project(positions, axis, target);
  const pixel = (most - least) / RESOLUTION;
  rescale(target, least, 1 / (pixel || 1));
  return pixel;
}

/** Lists the edges that do not cancel and that cross a row's centre. */
function listContours(edges: Uint32Array, facings: Int8Array, ys: Float64Array, list: Uint32Array) {
  let count = 0;
  for (let at = 0; at < edges.length; at += EDGE_WORDS) {
    if (facings[edges[at + 2]] === facings[edges[at + 3]]) continue;
    list[count] = at;
    count += +((ys[edges[at]] | 0) !== (ys[edges[at + 1]] | 0));
  }
  return count;
}

function drawEdges(
  edges: Uint32Array,
  list: Uint32Array,
  facings: Int8Array,
  xs: Float64Array,
  ys: Float64Array
): void {
  for (let index = 0; index < list.length; index++) {
    const at = list[index];
    const rises = +(ys[edges[at]] > ys[edges[at + 1]]);
    const top = edges[at + rises];
    const bottom = edges[at + 1 - rises];
    const winding = (facings[edges[at + 2]] - facings[edges[at + 3]]) * (1 - 2 * rises);
    const slope = (xs[bottom] - xs[top]) / (ys[bottom] - ys[top]);
    for (let row = ys[top] | 0; row < (ys[bottom] | 0); row++) {
      steps[row * (RESOLUTION + 1) + ((xs[top] + slope * (row + 1 - ys[top])) | 0)] += winding;
    }
  }
}

/** Every row's steps add up to 0, so one sum runs through them all. */
function countCovered(): number {
  let covered = 0;
  for (let at = 0, winding = 0; at < steps.length; at++) {
    winding += steps[at];
    covered += +(winding !== 0);
  }
  return covered;
}

/** The area that a mesh covers from each viewpoint. */
export function silhouetteAreas(
  positions: Float32Array,
  indices: Uint32Array,
  viewpoints: readonly Viewpoint[]
): number[] {
  const edges = edgesOf(positions, indices);
  const normals = normalsOf(positions, indices);
  const facings = new Int8Array(indices.length / 3 + 1);
  const [xs, ys] = [0, 1].map(() => new Float64Array(positions.length / 3));
  const list = new Uint32Array(edges.length / EDGE_WORDS);
  return viewpoints.map(({direction, right, up}) => {
    const pixelArea = fitToBitmap(positions, right, xs) * fitToBitmap(positions, up, ys);
    findFacings(normals, direction, facings);
    steps.fill(0);
    drawEdges(edges, list.subarray(0, listContours(edges, facings, ys, list)), facings, xs, ys);
    return countCovered() * pixelArea;
  });
}
