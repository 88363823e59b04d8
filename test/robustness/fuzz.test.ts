import {readFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {encodeClusters, openClusters} from 'lumanari/clusters';
import {describeScene, loadEnvironment, loadScene} from 'lumanari/scene';
import {expect, test, vi} from 'vitest';
import {terrain, torus} from '../clusters/meshes.ts';
import {build, readEverything, smallModel} from '../files/models.ts';
import {SAMPLE_PATH} from '../json/scenes.ts';
import {PLY_FORMATS, plyFile, quadrantsPng, squareDocument} from '../scene/files.ts';
import {exrFile, hdrFile, STEPS_EXR} from '../scene/images.ts';
import {useDevice} from '../support/gpu.ts';
import {damageBytes, damageJson, damageText, expectClear, fuzz} from './mutations.ts';
import {takeApart} from './resealed.ts';

const context = useDevice();
const png = await quadrantsPng(2);
const files = [new File([png], 'a.png')];

/** Every object has passed the device's checks. What those let by is looked at here. */
function checkScene({world}): void {
  for (const {state} of world.state.instance) {
    for (const surface of state.groups.flatMap(group => group.state.surface)) {
      const parameters = surface.state.geometry.getParameters();
      const {'vertex.position': positions, 'primitive.index': indices} = parameters;
      if (!ArrayBuffer.isView(positions) || !ArrayBuffer.isView(indices)) continue;
      expect(indices.length % 3).toBe(0);
      expect(indices.every(index => index < positions.length / 3)).toBe(true);
    }
  }
}

function fuzzModel(name, sound, damage, runs = 200) {
  const read = bytes => loadScene(context.anari, new File([bytes], name), {files});
  return fuzz({runs, sound: Buffer.from(sound), damage, read, check: checkScene});
}

const CORNERS = [0, 1, 2, 3, 4].map(at => [Math.cos(at), Math.sin(at), 0, 255, 50 * at, 0]);

function ply(format) {
  const vertex = ['float x', 'float y', 'double z', 'uchar red', 'uchar green', 'uchar blue'];
  const face = ['list uchar int vertex_indices', 'list uchar float texcoord', 'int texnumber'];
  const faces = [
    [[0, 1, 2], [0, 0, 1, 0, 1, 1], 0],
    [[0, 1, 2, 3, 4], [], 1]
  ];
  return plyFile(format, {vertex: [vertex, CORNERS], face: [face, faces]}, ['TextureFile a.png']);
}

const OBJ = `mtllib a.mtl\n${CORNERS.map(corner => `v ${corner.join(' ')}\n`).join('')}vt 0 1
vn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1\ng b\nf -1 -2 -3 \\\n -4 -5\nl 1 2\n`;

test.each(PLY_FORMATS)('PLY, %s', format => fuzzModel('a.ply', ply(format), damageText));

test('OBJ', () => fuzzModel('a.obj', OBJ, damageText));

test('gzip', () => fuzzModel('a.obj.gz', gzipSync(OBJ), damageBytes, 60));

test('MTL never fails its model', async () => {
  const sound = Buffer.from(`newmtl a\nKd 1 0 0\nKe 1 1 1\nKs 0.5\nNs 10\nd 0.5\nPr 1\nPm 0
map_Kd -s 2 2 -o 0.5 0 -clamp on a.png\nmap_d a.png\n`);
  const read = bytes => {
    const options = {files: [...files, new File([bytes], 'a.mtl')]};
    return loadScene(context.anari, new Blob([OBJ]), options).catch(error => error);
  };
  const check = scene => expect(scene.bounds, scene.message).toBeTruthy();
  await fuzz({runs: 150, sound, damage: damageText, read, check});
});

test('STL as text', () => {
  const loop = count => CORNERS.slice(0, count).map(([x, y]) => `vertex ${x} ${y} 0\n`);
  const facet = count => `facet normal 0 0 1\nouter loop\n${loop(count).join('')}endloop\nendfacet`;
  return fuzzModel('a.stl', `solid a\n${facet(3)}\n${facet(5)}\nendsolid a\n`, damageText);
});

test('binary STL', () => {
  const floats = Float32Array.of(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0);
  const facet = Buffer.concat([Buffer.from(floats.buffer), Buffer.of(31, 128)]);
  const sound = Buffer.concat([Buffer.alloc(80), Buffer.of(2, 0, 0, 0), facet, facet]);
  return fuzzModel('a.stl', sound, damageBytes);
});

/** A square with one of most things that glTF can hold. */
function richDocument() {
  const made = squareDocument();
  const {document, accessor, extension, texture, material, primitive, mesh, node, scene} = made;
  const floats = (type, length, value = 0.5) =>
    accessor(type, new Float32Array(length).fill(value));
  material.setBaseColorTexture(texture(png)).setEmissiveFactor([1, 0, 0]).setRoughnessFactor(0.5);
  const transform = extension('KHR_texture_transform').createTransform().setScale([2, 2]);
  material.getBaseColorTextureInfo().setExtension('KHR_texture_transform', transform);
  const offsets = accessor('VEC3', new Float32Array(12).fill(1, 0, 3)).setSparse(true);
  primitive
    .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(16)))
    .setAttribute('WEIGHTS_0', floats('VEC4', 16, 0.25))
    .addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets));
  mesh.setWeights([0.5]);
  const joint = document.createNode('joint').setTranslation([0, 1, 0]);
  node.setSkin(document.createSkin().addJoint(joint)).addChild(joint);
  const light = extension('KHR_lights_punctual').createLight().setType('spot');
  joint.setCamera(document.createCamera()).setExtension('KHR_lights_punctual', light);
  const instancing = extension('EXT_mesh_gpu_instancing').createInstancedMesh();
  instancing.setAttribute('TRANSLATION', floats('VEC3', 6));
  scene.addChild(
    document.createNode().setMesh(mesh).setExtension('EXT_mesh_gpu_instancing', instancing)
  );
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor('SCALAR', Float32Array.of(0, 1)))
    .setOutput(floats('VEC3', 6));
  const channel = document.createAnimationChannel().setSampler(sampler);
  channel.setTargetNode(joint).setTargetPath('scale');
  document.createAnimation().addSampler(sampler).addChannel(channel);
  return made;
}

