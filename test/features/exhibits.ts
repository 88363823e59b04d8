// One exhibit for each feature of surfaces, with what its middle shows from straight above.

import {placed} from '../support/shapes.ts';

const SUN_ANGLE = Math.PI / 6;
/** It gives a level, matte surface its albedo as radiance. */
export const SUN = {
  direction: [-Math.sin(SUN_ANGLE), 0, -Math.cos(SUN_ANGLE)],
  irradiance: Math.PI / Math.cos(SUN_ANGLE)
};
export const BACKGROUND = [0.1, 0.2, 0.3];

const CORNERS = [-1.5, -1.5, 0, 1.5, -1.5, 0, 1.5, 1.5, 0, -1.5, 1.5, 0];
export const SQUARE = {'vertex.position': CORNERS, 'primitive.index': [0, 1, 2, 0, 2, 3]};
const each = value => [value, value, value, value].flat();
const moved = (x, z) => CORNERS.map((value, at) => value + [x, 0, z][at % 3]);
const scaled = (color, factor) => color.map(channel => channel * factor);

const ORANGE = [0.8, 0.4, 0.2];
const WHITE = [1, 1, 1];
const BLACK = [0, 0, 0];
export const matte = (color, more = {}) => ({baseColor: color, metallic: 0, specular: 0, ...more});
const unlit = (color, more = {}) => ({baseColor: color, unlit: true, ...more});
const glass = more => ({baseColor: WHITE, metallic: 0, roughness: 0, transmission: 1, ...more});
const raised = z => placed({at: [0, 0, z]});
const floor = {material: matte(ORANGE)};

/** It hides the sun from the floor's middle, but not the floor from the camera. */
const overhead = material => ({material, transform: placed({at: [4 * Math.tan(SUN_ANGLE), 0, 4]})});

/** Faces halfway between the sun and the camera, so that its highlight peaks. */
const glinting = material => ({
  material,
  geometry: {...SQUARE, 'vertex.tangent': each([1, 0, 0, 1])},
  transform: placed({turn: [0, SUN_ANGLE / 2, 0]})
});
const glintNormal = [Math.sin(SUN_ANGLE / 2), 0, Math.cos(SUN_ANGLE / 2)];
/** GGX at its peak, near enough to head on that nothing is masked and Fresnel's term is the least. */
const glint = (reflectance, alphaX, alphaY = alphaX) =>
  (SUN.irradiance * reflectance) / (4 * Math.PI * alphaX * alphaY * glintNormal[2]);

const image = (anari, texels, parameters = {}) =>
  anari.newSampler('image2D', {
    image: anari.newArray({data: Float32Array.from(texels.flat()), dimensions: [texels.length, 1]}),
    filter: 'nearest',
    ...parameters
  });
const withUv = {...SQUARE, 'vertex.attribute0': each([0.75, 0.5])};

/** All of it shows the second of two opacities. */
const masking = opacities => ({
  ...overhead(anari => matte(BLACK, {alphaMode: 'mask', opacity: image(anari, opacities)})),
  geometry: withUv
});

/**
 * `objects` are squares unless they say otherwise; `edit` changes the first of them after a frame.
 * `height` is that of the nearest surface, 0 unless given. With `differsFrom`, there is no closed
 * form, so all renderers must agree with each other and not with that. Where a path passes or stops
 * at random, `coinToss` is how far apart the two outcomes are.
 */
