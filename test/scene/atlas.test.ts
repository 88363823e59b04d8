import {TILE_SIZE, tileCountOf, tileImage} from 'lumanari/clusters';
import {readModel} from 'lumanari/scene';
import sharp from 'sharp';
import {expect, test} from 'vitest';
import {openAtlas} from '../../src/scene/join/atlas-image.ts';
import {joinMeshes} from '../../src/scene/join/index.ts';
import {sheet} from '../clusters/meshes.ts';
import {folderWith} from './files.ts';
import {scanFiles, texturePng} from './scan.ts';

/** Squares in a row, each with the images of its sizes: a colour map and a normal map. */
async function joinedRow(sizes) {
  const surfaces = [];
  for (const [at, [color, normal]] of sizes.entries()) {
    const {mesh} = sheet(3, 3, (u, v) => [at + u, v, 0]);
    const uv0 = Float32Array.from({length: 32}, (_, i) => (i % 2 ? i >> 3 : (i >> 1) % 4) / 3);
    const samplerOf = async size => ({image: {name: `${size}`, bytes: await texturePng(size, at)}});
    const samplers = {
      baseColorTexture: await samplerOf(color),
      normalTexture: await samplerOf(normal)
    };
    surfaces.push({mesh: {...mesh, uv0}, material: {parameters: {}, samplers}});
  }
  const part = {name: 'Row', surfaces, transforms: new Float64Array(16)};
  const {parts} = await joinMeshes({parts: [part], lights: [], cameras: []}, 'images');
  expect(parts[0].surfaces).toHaveLength(1);
  return {pieces: surfaces, ...parts[0].surfaces[0]};
}

async function readAll(plan) {
  const atlas = await openAtlas(plan, {report: expect.unreachable, keepsCells: false});
  const tiles = [];
  for (const tile of atlas.readingOrder) tiles[tile] = await atlas.readTile(tile);
  const {width, height} = atlas;
  const texels = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += TILE_SIZE) {
      const tile = tiles[(Math.floor(y / TILE_SIZE) * width + x) / TILE_SIZE];
      const from = (y % TILE_SIZE) * TILE_SIZE * 4;
      texels.set(tile.subarray(from, from + TILE_SIZE * 4), (y * width + x) * 4);
    }
  }
  return {...atlas, tiles, texels};
}

test('every map of an atlas shows its images, and has the mip levels of the whole', async () => {
  const {pieces, mesh, material} = await joinedRow([
    [
      [2900, 2100],
      [1450, 1050]
    ],
    [
      [1501, 1100],
      [100, 300]
    ]
  ]);
  expect(material.samplers.baseColorTexture.image.alignment).toBeGreaterThan(TILE_SIZE);
  for (const [name, {image, inTransform}] of Object.entries(material.samplers)) {
    const atlas = await readAll(image);
    expect(atlas.srgb).toBe(name === 'baseColorTexture');
    for (const [at, piece] of pieces.entries()) {
      const {bytes} = piece.material.samplers[name].image;
      const {data, info} = await sharp(bytes).raw().toBuffer({resolveWithObject: true});
      const texelIn = (texels, {width, height}, u, v) => {
        const first = 4 * (Math.floor(v * height) * width + Math.floor(u * width));
        return [...texels.subarray(first, first + 4)];
      };
      // The four inner vertices.
      for (const vertex of [5, 6, 9, 10]) {
        const [u, v] = mesh.uv0.subarray(2 * (16 * at + vertex));
        const got = texelIn(atlas.texels, atlas, u * inTransform[0], v * inTransform[5]);
        const wanted = texelIn(data, info, ...piece.mesh.uv0.subarray(2 * vertex, 2 * vertex + 2));
        // One texel of the smallest image differs from the next by up to 13.
        expect(Math.max(...got.map((byte, k) => Math.abs(byte - wanted[k])))).toBeLessThan(7);
      }
    }
    const whole = tileImage(atlas);
    for (let tile = 0; tile < tileCountOf(atlas); tile++) {
      expect(Buffer.compare(atlas.tiles[tile], await whole.readTile(tile)), `${tile}`).toBe(0);
    }
  }
});

test('smooth normals agree across the borders between the pieces of a scan', async () => {
  const {parts} = await readModel(folderWith(await scanFiles(4))('scan.obj'), {
    smoothNormals: true
  });
  const [points, pairs] = [new Set(), new Set()];
  for (const {positions, normals} of parts[0].surfaces.map(({mesh}) => mesh)) {
    for (let at = 0; at < positions.length; at += 3) {
      const point = positions.subarray(at, at + 3).join();
      points.add(point);
      pairs.add(`${point} ${normals.subarray(at, at + 3).map(part => Math.round(part * 1e3))}`);
    }
  }
  expect(parts[0].surfaces).toHaveLength(6);
  expect(pairs.size).toBe(points.size);
});
