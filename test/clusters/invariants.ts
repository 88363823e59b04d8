// What must hold of every cluster mesh, checked on its pages alone.

import assert from 'node:assert/strict';
import {createHash} from 'node:crypto';
import {
  type ClusterMesh,
  decodeCluster,
  MAX_CLUSTER_TRIANGLES,
  MAX_CLUSTER_VERTICES,
  PAGE_WORDS,
  type PlacedRecord,
  readChildren,
  readRoot,
  type SourceMesh,
  selectCut
} from 'lumanari/clusters';
import {cornerOf, randomNumbers} from './meshes.ts';

export function digestOf({pages, ...rest}: ClusterMesh): string {
  const hash = createHash('sha256').update(JSON.stringify([rest, pages.map(page => page.length)]));
  for (const page of pages) hash.update(page);
  return hash.digest('hex');
}

export function cutAtLevel(mesh: ClusterMesh, level: number): PlacedRecord[] {
  return selectCut(mesh, record => record.level > level);
}

function onGrid({origin, step}: ClusterMesh, point: ArrayLike<number>): number[] {
  return origin.map((zero, axis) => Math.round((point[axis] - zero) / step) + 0);
}

function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/** Each corner of a cluster's triangles, named by its grid position. */
function cornersOf(mesh: ClusterMesh, record: PlacedRecord) {
  const {positions, indices, primitiveIds} = decodeCluster(mesh, record);
  const names = Array.from({length: record.vertexCount}, (_, vertex) =>
    onGrid(mesh, positions.subarray(vertex * 3)).join()
  );
  return {corners: Array.from(indices, index => names[index]), primitiveIds};
}

function checkCluster(mesh: ClusterMesh, record: PlacedRecord): void {
  assert(record.count >= 1 && record.count <= MAX_CLUSTER_TRIANGLES, 'triangle limit');
  assert(record.vertexCount <= MAX_CLUSTER_VERTICES, 'vertex limit');
  assert.equal(record.error > 0, record.level > 0, 'only full detail has no error');
  const {positions, indices} = decodeCluster(mesh, record);
  assert(Math.max(...indices) < record.vertexCount, 'indices are in range');
  for (let axis = 0; axis < 3; axis++) {
    const along = positions.filter((_, at) => at % 3 === axis);
    const toObject = (value: number) => mesh.origin[axis] + value * mesh.step;
    assert.equal(Math.min(...along), toObject(record.boxMin[axis]), 'boxes are tight');
    assert.equal(Math.max(...along), toObject(record.boxMax[axis]), 'boxes are tight');
  }
}

function checkNesting(parent: PlacedRecord, child: PlacedRecord): void {
  for (let axis = 0; axis < 3; axis++) {
    assert(child.boxMin[axis] >= parent.boxMin[axis], 'boxes nest');
    assert(child.boxMax[axis] <= parent.boxMax[axis], 'boxes nest');
  }
  const reach = distance(parent.lodSphere, child.lodSphere) + child.lodSphere[3];
  assert(reach <= parent.lodSphere[3], 'spheres nest');
  assert(child.error <= parent.error, 'errors never shrink');
  assert(child.level + Math.sign(child.vertexCount) <= parent.level, 'levels rise');
}

/** Limits, nesting, counts, and that pages depend on all that leads to them. */
export function checkStructure(mesh: ClusterMesh, pageWords = PAGE_WORDS): void {
  for (const [page, dependencies] of mesh.dependencies.entries()) {
    assert(mesh.pages[page].length <= pageWords, 'page limit');
    assert(
      dependencies.every(other => other < page),
      'dependencies point backwards'
    );
  }
  const {root, top} = readRoot(mesh);
  const clusters = [root];
  const groupKeys = new Set<string>();
  const keyOf = ({page, level, lodSphere}: PlacedRecord) => [page, level, lodSphere].join();
  const checkLink = ({page, home}: PlacedRecord) =>
    assert(page === home.page || mesh.dependencies[page].includes(home.page), 'missing dependency');
  const visit = (branch: PlacedRecord): number => {
    checkLink(branch);
    const depths = readChildren(mesh, branch).map(child => {
      checkNesting(branch, child);
      if (child.vertexCount === 0) return visit(child);
      groupKeys.add(keyOf(branch));
      clusters.push(child);
      return 0;
    });
    return 1 + Math.max(...depths);
  };
  assert.equal(top.count > 0 ? visit(top) : 0, mesh.depth);
  assert.equal(clusters.length, mesh.clusterCount);
  assert.equal(root.level + 1, mesh.levelCount);
  assert(root.count <= 12, `the root has ${root.count} triangles`);
  for (const cluster of clusters) {
    checkCluster(mesh, cluster);
    assert(cluster === root || cluster.error < root.error, 'the root has the largest error');
    if (cluster.level === 0) continue;
    checkLink(cluster);
    assert(
      groupKeys.has(keyOf(cluster)),
      'a cluster names the page of the group that it came from'
    );
  }
}

