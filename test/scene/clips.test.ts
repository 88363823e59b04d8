import {loadScene} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {sheet} from '../clusters/meshes.ts';
import {closeTo} from '../support/close-to.ts';
import {useDevice} from '../support/gpu.ts';
import {squareDocument} from './files.ts';

const context = useDevice({portable: true});

const QUARTER_ABOUT_Y = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const translationOf = ({state}, placement = 0) =>
  Array.from(state.transforms).slice(placement * 16 + 12, placement * 16 + 15);

/** The square, with a way to add clips whose channels are `[node, path, values]` over two seconds. */
function animated() {
  const made = squareDocument();
  const {document, accessor} = made;
  const types = {translation: 'VEC3', scale: 'VEC3', rotation: 'VEC4', weights: 'SCALAR'};
  const addClip = (name, ...channels) => {
    const animation = document.createAnimation(name);
    for (const [node, path, values, times = [0, 2]] of channels) {
      const sampler = document
        .createAnimationSampler()
        .setInput(accessor('SCALAR', Float32Array.from(times)))
        .setOutput(accessor(types[path], Float32Array.from(values)));
      const channel = document.createAnimationChannel().setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel.setTargetNode(node).setTargetPath(path));
    }
  };
  return {...made, addClip, load: async () => loadScene(context.anari, await made.glb())};
}

test('a clip moves the placements, lights and cameras under its node', async () => {
  const {document, accessor, extension, mesh, node, scene, addClip, load} = animated();
  const arm = document.createNode('arm').setTranslation([0, 5, 0]);
  const copies = extension('EXT_mesh_gpu_instancing')
    .createInstancedMesh()
    .setAttribute('TRANSLATION', accessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0)));
  const hand = document
    .createNode('hand')
    .setTranslation([2, 0, 0])
    .setMesh(mesh)
    .setCamera(document.createCamera())
    .setExtension('EXT_mesh_gpu_instancing', copies)
    .setExtension(
      'KHR_lights_punctual',
      extension('KHR_lights_punctual').createLight().setType('spot')
    );
  node.setName('base').setTranslation([7, 0, 0]);
  scene.addChild(arm.addChild(hand));
  addClip('swing', [arm, 'rotation', [0, 0, 0, 1, ...QUARTER_ABOUT_Y]]);
  addClip('shrink', [arm, 'scale', [1, 1, 1, 0, 0, 0]]);

  const {clips, instances, lights, cameras, objects} = await load();
  const places = () => [0, 1, 2].flatMap(placement => translationOf(instances[0], placement));
  expect(clips).toMatchObject([{name: 'swing', duration: 2}, {name: 'shrink'}]);
  expect(objects.getAll('base')).toEqual([{name: 'base', object: instances[0], placement: 0}]);
  expect(objects.get('square')).toBe(instances[0]);
  expect(objects.get('hand', 'light')).toBe(lights[0]);

  clips[0].setTime(2);
  expect(places()).toEqual(closeTo([7, 0, 0, 0, 5, -2, 0, 5, -3], 4));
  for (const viewer of [lights[0], cameras[0]]) {
    const pose = {position: closeTo([0, 5, -2], 4), direction: closeTo([-1, 0, 0], 4)};
    expect(viewer.getParameters()).toMatchObject(pose);
  }
  clips[1].setTime(1);
  expect(places()).toEqual(closeTo([7, 0, 0, 0, 5, -1, 0, 5, -1.5], 4));
  clips[1].setTime(2);
  expect(lights[0].state.position).toEqual(closeTo([0, 5, 0], 4));
  for (const clip of clips) clip.reset();
  expect(places()).toEqual([7, 0, 0, 2, 5, 0, 3, 5, 0]);
  expect(context.statuses).toEqual([]);
});

test('setting a time commits only what moves', async () => {
  const {document, primitive, node, scene, addClip, load} = animated();
  const [held, still] = ['held', 'still'].map(name =>
    document.createNode(name).setMesh(document.createMesh().addPrimitive(primitive))
  );
  scene.addChild(held.setTranslation([0.5, 0, 0])).addChild(still);
  addClip(
    'slide',
    [node, 'translation', [0, 0, 0, 4, 0, 0]],
    [held, 'translation', [0.5, 0, 0, 0.5, 0, 0]]
  );
  const {clips, instances} = await load();
  for (const time of [0, 0.3, 0.3, 2, 5]) clips[0].setTime(time);
  expect(instances.map(({version}) => version)).toEqual([3, 1, 1]);
  expect(() => clips[0].setTime(Number.NaN)).toThrow('must be a number of seconds');
});

