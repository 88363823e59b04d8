// The later divisions, of the clusters that earlier chunks have left.

import {chunkCountOf, type Division, type LooseCluster, tableOfLoose, turning} from './chunk.ts';
import {maxGroupSizeOf} from './encode-group.ts';
import {type Outline, partition} from './partition.ts';
import {partitionSpace} from './spatial-split.ts';
import {inSpans, type Steps} from './steps.ts';
import {claimSites} from './topology.ts';
import type {VertexStream, VertexTable} from './vertex-table.ts';
import {sphereOfBox} from './volumes.ts';
import {hashOfRow, slotCountFor, weld} from './weld.ts';

/** Radians between the axes of one stage and the next, so that their borders only cross. */
const TURN_PER_STAGE = 0.6;
/** Of a chunk that is made of whole groups: a few milliseconds of work. */
const GROUPS_PER_CHUNK = 2;

/**
 * The positions that each chunk shares with another. They are told apart by hash alone, which
 * at worst locks a vertex needlessly.
 */
function* findBorders(chunks: LooseCluster[][], stride: number): Steps<number[][]> {
  let rowCount = 0;
  for (const clusters of chunks) for (const {rows} of clusters) rowCount += rows.length / stride;
  const mask = slotCountFor(rowCount) - 1;
  // Each slot holds a hash and, plus one, the first chunk that had it.
  const slots = new Int32Array(2 * (mask + 1));
  const borders = chunks.map((): number[] => []);
  const enter = (rows: Int32Array, chunk: number) => {
    for (let at = 0; at < rows.length; at += stride) {
      const hash = hashOfRow(rows, at, 3);
      let slot = hash & mask;
      while (slots[2 * slot + 1] > 0 && slots[2 * slot] !== hash) slot = (slot + 1) & mask;
      slots[2 * slot] = hash;
      slots[2 * slot + 1] ||= chunk + 1;
      const first = slots[2 * slot + 1] - 1;
      if (first === chunk) continue;
      borders[first].push(rows[at], rows[at + 1], rows[at + 2]);
      borders[chunk].push(rows[at], rows[at + 1], rows[at + 2]);
    }
  };
  for (const [chunk, clusters] of chunks.entries()) {
    for (const {rows} of clusters) {
      enter(rows, chunk);
      yield;
    }
  }
  return borders;
}

export interface ClusterDivisionOptions {
  /** Numbers in a vertex's row. */
  stride: number;
  stage: number;
  /** The clusters that a chunk should have. */
  chunkSize: number;
}

export function* divideClusters(
  clusters: LooseCluster[],
  {stride, stage, chunkSize}: ClusterDivisionOptions
): Steps<Division> {
  const count = chunkCountOf(clusters.length, chunkSize);
  const turn = turning(stage * TURN_PER_STAGE);
  const centers = new Float32Array(clusters.length * 3);
  yield* inSpans(clusters.length, (start, end) => {
    for (let index = start; index < end; index++) {
      centers.set(sphereOfBox(clusters[index].box).slice(0, 3), index * 3);
      turn(centers, index * 3);
    }
  });
  const {parts} = yield* partitionSpace(centers, count);
  const chunks = parts.map(part => Array.from(part, index => clusters[index]));
  const borders = count > 1 ? yield* findBorders(chunks, stride) : undefined;
  return {
    count,
    *gather(chunk) {
      yield;
      return {geometry: chunks[chunk], border: borders && Int32Array.from(borders[chunk])};
    }
  };
}

function lockedPositions(
  outlines: readonly Outline[],
  siteFlags: Uint8Array,
  {data, stride}: VertexTable
): Int32Array {
  const positions: number[] = [];
  for (const {vertices: sites} of outlines) {
    for (let at = 0; at < sites.length; at++) {
      const row = sites[at] * stride;
      if (siteFlags[sites[at]]) positions.push(data[row], data[row + 1], data[row + 2]);
    }
  }
  return new Int32Array(positions);
}

/**
 * Groups all clusters at once and deals the groups out, for one level. Such chunks can be small
 * at no cost in quality, since they lock nothing that their groups would not.
 */
export function* divideGroups(clusters: LooseCluster[], streams: VertexStream[]): Steps<Division> {
  const table = tableOfLoose(clusters, streams);
  const {data, stride} = table;
  const maxGroupSize = maxGroupSizeOf(table);
  yield;
  const sites = weld(data, stride, 3, table.count);
  yield;
  let end = 0;
  const outlines = clusters.map(cluster => {
    const start = end;
    end += cluster.rows.length / stride;
    return {cluster, box: cluster.box, vertices: sites.subarray(start, end)};
  });
  const groups = partition(outlines, sites, maxGroupSize, new Int32Array(sites.length));
  yield;
  const count = Math.ceil(groups.length / GROUPS_PER_CHUNK);
  const groupsOf = (chunk: number) =>
    groups.slice(chunk * GROUPS_PER_CHUNK, (chunk + 1) * GROUPS_PER_CHUNK);
  const chunks = Array.from({length: count}, (_, chunk) => groupsOf(chunk).flat());
  const owners = new Int32Array(sites.length).fill(-1);
  const flags = new Uint8Array(sites.length);
  for (const [chunk, members] of chunks.entries()) {
    for (const outline of members) claimSites(outline, chunk, sites, owners, flags);
  }
  return {
    count,
    *gather(chunk) {
      yield;
      return {
        geometry: chunks[chunk].map(({cluster}) => cluster),
        border: lockedPositions(chunks[chunk], flags, table),
        groupSizes: groupsOf(chunk).map(({length}) => length)
      };
    }
  };
}
