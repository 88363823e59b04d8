import {describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {linearFromSrgb} from '../support/numbers.ts';
import {frameOf, pixelOf} from '../support/scenes.ts';
import {arrayOf, gridOf} from '../textures/square.ts';

const TEXEL = [200, 120, 70, 160];
const [red, green, blue, alpha] = TEXEL.map(byte => byte / 255);
const color = [red, green, blue].map(linearFromSrgb);

const COAT = {clearcoat: 1, clearcoatRoughness: 0.7};
const SHEEN = {sheenColor: [1, 1, 1], sheenRoughness: 0.9};
const FILM = {iridescence: 1, iridescenceThickness: 400, iridescenceIor: 2};
const BRUSHED = {anisotropyStrength: 1, anisotropyRotation: 0.3, metallic: 1};

/** Each map, the constants beside it, and the constants that glTF says it amounts to. */
const MAPS = [
  ['clearcoatTexture', COAT, {clearcoat: red}],
  ['clearcoatRoughnessTexture', COAT, {clearcoatRoughness: 0.7 * green}],
  ['sheenColorTexture', SHEEN, {sheenColor: color}],
  ['sheenRoughnessTexture', SHEEN, {sheenRoughness: 0.9 * alpha}],
  ['iridescenceTexture', FILM, {iridescence: red}],
  ['iridescenceThicknessTexture', FILM, {iridescenceThickness: 100 + 300 * green}],
  [
    'anisotropyTexture',
    BRUSHED,
    {anisotropyStrength: blue, anisotropyRotation: 0.3 + Math.atan2(2 * green - 1, 2 * red - 1)}
  ],
  ['transmissionTexture', {transmission: 1}, {transmission: red}],
  ['transmission', {}, {transmission: red}],
  ['clearcoat', COAT, {clearcoat: red}],
  ['clearcoatRoughness', {...COAT, clearcoatRoughness: 0.4}, {clearcoatRoughness: red}],
  ['sheenColor', SHEEN, {sheenColor: color}],
  ['sheenRoughness', {...SHEEN, sheenRoughness: 0.3}, {sheenRoughness: red}],
  ['iridescence', FILM, {iridescence: red}],
  ['iridescenceThickness', FILM, {iridescenceThickness: red}],
  ['anisotropyStrength', BRUSHED, {anisotropyStrength: red}],
  ['opacity', {alphaMode: 'blend'}, {opacity: red}],
  ['baseColorTexture', {alphaMode: 'blend', baseColor: [1, 1, 1]}, {baseColor: [...color, alpha]}]
];

describe('a grid of materials', () => {
  const context = useDevice({portable: true});
  const samplerOf = texels =>
    context.anari.newSampler('image2D', {
      image: arrayOf(context.anari, {width: 1, height: 1, texels})
    });

  /** Draws them all in one frame, a pixel each, and returns each one's pixel of a channel. */
  async function drawAll(materials, channel) {
    const {anari} = context;
    const across = Math.ceil(Math.sqrt(materials.length));
    const light = anari.newLight('directional', {direction: [0.4, 0.2, -1], irradiance: 3});
    const world = anari.newWorld({...gridOf(anari, materials, across), light});
    const camera = {position: [0.5, -0.5, 1], height: 1};
    const picture = await frameOf(anari, world, camera, {}, [across, across]).map(channel);
    return materials.map((_, at) =>
      pixelOf(picture, at % across, Math.floor(at / across)).slice(0, 3)
    );
  }

  test('each map of an extension reaches its value', async () => {
    const sampler = samplerOf(Uint8Array.from(TEXEL));
    const signedNormal = samplerOf(Float32Array.of(2 * red - 1, 2 * green - 1, 1, 1));
    const packedNormal = samplerOf(Uint8Array.of(TEXEL[0], TEXEL[1], 255, 255));
    const rows = [
      ...MAPS.map(([name, beside, equivalent]) => [name, beside, {[name]: sampler}, equivalent]),
      [
        'clearcoatNormal',
        COAT,
        {clearcoatNormalTexture: packedNormal},
        {clearcoatNormal: signedNormal}
      ]
    ];
    const base = {baseColor: [0.02, 0.03, 0.04], metallic: 0, roughness: 0.7};
    const materials = rows.flatMap(([, beside, ...others]) =>
      [{}, ...others].map(other =>
        context.anari.newMaterial('physicallyBased', {...base, ...beside, ...other})
      )
    );
    const pixels = await drawAll(materials, 'radiance');
    for (const [row, [name]] of rows.entries()) {
      const [plain, mapped, equivalent] = pixels.slice(3 * row);
      const differenceFrom = other =>
        Math.max(...other.map((value, at) => Math.abs(mapped[at] / value - 1)));
      expect.soft(differenceFrom(equivalent), name).toBeLessThan(0.01);
      expect.soft(differenceFrom(plain), name).toBeGreaterThan(0.02);
    }
  });

  test('500 materials each show their own image', async () => {
    const colors = Array.from({length: 500}, (_, at) => [
      (at % 25) * 10,
      Math.floor(at / 25) * 13,
      99
    ]);
    const materials = colors.map(bytes =>
      context.anari.newMaterial('matte', {color: samplerOf(Uint8Array.from(bytes))})
    );
    expect(await drawAll(materials, 'albedo')).toEqual(
      colors.map(bytes => bytes.map(byte => expect.closeTo(linearFromSrgb(byte / 255), 2)))
    );
  });
});