test('a skin and morph targets are drawn where the clip puts them', async () => {
  const {document, accessor, primitive, mesh, node, scene, addClip, load} = animated();
  const everyVertex = values => Float32Array.from(Array(4).fill(values).flat());
  const lift = document
    .createPrimitiveTarget()
    .setAttribute('POSITION', accessor('VEC3', everyVertex([0, 0, 2])));
  // The second set of joints holds half of the weight.
  for (const set of [0, 1]) {
    primitive
      .setAttribute(`JOINTS_${set}`, accessor('VEC4', new Uint8Array(16).fill(set)))
      .setAttribute(`WEIGHTS_${set}`, accessor('VEC4', everyVertex([0.5, 0, 0, 0])));
  }
  primitive.addTarget(lift);
  const joints = [document.createNode(), document.createNode()];
  scene.addChild(joints[0].addChild(joints[1]));
  node
    .setSkin(document.createSkin().addJoint(joints[0]).addJoint(joints[1]))
    .setTranslation([99, 0, 0]);
  mesh.setWeights([0.25]);
  addClip('push', [joints[1], 'translation', [0, 0, 0, 0, 0, -8]]);
  addClip('swell', [node, 'weights', [0, 1]]);

  const {anari} = context;
  const {world, clips, bounds} = await load();
  const camera = anari.newCamera('perspective', {position: [0.1, 0.2, 10], fovy: 0.1});
  const frame = anari.newFrame({
    world,
    camera,
    renderer: anari.newRenderer('nanite', {temporalAntialiasing: false}),
    size: [1, 1]
  });
  const shownZ = async () => {
    await frame.settle();
    return 10 - (await frame.map('depth')).data[0];
  };
  expect(bounds.min).toEqual([-1, -1, 0.5]);
  expect(await shownZ()).toBeCloseTo(0.5, 3);
  clips[0].setTime(1);
  expect(await shownZ()).toBeCloseTo(0.5 - 2, 3);
  clips[1].setTime(1.5);
  expect(await shownZ()).toBeCloseTo(1.5 - 2, 3);
});

test('nodes that share a mesh keep their own morph weights', async () => {
  const {document, accessor, primitive, mesh, node, scene, addClip, load} = animated();
  // The indices leave out the first vertex, so the offsets are renumbered with the rest.
  const offsets = accessor('VEC3', Float32Array.of(0, 0, 9, 0, 0, 1, 0, 0, 2, 0, 0, 3));
  primitive
    .setIndices(accessor('SCALAR', Uint16Array.of(1, 2, 3)))
    .addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets));
  scene.addChild(document.createNode().setMesh(mesh));
  addClip('swell', [node, 'weights', [0, 1]]);
  const {clips, instances} = await load();
  clips[0].setTime(2);
  expect(instances.map(({bounds}) => [bounds.min[2], bounds.max[2]])).toEqual([
    [1, 3],
    [0, 0]
  ]);
});

test('a mesh that moves is not joined to one that it meets at rest', async () => {
  const {document, accessor, node, scene, addClip, load} = animated();
  node.dispose();
  const halves = [0, 1].map(half => {
    const {positions, indices} = sheet(72, 72, (u, v) => [u + half, v, 0]).mesh;
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor('VEC3', Float32Array.from(positions)))
      .setIndices(accessor('SCALAR', indices));
    return document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  });
  for (const half of halves) scene.addChild(half);
  expect((await load()).instances[1].bounds).toBe(null);
  addClip('part', [halves[1], 'translation', [0, 0, 0, 4, 0, 0]]);
  const {clips, instances} = await load();
  clips[0].setTime(2);
  expect(instances.map(({bounds}) => bounds.max[0])).toEqual([1, 6]);
});

test('a channel that cannot be played is reported, and the others play', async () => {
  const {node, addClip, load} = animated();
  addClip(
    'mixed',
    [node, 'scale', [1, 1, 1]],
    [node, 'rotation', [0, 0, 0, 1, 0, 0, 0, 1], [2, 1]],
    [node, 'translation', [0, 0, 0, 4, 0, 0]]
  );
  const {clips, instances} = await load();
  clips[0].setTime(1);
  expect(translationOf(instances[0])).toEqual([2, 0, 0]);
  expect(context.statuses.map(({message}) => message.split('skipped: ')[1])).toEqual([
    'its values do not match its times.',
    'its times are out of order.'
  ]);
});

test('a variant changes the materials that it maps, and returns the others to their defaults', async () => {
  const {document, extension, material, primitive, load} = animated();
  const variants = extension('KHR_materials_variants');
  const [red] = ['red', 'unmapped'].map(name => variants.createVariant(name));
  const mapping = variants
    .createMapping()
    .addVariant(red)
    .setMaterial(document.createMaterial('paint'));
  primitive.setExtension(
    'KHR_materials_variants',
    variants.createMappingList().addMapping(mapping)
  );
  material.setName('bare');

  const scene = await load();
  const shown = () => scene.objects.get('square', 'surface').state.material;
  expect(scene.variants.map(({name}) => name)).toEqual(['red', 'unmapped']);
  for (const undo of [scene.variants[1].apply, scene.variants[0].reset]) {
    scene.variants[0].apply();
    expect(shown()).toBe(scene.objects.get('paint'));
    undo();
    expect(shown()).toBe(scene.objects.get('bare'));
  }
  expect(context.statuses).toEqual([]);
});
