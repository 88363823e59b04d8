import {ANARIDevice} from 'lumanari';
import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {frameOf, instanceOf, lookingAt, pixelOf, surfaceOf} from '../support/scenes.ts';
import {cube, placed} from '../support/shapes.ts';

const context = useDevice({portable: true});
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const messages = () => context.statuses.map(({message}) => message);

describe('parameters', () => {
  test('are staged until commit, and read back as they were passed', () => {
    const light = context.anari.newLight('point', {intensity: 2, radius: 1});
    light.setParameter('intensity', 3).unsetParameter('radius');
    expect([light.getParameters(), light.version]).toEqual([{intensity: 2, radius: 1}, 1]);
    light.commitParameters();
    expect([light.getParameters(), light.version]).toEqual([{intensity: 3}, 2]);
    expect(light.getParameter('position')).toBeUndefined();
  });

  test.each([
    [
      'newMaterial',
      'matte',
      {name: 'paint', color: [1, NaN, 0]},
      /matte material "paint": parameter "color" must be a finite number, not NaN/
    ],
    ['newMaterial', 'physicallyBased', {roughness: 2}, /"roughness" must be at most 1, not 2/],
    ['newMaterial', 'mate', {}, /Unknown material subtype "mate"; use "matte"/],
    ['newGeometry', 'triangle', {}, /"vertex.position" is required/],
    ['newGeometry', 'triangle', {'vertex.position': [0, 0]}, /3 numbers a vertex/],
    [
      'newGeometry',
      'triangle',
      {'vertex.position': TRIANGLE, 'primitive.index': [0, 1, 3]},
      /"primitive.index" must name one of the 3 vertices.* is 3/
    ],
    [
      'newGeometry',
      'triangle',
      {'vertex.position': TRIANGLE, 'primitive.index': [0, -1, 2]},
      /element 1 is -1/
    ],
    [
      'newGeometry',
      'triangle',
      {'vertex.position': TRIANGLE, 'vertex.normal': [0, 0, 1]},
      /"vertex.normal" must have 3 numbers for each of the 3 vertices/
    ],
    ['newGeometry', 'quad', {'vertex.position': TRIANGLE}, /4 vertices a primitive/],
    [
      'newGeometry',
      'sphere',
      {'vertex.position': TRIANGLE, 'vertex.radius': [1, -1, 1]},
      /"vertex.radius" must be finite and not negative/
    ],
    ['newCamera', 'perspective', {direction: [0, 0, 0]}, /"direction" must not be zero/],
    [
      'newCamera',
      'perspective',
      {direction: [0, -2, 0]},
      /"up" must not be parallel to "direction"/
    ],
    ['newCamera', 'perspective', {fovy: 60}, /"fovy" must be in radians/],
    ['newCamera', 'orthographic', {near: 2, far: 1}, /"far" must be greater than "near"/],
    ['newRenderer', 'nanite', {debugView: 'depth'}, /"debugView" must be one of "none", "clusters"/]
  ])('%s(%s, %o) is refused', (method, subtype, parameters, message) => {
    expect(() => context.anari[method](subtype, parameters)).toThrow(message);
  });

  test('no number that is infinite as a 32-bit float reaches a runtime', () => {
    const {anari} = context;
    const image = anari.newArray({data: [1, 1, 1], dimensions: [1, 1]});
    const required = {hdri: {radiance: image}, triangle: {'vertex.position': TRIANGLE}};
    const makers = {
      light: 'newLight',
      material: 'newMaterial',
      camera: 'newCamera',
      renderer: 'newRenderer',
      geometry: 'newGeometry'
    };
    const accepted = new Set();
    for (const [type, maker] of Object.entries(makers)) {
      for (const subtype of anari.getObjectSubtypes(type).filter(name => name !== 'clusters')) {
        for (const name of anari.getObjectInfo(type, subtype).parameters) {
          const kind = anari.getParameterInfo(type, subtype, name).type.split(' ')[0];
          const value = {float: 1e39, integer: 1e39, color: [1e39, 1, 1], vec3: [1e39, 1, 1]}[kind];
          if (!value) continue;
          try {
            const {state} = anari[maker](subtype, {...required[subtype], [name]: value});
            expect(Math.fround(state[name] ?? 0)).toBeLessThan(Infinity);
            accepted.add(name);
          } catch (error) {
            expect(error.message).toContain(`parameter "${name}"`);
          }
        }
      }
    }
    const limits = /^(far|attenuationDistance|bloomThreshold|pixelError|\w+BudgetBytes)$/;
    expect([...accepted].filter(name => !limits.test(name))).toEqual([]);
    expect(accepted).toContain('far');
  });

  test.each([
    ['newLight', 'point', {intensity: 1e39}, /"intensity" is 1e\+39, beyond .* 32-bit float/],
    ['newLight', 'point', {intensity: 1e30, color: [1, 1e9, 1]}, /"color" times .* strength/],
    ['newLight', 'point', {radiance: 1e20, radius: 1e10}, /"color" times .* strength/],
    ['newMaterial', 'physicallyBased', {emissive: [9, 0, 0], emissiveStrength: 1e38}, /times/],
    ['newRenderer', 'nanite', {ambientColor: [9, 0, 0], ambientRadiance: 1e38}, /times/],
    ['newCamera', 'orthographic', {height: 1e-50}, /"height" .* 0 as a 32-bit float/]
  ])('%s %s refuses %o, which the GPU cannot hold', (maker, subtype, parameters, message) => {
    expect(() => context.anari[maker](subtype, parameters)).toThrow(message);
  });

  test('references, transforms and sizes are checked', () => {
    const {anari, graphics} = context;
    const group = anari.newGroup();
    const material = anari.newMaterial('matte');
    const stranger = new ANARIDevice(graphics).newGeometry('sphere', {segments: 3});
    const rowMajor = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    expect(() => anari.newSurface({geometry: material, material})).toThrow(
      /must be an ANARI geometry, not matte material/
    );
    expect(() => anari.newSurface({geometry: stranger, material})).toThrow(/another device/);
    expect(() => anari.newInstance({group, transform: [1, 2, 3]})).toThrow(
      /16 numbers a placement/
    );
    expect(() => anari.newInstance({group, transform: rowMajor})).toThrow(/column-major/);
    expect(() => anari.newInstance({group, visible: [true, false]})).toThrow(
      /"visible" must have one value/
    );
    expect(() => frameOf(anari, anari.newWorld(), {}, {}, [0, 4])).toThrow(
      /"size" must be at least 1/
    );
    expect(() => frameOf(anari, anari.newWorld(), {}, {}, [9000, 4])).toThrow(/at most 8192/);
    expect(() => new ANARIDevice({type: 'webgl'})).toThrow(/needs a luma.gl WebGPU device/);
  });

  test('an unknown one is reported once, with the name that was meant', () => {
    const {anari} = context;
    const material = anari.newMaterial('physicallyBased', {indexOfRefraction: 1.3, rougness: 0.5});
    material.commitParameters();
    expect(messages()).toEqual([
      expect.stringMatching(/unknown parameter "indexOfRefraction" is ignored; use "ior"/),
      expect.stringMatching(/"rougness" is ignored; use "roughness"/)
    ]);
    expect(context.statuses[0]).toMatchObject({severity: 'warning', object: material});
  });

  test('a name that only looks like another is not offered it', () => {
    const {anari} = context;
    anari.newMaterial('physicallyBased', {bumpTexture: 1, diffuseTransmissionTexture: 1});
    anari.newGeometry('quad', {'vertex.attribute4': [0], 'vertex.velocity': [0]});
    expect(messages()).toEqual(Array(4).fill(expect.stringMatching(/is ignored\.$/)));
  });

  test('a plural list works with a warning, and gives way to the singular', () => {
    const {anari} = context;
    const surface = surfaceOf(anari, cube());
    const instance = anari.newInstance({group: anari.newGroup({surfaces: [surface]})});
    expect(anari.newWorld({instances: [instance]}).bounds.max).toEqual([1, 1, 1]);
    expect(anari.newWorld({instances: [instance], instance: []}).bounds).toBeNull();
    expect(messages()[0]).toMatch(/"surfaces" stands in for "surface"/);
  });

  test('come as one object', () => {
    const {anari} = context;
    expect(() => anari.newInstance('transform')).toThrow(/must be an object .* not "transform"/);
    expect(() => anari.newArray(new Float32Array(9))).toThrow(/not a list of 9/);
    expect(() => anari.newSurface()).toThrow(/"geometry" is required/);
    expect(messages()).toEqual([]);
  });

  test('after a refused commit, the last good state keeps rendering', async () => {
    const {anari} = context;
    const surface = surfaceOf(anari, cube(), {color: [0, 1, 0]});
    const frame = frameOf(anari, anari.newWorld({surface}), lookingAt([0, 0, 3]), {}, [3, 3]);
    const material = surface.getParameter('material').setParameters({color: [1, 0, 0], opacity: 7});
    expect(() => material.commitParameters()).toThrow(/opacity/);
    expect(pixelOf(await frame.map('albedo'), 1, 1)).toEqual([0, 1, 0]);
    material.unsetParameter('opacity').commitParameters();
    frame.render();
    expect(pixelOf(await frame.map('albedo'), 1, 1)).toEqual([1, 0, 0]);
  });
});

