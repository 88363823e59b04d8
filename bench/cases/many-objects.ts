import {Matrix4} from '@math.gl/core';
import alea from 'alea';
import {buildClusters, type ClusterContent, encodeClusters} from 'lumanari/clusters';
import {parametricMesh} from '../../examples/scenes/meshes.ts';
import type {Case} from '../harness/case.ts';
import {measureFirstPicture} from '../harness/first-picture.ts';

const SHAPE_COUNT = 256;
const PLACEMENTS_A_MESH = 10;
const GROUND_QUADS = 256;
const IDENTITY = Float64Array.from(new Matrix4());

const heightAt = (x: number, z: number) => 0.03 * Math.sin(9 * x) * Math.sin(7 * z);

function buildRock(random: () => number) {
  const [lobes, depth] = [2 + Math.floor(3 * random()), 0.4 * random()];
  const mesh = parametricMesh(8, 5, (u, v) => {
    const [around, up] = [-2 * Math.PI * (u % 1), Math.PI * (v - 0.5)];
    const radius = Math.cos(up) * (1 + depth * Math.sin(lobes * around + up));
    return [radius * Math.cos(around), Math.sin(up), radius * Math.sin(around)];
  });
  return buildClusters(mesh, {primitiveIds: false});
}

/** Rocks on a unit square of ground. Their sizes follow a power law. */
async function scree(count: number, areDistinct: boolean): Promise<ClusterContent> {
  const random = alea('scree');
  const transforms = new Float64Array(16 * count);
  for (let rock = 0; rock < count; rock++) {
    const [x, z] = [random(), random()];
    new Matrix4()
      .translate([x, heightAt(x, z), z])
      .rotateXYZ([6 * random(), 6 * random(), 6 * random()])
      .scale(0.08 / Math.sqrt(10 + count * random()))
      .toArray(transforms, 16 * rock);
  }
  const ground = await buildClusters(
    parametricMesh(GROUND_QUADS, GROUND_QUADS, (z, x) => [x, heightAt(x, z), z]),
    {primitiveIds: false}
  );
  const shapes = await Promise.all(Array.from({length: SHAPE_COUNT}, () => buildRock(random)));
  // A file stores a mesh again each time that it is given, so a few shapes serve as many meshes.
  const meshCount = areDistinct ? count : SHAPE_COUNT;
  const firstOf = (mesh: number) => 16 * Math.floor((mesh * count) / meshCount);
  const rocks = Array.from({length: meshCount}, (_, mesh) => ({
    name: `Rock ${mesh}`,
    surfaces: [mesh],
    transforms: transforms.subarray(firstOf(mesh), firstOf(mesh + 1))
  }));
  return {
    meshes: [...rocks.map((_, mesh) => shapes[mesh % SHAPE_COUNT]), ground],
    instances: [...rocks, {name: 'Ground', surfaces: [meshCount], transforms: IDENTITY}]
  };
}

export const manyObjects: Case = {
  description: 'The bytes before the first picture of a file with many meshes or placements',
  async *run(session) {
    const placementCount = session.options.largeField ** 2;
    const meshCount = Math.ceil(placementCount / PLACEMENTS_A_MESH);
    const placed = await encodeClusters(await scree(placementCount, false));
    yield measureFirstPicture(session, `${placementCount} placements`, placed);
    const distinct = await encodeClusters(await scree(meshCount, true));
    yield measureFirstPicture(session, `${meshCount} meshes`, distinct);
  }
};
