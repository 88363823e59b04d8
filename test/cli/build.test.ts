import {readdirSync, readFileSync, statSync} from 'node:fs';
import {createServer} from 'node:http';
import {openClusters} from 'lumanari/clusters';
import {loadScene, openModel} from 'lumanari/scene';
import {describe, expect, onTestFinished, test} from 'vitest';
import {folderWith, quadrantsPng, squareDocument, terrainPly} from '../scene/files.ts';
import {useDevice} from '../support/gpu.ts';
import {lumanari, readPicture} from './command.ts';

/** Two placements of a textured square and a plain one, with a camera and a light. */
async function texturedGlb() {
  const {document, extension, texture, material, primitive, mesh, node, scene, glb} =
    squareDocument();
  const image = texture(await quadrantsPng(300));
  material.setBaseColorTexture(image).setOcclusionTexture(image).setMetallicFactor(0);
  const transform = extension('KHR_texture_transform').createTransform().setScale([2, 1]);
  material
    .getBaseColorTextureInfo()
    .setWrapS(33648)
    .setExtension('KHR_texture_transform', transform);
  const plain = document.createMaterial().setBaseColorFactor([1, 0.5, 0, 1]).setMetallicFactor(0);
  const other = document.createMesh().addPrimitive(primitive.clone().setMaterial(plain));
  const lamp = extension('KHR_lights_punctual').createLight().setType('point');
  const rig = document.createNode().setTranslation([0, 1, 5]).setCamera(document.createCamera());
  node.setTranslation([-1.1, 0, 0]);
  scene
    .addChild(document.createNode().setMesh(mesh).setTranslation([1.1, 0, 0]).setScale([1, -1, 1]))
    .addChild(document.createNode().setMesh(other).setTranslation([0, 2.2, 0]))
    .addChild(rig.setExtension('KHR_lights_punctual', lamp));
  return glb();
}

test('a built textured model renders as its source does', async () => {
  const path = folderWith({'a.glb': await texturedGlb()});
  const built = await lumanari(path(), 'build a.glb --json');
  expect(built).toMatchObject({code: 0, stderr: ''});
  expect(JSON.parse(built.stdout)).toMatchObject({
    meshCount: 2,
    imageCount: 2,
    triangleCount: 4,
    fileBytes: statSync(path('a.clusters')).size
  });

  const pictures = [];
  for (const name of ['a.glb', 'a.clusters']) {
    const {stdout} = await lumanari(path(), `render ${name} -s 128x128 -o a.png --json`);
    expect(JSON.parse(stdout)).toMatchObject({triangleCount: 6, instanceCount: 3});
    pictures.push((await readPicture(path('a.png'))).data);
  }
  const [source, streamed] = pictures;
  const differences = Array.from(source, (byte: number, at) => Math.abs(byte - streamed[at]));
  expect(source.filter(byte => byte > 120).length).toBeGreaterThan(source.length / 10);
  expect(differences.reduce((sum, each) => sum + each) / source.length).toBeLessThan(1);
  expect(differences.filter(each => each > 16).length).toBeLessThan(source.length / 100);
});

describe('a file in parts', () => {
  const context = useDevice();

  test('keeps its options, and loads from a path or from Files', async () => {
    const path = folderWith({'a.ply': terrainPly(100)});
    const {stdout} = await lumanari(
      path(),
      'build a.ply -o out/a.clusters --part-size 32KiB --position-precision 0.001 --primitive-ids --workers 2 --json'
    );
    const names = readdirSync(path('out')).sort();
    expect(names.length).toBeGreaterThan(1);
    expect(JSON.parse(stdout).paths).toHaveLength(names.length);
    const files = names.map(name => new File([readFileSync(path(`out/${name}`))], name));
    expect(Math.max(...files.map(({size}) => size))).toBeLessThanOrEqual(32_768);
    expect((await openClusters(path('out/a.clusters'))).meshes[0].step).toBe(2 ** -10);

    const {anari} = context;
    const view = {position: [0.257, 1, 0.502], direction: [0, -1, 0], up: [0, 0, 1], height: 0.001};
    for (const source of [path('out/a.clusters'), files[0]]) {
      const frame = anari.newFrame({
        world: (await loadScene(anari, source, {files})).world,
        camera: anari.newCamera('orthographic', view),
        renderer: anari.newRenderer('nanite', {pixelError: 0}),
        size: [1, 1]
      });
      // The second half of the quad in row 50 and column 25.
      expect((await frame.map('primitiveId')).data[0]).toBe(2 * (50 * 100 + 25) + 1);
    }
  });
});

test('a damaged texture and unusable triangles are left out with warnings', async () => {
  const path = folderWith({
    'a.obj':
      'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv nan 0 0\nvt nan 0\nf 1/1 2/1 3/1\nf 1/1 2/1 4/1\nf 1/1 2/1 2/1',
    'a.mtl': 'newmtl a\nmap_Kd a.png',
    'a.png': 'not an image'
  });
  const {code, stderr} = await lumanari(path(), 'build a.obj');
  expect(code).toBe(0);
  expect(stderr).toMatch(/1 triangles with NaN.*\n.*"a.png" is left out/);
  // The triangle with no area still counts, as it does in a frame of the source.
  const {parts} = await openModel(readFileSync(path('a.clusters')));
  expect(parts[0].surfaces).toMatchObject([{mesh: {sourceTriangleCount: 2}}]);
  expect(parts[0].surfaces[0].material.samplers).toEqual({});
});

test.each([
  ['build cut.ply -o old.clusters', 1, 'the file is cut short'],
  ['build cut.ply -o cut.ply', 2, '--out must end in .clusters']
])('"%s" exits with %i after one line, and changes no file', async (line, expected, cause) => {
  const path = folderWith({'cut.ply': terrainPly(2).subarray(0, -5), 'old.clusters': 'old'});
  const {code, stderr} = await lumanari(path(), line);
  expect([code, stderr.split('\n')]).toEqual([expected, [expect.stringContaining(cause), '']]);
  expect(readdirSync(path()).sort()).toEqual(['cut.ply', 'old.clusters']);
  expect(readFileSync(path('old.clusters'), 'utf8')).toBe('old');
});

async function expectInterrupted(command, path) {
  expect(await command).toMatchObject({code: 130, stderr: expect.stringContaining('Interrupted')});
  expect(readdirSync(path('out'))).toEqual(['old.clusters']);
  expect(readFileSync(path('out/old.clusters'), 'utf8')).toBe('old');
}

test('Ctrl-C during a stalled download leaves the old file alone', async () => {
  const path = folderWith({'out/old.clusters': 'old'});
  const server = createServer((_, response) =>
    response.write('ply\n', () => command.child.kill('SIGINT'))
  );
  await new Promise<void>(resolve => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/a.ply`;
  const command = lumanari(path(), `build ${url} -o out/old.clusters`);
  await expectInterrupted(command, path);
});

test('Ctrl-C during the build leaves the old file alone', async () => {
  // A NaN draws a warning just as the build starts.
  const bytes = terrainPly(300);
  bytes.writeFloatLE(Number.NaN, bytes.indexOf('end_header\n') + 'end_header\n'.length);
  const path = folderWith({'a.ply': bytes, 'out/old.clusters': 'old'});
  const command = lumanari(path(), 'build a.ply -o out/old.clusters');
  command.child.stderr.once('data', () => command.child.kill('SIGINT'));
  await expectInterrupted(command, path);
});
