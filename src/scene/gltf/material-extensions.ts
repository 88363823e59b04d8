// The extensions of a glTF material that have maps of their own.

import type {ExtensionProperty, Material, Texture, TextureInfo} from '@gltf-transform/core';
import type {
  Anisotropy,
  Clearcoat,
  Iridescence,
  PBRSpecularGlossiness,
  Sheen,
  Specular,
  Transmission,
  Volume
} from '@gltf-transform/extensions';
import {clamp} from '@math.gl/core';
import type {ModelMaterial, Warn} from '../model.ts';

export interface Description {
  parameters: ModelMaterial['parameters'];
  slots: Partial<Record<keyof ModelMaterial['parameters'], [Texture | null, TextureInfo | null]>>;
}

export const unit = (value: number) => clamp(value, 0, 1);
export const positive = (color: number[]) => color.map(channel => Math.max(channel, 0));

const specular = (from: Specular): Description => ({
  parameters: {
    specular: unit(from.getSpecularFactor()),
    specularColor: positive(from.getSpecularColorFactor())
  },
  slots: {
    specularTexture: [from.getSpecularTexture(), from.getSpecularTextureInfo()],
    specularColorTexture: [from.getSpecularColorTexture(), from.getSpecularColorTextureInfo()]
  }
});

const transmission = (from: Transmission): Description => ({
  parameters: {transmission: unit(from.getTransmissionFactor())},
  slots: {transmissionTexture: [from.getTransmissionTexture(), from.getTransmissionTextureInfo()]}
});

const volume = (from: Volume): Description => ({
  parameters: {
    thickness: Math.max(from.getThicknessFactor(), 0),
    attenuationColor: from.getAttenuationColor().map(unit),
    // Exporters write 0, which glTF forbids, for no attenuation.
    attenuationDistance:
      from.getAttenuationDistance() > 0 ? from.getAttenuationDistance() : Infinity
  },
  slots: {thicknessTexture: [from.getThicknessTexture(), from.getThicknessTextureInfo()]}
});

const clearcoat = (from: Clearcoat): Description => ({
  parameters: {
    clearcoat: unit(from.getClearcoatFactor()),
    clearcoatRoughness: unit(from.getClearcoatRoughnessFactor()),
    clearcoatNormalScale: from.getClearcoatNormalScale()
  },
  slots: {
    clearcoatTexture: [from.getClearcoatTexture(), from.getClearcoatTextureInfo()],
    clearcoatRoughnessTexture: [
      from.getClearcoatRoughnessTexture(),
      from.getClearcoatRoughnessTextureInfo()
    ],
    clearcoatNormalTexture: [from.getClearcoatNormalTexture(), from.getClearcoatNormalTextureInfo()]
  }
});

const sheen = (from: Sheen): Description => ({
  parameters: {
    sheenColor: positive(from.getSheenColorFactor()),
    sheenRoughness: unit(from.getSheenRoughnessFactor())
  },
  slots: {
    sheenColorTexture: [from.getSheenColorTexture(), from.getSheenColorTextureInfo()],
    sheenRoughnessTexture: [from.getSheenRoughnessTexture(), from.getSheenRoughnessTextureInfo()]
  }
});

const iridescence = (from: Iridescence): Description => ({
  parameters: {
    iridescence: unit(from.getIridescenceFactor()),
    iridescenceIor: Math.max(from.getIridescenceIOR(), 1),
    iridescenceThickness: Math.max(from.getIridescenceThicknessMaximum(), 0),
    iridescenceThicknessMinimum: Math.max(from.getIridescenceThicknessMinimum(), 0)
  },
  slots: {
    iridescenceTexture: [from.getIridescenceTexture(), from.getIridescenceTextureInfo()],
    iridescenceThicknessTexture: [
      from.getIridescenceThicknessTexture(),
      from.getIridescenceThicknessTextureInfo()
    ]
  }
});

const anisotropy = (from: Anisotropy): Description => ({
  parameters: {
    anisotropyStrength: unit(from.getAnisotropyStrength()),
    anisotropyRotation: from.getAnisotropyRotation()
  },
  slots: {anisotropyTexture: [from.getAnisotropyTexture(), from.getAnisotropyTextureInfo()]}
});

function specularGlossiness(from: PBRSpecularGlossiness, warn: Warn): Description {
  warn('specular-glossiness materials keep only their diffuse colour and glossiness');
  return {
    parameters: {
      baseColor: positive(from.getDiffuseFactor()),
      metallic: 0,
      roughness: unit(1 - from.getGlossinessFactor())
    },
    slots: {baseColorTexture: [from.getDiffuseTexture(), from.getDiffuseTextureInfo()]}
  };
}

export function describeExtensions(material: Material, warn: Warn): Description[] {
  function read<Extension extends ExtensionProperty>(
    name: string,
    describe: (extension: Extension, warn: Warn) => Description
  ) {
    const extension = material.getExtension<Extension>(`KHR_materials_${name}`);
    return extension ? [describe(extension, warn)] : [];
  }
  return [
    read('specular', specular),
    read('transmission', transmission),
    read('volume', volume),
    read('clearcoat', clearcoat),
    read('sheen', sheen),
    read('iridescence', iridescence),
    read('anisotropy', anisotropy),
    read('pbrSpecularGlossiness', specularGlossiness)
  ].flat();
}