function checkMovingScene(scene): void {
  checkScene(scene);
  for (const clip of scene.clips) clip.setTime(0.5);
}

test('glTF', async () => {
  const {io, document} = richDocument();
  const {json, resources} = await io.writeJSON(document);
  const options = {files: Object.entries(resources).map(([name, data]) => new File([data], name))};
  const read = gltf =>
    loadScene(context.anari, new File([JSON.stringify(gltf)], 'a.gltf'), options);
  await fuzz({runs: 400, sound: json, damage: damageJson, read, check: checkMovingScene});
});

test('GLB', async () => fuzzModel('a.glb', await richDocument().glb(), damageBytes, 100));

const rowsOf = texelAt => [0, 1, 2].map(y => Array.from({length: 9}, (_, x) => texelAt(x, y)));

const damageBody = (sound, below) => damageBytes(sound.toReversed(), below).reverse();

test.each([
  ['HDR', hdrFile(rowsOf((x, y) => [200, 20 * x, y, 128])), damageText],
  ['EXR', exrFile(rowsOf((x, y) => [1, x, y])), damageBytes],
  ['EXR with PIZ', STEPS_EXR.PIZ, damageBody],
  ['EXR with DWA', STEPS_EXR.DWAA, damageBody]
])('%s', async (_, sound, damage) => {
  // The EXR library tells the console of attributes that it does not know.
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const read = bytes => loadEnvironment(context.anari, bytes);
  const check = array => {
    const {data, dimensions} = array.getParameters();
    expect([3, 4]).toContain(data.length / dimensions[0] / dimensions[1]);
    expect(data.every(value => value >= 0)).toBe(true);
  };
  await fuzz({runs: damage === damageBody ? 50 : 300, sound, damage, read, check});
  expect(warn.mock.calls.join()).not.toMatch(/\p{Cc}/u);
  warn.mockRestore();
});

test('a JSON scene, and whatever loads can be played, saved and loaded again', async () => {
  const sound = JSON.parse(readFileSync(SAMPLE_PATH, 'utf8'));
  const read = description => loadScene(context.anari, description, {base: SAMPLE_PATH});
  const check = async scene => {
    checkMovingScene(scene);
    await read(await describeScene(scene));
  };
  await fuzz({runs: 120, sound, damage: damageJson, read, check});
});

test('the text of a JSON scene', () => {
  const sound = `{ "version": 1, "name": "a", "camera": { "@@type": "perspective", "fovy": 1 } }`;
  return fuzzModel('a.json', sound, damageText, 60);
});

const sealed = await takeApart(
  await encodeClusters({
    ...(await smallModel()),
    meshes: [await build(torus(30, 20)), await build(terrain(4))]
  })
);

test('the manifest of a .clusters file, under checksums that hold', () => {
  const read = json => loadScene(context.anari, sealed.sealJson(json));
  return fuzz({runs: 250, sound: sealed.json, damage: damageJson, read, check: checkScene});
});

test('the blocks of a .clusters file, under checksums that hold', () => {
  const damage = (payloads, below) => {
    const index = below(payloads.length);
    return payloads.with(index, damageBytes(payloads[index], below));
  };
  const read = payloads => openClusters(sealed.seal(payloads));
  const check = async file => {
    for (const {reason} of await Promise.allSettled(readEverything(file))) {
      if (reason) expectClear(reason);
    }
  };
  return fuzz({runs: 40, sound: sealed.payloads, damage, read, check});
});
