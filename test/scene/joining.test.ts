import {createScene, loadScene, openModel} from 'lumanari/scene';
import {describe, expect, test} from 'vitest';
import {lumanari} from '../cli/command.ts';
import {useDevice} from '../support/gpu.ts';
import {change, countWhere, frameOf, lookingAt} from '../support/scenes.ts';
import {blob, cube, seededRandom} from '../support/shapes.ts';
import {folderWith, plyFile, squareDocument} from './files.ts';
import {scanFiles, texturePng} from './scan.ts';

const context = useDevice({portable: true});
const files = await scanFiles(32);

const surfacesOf = ({instances}) =>
  instances.map(({state}) => state.groups.flatMap(group => group.state.surface));
const countsOf = scene => surfacesOf(scene).map(({length}) => length);

/** From inside a closed scan, every pixel that shows nothing is a crack. */
async function crackedPixels(world, renderer = {}) {
  const frame = frameOf(context.anari, world, {fovy: 1.8}, renderer, [128, 96]);
  let count = 0;
  for (const direction of [
    [1, 1, 1],
    [-1, -1, 1],
    [1, -1, -1],
    [-1, 1, -1]
  ]) {
    change(frame, 'camera', {direction});
    await frame.settle();
    count += countWhere((await frame.map('depth')).data, distance => distance === Infinity);
  }
  frame.destroy();
  return count;
}

/** The mean and the 99th percentile of how far the albedos of two worlds differ. */
async function albedoErrors(worlds, distance) {
  const errors = [];
  for (const side of [1, -1]) {
    const camera = {...lookingAt([side, side, side].map(at => at * 3)), height: distance};
    const pictures = [];
    for (const world of worlds) {
      const frame = frameOf(context.anari, world, camera, {pixelError: 0}, [128, 128]);
      pictures.push((await frame.map('albedo')).data);
      frame.destroy();
    }
    for (const [at, value] of pictures[0].entries()) {
      if (value > 0) errors.push(Math.abs(value - pictures[1][at]));
    }
  }
  errors.sort((a, b) => a - b);
  const mean = errors.reduce((sum, error) => sum + error) / errors.length;
  return {mean, high: errors[Math.floor(0.99 * errors.length)]};
}

describe('a scan with several textures', () => {
  test('has no crack in a tiny pool, where its pieces alone have', async () => {
    const path = folderWith(files)('scan.obj');
    const cracksWith = async options =>
      crackedPixels((await loadScene(context.anari, path, options)).world, {
        geometryBudgetBytes: 1 << 16
      });
    expect(await cracksWith({})).toBe(0);
    expect(context.statuses.at(-1).message).toMatch('the geometry pool is full');
    expect(await cracksWith({join: 'none'})).toBeGreaterThan(20);
  });

  test('looks as its pieces do, near and far, and has no crack with pages missing', async () => {
    const {anari} = context;
    const pathOf = folderWith(files);
    const built = await lumanari(pathOf(), 'build scan.obj --lossless-textures --workers 1 --json');
    expect(built.stderr).toBe('');
    expect(JSON.parse(built.stdout)).toMatchObject({meshCount: 1, imageCount: 1});
    const apart = await loadScene(anari, pathOf('scan.obj'), {join: 'none'});
    for (const name of ['scan.obj', 'scan.clusters']) {
      const {world} = await loadScene(anari, pathOf(name));
      for (const height of [0.5, 2.5]) {
        const {mean, high} = await albedoErrors([apart.world, world], height);
        expect(mean).toBeLessThan(0.002);
        expect(high).toBeLessThan(0.02);
      }
    }

    const random = seededRandom(4);
    for (const share of [1, 0.4, 0.4]) {
      const model = await openModel(pathOf('scan.clusters'));
      const {mesh} = model.parts[0].surfaces[0];
      const {readPage, pageCount} = mesh;
      const isLost = Array.from({length: pageCount}, () => random() < share);
      mesh.readPage = page => (isLost[page] ? Promise.reject(new Error('Lost')) : readPage(page));
      expect(await crackedPixels((await createScene(anari, model)).world)).toBe(0);
    }
  });

  test('is one surface from PLY, and warns of a damaged texture', async () => {
    const {positions, indices} = blob(6);
    const rows = (list, size) =>
      Array.from({length: list.length / size}, (_, at) => [
        ...list.slice(at * size, at * size + size)
      ]);
    const ply = plyFile(
      'binary_little_endian',
      {
        vertex: [['float x', 'float y', 'float z'], rows(positions, 3)],
        face: [
          ['list uchar int vertex_indices', 'list uchar float texcoord', 'int texnumber'],
          rows(indices, 3).map((face, at) => [face, [0, 0, 1, 0, 0, 1], (at % 3) - 1])
        ]
      },
      ['TextureFile a.png', 'TextureFile b.png']
    );
    const pathOf = folderWith({'a.ply': ply, 'a.png': await texturePng([9, 5], 1), 'b.png': 'no'});
    expect(countsOf(await loadScene(context.anari, pathOf('a.ply')))).toEqual([1]);
    expect(context.statuses).toMatchObject([{message: expect.stringMatching('b.png.* left out')}]);
  });
});

