import {readFileSync, writeFileSync} from 'node:fs';
import {Ajv} from 'ajv';
import {describeScene, formatScene, loadEnvironment, loadScene} from 'lumanari/scene';
import {expect, onTestFinished, test} from 'vitest';
import {folderWith, quadrantsPng, squareDocument, terrainPly} from '../scene/files.ts';
import {hdrFile} from '../scene/images.ts';
import {serveFiles} from '../support/file-server.ts';
import {useDevice} from '../support/gpu.ts';
import {blob, placed} from '../support/shapes.ts';
import {edited, pictureOf, room, SAMPLE_PATH} from './scenes.ts';

const context = useDevice({portable: true});

const schema = JSON.parse(readFileSync('scene.schema.json', 'utf8'));
const isValid = new Ajv({code: {optimize: false}}).compile(schema);
const SKY = hdrFile(Array(4).fill(Array(8).fill([128, 64, 32, 128])));

/** Saves a scene into a new folder, or at `base`, and checks that it loads to the same picture. */
async function expectSameAfterSaving(scene, {base = folderWith()('saved.json'), ...options} = {}) {
  const {anari} = context;
  const description = await describeScene(scene, {base, ...options});
  writeFileSync(base, formatScene(description));
  expect([isValid(JSON.parse(readFileSync(base, 'utf8'))), isValid.errors]).toEqual([true, null]);
  const loaded = await loadScene(anari, base);
  expect(await pictureOf(anari, loaded)).toEqual(await pictureOf(anari, scene));
  return {description, loaded};
}

test('a scene that nothing has edited saves as it was written', async () => {
  const scene = await loadScene(context.anari, SAMPLE_PATH);
  const written = JSON.parse(readFileSync(SAMPLE_PATH, 'utf8'));
  expect(JSON.parse(formatScene(await describeScene(scene)))).toEqual(written);
});

test('a scene renders the same from another folder, in the pose in which it was saved', async () => {
  const scene = await loadScene(context.anari, SAMPLE_PATH);
  scene.clips[0].setTime(1.25);
  const {loaded} = await expectSameAfterSaving(scene);
  for (const {clips} of [scene, loaded]) clips[0].setTime(0.5);
  expect(await pictureOf(context.anari, loaded)).toEqual(await pictureOf(context.anari, scene));
});

test('what code has committed is saved, and the rest stays as written', async () => {
  const {anari} = context;
  const scene = await loadScene(anari, room());
  const {objects, world} = scene;
  objects.get('red').setParameter('color', [0, 1, 0]).commitParameters();
  objects.get('grey').setParameter('color', [0, 0, 0]);
  objects
    .get('ball')
    .setParameter('transform', placed({at: [1, 1, 0]}))
    .commitParameters();
  const lamp = anari.newLight('point', {name: 'lamp', position: [0, 3, 1], intensity: 9});
  world.setParameter('light', [lamp]).commitParameters();
  const {description} = await expectSameAfterSaving(scene);
  expect(description).toEqual(
    edited(room({world: {lights: ['lamp']}}), {
      'materials/red/color': [0, 1, 0],
      'instances/1/position': undefined,
      'instances/1/matrix': [...placed({at: [1, 1, 0]})],
      'lights/1': {'@@id': 'lamp', '@@type': 'point', position: [0, 3, 1], intensity: 9}
    })
  );
});

test('a frame that was built in code is saved whole', async () => {
  const {anari} = context;
  const {positions, indices} = blob(6);
  const colors = Uint8Array.from(positions, value => 128 + 100 * value);
  const geometry = anari.newGeometry('triangle', {
    'vertex.position': positions,
    'vertex.color': colors,
    'vertex.attribute0': anari.newArray({data: positions, elementType: 'float32x3'}),
    'primitive.index': indices
  });
  const texture = anari.device.createTexture({width: 2, height: 1, format: 'rgba8unorm'});
  texture.writeData(Uint8Array.of(255, 40, 40, 255, 40, 40, 255, 255));
  const color = anari.newSampler('image2D', {image: texture, wrapMode1: 'mirrorRepeat'});
  const surface = anari.newSurface({
    geometry,
    material: anari.newMaterial('matte', {color}),
    id: 5
  });
  const far = 6378137;
  const transform = Float64Array.from(
    [-1.2, 1.2, 0].flatMap(x => [...placed({at: [far + x, 0, 0]})])
  );
  const group = anari.newGroup({surface: [surface]});
  const instance = anari.newInstance({group, transform, visible: [true, true, false]});
  const sky = anari.newLight('hdri', {radiance: await loadEnvironment(anari, SKY)});
  const world = anari.newWorld({instance: [instance], light: [sky]});
  const camera = anari.newCamera('perspective', {position: [far, 0, 5]});
  const renderer = anari.newRenderer('raytrace', {maxBounces: 3, background: [0, 0, 1, 1]});
  const frame = anari.newFrame({world, camera, renderer, size: [8, 8]});

  const loaded = await loadScene(anari, new Blob([formatScene(await describeScene(frame))]));
  expect(await pictureOf(anari, loaded)).toEqual(
    await pictureOf(anari, {world, cameras: [camera]})
  );
  expect([loaded.renderer.subtype, loaded.renderer.state.maxBounces]).toEqual(['raytrace', 3]);
  texture.destroy();
});

