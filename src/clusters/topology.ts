import type {StreamName} from './format.ts';
import {COLOR_UNIT} from './quantize.ts';
import {VERTEX_LOCKED, VERTEX_PROTECTED} from './simplify.ts';
import type {VertexTable} from './vertex-table.ts';
import {findRows, weld} from './weld.ts';

/** Which of a chunk's vertices are the same, and which may not move. */
export interface Topology {
  vertices: VertexTable;
  /** For each vertex, the first one at its position. Adjacency is decided on these. */
  sites: Uint32Array;
  /** For each vertex, the first one that equals it in every stream too. */
  twins: Uint32Array;
  /** By site: `VERTEX_PROTECTED` on seams of textures or colours, `VERTEX_LOCKED` on the chunk's border. */
  flags: Uint8Array;
  /** Grid positions that other chunks may use. */
  border: Int32Array | undefined;
}

/**
 * The largest jump in a stream that is no seam. On a flat face, a border between two colours would
 * otherwise move at no cost; but where every face has a shade of its own, those must merge.
 */
const UNSEEN_JUMPS: Partial<Record<StreamName, number>> = {uv0: 0, uv1: 0, color: COLOR_UNIT / 32};

function findSeams({data, stride, streams}: VertexTable, sites: Uint32Array): Uint8Array {
  const flags = new Uint8Array(sites.length);
  for (const {name, column, components} of streams) {
    const unseen = UNSEEN_JUMPS[name];
    if (unseen === undefined) continue;
    for (let vertex = 0; vertex < sites.length; vertex++) {
      const site = sites[vertex];
      for (let at = column; site !== vertex && at < column + components; at++) {
        const jump = Math.abs(data[vertex * stride + at] - data[site * stride + at]);
        if (jump > unseen) flags[site] = VERTEX_PROTECTED;
      }
    }
  }
  return flags;
}

export function topologyOf(vertices: VertexTable, border?: Int32Array): Topology {
  const {data, stride, count} = vertices;
  const sites = weld(data, stride, 3, count);
  const twins = stride === 3 ? sites : weld(data, stride, stride, count);
  const flags = findSeams(vertices, sites);
  for (const row of border ? findRows(data, stride, count, border, 3) : []) {
    flags[sites[row]] |= VERTEX_LOCKED;
  }
  return {vertices, sites, twins, flags, border};
}

/** Locks the sites of a cluster that a group or chunk other than `owner` has used. */
export function claimSites(
  {vertices}: {vertices: Uint32Array},
  owner: number,
  sites: Uint32Array,
  owners: Int32Array,
  flags: Uint8Array
): void {
  for (let at = 0; at < vertices.length; at++) {
    const site = sites[vertices[at]];
    if (owners[site] >= 0 && owners[site] !== owner) flags[site] |= VERTEX_LOCKED;
    owners[site] = owner;
  }
}