describe('meshes of a glTF file', () => {
  /** A node for each list of `{mesh, color, roughness}`, at `translations`. */
  function glbOf(nodes, translations = []) {
    const {document, accessor, node, scene, glb} = squareDocument();
    node.dispose();
    for (const [index, pieces] of nodes.entries()) {
      const made = document.createMesh(`node ${index}`);
      for (const {mesh, color = [1, 1, 1], roughness = 1} of pieces) {
        const material = document.createMaterial().setBaseColorFactor([...color, 1]);
        const primitive = document
          .createPrimitive()
          .setAttribute('POSITION', accessor('VEC3', Float32Array.from(mesh.positions)))
          .setIndices(accessor('SCALAR', Uint32Array.from(mesh.indices)))
          .setMaterial(material.setRoughnessFactor(roughness));
        made.addPrimitive(primitive);
      }
      const translation = translations[index] ?? [0, 0, 0];
      scene.addChild(document.createNode().setMesh(made).setTranslation(translation));
    }
    return glb();
  }
  const halvesOf = ({positions, indices}) =>
    [0, 1].map(half => ({
      mesh: {
        positions,
        indices: indices.slice((half * indices.length) / 2, ((half + 1) * indices.length) / 2)
      }
    }));
  const load = async (nodes, options = {}, translations = []) =>
    loadScene(context.anari, await glbOf(nodes, translations), options);
  const [left, right] = halvesOf(blob(6));

  test('are joined where they meet, and the others keep their ids', async () => {
    const scene = await load([[left, right, {mesh: cube()}, {mesh: cube()}]]);
    expect(surfacesOf(scene)[0].map(({state}) => state.id)).toEqual([0, 2, 3]);
    expect(surfacesOf(scene)[0][0].state.geometry.state.triangleCount).toBe(6 * 6 * 12);
  });

  test('are joined across nodes only where a large mesh was cut, and nodes stay', async () => {
    const large = halvesOf(blob(42)).map(half => [half]);
    const scene = await load(large);
    expect(countsOf(scene)).toEqual([1, 0]);
    expect(scene.instances.map(each => each.getParameter('name'))).toEqual(['node 0', 'node 1']);
    expect(countsOf(await load(large, {}, [[0, 0, 1]]))).toEqual([1, 1]);
    expect(countsOf(await load([[left], [right]]))).toEqual([1, 1]);
  });

  test('keep their own materials, unless only colours differ and those are to be joined', async () => {
    const colored = [[left, {...right, color: [0.8, 0.1, 0.3]}]];
    const scenes = [await load(colored), await load(colored, {join: 'colors'})];
    expect(scenes.map(countsOf)).toEqual([[2], [1]]);
    const worlds = scenes.map(({world}) => world);
    expect((await albedoErrors(worlds, 2.5)).high).toBeLessThan(0.005);
    expect(countsOf(await load([[left, {...right, roughness: 0}]], {join: 'colors'}))).toEqual([2]);
    await expect(load(colored, {join: true})).rejects.toThrow('"join" must be one of');
  });
});
