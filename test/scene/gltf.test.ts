import {VertexLayout} from '@gltf-transform/core';
import draco from 'draco3dgltf';
import {MeshoptEncoder} from 'meshoptimizer';
import {expect, test, vi} from 'vitest';
import {closeTo} from '../support/close-to.ts';
import {
  areaOf,
  areaVectors,
  corners,
  folderWith,
  quadrantsPng,
  read,
  readText,
  squareDocument
} from './files.ts';

const translations = ({transforms}) =>
  Array.from({length: transforms.length / 16}, (_, index) => [
    ...transforms.subarray(index * 16 + 12, index * 16 + 15)
  ]);

test('a mesh that nodes and GPU instances reuse is one part, placed in double precision', async () => {
  const {document, accessor, extension, mesh, node, scene, glb} = squareDocument();
  const instances = extension('EXT_mesh_gpu_instancing')
    .createInstancedMesh()
    .setAttribute('TRANSLATION', accessor('VEC3', Float32Array.of(1, 0, 0, 0, 1, 0)));
  const child = document.createNode().setMesh(mesh).setScale([2, 2, 2]);
  node.setTranslation([6_400_000.001, 0, 0]);
  node.addChild(child.setExtension('EXT_mesh_gpu_instancing', instances));
  document.getRoot().setDefaultScene(scene);
  document.createScene().addChild(document.createNode().setMesh(mesh));
  const {parts} = await read(await glb());
  expect(parts.map(translations)).toEqual([
    [
      [6_400_000.001, 0, 0],
      [6_400_002.001, 0, 0],
      [6_400_000.001, 2, 0]
    ]
  ]);
});

test.each([
  ['strip', 5, [0, 1, 3, 2]],
  ['fan', 6, [0, 1, 2, 3]]
])('a %s covers the square and winds one way', async (_, mode, indices) => {
  const {accessor, primitive, glb} = squareDocument();
  primitive.setMode(mode).setIndices(accessor('SCALAR', Uint8Array.from(indices)));
  expect(areaVectors((await read(await glb())).mesh).map(area => area[2])).toEqual([2, 2]);
});

test.each(['KHR_draco_mesh_compression', 'EXT_meshopt_compression'])(
  '%s is decoded',
  async name => {
    const {extension, io, glb} = squareDocument();
    await MeshoptEncoder.ready;
    io.registerDependencies({
      'draco3d.encoder': await draco.createEncoderModule(),
      'meshopt.encoder': MeshoptEncoder
    });
    extension(name).setRequired(true);
    const {mesh, warnings} = await read(await glb());
    expect(areaOf(mesh)).toBeCloseTo(4, 3);
    expect(warnings).toEqual([]);
  }
);

test('quantised and sparse attributes become floats', async () => {
  const {accessor, primitive, glb} = squareDocument();
  const colors = accessor('VEC3', Uint8Array.of(255, 51, 0, ...Array(9).fill(0)));
  const second = accessor('VEC2', Float32Array.of(-1, 1, ...Array(6).fill(0)));
  primitive.setAttribute('COLOR_0', colors.setNormalized(true));
  primitive.setAttribute('TEXCOORD_1', second.setSparse(true));
  const {mesh} = await read(await glb());
  expect(corners(mesh, 'colors')[0]).toEqual(closeTo([1, 0.2, 0, 1]));
  expect([...mesh.uv1]).toEqual([-1, 1, 0, 0, 0, 0, 0, 0]);
});

test('skins and morph targets are posed as the file stands', async () => {
  const {document, accessor, primitive, mesh, node, scene, glb} = squareDocument();
  const everyVertex = values => Array(4).fill(values).flat();
  const lift = accessor('VEC3', Float32Array.from(everyVertex([0, 0, 2])));
  primitive
    .addTarget(document.createPrimitiveTarget().setAttribute('POSITION', lift))
    .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(16)))
    .setAttribute('WEIGHTS_0', accessor('VEC4', Float32Array.from(everyVertex([1, 0, 0, 0]))));
  const joint = document.createNode().setTranslation([0, 10, 0]);
  const inverseBind = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -7, 0, 1);
  const skin = document.createSkin().setInverseBindMatrices(accessor('MAT4', inverseBind));
  scene.addChild(joint);
  mesh.setWeights([0.25]);
  node.setSkin(skin.addJoint(joint)).setTranslation([99, 0, 0]);
  const model = await read(await glb());
  expect(corners(model.mesh)[0]).toEqual([-1, 2, 0.5]);
  expect(translations(model.parts[0])).toEqual([[0, 0, 0]]);
});

