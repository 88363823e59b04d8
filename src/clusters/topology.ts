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
  /** By site: `VERTEX_PROTECTED` on texture seams, `VERTEX_LOCKED` on the chunk's border. */
  flags: Uint8Array;
  /** Grid positions that other chunks may use. */
  border: Int32Array | undefined;
}

function findSeams({data, stride, streams}: VertexTable, sites: Uint32Array): Uint8Array {
  const flags = new Uint8Array(sites.length);
  for (const {name, column} of streams) {
    if (name !== 'uv0' && name !== 'uv1') continue;
    for (let vertex = 0; vertex < sites.length; vertex++) {
      const own = vertex * stride + column;
      const other = sites[vertex] * stride + column;
      if (data[own] === data[other] && data[own + 1] === data[other + 1]) continue;
      flags[sites[vertex]] = VERTEX_PROTECTED;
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