/** Full detail is each source triangle that the grid leaves, once, with its id and winding. */
export function checkFullDetail(mesh: ClusterMesh, source: SourceMesh): void {
  const nameOf = (id: number, [a, b, c]: string[]) =>
    `${id}: ${[`${a} ${b} ${c}`, `${b} ${c} ${a}`, `${c} ${a} ${b}`].sort()[0]}`;
  const missing = new Map<string, number>();
  let count = 0;
  for (let triangle = 0; triangle < source.indices.length / 3; triangle++) {
    const corners = [0, 1, 2].map(at => onGrid(mesh, cornerOf(source, triangle * 3 + at)).join());
    if (new Set(corners).size < 3) continue;
    const name = nameOf(source.primitiveIds?.[triangle] ?? triangle, corners);
    missing.set(name, (missing.get(name) ?? 0) + 1);
    count++;
  }
  assert.equal(mesh.triangleCount, count);
  for (const record of cutAtLevel(mesh, 0)) {
    const {corners, primitiveIds} = cornersOf(mesh, record);
    for (const [triangle, id] of primitiveIds.entries()) {
      const name = nameOf(id, corners.slice(triangle * 3, triangle * 3 + 3));
      assert(missing.get(name), `triangle ${name} is not in the source`);
      missing.set(name, missing.get(name) - 1);
      count--;
    }
  }
  assert.equal(count, 0, 'triangles are missing');
}

/** On a closed surface, each edge is walked as often one way as the other. */
function checkClosed(mesh: ClusterMesh, cut: PlacedRecord[]): void {
  assert(cut.length > 0, 'the cut is empty');
  const balance = new Map<string, number>();
  for (const record of cut) {
    const {corners} = cornersOf(mesh, record);
    for (const [at, from] of corners.entries()) {
      const to = corners[at % 3 === 2 ? at - 2 : at + 1];
      if (from === to) continue;
      const edge = from < to ? `${from} ${to}` : `${to} ${from}`;
      const sum = (balance.get(edge) ?? 0) + (from < to ? 1 : -1);
      if (sum === 0) balance.delete(edge);
      else balance.set(edge, sum);
    }
  }
  assert.equal(balance.size, 0, 'the cut has open edges');
}

/** Cuts of a closed mesh by level, by error, by view and by residency are all closed. */
export function checkWatertight(mesh: ClusterMesh, seed: number, rounds = 3): void {
  const random = randomNumbers(seed);
  const {root} = readRoot(mesh);
  for (let round = 0; round < rounds; round++) {
    checkClosed(mesh, cutAtLevel(mesh, 1 + Math.floor(random() * mesh.levelCount)));
    const tolerance = root.error * 2 ** (-9 * random());
    checkClosed(
      mesh,
      selectCut(mesh, ({error}) => error > tolerance)
    );

    const eye = [0, 1, 2].map(axis => root.lodSphere[axis] + (random() - 0.5) * root.lodSphere[3]);
    const angle = 2 ** (-3 - 7 * random());
    const looksCoarse = ({error, lodSphere}) =>
      error > angle * Math.max(distance(eye, lodSphere) - lodSphere[3], 0);
    checkClosed(mesh, selectCut(mesh, looksCoarse));

    const resident = new Set([0]);
    for (const [page, dependencies] of mesh.dependencies.entries()) {
      if (random() < 0.85 && dependencies.every(other => resident.has(other))) resident.add(page);
    }
    checkClosed(
      mesh,
      selectCut(mesh, ({page}) => resident.has(page))
    );
    checkClosed(
      mesh,
      selectCut(mesh, record => resident.has(record.page) && looksCoarse(record))
    );
  }
}