test('materials keep their extensions, and share their images', async () => {
  const {extension, texture, material, glb} = squareDocument();
  const image = texture(await quadrantsPng());
  const specular = extension('KHR_materials_specular').createSpecular().setSpecularFactor(0.5);
  const strength = extension('KHR_materials_emissive_strength').createEmissiveStrength();
  material
    .setBaseColorTexture(image)
    .setAlphaMode('MASK')
    .setExtension('KHR_materials_specular', specular.setSpecularColorTexture(image))
    .setExtension('KHR_materials_emissive_strength', strength.setEmissiveStrength(8))
    .setExtension('KHR_materials_ior', extension('KHR_materials_ior').createIOR().setIOR(1.3))
    .setExtension(
      'KHR_materials_dispersion',
      extension('KHR_materials_dispersion').createDispersion()
    );
  material.getBaseColorTextureInfo().setTexCoord(1).setWrapT(33648).setMagFilter(9728);
  const {surfaces, warnings} = await read(await glb());
  const {parameters, samplers} = surfaces[0].material;
  expect(parameters).toMatchObject({
    specular: 0.5,
    emissiveStrength: 8,
    ior: 1.3,
    alphaMode: 'mask',
    doubleSided: false
  });
  expect(samplers.baseColorTexture).toMatchObject({
    inAttribute: 'attribute1',
    filter: 'nearest',
    wrapMode1: 'repeat',
    wrapMode2: 'mirrorRepeat'
  });
  expect(samplers.specularColorTexture.image).toBe(samplers.baseColorTexture.image);
  expect(warnings).toEqual(['model: the extension "KHR_materials_dispersion" is skipped.']);
});

test('lights and cameras are in world space', async () => {
  const {document, extension, node, glb} = squareDocument();
  const spot = extension('KHR_lights_punctual').createLight().setType('spot').setIntensity(20);
  node
    .setTranslation([1, 2, 3])
    .setRotation([0, Math.SQRT1_2, 0, Math.SQRT1_2])
    .setCamera(document.createCamera('side').setType('orthographic').setYMag(2))
    .setExtension('KHR_lights_punctual', spot.setInnerConeAngle(0.25).setOuterConeAngle(0.75));
  const {lights, cameras} = await read(await glb());
  const pose = {position: [1, 2, 3], direction: closeTo([-1, 0, 0])};
  expect(lights).toMatchObject([
    {subtype: 'spot', parameters: {...pose, intensity: 20, openingAngle: 1.5, falloffAngle: 0.5}}
  ]);
  expect(cameras).toMatchObject([
    {subtype: 'orthographic', parameters: {...pose, name: 'side', height: 4}}
  ]);
});

async function separateFiles() {
  const {document, texture, material, io} = squareDocument();
  material.setBaseColorTexture(texture(await quadrantsPng()).setURI('wood.png'));
  document.getRoot().listBuffers()[0].setURI('shape.bin');
  return io.writeJSON(document);
}

test('a missing texture is a warning, and a missing buffer an error that names it', async () => {
  const {json, resources} = await separateFiles();
  const model = {'a.gltf': `\ufeff${JSON.stringify(json)}`};
  const untextured = await read(
    folderWith({...model, 'shape.bin': resources['shape.bin']})('a.gltf')
  );
  expect(untextured.surfaces[0].material.samplers).toEqual({});
  expect(untextured.warnings).toEqual([
    'a.gltf: the texture "wood.png" is left out: there is no such file.'
  ]);
  await expect(read(folderWith(model)('a.gltf'))).rejects.toThrow(
    'Cannot read a.gltf: its buffer "shape.bin" cannot be read: there is no such file.'
  );
});

test('data that is shorter than the file claims is refused', async () => {
  const {json, resources} = await separateFiles();
  const readWith = bytes =>
    readText(JSON.stringify(json), {files: [new File([bytes], 'shape.bin')]});
  await expect(readWith(resources['shape.bin'].slice(0, -8))).rejects.toThrow(
    'buffer "shape.bin" is cut short'
  );
  json.accessors[0].count = 1e9;
  await expect(readWith(resources['shape.bin'])).rejects.toThrow('accessor 0 claims 1000000000');
  await expect(read((await squareDocument().glb()).slice(0, -4))).rejects.toThrow('cut short');
});