describe('arrays', () => {
  test('changed by their owner take effect at the next commit, of the array or of its user', () => {
    const {anari} = context;
    const data = Float32Array.from(TRIANGLE);
    const array = anari.newArray({data, elementType: 'float32x3'});
    const geometry = anari.newGeometry('triangle', {'vertex.position': array});
    data[3] = 5;
    expect(geometry.bounds.max).toEqual([1, 1, 0]);
    array.commitParameters();
    expect(geometry.bounds.max).toEqual([5, 1, 0]);
    data[7] = 2;
    expect(geometry.commitParameters().bounds.max).toEqual([5, 2, 0]);
  });

  test('that are plain lists mean what their element type says', async () => {
    const {anari} = context;
    const quadOf = data =>
      anari.newGeometry('quad', {
        'primitive.color': anari.newArray({data, elementType: 'unorm8x3'})
      });
    const material = anari.newMaterial('matte', {color: 'color'});
    const surface = anari.newSurface({geometry: quadOf([255, 0, 255]), material});
    const frame = frameOf(anari, anari.newWorld({surface}), lookingAt([0, 1, 1]), {}, [3, 3]);
    expect(pixelOf(await frame.map('albedo'), 1, 1)).toEqual([1, 0, 1]);
    expect(() => quadOf([0.5, 0, 0])).toThrow(/whole numbers from 0 to 255/);
    expect(() => quadOf([0, 0, 0, 0])).toThrow(/must have 3 numbers for each of the 1 primitives/);
  });

  test('may hold flags', () => {
    const {anari} = context;
    const instance = instanceOf(anari, surfaceOf(anari, cube()), [
      placed(),
      placed({at: [5, 0, 0]})
    ]);
    instance.setParameter('visible', anari.newArray({data: [false, true]})).commitParameters();
    expect(instance.bounds.min).toEqual([4, -1, -1]);
    expect(instance.setParameter('visible', 0).commitParameters().bounds).toBeNull();
  });

  test('may hold objects', () => {
    const {anari} = context;
    const array = anari.newArray({data: []});
    const group = anari.newGroup({surface: array});
    expect(group.bounds).toBeNull();
    array.setParameter('data', [surfaceOf(anari, cube())]).commitParameters();
    expect(group.bounds).toEqual({min: [-1, -1, -1], max: [1, 1, 1]});
  });
});

