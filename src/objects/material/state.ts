import {checkProduct, LARGEST_FLOAT, type Values, type Vector4} from '../parameter.ts';
import {ANARISampler, attributeSamplerState} from '../sampler.ts';
import {type commonParameters, type physicalParameters, WHITE} from './parameters.ts';

/** What a map's result applies to. */
export const MAP_TARGETS = [
  'baseColor',
  'opacity',
  'metallic',
  'roughness',
  'metallicRoughness',
  'emissive',
  'occlusion',
  'specular',
  'specularColor',
  'normal',
  'transmission',
  'thickness',
  'clearcoat',
  'clearcoatRoughness',
  'clearcoatNormal',
  'sheenColor',
  'sheenRoughness',
  'iridescence',
  'iridescenceThickness',
  'filmShare',
  'anisotropyStrength',
  'anisotropy'
] as const;

type MapTarget = (typeof MAP_TARGETS)[number];

export interface MaterialMap {
  target: MapTarget;
  sampler: ANARISampler;
  /** Which one a scalar takes. */
  channel: number;
  /** Whether a normal runs from 0 to 1. */
  isPacked: boolean;
}

/** An attribute's name in place of a value, as a map with no object behind it. */
export interface AttributeMap extends Omit<MaterialMap, 'sampler'> {
  sampler: Pick<ANARISampler, 'state'>;
}

export type MaterialValues = Values<typeof commonParameters & typeof physicalParameters>;

const [RED, GREEN, ALPHA] = [0, 1, 3];

/** glTF's textures: what each multiplies and, if that is a scalar, by which channel. */
const TEXTURES = [
  ['baseColorTexture', 'baseColor'],
  ['metallicRoughnessTexture', 'metallicRoughness'],
  ['emissiveTexture', 'emissive'],
  ['occlusionTexture', 'occlusion', RED],
  ['specularTexture', 'specular', ALPHA],
  ['specularColorTexture', 'specularColor'],
  ['transmissionTexture', 'transmission', RED],
  ['thicknessTexture', 'thickness', GREEN],
  ['clearcoatTexture', 'clearcoat', RED],
  ['clearcoatRoughnessTexture', 'clearcoatRoughness', GREEN],
  ['sheenColorTexture', 'sheenColor'],
  ['sheenRoughnessTexture', 'sheenRoughness', ALPHA],
  ['iridescenceTexture', 'iridescence', RED],
  ['iridescenceThicknessTexture', 'filmShare', GREEN],
  ['anisotropyTexture', 'anisotropy']
] as const;

/** The parameters that a sampler or an attribute may replace. */
const SCALARS = [
  'opacity',
  'metallic',
  'roughness',
  'specular',
  'transmission',
  'thickness',
  'clearcoat',
  'clearcoatRoughness',
  'sheenRoughness',
  'iridescence',
  'iridescenceThickness',
  'anisotropyStrength'
] as const;
const COLORS = ['baseColor', 'emissive', 'specularColor', 'sheenColor'] as const;
const REPLACEABLE = [...SCALARS, ...COLORS];

/** Absorbs all that shows, and keeps the coefficient finite. */
const DARKEST_ATTENUATION = 1e-30;

function mapsOf(values: MaterialValues): MaterialMap[] {
  const maps: MaterialMap[] = [];
  const add = (target: MapTarget, sampler: unknown, channel = RED, isPacked = false) => {
    if (sampler instanceof ANARISampler) maps.push({target, sampler, channel, isPacked});
  };
  for (const [name, target, channel] of TEXTURES) add(target, values[name], channel);
  for (const name of REPLACEABLE) add(name, values[name]);
  add('occlusion', values.occlusion);
  const {normal, normalTexture, clearcoatNormal, clearcoatNormalTexture} = values;
  add('normal', normal ?? normalTexture, RED, !normal);
  add('clearcoatNormal', clearcoatNormal ?? clearcoatNormalTexture, RED, !clearcoatNormal);
  return maps;
}

function attributeMapsOf(values: MaterialValues): AttributeMap[] {
  const maps: AttributeMap[] = [];
  for (const target of REPLACEABLE) {
    const name = values[target];
    // Vertex colours tint the base colour anyway.
    if (typeof name !== 'string' || (target === 'baseColor' && name === 'color')) continue;
    const sampler = {state: attributeSamplerState(name)};
    maps.push({target, sampler, channel: RED, isPacked: false});
  }
  return maps;
}

function constantsOf<Name extends keyof MaterialValues, Value>(
  values: MaterialValues,
  names: readonly Name[],
  one: Value
) {
  const constants = {} as Record<Name, Value>;
  for (const name of names) {
    const value = values[name];
    const isVarying = value instanceof ANARISampler || typeof value === 'string';
    constants[name] = isVarying ? one : (value as Value);
  }
  return constants;
}

function absorptionOf({attenuationColor, attenuationDistance}: MaterialValues): number[] {
  return attenuationColor.slice(0, 3).map(left => {
    const depth = -Math.log(Math.max(left, DARKEST_ATTENUATION));
    return Math.min(depth / attenuationDistance, LARGEST_FLOAT);
  });
}

function anisotropyDirectionOf({anisotropyDirection: [x, y], anisotropyRotation}: MaterialValues) {
  const angle = Math.atan2(y, x) + anisotropyRotation;
  return [Math.cos(angle), Math.sin(angle)];
}

export function materialState(values: MaterialValues) {
  const {opacity, transmission, ...scalars} = constantsOf(values, SCALARS, 1);
  const colors = constantsOf(values, COLORS, WHITE);
  const [red, green, blue, alpha] = colors.baseColor;
  const emissive = colors.emissive.slice(0, 3).map(channel => channel * values.emissiveStrength);
  checkProduct(emissive, 'emissiveStrength', '"emissive"');
  const isBlended = values.alphaMode === 'blend';
  const isTransmissive = transmission > 0 && !values.unlit;
  return {
    /** With opacity in alpha. */
    baseColor: [red, green, blue, alpha * opacity] as Vector4,
    // Not first, or each state would have a hidden class of its own.
    ...scalars,
    emissive,
    specularColor: colors.specularColor,
    sheenColor: colors.sheenColor.slice(0, 3),
    transmission: isTransmissive ? transmission : 0,
    /** Per world unit. */
    absorption: absorptionOf(values),
    anisotropyDirection: anisotropyDirectionOf(values),
    ior: values.ior,
    iridescenceIor: values.iridescenceIor,
    iridescenceThicknessMinimum: values.iridescenceThicknessMinimum,
    normalScale: values.normalScale,
    clearcoatNormalScale: values.clearcoatNormalScale,
    occlusionStrength: values.occlusionStrength,
    alphaMode: values.alphaMode,
    alphaCutoff: values.alphaCutoff,
    doubleSided: values.doubleSided,
    unlit: values.unlit,
    isEmissive: emissive.some(channel => channel > 0),
    isMasked: values.alphaMode === 'mask',
    isBlended,
    isTransmissive,
    /** Whether what lies behind shows through. */
    isTranslucent: isBlended || isTransmissive,
    /** Whether it bounds a volume, which rays must be able to leave through back faces. */
    isSolid: isTransmissive && scalars.thickness > 0,
    maps: mapsOf(values),
    attributeMaps: attributeMapsOf(values)
  };
}

/** Every subtype commits to this one model. A value that a map replaces is 1 here. */
export type MaterialState = Readonly<ReturnType<typeof materialState>>;
