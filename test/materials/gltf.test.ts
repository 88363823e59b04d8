import {expect, test} from 'vitest';
import {quadrantsPng, read, squareDocument} from '../scene/files.ts';

/** Each extension, its factors and textures by their setters, and what comes of them. */
const EXTENSIONS = [
  ['Transmission', {TransmissionFactor: 0.5}, ['Transmission'], {transmission: 0.5}],
  [
    'Volume',
    {ThicknessFactor: 2, AttenuationDistance: 3, AttenuationColor: [0.5, 1, 0]},
    ['Thickness'],
    {thickness: 2, attenuationDistance: 3, attenuationColor: [0.5, 1, 0]}
  ],
  [
    'Volume',
    {AttenuationDistance: 0, ThicknessFactor: -1},
    [],
    {attenuationDistance: Infinity, thickness: 0}
  ],
  [
    'Clearcoat',
    {ClearcoatFactor: 7, ClearcoatRoughnessFactor: 0.25, ClearcoatNormalScale: 2},
    ['Clearcoat', 'ClearcoatRoughness', 'ClearcoatNormal'],
    {clearcoat: 1, clearcoatRoughness: 0.25, clearcoatNormalScale: 2}
  ],
  [
    'Sheen',
    {SheenColorFactor: [1, 0.5, 0], SheenRoughnessFactor: 0.75},
    ['SheenColor', 'SheenRoughness'],
    {sheenColor: [1, 0.5, 0], sheenRoughness: 0.75}
  ],
  [
    'Iridescence',
    {IridescenceFactor: 0.5, IridescenceIOR: 1.75},
    ['Iridescence', 'IridescenceThickness'],
    {
      iridescence: 0.5,
      iridescenceIor: 1.75,
      iridescenceThickness: 400,
      iridescenceThicknessMinimum: 100
    }
  ],
  [
    'Anisotropy',
    {AnisotropyStrength: 0.5, AnisotropyRotation: 1},
    ['Anisotropy'],
    {anisotropyStrength: 0.5, anisotropyRotation: 1}
  ]
];

test.each(EXTENSIONS)(
  'glTF brings %s of %o with its maps',
  async (name, factors, maps, expected) => {
    const {extension, texture, material, glb} = squareDocument();
    const id = `KHR_materials_${name.toLowerCase()}`;
    const property = extension(id)[`create${name}`]();
    for (const [factor, value] of Object.entries(factors)) property[`set${factor}`](value);
    const image = texture(await quadrantsPng());
    for (const map of maps) property[`set${map}Texture`](image);
    material.setExtension(id, property);

    const {surfaces, warnings} = await read(await glb());
    const {parameters, samplers} = surfaces[0].material;
    expect(parameters).toMatchObject(expected);
    expect(Object.keys(samplers)).toEqual(
      maps.map(map => `${map[0].toLowerCase()}${map.slice(1)}Texture`)
    );
    expect(warnings).toEqual([]);
  }
);