test('an index past the vertices is refused', async () => {
  const {accessor, primitive, glb} = squareDocument();
  primitive.setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 4)));
  await expect(read(await glb())).rejects.toThrow('names vertex 4, but has 4');
});

test('an index to nothing is named: a warning where the model can do without, else an error', async () => {
  const {json, resources} = await separateFiles();
  const files = [new File([resources['shape.bin']], 'shape.bin')];
  const [primitive] = json.meshes[0].primitives;
  primitive.material = 7;
  const {mesh, warnings} = await readText(JSON.stringify(json), {files});
  expect(mesh.indices).toHaveLength(6);
  expect(warnings.join()).toContain('meshes.0.primitives.0.material is skipped');
  primitive.indices = 7;
  await expect(readText(JSON.stringify(json), {files})).rejects.toThrow(
    'meshes.0.primitives.0.indices is wrong'
  );
});

test('counts that nothing in the file backs are refused', async () => {
  const {json, resources} = await separateFiles();
  const files = [new File([resources['shape.bin']], 'shape.bin')];
  const view = {bufferView: 0, componentType: 5125};
  const packed = {buffer: 0, byteLength: 8, byteStride: 4, count: 5e8, mode: 'ATTRIBUTES'};
  for (const [damage, cause] of [
    [
      ({accessors}) => accessors.push({type: 'VEC3', componentType: 5126, count: 2e8}),
      'claims 200000000'
    ],
    [
      ({accessors}) =>
        Object.assign(accessors[0], {sparse: {count: 1e9, indices: view, values: view}}),
      'claims 1000000000'
    ],
    [
      ({bufferViews}) =>
        Object.assign(bufferViews[0], {extensions: {EXT_meshopt_compression: packed}}),
      'claims 2000000000 bytes'
    ],
    [({nodes}) => nodes.push({children: [2]}, {children: [1]}), 'its own ancestor']
  ]) {
    const damaged = structuredClone(json);
    damage(damaged);
    await expect(readText(JSON.stringify(damaged), {files})).rejects.toThrow(cause);
  }
  const glb = await squareDocument().glb();
  new DataView(glb.buffer, glb.byteOffset).setUint32(12, 4e9, true);
  await expect(read(glb)).rejects.toThrow('cut short');
});

test("a material's value that is not a number gives way to the default, with a warning", async () => {
  const {json, resources} = await separateFiles();
  json.extensionsUsed = ['KHR_materials_clearcoat'];
  json.materials[0] = {
    name: 'coat',
    emissiveFactor: 'bright',
    pbrMetallicRoughness: {metallicFactor: '0.25', baseColorFactor: [1, null, 0, 1]},
    extensions: {KHR_materials_clearcoat: {clearcoatFactor: 'high', clearcoatRoughnessFactor: 0.5}}
  };
  const files = Object.entries(resources).map(([name, bytes]) => new File([bytes], name));
  const {surfaces, warnings} = await readText(JSON.stringify(json), {files});
  expect(surfaces[0].material.parameters).toMatchObject({
    emissive: [0, 0, 0],
    baseColor: [1, 1, 1, 1],
    metallic: 0.25,
    clearcoat: 0,
    clearcoatRoughness: 0.5
  });
  expect(warnings).toHaveLength(3);
  expect(warnings[2]).toMatch('"clearcoatFactor" of material "coat" is skipped');
});

test('a node whose transform is not all numbers is left out, with a warning', async () => {
  const {json, resources} = await separateFiles();
  json.nodes = [
    {mesh: 0, translation: ['2.5', 0, 0]},
    {mesh: 0, name: 'lost', scale: [1, null, 1]}
  ];
  json.scenes[0].nodes = [0, 1];
  const files = Object.entries(resources).map(([name, bytes]) => new File([bytes], name));
  const {parts, warnings} = await readText(JSON.stringify(json), {files});
  expect(parts.map(translations)).toEqual([[[2.5, 0, 0]]]);
  expect(warnings).toEqual(['model: node "lost" is left out: its "scale" must be 3 numbers.']);
});