export const EXHIBITS = [
  {name: 'matte', objects: [floor], radiance: ORANGE},
  {name: 'unlit', objects: [{material: unlit(WHITE)}], radiance: WHITE},
  {
    name: 'emission',
    objects: [{material: matte(BLACK, {emissive: [0.01, 0.02, 0.03], emissiveStrength: 2})}],
    radiance: [0.02, 0.04, 0.06]
  },
  {
    name: 'metal',
    objects: [glinting({baseColor: ORANGE, roughness: 0.3})],
    radiance: ORANGE.map(reflectance => glint(reflectance, 0.09)),
    normal: glintNormal
  },
  {
    name: 'index of refraction and specular colour',
    objects: [
      glinting({baseColor: BLACK, metallic: 0, roughness: 0.3, ior: 2, specularColor: ORANGE})
    ],
    radiance: ORANGE.map(tint => glint(tint / 9, 0.09)),
    normal: glintNormal
  },
  {
    name: 'clearcoat',
    objects: [glinting(matte(BLACK, {clearcoat: 1, clearcoatRoughness: 0.3}))],
    radiance: scaled(WHITE, glint(0.04, 0.09)),
    normal: glintNormal
  },
  {
    name: 'anisotropy',
    objects: [glinting({baseColor: WHITE, roughness: 0.3, anisotropyStrength: 0.2})],
    radiance: scaled(WHITE, glint(1, 0.09 + 0.91 * 0.2 ** 2, 0.09)),
    normal: glintNormal
  },
  {
    name: 'sheen',
    objects: [{material: matte(BLACK, {sheenColor: WHITE, sheenRoughness: 1})}],
    differsFrom: BLACK
  },
  {
    name: 'iridescence',
    objects: [
      glinting(
        matte(BLACK, {specular: 1, roughness: 0.3, iridescence: 1, iridescenceThickness: 300})
      )
    ],
    differsFrom: scaled(WHITE, glint(0.04, 0.09)),
    normal: glintNormal
  },
  {
    name: 'colour map',
    objects: [{geometry: withUv, material: anari => matte(image(anari, [BLACK, ORANGE]))}],
    radiance: ORANGE
  },
  {
    name: 'normal map',
    objects: [
      {
        geometry: {...withUv, 'vertex.tangent': each([1, 0, 0, 1])},
        material: anari => matte(WHITE, {normal: image(anari, [[-0.5, 0, Math.sqrt(0.75)]])})
      }
    ],
    radiance: scaled(WHITE, 0.5 / Math.cos(SUN_ANGLE)),
    normal: [-0.5, 0, Math.sqrt(0.75)]
  },
  {
    name: 'vertex colours',
    objects: [{geometry: {...SQUARE, 'vertex.color': each(ORANGE)}, material: matte(WHITE)}],
    radiance: ORANGE
  },
  {
    name: 'primitive colours',
    objects: [
      {geometry: {...SQUARE, 'primitive.color': [ORANGE, ORANGE].flat()}, material: matte(WHITE)}
    ],
    radiance: ORANGE
  },
  {
    name: 'instance colours',
    objects: [{instance: {color: [...ORANGE, 1]}, material: matte(WHITE)}],
    radiance: ORANGE
  },
  {
    name: 'a changed scalar field under a colour map',
    objects: [
      {
        geometry: {...SQUARE, 'vertex.attribute2': each(0.25)},
        material: anari =>
          matte(
            anari.newSampler('image1D', {
              image: anari.newArray({data: Float32Array.of(...BLACK, ...ORANGE), dimensions: [2]}),
              filter: 'nearest',
              inAttribute: 'attribute2'
            })
          )
      }
    ],
    edit: {geometry: {'vertex.attribute2': each(0.75)}},
    radiance: ORANGE
  },
  {
    name: 'a back face of a single-sided surface',
    objects: [
      {material: matte(WHITE, {doubleSided: false}), transform: placed({turn: [Math.PI, 0, 0]})},
      {material: unlit(ORANGE), transform: raised(-1)}
    ],
    radiance: ORANGE,
    height: -1
  },
  {
    name: 'a sphere',
    objects: [{subtype: 'sphere', geometry: {radius: 1.5, segments: 96}, material: matte(ORANGE)}],
    radiance: ORANGE,
    height: 1.5,
    tolerance: 0.1
  },
  {
    name: 'an alpha mask',
    objects: [
      {
        geometry: withUv,
        material: anari => matte(WHITE, {alphaMode: 'mask', opacity: image(anari, [[1], [0.4]])}),
        transform: raised(1)
      },
      floor
    ],
    radiance: ORANGE
  },
  {name: 'a shadow', objects: [floor, overhead(matte(BLACK))], radiance: BLACK},
  // Among dark exhibits, since `lumen` lights it from a volume that sees a little of what lies behind it.
  {
    name: 'a shadow on a blended surface',
    coinToss: 0.3,
    objects: [{material: matte(WHITE, {alphaMode: 'blend', opacity: 0.5})}, overhead(matte(BLACK))],
    radiance: scaled(BACKGROUND, 0.5)
  },
  {name: 'the shadow of a mask', objects: [floor, masking([[0.4], [1]])], radiance: BLACK},
  {name: 'light through a mask', objects: [floor, masking([[1], [0.4]])], radiance: ORANGE},
  {
    name: 'the shadow of a blended surface',
    coinToss: 0.8,
    objects: [floor, overhead(matte(BLACK, {alphaMode: 'blend', opacity: 0.75}))],
    radiance: scaled(ORANGE, 0.25)
  },
  {
    name: 'a lit, blended surface',
    coinToss: 0.7,
    objects: [{material: matte(ORANGE, {alphaMode: 'blend', opacity: 0.5})}],
    radiance: ORANGE.map((own, channel) => (own + BACKGROUND[channel]) / 2)
  },
  {
    name: 'thin glass',
    objects: [
      {material: glass({baseColor: ORANGE})},
      {material: unlit(WHITE), transform: raised(-1)}
    ],
    radiance: scaled(ORANGE, 0.96)
  },
  {
    name: 'absorbing glass',
    objects: [
      {
        geometry: {
          'vertex.position': [...CORNERS, ...moved(0, -0.5)],
          'primitive.index': [0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6]
        },
        material: glass({thickness: 0.5, attenuationColor: ORANGE, attenuationDistance: 0.5})
      },
      {material: unlit(WHITE), transform: raised(-1)}
    ],
    radiance: scaled(ORANGE, 0.96 ** 2)
  },
  {
    name: 'a moved instance',
    objects: [{...floor, transform: placed({at: [9, 0, 0]})}],
    edit: {transform: raised(1)},
    radiance: ORANGE,
    height: 1
  },
  {
    name: 'new positions',
    objects: [{...floor, geometry: {...SQUARE, 'vertex.position': moved(9, 0)}}],
    edit: {geometry: {'vertex.position': moved(0, 1)}},
    radiance: ORANGE,
    height: 1
  },
  {
    name: 'morph weights',
    objects: [
      {
        ...floor,
        geometry: {
          ...SQUARE,
          'vertex.position': moved(9, 0),
          morphTargets: [{POSITION: each([-18, 0, 2])}]
        }
      }
    ],
    edit: {geometry: {morphWeights: [0.5]}},
    radiance: ORANGE,
    height: 1
  },
  {
    name: 'the shadow of a skinned surface',
    objects: [
      {
        material: matte(BLACK),
        geometry: {
          ...SQUARE,
          'vertex.joint': each([0, 0, 0, 0]),
          'vertex.weight': each([1, 0, 0, 0])
        },
        surface: {skin: {jointMatrices: raised(1)}}
      },
      floor
    ],
    edit: {surface: {skin: {jointMatrices: overhead({}).transform}}},
    radiance: BLACK
  }
];
