// Predicts each vertex from those before it. These sums are part of the file format: they use only
// the operations that IEEE 754 defines exactly, and their order must not change.

import {MAX_CLUSTER_VERTICES} from '../format.ts';
import {areaNormal} from '../source-mesh.ts';
import type {VertexStream} from '../vertex-table.ts';
import type {Channel, Channels} from './channels.ts';
import type {PageVertices} from './page-vertices.ts';
import {NO_ROW} from './shared-vertices.ts';

/** What both sides know of a cluster before its vertices. */
export interface Topology {
  triangles: Uint8Array;
  /** See `Connectivity`. */
  guides: Int8Array;
  /** See `SharedVertices`. */
  positionSources: Uint16Array;
  streamSources: Uint16Array;
}

const NORMAL_UNIT = 1023;

const normal = new Float64Array(3);
const normalSums = new Float64Array(3 * MAX_CLUSTER_VERTICES);

/** Anything that is not finite gives 0. */
function nearest(value: number): number {
  return Math.floor(value + 0.5) | 0;
}

/** Copies some columns from an earlier row, if there is one. */
function copied(
  {data, stride}: PageVertices,
  source: number,
  at: number,
  column: number,
  count: number
) {
  if (source === NO_ROW) return false;
  for (let own = column; own < column + count; own++) data[at + own] = data[source * stride + own];
  return true;
}

/**
 * Two coordinates complete the parallelogram on the gate (Touma and Gotsman, "Triangle Mesh
 * Compression", 1998). The one that the surface faces most then follows from the gate's plane.
 */
export function codePositions(channels: Channels, vertices: PageVertices, topology: Topology) {
  const {data, stride, first, count} = vertices;
  const {guides, positionSources} = topology;
  const {positionAlong: along, positionAcross: across} = channels;
  for (let vertex = 0; vertex < count - first; vertex++) {
    const at = (first + vertex) * stride;
    if (copied(vertices, positionSources[vertex], at, 0, 3)) continue;
    const a = (first + guides[vertex * 3]) * stride;
    const b = (first + guides[vertex * 3 + 1]) * stride;
    const c = (first + guides[vertex * 3 + 2]) * stride;
    areaNormal(data, c, a, b, normal);
    const facesX = Math.abs(normal[0]) > Math.max(Math.abs(normal[1]), Math.abs(normal[2]));
    const w = facesX ? 0 : Math.abs(normal[1]) > Math.abs(normal[2]) ? 1 : 2;
    const u = w === 2 ? 0 : w + 1;
    const v = 3 - u - w;
    data[at + u] = along.near(data[at + u], (data[a + u] + data[b + u] - data[c + u]) | 0);
    data[at + v] = along.near(data[at + v], (data[a + v] + data[b + v] - data[c + v]) | 0);
    const rise =
      normal[u] * (data[at + u] - data[a + u]) + normal[v] * (data[at + v] - data[a + v]);
    const channel = normal[w] === 0 ? along : across;
    data[at + w] = channel.near(data[at + w], (data[a + w] - nearest(rise / normal[w])) | 0);
  }
}

function sumFaceNormals({data, stride, first, count}: PageVertices, triangles: Uint8Array): void {
  normalSums.fill(0, 0, 3 * (count - first));
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = (first + triangles[corner]) * stride;
    const b = (first + triangles[corner + 1]) * stride;
    const c = (first + triangles[corner + 2]) * stride;
    areaNormal(data, c, a, b, normal);
    const x = normal[0];
    const y = normal[1];
    const z = normal[2];
    for (let own = corner; own < corner + 3; own++) {
      const at = 3 * triangles[own];
      normalSums[at] += x;
      normalSums[at + 1] += y;
      normalSums[at + 2] += z;
    }
  }
}