/** A triangle, whose positions lie in `bytes` as `view` and `accessor` say. */
function readTriangle(bytes, {view = {}, accessor = {}, ...rest} = {}) {
  const json = {
    asset: {version: '2.0'},
    buffers: [{uri: `data:;base64,${Buffer.from(bytes).toString('base64')}`}],
    bufferViews: [{buffer: 0, byteLength: bytes.byteLength, ...view}],
    accessors: [{bufferView: 0, type: 'VEC3', componentType: 5126, count: 3, ...accessor}],
    meshes: [{primitives: [{attributes: {POSITION: 0}}]}],
    nodes: [{mesh: 0}],
    ...rest
  };
  return readText(JSON.stringify(json));
}

const TRIANGLE = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);

test('accessors may be strided, signed and normalised, or off their alignment', async () => {
  const signed = Int8Array.of(-128, 0, 0, 9, 127, -127, 0, 9, 0, 127, 0);
  const accessor = {componentType: 5120, normalized: true};
  const {mesh} = await readTriangle(signed.buffer, {view: {byteStride: 4}, accessor});
  expect([...mesh.positions]).toEqual([-1, 0, 0, 1, -1, 0, 0, 1, 0]);
  const shifted = Buffer.concat([Buffer.of(7), Buffer.from(TRIANGLE.buffer)]);
  const unaligned = await readTriangle(shifted, {accessor: {byteOffset: 1}});
  expect(unaligned.mesh.positions).toEqual(TRIANGLE);
});

test('a matrix may mirror, and a node that is listed twice is placed once', async () => {
  const matrix = [0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1];
  const nodes = [{matrix, children: [1, 1]}, {mesh: 0}, {children: [1]}];
  const {parts} = await readTriangle(TRIANGLE.buffer, {nodes, scenes: [{nodes: [0, 1, 2]}]});
  expect([...parts[0].transforms]).toEqual(closeTo(matrix));
});

test('a later minor version is read, unless it or an extension is required', async () => {
  const readWith = parts => readTriangle(TRIANGLE.buffer, parts);
  expect((await readWith({asset: {version: '2.1'}})).surfaces).toHaveLength(1);
  await expect(readWith({asset: {version: '2.1', minVersion: '2.1'}})).rejects.toThrow('glTF 2.1');
  await expect(readWith({asset: {version: '1.0'}})).rejects.toThrow('needs glTF 1.0');
  await expect(readWith({extensionsRequired: ['ACME_shape']})).rejects.toThrow('"ACME_shape"');
});

test('a file that is named in many spellings is read once', async () => {
  const {json, resources} = await separateFiles();
  json.buffers.push({uri: './shape.bin'}, {uri: 'shape.bin?again'});
  delete json.images[0].uri;
  const files = {'a.gltf': JSON.stringify(json), 'shape.bin': resources['shape.bin']};
  const onProgress = vi.fn();
  await read(folderWith(files)('a.gltf'), {onProgress});
  expect(onProgress.mock.lastCall[0]).toBe(files['a.gltf'].length + files['shape.bin'].length);
});

test("arrays lie in the file's own bytes only where it holds little else", async () => {
  const {accessor, document, material, mesh, primitive, texture, io, glb} = squareDocument();
  io.setVertexLayout(VertexLayout.SEPARATE);
  const positions = Float32Array.from({length: 3 * 3000}, (_, at) => at);
  const few = accessor('SCALAR', Uint32Array.of(2999, 7, 5));
  primitive.setAttribute('TEXCOORD_0', null).setAttribute('POSITION', accessor('VEC3', positions));
  primitive.setIndices(
    accessor(
      'SCALAR',
      new Uint32Array(3000).map((_, at) => at)
    )
  );
  for (let copy = 0; copy < 2; copy++) {
    const sharing = document.createPrimitive().setIndices(few);
    mesh.addPrimitive(sharing.setAttribute('POSITION', primitive.getAttribute('POSITION')));
  }
  const meshesOf = async () => (await read(await glb())).surfaces.map(surface => surface.mesh);

  const [whole, ...parts] = await meshesOf();
  expect(whole.positions).toEqual(positions);
  expect(whole.positions.buffer).toBe(whole.indices.buffer);
  for (const part of parts) expect(corners(part).map(([x]) => x / 3)).toEqual([2999, 7, 5]);

  material.setBaseColorTexture(texture(new Uint8Array(50_000)));
  const [copied] = await meshesOf();
  expect(copied.positions.buffer.byteLength).toBe(positions.byteLength);
});
