import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {linearFromSrgb, unit} from '../support/numbers.ts';
import {expectChannel} from './compare.ts';
import {arrayOf, frameOf, square} from './square.ts';

const TEXEL = [200, 120, 70, 160];
const [red, green, blue, alpha] = TEXEL.map(byte => byte / 255);
const color = [red, green, blue].map(linearFromSrgb);
const times = (values, factors) => values.map((value, index) => value * factors[index]);
const TINT = [0.9, 0.5, 0.7];

describeOnBothDevices('material maps', context => {
  const samplerOf = (texels, parameters) =>
    context.anari.newSampler('image2D', {
      image: arrayOf(context.anari, {width: 1, height: 1, texels}),
      ...parameters
    });

  async function radianceOf(parameters, {ambientRadiance = 0.5, irradiance = 2} = {}) {
    const {anari} = context;
    const base = {baseColor: [0.1, 0.2, 0.3], metallic: 0.25, roughness: 0.4};
    const material = anari.newMaterial('physicallyBased', {...base, ...parameters});
    const surface = anari.newSurface({geometry: square(anari), material});
    const light = anari.newLight('directional', {direction: [0.2, 0.1, -1], irradiance});
    const {data} = await frameOf(anari, {surface, light}, {size: [2, 2], ambientRadiance}).map(
      'radiance'
    );
    return [...data.subarray(0, 3)];
  }

  // Each map, with the constants beside it, and the constants alone that glTF says it amounts to.
  test.each([
    ['baseColorTexture', {baseColor: TINT}, {baseColor: times(color, TINT)}],
    [
      'metallicRoughnessTexture',
      {metallic: 0.8, roughness: 0.9},
      {metallic: 0.8 * blue, roughness: 0.9 * green}
    ],
    [
      'emissiveTexture',
      {emissive: TINT, emissiveStrength: 2},
      {emissive: times(color, TINT), emissiveStrength: 2}
    ],
    ['specularTexture', {specular: 0.8}, {specular: 0.8 * alpha}],
    ['specularColorTexture', {specularColor: TINT}, {specularColor: times(color, TINT)}],
    ['baseColor', {}, {baseColor: color}],
    ['metallic', {}, {metallic: red}],
    ['roughness', {}, {roughness: red}],
    ['emissive', {}, {emissive: color}],
    ['specular', {}, {specular: red}],
    ['specularColor', {}, {specularColor: color}]
  ])('a sampler in %s', async (name, beside, equivalent) => {
    const mapped = await radianceOf({...beside, [name]: samplerOf(Uint8Array.from(TEXEL))});
    const differenceFrom = other =>
      Math.max(...other.map((value, index) => Math.abs(mapped[index] / value - 1)));
    expect(differenceFrom(await radianceOf(equivalent))).toBeLessThan(0.01);
    expect(differenceFrom(await radianceOf(beside))).toBeGreaterThan(0.03);
  });

  test.each(['occlusion', 'occlusionTexture'])(
    '%s dims ambient light alone, by red',
    async name => {
      const occluded = await radianceOf({
        [name]: samplerOf(Uint8Array.from(TEXEL)),
        occlusionStrength: 0.75
      });
      const dimmed = await radianceOf({}, {ambientRadiance: 0.5 * (0.25 + 0.75 * red)});
      for (const [channel, value] of dimmed.entries())
        expect(occluded[channel] / value).toBeCloseTo(1, 2);
    }
  );

  test('one array is sRGB in a colour map and linear in another', async () => {
    const sampler = samplerOf(Uint8Array.from(TEXEL));
    const mapped = await radianceOf({baseColor: sampler, roughness: sampler});
    const constant = await radianceOf({baseColor: color, roughness: red});
    for (const [channel, value] of constant.entries())
      expect(mapped[channel] / value).toBeCloseTo(1, 2);
  });

  const NORMALS = {'vertex.normal': [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]};
  const tangents = tangent => ({...NORMALS, 'vertex.tangent': Array(4).fill(tangent)});
  // Where a map's x and y point in the mesh. In glTF, y is towards the image's first row.
  const meshes = [
    ['no normals', {}, [1, 0], [0, 1]],
    ['no tangents', NORMALS, [1, 0], [0, 1]],
    [
      'mirrored coordinates',
      {...NORMALS, 'vertex.attribute0': [1, 0, 0, 0, 0, 1, 1, 1]},
      [-1, 0],
      [0, 1]
    ],
    [
      'turned coordinates',
      {...NORMALS, 'vertex.attribute0': [0, 1, 0, 0, 1, 0, 1, 1]},
      [0, -1],
      [1, 0]
    ],
    ['tangents', tangents([0, 1, 0, 1]), [0, 1], [-1, 0]],
    ['left-handed tangents', tangents([1, 0, 0, -1]), [1, 0], [0, -1]]
  ];

  test.each(meshes)(
    'a normal map on a mesh with %s follows its placements',
    async (_, mesh, along, up) => {
      const {anari} = context;
      const normalTexture = samplerOf(Uint8Array.of(204, 153, 230, 255));
      const material = anari.newMaterial('matte', {normalTexture, normalScale: 0.8});
      const group = anari.newGroup({
        surface: anari.newSurface({geometry: square(anari, mesh), material})
      });
      const local = unit([0.6 * 0.8, 0.2 * 0.8, (2 * 230) / 255 - 1]);
      for (const [x, y, z] of [
        [1, 1, 1],
        [-1, 1, 1],
        [4, 1.5, 0.3],
        [2, -5, 7],
        [1, 1, -1]
      ]) {
        const transform = [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0.5 - x / 2, y / 2 - 0.5, 0, 1];
        // The frame stays orthonormal. Seen from behind, the whole normal is turned round.
        const expected = [x, y].map(
          (scale, axis) => Math.sign(scale * z) * (local[0] * along[axis] + local[1] * up[axis])
        );
        const frame = frameOf(
          anari,
          {instance: anari.newInstance({group, transform})},
          {size: [4, 4]}
        );
        await expectChannel(frame, 'normal', () => [...expected, local[2]]);
      }
    }
  );

  test('a sampler in normal holds signed values', async () => {
    const {anari} = context;
    const material = anari.newMaterial('matte', {
      normal: samplerOf(Float32Array.of(-0.6, 0, 0.8, 1))
    });
    await expectChannel(frameOf(anari, material), 'normal', () => [-0.6, 0, 0.8]);
  });
});
