// What glTF's own material, and each of its extensions, gives a `physicallyBased` material.

import type {GLTF} from '@gltf-transform/core';
import {clamp} from '@math.gl/core';
import type {ModelMaterial, Warn} from '../model.ts';
import {extensionOf} from './extensions.ts';

type Parameters = ModelMaterial['parameters'];

export interface Description {
  parameters: Parameters;
  slots: Partial<Record<keyof Parameters, GLTF.ITextureInfo>>;
}

/** The fields of an extension, whose numbers have been checked. */
type Fields<Scalars extends string, Colors extends string = never> = Partial<
  Record<Scalars, number> &
    Record<Colors, number[]> &
    Record<`${string}Texture`, GLTF.IMaterialNormalTextureInfo>
>;

const ALPHA_MODES = new Map<unknown, Parameters['alphaMode']>([
  ['MASK', 'mask'],
  ['BLEND', 'blend']
]);
/** glTF writes an infinite index of refraction as 0. */
const INFINITE_IOR = 1000;

const unit = (value: number) => clamp(value, 0, 1);
const positive = (value: number) => Math.max(value, 0);

function core(material: GLTF.IMaterial): Description {
  const {normalTexture, occlusionTexture, emissiveTexture} = material;
  const {baseColorTexture, metallicRoughnessTexture, ...pbr} = material.pbrMetallicRoughness ?? {};
  return {
    parameters: {
      name: material.name || undefined,
      baseColor: (pbr.baseColorFactor ?? [1, 1, 1, 1]).map(positive),
      metallic: unit(pbr.metallicFactor ?? 1),
      roughness: unit(pbr.roughnessFactor ?? 1),
      emissive: (material.emissiveFactor ?? [0, 0, 0]).map(positive),
      normalScale: normalTexture?.scale ?? 1,
      occlusionStrength: unit(occlusionTexture?.strength ?? 1),
      alphaMode: ALPHA_MODES.get(material.alphaMode) ?? 'opaque',
      alphaCutoff: positive(material.alphaCutoff ?? 0.5),
      doubleSided: material.doubleSided ?? false,
      unlit: false
    },
    slots: {
      baseColorTexture,
      metallicRoughnessTexture,
      emissiveTexture,
      normalTexture,
      occlusionTexture
    }
  };
}

const EXTENSIONS: Record<string, (from: never, warn: Warn) => Partial<Description>> = {
  unlit: () => ({parameters: {unlit: true}}),

  ior: ({ior = 1.5}: Fields<'ior'>) => ({parameters: {ior: Math.abs(ior) || INFINITE_IOR}}),

  emissive_strength: ({emissiveStrength = 1}: Fields<'emissiveStrength'>) => ({
    parameters: {emissiveStrength: positive(emissiveStrength)}
  }),

  specular: (from: Fields<'specularFactor', 'specularColorFactor'>) => ({
    parameters: {
      specular: unit(from.specularFactor ?? 1),
      specularColor: (from.specularColorFactor ?? [1, 1, 1]).map(positive)
    },
    slots: {specularTexture: from.specularTexture, specularColorTexture: from.specularColorTexture}
  }),

  transmission: ({transmissionFactor = 0, transmissionTexture}: Fields<'transmissionFactor'>) => ({
    parameters: {transmission: unit(transmissionFactor)},
    slots: {transmissionTexture}
  }),

  volume: (from: Fields<'thicknessFactor' | 'attenuationDistance', 'attenuationColor'>) => ({
    parameters: {
      thickness: positive(from.thicknessFactor ?? 0),
      attenuationColor: (from.attenuationColor ?? [1, 1, 1]).map(unit),
      // Exporters write 0, which glTF forbids, for no attenuation.
      attenuationDistance: positive(from.attenuationDistance ?? 0) || Infinity
    },
    slots: {thicknessTexture: from.thicknessTexture}
  }),

  clearcoat: (from: Fields<'clearcoatFactor' | 'clearcoatRoughnessFactor'>) => ({
    parameters: {
      clearcoat: unit(from.clearcoatFactor ?? 0),
      clearcoatRoughness: unit(from.clearcoatRoughnessFactor ?? 0),
      clearcoatNormalScale: from.clearcoatNormalTexture?.scale ?? 1
    },
    slots: {
      clearcoatTexture: from.clearcoatTexture,
      clearcoatRoughnessTexture: from.clearcoatRoughnessTexture,
      clearcoatNormalTexture: from.clearcoatNormalTexture
    }
  }),

  sheen: (from: Fields<'sheenRoughnessFactor', 'sheenColorFactor'>) => ({
    parameters: {
      sheenColor: (from.sheenColorFactor ?? [0, 0, 0]).map(positive),
      sheenRoughness: unit(from.sheenRoughnessFactor ?? 0)
    },
    slots: {
      sheenColorTexture: from.sheenColorTexture,
      sheenRoughnessTexture: from.sheenRoughnessTexture
    }
  }),

  iridescence: (
    from: Fields<`iridescence${'Factor' | 'Ior' | 'ThicknessMinimum' | 'ThicknessMaximum'}`>
  ) => ({
    parameters: {
      iridescence: unit(from.iridescenceFactor ?? 0),
      iridescenceIor: Math.max(from.iridescenceIor ?? 1.3, 1),
      iridescenceThickness: positive(from.iridescenceThicknessMaximum ?? 400),
      iridescenceThicknessMinimum: positive(from.iridescenceThicknessMinimum ?? 100)
    },
    slots: {
      iridescenceTexture: from.iridescenceTexture,
      iridescenceThicknessTexture: from.iridescenceThicknessTexture
    }
  }),

  anisotropy: (from: Fields<'anisotropyStrength' | 'anisotropyRotation'>) => ({
    parameters: {
      anisotropyStrength: unit(from.anisotropyStrength ?? 0),
      anisotropyRotation: from.anisotropyRotation ?? 0
    },
    slots: {anisotropyTexture: from.anisotropyTexture}
  }),

  pbrSpecularGlossiness(from: Fields<'glossinessFactor', 'diffuseFactor'>, warn) {
    warn('specular-glossiness materials keep only their diffuse colour and glossiness');
    return {
      parameters: {
        baseColor: (from.diffuseFactor ?? [1, 1, 1, 1]).map(positive),
        metallic: 0,
        roughness: unit(1 - (from.glossinessFactor ?? 1))
      },
      slots: {baseColorTexture: from.diffuseTexture}
    };
  }
};

export function describeMaterial(material: GLTF.IMaterial, warn: Warn): Description {
  const description = core(material);
  for (const [name, describe] of Object.entries(EXTENSIONS)) {
    const fields = extensionOf<never>(material, `KHR_materials_${name}`);
    if (!fields) continue;
    const {parameters, slots} = describe(fields, warn);
    Object.assign(description.parameters, parameters);
    Object.assign(description.slots, slots);
  }
  return description;
}