async function texturedGlb() {
  const {texture, material, glb} = squareDocument();
  material
    .setName('Paint')
    .setMetallicFactor(0)
    .setBaseColorTexture(texture(await quadrantsPng()));
  return glb();
}

test('an imported model is saved with its meshes and textures', async () => {
  await expectSameAfterSaving(await loadScene(context.anari, await texturedGlb()));
});

async function sceneOfFiles() {
  const description = edited(room(), {
    models: {sign: {source: 'é/a b.glb'}, hill: {source: 'hill.ply', material: 'red'}},
    textures: {map: {source: 'map.png'}},
    'materials/grey/color': 'map',
    'geometries/ball': {'@@type': 'clusters', source: 'ring.clusters'},
    'instances/1/position': [-4098, 1, 0],
    'instances/2': {'@@id': 'sign', model: 'sign', position: [2, 1, 0]},
    'instances/3': {'@@id': 'hill', model: 'hill', position: [0, 0.2, 2]},
    'lights/1': {'@@id': 'sky', '@@type': 'hdri', source: 'sky.hdr'}
  });
  const path = folderWith({
    'in/room.json': JSON.stringify(description),
    'in/é/a b.glb': await texturedGlb(),
    'in/hill.ply': terrainPly(2),
    'in/map.png': await quadrantsPng(),
    'in/ring.clusters': readFileSync('test/files/version-1.clusters'),
    'in/sky.hdr': SKY
  });
  return {path, scene: await loadScene(context.anari, path('in/room.json'))};
}

const filesNamedIn = description =>
  Array.from(JSON.stringify(description).matchAll(/"source":"(?!data:)(.*?)"/g), ([, name]) =>
    decodeURIComponent(name)
  ).sort();

test('files are named where the saved scene may read them, and otherwise held in it', async () => {
  const {path, scene} = await sceneOfFiles();
  const namesAt = async options =>
    filesNamedIn((await expectSameAfterSaving(scene, options)).description);
  expect(await namesAt({base: path('above.json')})).toEqual(
    ['hill.ply', 'map.png', 'ring.clusters', 'sky.hdr', 'é/a b.glb'].map(name => `in/${name}`)
  );
  expect(await namesAt({})).toEqual([]);
  expect(await namesAt({base: path('in/whole.json'), embed: true})).toEqual([]);
});

test('a model that code has moved keeps its file, and one that it has edited does not', async () => {
  const {path, scene} = await sceneOfFiles();
  const {objects} = scene;
  objects
    .get('hill')
    .setParameter('transform', placed({at: [-1, 0.2, 2]}))
    .commitParameters();
  objects.get('Paint').setParameter('baseColor', [0, 1, 0]).commitParameters();
  const {description} = await expectSameAfterSaving(scene, {base: path('in/room.json')});
  expect(filesNamedIn(description)).toEqual(['hill.ply', 'map.png', 'ring.clusters', 'sky.hdr']);
});

test('a model that code has hidden or shown keeps its file', async () => {
  const {path, scene} = await sceneOfFiles();
  for (const visible of [false, true]) {
    scene.objects.get('sign').setParameter('visible', visible).commitParameters();
    const {description} = await expectSameAfterSaving(scene, {base: path('in/room.json')});
    const entry = {'@@id': 'sign', model: 'sign', position: [2, 1, 0], visible};
    expect([description.instances[2], description.arrays]).toEqual([entry, undefined]);
    await scene.apply(description);
  }
});

test('a texture that is missing does not stop a scene from being saved', async () => {
  const description = edited(room({textures: {map: {source: 'map.png'}}}), {
    'materials/red/color': 'map'
  });
  const server = await serveFiles({});
  onTestFinished(() => server.close());
  const scene = await loadScene(context.anari, description, {base: server.url('room.json')});
  await expectSameAfterSaving(scene, {embed: true});
});
