import {ANARIObject} from '../object.ts';
import {
  boolean,
  choice,
  color,
  float,
  numbers,
  type ParameterOptions,
  parameterKind,
  positive,
  readColor,
  readNumber,
  readPositive,
  readReference,
  reference,
  saturated,
  type Vector4
} from '../parameter.ts';
import {type ANARISampler, type AttributeName, SAMPLER_ATTRIBUTES} from '../sampler.ts';

export const WHITE: Vector4 = [1, 1, 1, 1];

const sampler = reference<ANARISampler>('sampler');

const attributeName = choice(SAMPLER_ATTRIBUTES, {description: '', required: true});

/** What may take the place of a constant. */
export type Varying = ANARISampler | AttributeName;

function mapped<Input, Value>(
  type: string,
  read: (input: unknown, options: ParameterOptions) => Value
) {
  return parameterKind<Input | Varying, Value | Varying>(
    `${type} | sampler | attribute`,
    (input, options, owner) => {
      if (typeof input === 'string') return attributeName.read(input as AttributeName, owner);
      return input instanceof ANARIObject
        ? readReference<ANARISampler>(input, 'sampler', owner)
        : read(input, options);
    }
  );
}

const mappedFloat = mapped<number, number>('float', readNumber);
const mappedShare: typeof mappedFloat = options =>
  mappedFloat({minimum: 0, maximum: 1, ...options});
const mappedLength: typeof mappedFloat = options => mappedFloat({minimum: 0, ...options});
const mappedColor = mapped<ArrayLike<number>, Vector4>('color', readColor);

const distance = parameterKind<number, number>('float', (input, options) =>
  input === Infinity ? input : readPositive(saturated(input), options)
);

export function baseColor(fallback: readonly number[]) {
  return mappedColor({
    description: "Linear RGB. Vertex colours multiply it; `'color'` means them alone.",
    default: fallback
  });
}

export const commonParameters = {
  baseColorTexture: sampler({
    description: 'Multiplies the colour and opacity.',
    alias: 'colorTexture'
  }),
  opacity: mappedShare({description: "Multiplies the colour's alpha.", default: 1}),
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

const core = {
  baseColor: baseColor([1, 1, 1]),
  metallic: mappedShare({description: '0 is a dielectric, 1 a metal.', default: 1}),
  roughness: mappedShare({description: '0 is a mirror.', default: 1}),
  metallicRoughnessTexture: sampler({
    description: 'Multiplies `roughness` by green and `metallic` by blue.'
  }),
  specular: mappedShare({description: "Strength of a dielectric's reflection.", default: 1}),
  specularTexture: sampler({
    description: 'Multiplies `specular` by alpha.',
    alias: 'specularIntensityTexture'
  }),
  specularColor: mappedColor({description: 'Its tint, head on.', default: [1, 1, 1]}),
  specularColorTexture: sampler({description: 'Multiplies `specularColor`.'}),
  ior: positive({description: 'Index of refraction.', default: 1.5})
};

const volume = {
  transmission: mappedShare({
    description: "The share of a dielectric's base that is clear.",
    default: 0
  }),
  transmissionTexture: sampler({description: 'Multiplies `transmission` by red.'}),
  thickness: mappedLength({
    description: "In the mesh's units. 0 is a thin wall; more, a solid that refracts.",
    default: 0
  }),
  thicknessTexture: sampler({description: 'Multiplies `thickness` by green.'}),
  attenuationColor: color({
    description: 'What is left of white light after `attenuationDistance` in a solid.',
    default: [1, 1, 1],
    maximum: 1
  }),
  attenuationDistance: distance({description: 'In world units.', default: Infinity})
};

const coats = {
  clearcoat: mappedShare({description: 'Strength of a clear layer on top.', default: 0}),
  clearcoatTexture: sampler({description: 'Multiplies `clearcoat` by red.'}),
  clearcoatRoughness: mappedShare({description: 'Of that layer.', default: 0}),
  clearcoatRoughnessTexture: sampler({description: 'Multiplies `clearcoatRoughness` by green.'}),
  clearcoatNormal: sampler({description: 'Its tangent-space normals, from -1 to 1.'}),
  clearcoatNormalTexture: sampler({description: 'Its tangent-space normals, from 0 to 1.'}),
  clearcoatNormalScale: float({description: 'Scales their slopes.', default: 1}),
  sheenColor: mappedColor({
    description: 'Of fibres on the surface, as on cloth.',
    default: [0, 0, 0]
  }),
  sheenColorTexture: sampler({description: 'Multiplies `sheenColor`.'}),
  sheenRoughness: mappedShare({description: 'At 0, sheen shows only on the rim.', default: 0}),
  sheenRoughnessTexture: sampler({description: 'Multiplies `sheenRoughness` by alpha.'})
};

const finish = {
  iridescence: mappedShare({description: 'Strength of a thin film.', default: 0}),
  iridescenceTexture: sampler({description: 'Multiplies `iridescence` by red.'}),
  iridescenceIor: float({
    description: "The film's index of refraction.",
    default: 1.3,
    minimum: 1,
    alias: 'iridescenceIndexOfRefraction'
  }),
  iridescenceThickness: mappedLength({
    description: 'In nanometres.',
    default: 0,
    alias: 'iridescenceThicknessMaximum'
  }),
  iridescenceThicknessTexture: sampler({
    description: 'Green goes from `iridescenceThicknessMinimum` to `iridescenceThickness`.'
  }),
  iridescenceThicknessMinimum: float({
    description: 'Where that map is 0.',
    default: 100,
    minimum: 0
  }),
  anisotropyStrength: mappedShare({
    description: 'How much rougher the surface is along one direction.',
    default: 0
  }),
  anisotropyDirection: numbers(2)({
    description: 'That direction, in tangent space.',
    default: [1, 0]
  }),
  anisotropyRotation: float({
    description: 'Turns it towards the bitangent, in radians.',
    default: 0
  }),
  anisotropyTexture: sampler({
    description: 'Red and green turn it further, and blue multiplies `anisotropyStrength`.'
  })
};

export const physicalParameters = {...core, ...volume, ...coats, ...finish};
