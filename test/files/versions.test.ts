import {createHash} from 'node:crypto';
import {decodeCluster, FORMAT_VERSION, openClusters, selectCut, TILE_SIZE} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {readPages, readTiles} from './models.ts';
import {
  COLUMNS,
  HEIGHT,
  LATER_MODEL,
  MODEL,
  ORIGIN,
  ROWS,
  SHEET,
  texelAt,
  vertexAt,
  WIDTH
} from './sample.ts';

/** By version, the SHA-256 of the sample's pages as the builder made them. */
const PAGE_DIGESTS = {
  1: 'a44c73b48f5135df8fce8bd983e52c0b156b58e019fcd516c9cab4c6068167ea',
  2: '5457287351433ea735057b6e8be0d215bf4fcc1b5adf7f20b45ac7b2786b1021'
};

/** Half a step of each stream, but for octahedral vectors and colours, whose steps vary. */
const TOLERANCES = {
  positions: 2 ** -13,
  normals: 3e-3,
  tangents: 3e-3,
  uv0: 2 ** -16,
  uv1: 2 ** -16,
  colors: 1e-3
};

test('the current version has a sample', () => {
  expect(PAGE_DIGESTS).toHaveProperty([FORMAT_VERSION]);
});

describe.each(Object.entries(PAGE_DIGESTS))('the sample of version %s', async (version, digest) => {
  const file = await openClusters(new URL(`version-${version}.clusters`, import.meta.url));

  test('has its model', () => {
    expect(file).toMatchObject(version === '1' ? MODEL : LATER_MODEL);
    expect(file.meshes).toMatchObject([{origin: ORIGIN, triangleCount: 2 * COLUMNS * ROWS}]);
    expect(file.images).toMatchObject([{width: WIDTH, height: HEIGHT, srgb: true}]);
    const {min, max} = file.meshes[0].bounds;
    expect([min, max]).toEqual(
      [-1, 1].map(side =>
        [1.4, 1.4, 0.4].map((reach, axis) => expect.closeTo(ORIGIN[axis] + side * reach, 3))
      )
    );
  });

  test('has its pages, whose full detail is the torus', async () => {
    const pages = (await Promise.all(readPages(file.meshes[0]))).map(({words}) => words);
    const hash = pages.reduce((sum, words) => sum.update(words), createHash('sha256'));
    expect(hash.digest('hex')).toBe(digest);

    const mesh = {...file.meshes[0], pages};
    const triangles = [];
    for (const record of selectCut(mesh, () => true)) {
      const cluster = decodeCluster(mesh, record);
      for (const [name, tolerance] of Object.entries(TOLERANCES)) {
        const expected = [...cluster.vertexIds].flatMap(vertex => vertexAt(vertex)[name]);
        const errors = expected.map((value, at) => Math.abs(value - cluster[name][at]));
        expect(Math.max(...errors), name).toBeLessThanOrEqual(tolerance);
      }
      for (const [at, primitive] of cluster.primitiveIds.entries()) {
        const corners = cluster.indices.subarray(3 * at, 3 * at + 3);
        triangles[primitive] = Uint32Array.from(
          corners,
          corner => cluster.vertexIds[corner]
        ).sort();
      }
    }
    const sourceTriangle = (_, at) => SHEET.indices.slice(3 * at, 3 * at + 3).sort();
    expect(triangles).toEqual(Array.from({length: 2 * COLUMNS * ROWS}, sourceTriangle));
  });

  test('has its tiles', async () => {
    const tiles = await Promise.all(readTiles(file.images[0]));
    // By column of tiles, the worst error of colour and of alpha.
    const worst = [0, 1, 2].map(() => [0, 0]);
    for (let y = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x++) {
        const column = Math.floor(x / TILE_SIZE);
        const tile = tiles[Math.floor(y / TILE_SIZE) * worst.length + column];
        const at = ((y % TILE_SIZE) * TILE_SIZE + (x % TILE_SIZE)) * 4;
        for (const [channel, byte] of texelAt(x, y).entries()) {
          const kind = Number(channel === 3);
          worst[column][kind] = Math.max(worst[column][kind], Math.abs(byte - tile[at + channel]));
        }
      }
    }
    expect(worst[0][0]).toBeLessThanOrEqual(6);
    expect(worst.flat().slice(1)).toEqual([0, 0, 0, 0, 0]);
  });
});
