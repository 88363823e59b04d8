import {ANARIObject, defineSubtype, type ObjectOwner} from './object.ts';
import {
  boolean,
  choice,
  float,
  type Inputs,
  type ParameterOptions,
  parameterKind,
  positive,
  readColor,
  readNumber,
  readReference,
  reference,
  type Values,
  type Vector4
} from './parameter.ts';
import {ANARISampler} from './sampler.ts';

/** What a sampler's result multiplies, and from which of its channels. */
export const MAP_TARGETS = [
  'baseColor',
  'opacity',
  'metallic',
  'roughness',
  'metallicRoughness',
  'emissive',
  'occlusion',
  'specular',
  'specularAlpha',
  'specularColor',
  'normal',
  'packedNormal'
] as const;

type MapTarget = (typeof MAP_TARGETS)[number];

export interface MaterialMap {
  target: MapTarget;
  sampler: ANARISampler;
}

/** Every subtype commits to this one model. A value that a sampler replaces is 1 here. */
export interface MaterialState {
  /** With opacity in alpha. */
  baseColor: Vector4;
  metallic: number;
  roughness: number;
  emissive: readonly number[];
  specular: number;
  specularColor: Vector4;
  ior: number;
  normalScale: number;
  occlusionStrength: number;
  alphaMode: 'opaque' | 'blend' | 'mask';
  alphaCutoff: number;
  doubleSided: boolean;
  unlit: boolean;
  maps: readonly MaterialMap[];
}

const WHITE: Vector4 = [1, 1, 1, 1];

const sampler = reference<ANARISampler>('sampler');

const mappedFloat = parameterKind<number | ANARISampler, number | ANARISampler>(
  'float | sampler',
  (input, options, owner) =>
    input instanceof ANARIObject
      ? readReference<ANARISampler>(input, 'sampler', owner)
      : readNumber(input, {minimum: 0, maximum: 1, ...options})
);

type ColorInput = ArrayLike<number> | ANARISampler;

function readMappedColor(input: unknown, options: ParameterOptions, owner: ObjectOwner) {
  return input instanceof ANARIObject
    ? readReference<ANARISampler>(input, 'sampler', owner)
    : readColor(input, options);
}

const mappedColor = parameterKind<ColorInput, Vector4 | ANARISampler>(
  'color | sampler',
  readMappedColor
);

function baseColor(fallback: readonly number[]) {
  const kind = parameterKind<ColorInput | 'color', Vector4 | ANARISampler>(
    'color | sampler',
    (input, options, owner) => (input === 'color' ? WHITE : readMappedColor(input, options, owner))
  );
  return kind({
    description: "Linear RGB. Vertex colours multiply it; `'color'` means them alone.",
    default: fallback
  });
}

const common = {
  baseColorTexture: sampler({
    description: 'Multiplies the colour and opacity.',
    alias: 'colorTexture'
  }),
  opacity: mappedFloat({description: "Multiplies the colour's alpha.", default: 1}),
  alphaMode: choice(['opaque', 'blend', 'mask'], {
    description: 'How opacity is used.',
    default: 'opaque'
  }),
  alphaCutoff: float({description: 'Least opacity that a mask keeps.', default: 0.5, minimum: 0}),
  doubleSided: boolean({description: 'Whether back faces are drawn.', default: true}),
  unlit: boolean({description: 'Shows the colour as radiance, unlit.', default: false}),
  emissive: mappedColor({description: 'Emitted radiance.', default: [0, 0, 0]}),
  emissiveStrength: float({description: 'Multiplies `emissive`.', default: 1, minimum: 0}),
  emissiveTexture: sampler({description: 'Multiplies `emissive`.'}),
  normal: sampler({description: 'Tangent-space normals, from -1 to 1.'}),
  normalTexture: sampler({description: 'Tangent-space normals, from 0 to 1, as in glTF.'}),
  normalScale: float({description: "Scales a normal map's slopes.", default: 1}),
  occlusion: sampler({description: 'The share of ambient light that arrives, in red.'}),
  occlusionTexture: sampler({description: 'Multiplies `occlusion`.'}),
  occlusionStrength: float({
    description: 'How much occlusion counts.',
    default: 1,
    minimum: 0,
    maximum: 1
  })
};