/** From the area-weighted normal of the cluster's triangles around each vertex. */
function codeNormals(channel: Channel, vertices: PageVertices, topology: Topology, column: number) {
  const {data, stride, first, count} = vertices;
  sumFaceNormals(vertices, topology.triangles);
  for (let vertex = 0; vertex < count - first; vertex++) {
    const at = (first + vertex) * stride;
    if (copied(vertices, topology.streamSources[vertex], at, column, 2)) continue;
    const x = normalSums[vertex * 3];
    const y = normalSums[vertex * 3 + 1];
    const z = normalSums[vertex * 3 + 2];
    const scale = NORMAL_UNIT / (Math.abs(x) + Math.abs(y) + Math.abs(z));
    const u = z < 0 ? (NORMAL_UNIT - Math.abs(y) * scale) * (x < 0 ? -1 : 1) : x * scale;
    const v = z < 0 ? (NORMAL_UNIT - Math.abs(x) * scale) * (y < 0 ? -1 : 1) : y * scale;
    data[at + column] = channel.near(data[at + column], nearest(u));
    data[at + column + 1] = channel.near(data[at + column + 1], nearest(v));
  }
}

/**
 * Takes the texture to go on across the gate as it lies on the triangle behind: the vertex is
 * projected into that triangle's plane, and its weights there are applied to the coordinates.
 */
function codeUvs(channel: Channel, vertices: PageVertices, topology: Topology, column: number) {
  const {data, stride, first, count} = vertices;
  const {guides, streamSources} = topology;
  for (let vertex = 0; vertex < count - first; vertex++) {
    const at = (first + vertex) * stride;
    if (copied(vertices, streamSources[vertex], at, column, 2)) continue;
    const a = (first + guides[vertex * 3]) * stride;
    const b = (first + guides[vertex * 3 + 1]) * stride;
    const c = (first + guides[vertex * 3 + 2]) * stride;
    let aa = 0;
    let ab = 0;
    let bb = 0;
    let ap = 0;
    let bp = 0;
    for (let axis = 0; axis < 3; axis++) {
      const toA = data[a + axis] - data[c + axis];
      const toB = data[b + axis] - data[c + axis];
      const toVertex = data[at + axis] - data[c + axis];
      aa += toA * toA;
      ab += toA * toB;
      bb += toB * toB;
      ap += toA * toVertex;
      bp += toB * toVertex;
    }
    const determinant = aa * bb - ab * ab;
    const weightA = (bb * ap - ab * bp) / determinant;
    const weightB = (aa * bp - ab * ap) / determinant;
    for (let own = column; own < column + 2; own++) {
      const behind = data[c + own];
      const reach = weightA * (data[a + own] - behind) + weightB * (data[b + own] - behind);
      data[at + own] = channel.near(data[at + own], (behind + nearest(reach)) | 0);
    }
  }
}

/** From the middle of the gate. Green and blue also take on the miss of the channel before. */
function codeOthers(
  channel: Channel,
  vertices: PageVertices,
  topology: Topology,
  stream: VertexStream
) {
  const {data, stride, first, count} = vertices;
  const {guides, streamSources} = topology;
  const {name, column, components} = stream;
  const lastCarrier = name === 'color' ? column + 1 : -1;
  for (let vertex = 0; vertex < count - first; vertex++) {
    const at = (first + vertex) * stride;
    if (copied(vertices, streamSources[vertex], at, column, components)) continue;
    const a = (first + guides[vertex * 3]) * stride;
    const b = (first + guides[vertex * 3 + 1]) * stride;
    let miss = 0;
    for (let own = column; own < column + components; own++) {
      const middle = name === 'vertexId' ? data[a + own] : (data[a + own] + data[b + own]) >> 1;
      data[at + own] = channel.near(data[at + own], (middle + miss) | 0);
      miss = own <= lastCarrier ? (data[at + own] - middle) | 0 : 0;
    }
  }
}

export function codeStreams(channels: Channels, vertices: PageVertices, topology: Topology): void {
  for (const stream of vertices.streams) {
    const {name, column} = stream;
    if (name === 'normal') codeNormals(channels[name], vertices, topology, column);
    else if (name === 'uv0' || name === 'uv1') codeUvs(channels[name], vertices, topology, column);
    else codeOthers(channels[name], vertices, topology, stream);
  }
}
