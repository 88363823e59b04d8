import {merge} from '../common/records.ts';
import type {NumericInput} from './array.ts';
import {IDENTITY} from './matrices.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import {choice, type Inputs, integer, numbers, type Values} from './parameter.ts';
import {image1D, image2D, type SamplerImage} from './sampler/images.ts';

export type {SamplerImage};

export const WRAP_MODES = ['clampToEdge', 'repeat', 'mirrorRepeat'] as const;

/** What a sampler, or a material's value, may read at a point of a surface. */
export const SAMPLER_ATTRIBUTES = [
  'attribute0',
  'attribute1',
  'attribute2',
  'attribute3',
  'color',
  'worldPosition',
  'worldNormal',
  'objectPosition',
  'objectNormal',
  'primitiveId'
] as const;

export type AttributeName = (typeof SAMPLER_ATTRIBUTES)[number];
type WrapMode = (typeof WRAP_MODES)[number];

const NO_OFFSET = [0, 0, 0, 0];

const input = {
  inAttribute: choice(SAMPLER_ATTRIBUTES, {description: 'What it reads.', default: 'attribute0'})
};

const lookup = {
  ...input,
  inTransform: numbers(16)({description: 'Applied to the coordinates.', default: IDENTITY}),
  inOffset: numbers(4)({description: 'Added to the coordinates.', default: NO_OFFSET}),
  filter: choice(['linear', 'nearest'], {description: 'Between texels.', default: 'linear'})
};

const output = {
  outTransform: numbers(16)({description: 'Applied to the result.', default: IDENTITY}),
  outOffset: numbers(4)({description: 'Added to the result.', default: NO_OFFSET})
};

type Output = Values<typeof output>;

export interface ImageSamplerState extends Output, Values<typeof lookup> {
  kind: 'image';
  image: SamplerImage;
  wrapMode1: WrapMode;
  wrapMode2: WrapMode;
}

export interface TransformSamplerState extends Output, Values<typeof input> {
  kind: 'transform';
}

export interface PrimitiveSamplerState extends Output {
  kind: 'primitive';
  inAttribute: 'primitiveId';
  /** The elements, as one row of texels. */
  array: SamplerImage;
  inOffset: number;
}

export type SamplerState = ImageSamplerState | TransformSamplerState | PrimitiveSamplerState;

/** The sampler that an attribute's name stands for as a material's value. */
export function attributeSamplerState(inAttribute: AttributeName): SamplerState {
  return {kind: 'transform', inAttribute, outTransform: IDENTITY, outOffset: NO_OFFSET};
}

export const samplerSubtypes = {
  image1D: defineSubtype({
    description: "A colour map: looks an attribute's first component up in a list of colours.",
    parameters: {
      image: image1D({
        description: 'Colours or values, evenly spaced from 0 to 1.',
        required: true
      }),
      ...lookup,
      ...output,
      wrapMode: choice(WRAP_MODES, {
        description: 'Outside 0 to 1.',
        default: 'clampToEdge',
        alias: 'wrapMode1'
      })
    },
    finalize: ({wrapMode, ...values}): SamplerState => ({
      ...values,
      kind: 'image',
      // With v constant, only changes in u blur the result.
      inTransform: values.inTransform.map((entry, index) => (index % 4 === 0 ? entry : 0)),
      wrapMode1: wrapMode,
      wrapMode2: 'clampToEdge'
    })
  }),

  image2D: defineSubtype({
    description:
      'Looks a surface attribute up in an image, with mipmaps and anisotropic filtering.',
    parameters: {
      image: image2D({
        description:
          'An array with `dimensions`, an ImageBitmap, a TiledImage or a Texture. Row 0 is at v = 0.',
        required: true
      }),
      ...lookup,
      ...output,
      wrapMode1: choice(WRAP_MODES, {description: 'Along u.', default: 'clampToEdge'}),
      wrapMode2: choice(WRAP_MODES, {description: 'Along v.', default: 'clampToEdge'})
    },
    finalize: (values): SamplerState => merge(values, {kind: 'image'} as const)
  }),

  primitive: defineSubtype({
    description: 'Gives each primitive its own element of an array.',
    parameters: {
      array: image1D({description: 'Colours or values, by primitive id.', required: true}),
      inOffset: integer({
        description: 'Added to the id.',
        default: 0,
        minimum: 0,
        maximum: 2 ** 31 - 1
      }),
      ...output
    },
    finalize: (values): SamplerState =>
      merge(values, {kind: 'primitive', inAttribute: 'primitiveId'} as const)
  }),

  transform: defineSubtype({
    description: 'An attribute, under a matrix and an offset.',
    parameters: {...input, ...output},
    finalize: (values): SamplerState => merge(values, {kind: 'transform'} as const)
  })
};

export type SamplerSubtype = keyof typeof samplerSubtypes;

type InputsOf<Name extends SamplerSubtype> = Inputs<(typeof samplerSubtypes)[Name]['parameters']>;

/** Those of all subtypes. */
export interface SamplerParameters extends Omit<InputsOf<'image2D'>, 'image' | 'inOffset'> {
  image?: InputsOf<'image2D'>['image'] | NumericInput;
  array?: NumericInput;
  inOffset?: ArrayLike<number> | number;
  wrapMode?: WrapMode;
}

export class ANARISampler extends ANARIObject<SamplerParameters, SamplerState> {}
