// A chunk is a part of a mesh that one thread can work on with no knowledge of the rest.

import type {Cluster} from './cluster.ts';
import type {EncodedGroup} from './encode-group.ts';
import {MAX_CLUSTER_TRIANGLES} from './format.ts';
import type {SourcePart} from './quantize.ts';
import type {Steps} from './steps.ts';
import type {Encoding} from './survey.ts';
import {type VertexStream, VertexTable} from './vertex-table.ts';

/** Small enough to stay in a core's cache and to keep many cores busy on a mesh of a million. */
export const CHUNK_TRIANGLES = 256 * MAX_CLUSTER_TRIANGLES;
/** Later chunks are larger: they are few, and their ragged borders cost more quality. */
export const CHUNK_CLUSTERS = 512;

/** A cluster between two chunks, which holds its vertices' rows in place of their numbers. */
export interface LooseCluster extends Omit<Cluster, 'vertices'> {
  rows: Int32Array;
}

export interface ChunkContents {
  geometry: SourcePart | LooseCluster[];
  /** Grid positions that other chunks may use. Unset in the last chunk, which has no others. */
  border: Int32Array | undefined;
  /** Set if its clusters are grouped already, in runs of these lengths. It then gains one level. */
  groupSizes?: number[];
}

export interface Chunk extends ChunkContents {
  encoding: Encoding;
  /** Its groups are numbered from this. */
  firstGroupId: number;
  /** Whether a lost horn or antenna raises the error. */
  keepsTips: boolean;
}

export interface ReducedChunk {
  groups: EncodedGroup[];
  /** The clusters that are in no group yet. */
  remainder: LooseCluster[];
  /** Of the last chunk, unless it is empty. */
  root?: EncodedGroup;
  /** The source triangles in it that the grid has not collapsed. */
  triangleCount: number;
}

/** A mesh divided into chunks, which are copied out of it only when a thread is free for them. */
export interface Division {
  count: number;
  gather(chunk: number): Steps<ChunkContents>;
}

export function chunkCountOf(size: number, chunkSize: number): number {
  return Math.max(Math.round(size / chunkSize), 1);
}

/** The clusters' rows, one after another. */
export function tableOfLoose(clusters: LooseCluster[], streams: VertexStream[]): VertexTable {
  const length = clusters.reduce((sum, {rows}) => sum + rows.length, 0);
  const table = new VertexTable(streams, length / VertexTable.strideOf(streams));
  let at = 0;
  for (const {rows} of clusters) {
    table.data.set(rows, at);
    at += rows.length;
  }
  return table;
}

/** Returns a function that turns a point about two axes in place, to choose where borders run. */
export function turning(angle: number): (points: Float32Array, at: number) => void {
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return (points, at) => {
    const x = cosine * points[at] + sine * points[at + 2];
    const z = cosine * points[at + 2] - sine * points[at];
    points[at] = cosine * x + sine * points[at + 1];
    points[at + 1] = cosine * points[at + 1] - sine * x;
    points[at + 2] = z;
  };
}
