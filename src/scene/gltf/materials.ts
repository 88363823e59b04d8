import {type Material, type Texture, TextureInfo} from '@gltf-transform/core';
import type {EmissiveStrength, IOR, Transform} from '@gltf-transform/extensions';
import {memoize} from '../memoize.ts';
import type {ModelImage, ModelMaterial, ModelSampler, Warn} from '../model.ts';
import {type Description, describeExtensions, positive, unit} from './material-extensions.ts';

type Parameters = Description['parameters'];

const WRAP_MODES: Record<number, ModelSampler['wrapMode1']> = {
  [TextureInfo.WrapMode.CLAMP_TO_EDGE]: 'clampToEdge',
  [TextureInfo.WrapMode.MIRRORED_REPEAT]: 'mirrorRepeat'
};
const ALPHA_MODES: Record<string, Parameters['alphaMode']> = {MASK: 'mask', BLEND: 'blend'};
/** glTF writes an infinite index of refraction as 0. */
const INFINITE_IOR = 1000;

function placementOf(transform: Transform): Partial<ModelSampler> {
  const [scaleU, scaleV] = transform.getScale();
  const cosine = Math.cos(transform.getRotation());
  const sine = Math.sin(transform.getRotation());
  const alongU = [cosine * scaleU, -sine * scaleU, 0, 0];
  const alongV = [sine * scaleV, cosine * scaleV, 0, 0];
  return {
    inTransform: [...alongU, ...alongV, 0, 0, 1, 0, 0, 0, 0, 1],
    inOffset: [...transform.getOffset(), 0, 0]
  };
}

function samplerOf(image: ModelImage, info: TextureInfo, warn: Warn): ModelSampler | undefined {
  const transform = info.getExtension<Transform>('KHR_texture_transform');
  const set = transform?.getTexCoord() ?? info.getTexCoord();
  if (set > 1) {
    warn('textures that use a third set of coordinates are left out');
    return undefined;
  }
  return {
    image,
    inAttribute: set === 1 ? 'attribute1' : 'attribute0',
    filter: info.getMagFilter() === TextureInfo.MagFilter.NEAREST ? 'nearest' : 'linear',
    wrapMode1: WRAP_MODES[info.getWrapS()] ?? 'repeat',
    wrapMode2: WRAP_MODES[info.getWrapT()] ?? 'repeat',
    ...(transform && placementOf(transform))
  };
}

function parametersOf(material: Material): Parameters {
  const ior = material.getExtension<IOR>('KHR_materials_ior');
  const strength = material.getExtension<EmissiveStrength>('KHR_materials_emissive_strength');
  return {
    name: material.getName() || undefined,
    baseColor: positive(material.getBaseColorFactor()),
    metallic: unit(material.getMetallicFactor()),
    roughness: unit(material.getRoughnessFactor()),
    emissive: positive(material.getEmissiveFactor()),
    emissiveStrength: strength ? Math.max(strength.getEmissiveStrength(), 0) : undefined,
    normalScale: material.getNormalScale(),
    occlusionStrength: unit(material.getOcclusionStrength()),
    alphaMode: ALPHA_MODES[material.getAlphaMode()] ?? 'opaque',
    alphaCutoff: Math.max(material.getAlphaCutoff(), 0),
    doubleSided: material.getDoubleSided(),
    unlit: material.getExtension('KHR_materials_unlit') !== null,
    ior: ior ? Math.abs(ior.getIOR()) || INFINITE_IOR : undefined
  };
}

function describeMaterial(material: Material, warn: Warn): Description {
  const parameters = parametersOf(material);
  const slots: Description['slots'] = {
    baseColorTexture: [material.getBaseColorTexture(), material.getBaseColorTextureInfo()],
    metallicRoughnessTexture: [
      material.getMetallicRoughnessTexture(),
      material.getMetallicRoughnessTextureInfo()
    ],
    emissiveTexture: [material.getEmissiveTexture(), material.getEmissiveTextureInfo()],
    normalTexture: [material.getNormalTexture(), material.getNormalTextureInfo()],
    occlusionTexture: [material.getOcclusionTexture(), material.getOcclusionTextureInfo()]
  };
  for (const extension of describeExtensions(material, warn)) {
    Object.assign(parameters, extension.parameters);
    Object.assign(slots, extension.slots);
  }
  return {parameters, slots};
}

/** The function returned converts each material, and each image, once. */
export function materialReader(warn: Warn): (material: Material) => ModelMaterial {
  const imageOf = memoize((texture: Texture): ModelImage | undefined => {
    const bytes = texture.getImage();
    const name = texture.getURI() || texture.getName();
    return bytes?.length ? {name, bytes} : undefined;
  });
  return memoize(material => {
    const {parameters, slots} = describeMaterial(material, warn);
    const samplers = Object.entries(slots).flatMap(([name, [texture, info]]) => {
      const image = texture && imageOf(texture);
      const sampler = image && info && samplerOf(image, info, warn);
      // Without the map that says where it glows, all of the surface would.
      if (texture && !sampler && name === 'emissiveTexture') parameters.emissive = [0, 0, 0];
      return sampler ? [[name, sampler]] : [];
    });
    return {parameters, samplers: Object.fromEntries(samplers)};
  });
}
