// A mesh's DAG and hierarchy as one list of records, each knowing what its bounds are made from.

import {type PlacedRecord, readChildren, readRoot} from '../../clusters/decode.ts';
import type {ClusterMesh} from '../../clusters/format.ts';

export interface OutlineEntry {
  record: PlacedRecord;
  /** The entries that a branch leads to in the pages. */
  children: number[];
  /** The entries that its box and its sphere must hold. */
  parts: number[];
  /** The entry whose sphere and error it shows: for a coarse cluster, the group that it came from. */
  source: number;
  /** Of a group: the clusters that it was simplified into. */
  parents: number[];
  /** Above that of all that it depends on; 0 for a cluster. */
  height: number;
}

export function isCluster({record}: OutlineEntry): boolean {
  return record.vertexCount > 0;
}

/** A cluster has the page, level and sphere of the group that it came from, and no other link to it. */
function keyOf({page, level, lodSphere}: PlacedRecord): string {
  return `${page} ${level} ${lodSphere}`;
}

function linkGroups(entries: OutlineEntry[]): void {
  const groups = new Map<string, number>();
  for (const [index, entry] of entries.entries()) {
    if (isCluster(entry) || !isCluster(entries[entry.children[0]])) continue;
    const first = groups.get(keyOf(entry.record));
    if (first === undefined) {
      groups.set(keyOf(entry.record), index);
      continue;
    }
    // Groups that their parents cannot tell apart are measured as one.
    entries[first].parts.push(...entry.parts);
    entry.parts = [first];
    entry.source = first;
  }
  for (const [index, entry] of entries.entries()) {
    if (!isCluster(entry) || entry.record.level === 0) continue;
    entry.source = groups.get(keyOf(entry.record)) as number;
    entries[entry.source].parents.push(index);
  }
}

/** The root cluster comes first, then the top branch, if there is one. */
export function outlineOf(mesh: ClusterMesh): OutlineEntry[] {
  const entries: OutlineEntry[] = [];
  const add = (record: PlacedRecord) =>
    entries.push({
      record,
      children: [],
      parts: [],
      source: entries.length,
      parents: [],
      height: 0
    }) - 1;
  const {root, top} = readRoot(mesh);
  add(root);
  if (top.count > 0) add(top);
  for (const entry of entries) {
    if (isCluster(entry)) continue;
    entry.children = readChildren(mesh, entry.record).map(add);
    entry.parts = [...entry.children];
  }
  linkGroups(entries);

  const heightOf = (entry: OutlineEntry): number => {
    if (isCluster(entry)) return 0;
    entry.height ||=
      1 +
      entry.parts.reduce((most, part) => {
        const {source} = entries[part];
        return Math.max(most, heightOf(entries[part]), heightOf(entries[source]));
      }, 0);
    return entry.height;
  };
  entries.forEach(heightOf);
  return entries;
}

/** The indices of the branches, each after all that it depends on. */
export function branchesByHeight(entries: readonly OutlineEntry[]): number[] {
  return [...entries.keys()]
    .filter(index => !isCluster(entries[index]))
    .sort((a, b) => entries[a].height - entries[b].height);
}