const physical = {
  baseColor: baseColor([1, 1, 1]),
  metallic: mappedFloat({description: '0 is a dielectric, 1 a metal.', default: 1}),
  roughness: mappedFloat({description: '0 is a mirror.', default: 1}),
  metallicRoughnessTexture: sampler({
    description: 'Multiplies `roughness` by green and `metallic` by blue.'
  }),
  specular: mappedFloat({description: "Strength of a dielectric's reflection.", default: 1}),
  specularTexture: sampler({
    description: 'Multiplies `specular` by alpha.',
    alias: 'specularIntensityTexture'
  }),
  specularColor: mappedColor({description: 'Its tint, head on.', default: [1, 1, 1]}),
  specularColorTexture: sampler({description: 'Multiplies `specularColor`.'}),
  ior: positive({description: 'Index of refraction.', default: 1.5})
};

function materialState(values: Values<typeof common & typeof physical>): MaterialState {
  const maps: MaterialMap[] = [];
  const multiply = (target: MapTarget, map: unknown) => {
    if (map instanceof ANARISampler) maps.push({target, sampler: map});
  };
  const constant = <Value>(target: MapTarget, value: Value | ANARISampler, one: Value): Value => {
    multiply(target, value);
    return value instanceof ANARISampler ? one : value;
  };

  multiply('baseColor', values.baseColorTexture);
  multiply('metallicRoughness', values.metallicRoughnessTexture);
  multiply('emissive', values.emissiveTexture);
  multiply('occlusion', values.occlusion);
  multiply('occlusion', values.occlusionTexture);
  multiply('specularAlpha', values.specularTexture);
  multiply('specularColor', values.specularColorTexture);
  multiply(values.normal ? 'normal' : 'packedNormal', values.normal ?? values.normalTexture);

  const [red, green, blue, alpha] = constant('baseColor', values.baseColor, WHITE);
  const emissive = constant('emissive', values.emissive, WHITE).slice(0, 3);
  return {
    baseColor: [red, green, blue, alpha * constant('opacity', values.opacity, 1)],
    metallic: constant('metallic', values.metallic, 1),
    roughness: constant('roughness', values.roughness, 1),
    emissive: emissive.map(channel => channel * values.emissiveStrength),
    specular: constant('specular', values.specular, 1),
    specularColor: constant('specularColor', values.specularColor, WHITE),
    ior: values.ior,
    normalScale: values.normalScale,
    occlusionStrength: values.occlusionStrength,
    alphaMode: values.alphaMode,
    alphaCutoff: values.alphaCutoff,
    doubleSided: values.doubleSided,
    unlit: values.unlit,
    maps
  };
}

export const materialSubtypes = {
  matte: defineSubtype({
    description: 'A Lambertian surface.',
    parameters: {
      color: baseColor([0.8, 0.8, 0.8]),
      ...common
    },
    finalize: values =>
      materialState({
        ...values,
        baseColor: values.color,
        metallic: 0,
        roughness: 1,
        metallicRoughnessTexture: undefined,
        specular: 0,
        specularTexture: undefined,
        specularColor: WHITE,
        specularColorTexture: undefined,
        ior: 1.5
      })
  }),

  physicallyBased: defineSubtype({
    description: "glTF's metallic-roughness model.",
    parameters: {...physical, ...common},
    finalize: materialState
  })
};

export type MaterialSubtype = keyof typeof materialSubtypes;
export type MaterialParameters<Name extends MaterialSubtype = MaterialSubtype> = Inputs<
  (typeof materialSubtypes)[Name]['parameters']
>;

export class ANARIMaterial extends ANARIObject<
  MaterialParameters<'matte'> & MaterialParameters<'physicallyBased'>,
  MaterialState
> {}