test('bounds hold what is visible, in double precision', () => {
  const {anari} = context;
  const transforms = [
    placed({at: [6.4e6 + 0.125, 0, 0], scale: [1, -2, 3]}),
    placed({at: [0, 99, 0]})
  ];
  const instance = instanceOf(anari, surfaceOf(anari, cube()), transforms);
  instance.setParameter('visible', [true, false]).commitParameters();
  const spheres = anari.newGeometry('sphere', {'vertex.position': [0, 0, 10], radius: 0.5});
  const surface = anari.newSurface({geometry: spheres, material: anari.newMaterial('matte')});
  expect(instance.bounds).toEqual({min: [6.4e6 - 0.875, -2, -3], max: [6.4e6 + 1.125, 2, 3]});
  expect(anari.newWorld({instance, surface}).bounds).toEqual({
    min: [-0.5, -2, -3],
    max: [6.4e6 + 1.125, 2, 10.5]
  });
  expect(anari.newWorld().bounds).toBeNull();
});

test('ids default to places in their lists', async () => {
  const {anari} = context;
  const box = x =>
    surfaceOf(anari, {
      ...cube(),
      positions: cube().positions.map((value, at) => 0.4 * value + (at % 3 ? 0 : x))
    });
  const group = anari.newGroup({
    surface: [box(0), box(1).setParameter('id', 70).commitParameters(), box(2)]
  });
  const rowAt = y => placed({at: [-1, y, 0]});
  const instance = [
    anari.newInstance({group, transform: rowAt(1), id: 9}),
    anari.newInstance({group, transform: [...rowAt(0), ...rowAt(-1)]})
  ];
  const frame = frameOf(
    anari,
    anari.newWorld({instance}),
    {...lookingAt([0, 0, 5]), height: 3},
    {},
    [3, 3]
  );
  expect([...(await frame.map('objectId')).data]).toEqual([0, 70, 2, 0, 70, 2, 0, 70, 2]);
  expect([...(await frame.map('instanceId')).data]).toEqual([9, 9, 9, 1, 1, 1, 2, 2, 2]);
  await expect(frame.map('colour')).rejects.toThrow(
    /no channel "colour"; use one of color, radiance/
  );
});

test('introspection comes from the parameter tables', () => {
  const {anari} = context;
  expect(anari.getObjectSubtypes('camera')).toEqual(['perspective', 'orthographic']);
  expect(anari.getObjectSubtypes('renderer')).toContain('nanite');
  expect(anari.getObjectInfo('light', 'spot').parameters).toContain('openingAngle');
  expect(anari.getObjectInfo('frame').channels).toHaveLength(8);
  expect(anari.getParameterInfo('renderer', 'nanite', 'pixelError')).toMatchObject({
    type: 'float',
    default: 1,
    minimum: 0
  });
  expect(anari.getParameterInfo('surface', 'default', 'geometry').required).toBe(true);
  expect(anari.getParameterInfo('light', 'point', 'direction')).toBeUndefined();
});
