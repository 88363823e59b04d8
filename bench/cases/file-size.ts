import {
  buildClusters,
  type ClusterMesh,
  encodeClusters,
  openClusters,
  type SourceMesh
} from 'lumanari/clusters';
import {withSmoothNormals} from '../../examples/scenes/meshes.ts';
import type {Case, Result} from '../harness/case.ts';
import {checkFinestLevel} from '../harness/checks.ts';
import {measureFirstPicture} from '../harness/first-picture.ts';

/** The scan has no coordinates of its own. These wrap once around its long axis. */
function withCylindricalUvs(mesh: SourceMesh): SourceMesh {
  const {positions} = mesh;
  const uv0 = new Float32Array((positions.length / 3) * 2);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    const [x, y, z] = positions.subarray(vertex * 3, vertex * 3 + 3);
    uv0.set([x + 0.5, Math.atan2(z, y - 0.35) / (2 * Math.PI) + 0.5], vertex * 2);
  }
  return {...mesh, uv0};
}

async function readBack(file: Uint8Array): Promise<ClusterMesh> {
  const [mesh] = (await openClusters(file)).meshes;
  const pages = await Promise.all(
    Array.from({length: mesh.pageCount}, (_, page) => mesh.readPage(page))
  );
  return {
    ...mesh,
    pages: pages.map(({words}) => words),
    dependencies: pages.map(({dependencies}) => [...dependencies])
  };
}

async function measureSize(work: string, bar: string, source: SourceMesh) {
  const sourceCount = source.indices.length / 3;
  const file = await encodeClusters({meshes: [await buildClusters(source, {primitiveIds: false})]});
  const result: Result = {
    work,
    value: file.length / sourceCount,
    unit: 'bytes a triangle',
    bar,
    checks: [checkFinestLevel(await readBack(file), sourceCount)],
    details: {fileBytes: file.length}
  };
  return {file, result};
}

export const fileSize: Case = {
  description: "The dragon's .clusters file: its size, and the bytes before its first picture",
  async *run(session) {
    const dragon = withSmoothNormals(await session.dragon());
    const {file, result} = await measureSize('File, dragon with normals', '8 bytes', dragon);
    yield result;
    const mapped = withCylindricalUvs(dragon);
    yield (await measureSize('File, dragon with normals and UVs', '14 bytes', mapped)).result;
    yield measureFirstPicture(session, 'dragon', file);
  }
};
