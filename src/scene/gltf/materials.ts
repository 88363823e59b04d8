import type {GLTF} from '@gltf-transform/core';
import {memoize} from '../memoize.ts';
import type {ModelMaterial, ModelSampler, ModelSurface} from '../model.ts';
import type {Document} from './document.ts';
import {extensionOf} from './extensions.ts';
import {describeMaterial} from './material-parameters.ts';

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

const NEAREST = 9728;
const WRAP_MODES = new Map<unknown, ModelSampler['wrapMode1']>([
  [33071, 'clampToEdge'],
  [33648, 'mirrorRepeat']
]);
/** Each gives a texture an image in place of its own. */
const IMAGE_EXTENSIONS = ['KHR_texture_basisu', 'EXT_texture_webp', 'EXT_texture_avif'];
const VARIANTS = 'KHR_materials_variants';

function placementOf(transform: TextureTransform): Partial<ModelSampler> {
  const {offset = [0, 0], rotation = 0, scale: [scaleU, scaleV] = [1, 1]} = transform;
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  const alongU = [cosine * scaleU, -sine * scaleU, 0, 0];
  const alongV = [sine * scaleV, cosine * scaleV, 0, 0];
  return {
    inTransform: [...alongU, ...alongV, 0, 0, 1, 0, 0, 0, 0, 1],
    inOffset: [...offset, 0, 0]
  };
}

function samplerOf({json, imageAt, warn}: Document, info: GLTF.ITextureInfo) {
  const texture = json.textures?.[info.index] ?? {};
  const {source} =
    IMAGE_EXTENSIONS.map(name => extensionOf<GLTF.ITexture>(texture, name)).find(Boolean) ??
    texture;
  const image = source === undefined ? undefined : imageAt(source);
  if (!image) return undefined;
  const transform = extensionOf<TextureTransform>(info, 'KHR_texture_transform');
  const set = transform?.texCoord ?? info.texCoord ?? 0;
  if (set > 1) {
    warn('textures that use a third set of coordinates are left out');
    return undefined;
  }
  const {magFilter, wrapS, wrapT} = json.samplers?.[texture.sampler ?? -1] ?? {};
  return {
    image,
    inAttribute: set === 1 ? 'attribute1' : 'attribute0',
    filter: magFilter === NEAREST ? 'nearest' : 'linear',
    wrapMode1: WRAP_MODES.get(wrapS) ?? 'repeat',
    wrapMode2: WRAP_MODES.get(wrapT) ?? 'repeat',
    ...(transform && placementOf(transform))
  } satisfies ModelSampler;
}

/** The function returned converts each material once. */
export function materialReader(document: Document): (index: number) => ModelMaterial {
  const {materials = []} = document.json;
  return memoize(index => {
    const {parameters, slots} = describeMaterial(materials[index], document.warn);
    const samplers = Object.entries(slots).flatMap(([name, info]) => {
      const sampler = info && samplerOf(document, info);
      // Without the map that says where it glows, all of the surface would.
      if (info && !sampler && name === 'emissiveTexture') parameters.emissive = [0, 0, 0];
      return sampler ? [[name, sampler]] : [];
    });
    return {parameters, samplers: Object.fromEntries(samplers)};
  });
}

/** Each gets a name of its own, by which surfaces can refer to it. */
export function variantNames(json: GLTF.IGLTF): string[] {
  const {variants = []} = extensionOf<{variants?: {name?: string}[]}>(json, VARIANTS) ?? {};
  const taken = new Set<string | undefined>(['', undefined]);
  return variants.map(({name}, index) => {
    const own = taken.has(name) ? `${name || 'variant'} ${index}` : String(name);
    taken.add(own);
    return own;
  });
}

/** The function returned gives a primitive's material in each variant that sets one. */
export function variantReader(json: GLTF.IGLTF, materialAt: (index: number) => ModelMaterial) {
  const names = variantNames(json);
  return (primitive: GLTF.IMeshPrimitive): ModelSurface['variants'] => {
    type Mappings = {mappings?: {material?: number; variants?: number[]}[]};
    const entries = extensionOf<Mappings>(primitive, VARIANTS)?.mappings?.flatMap(
      ({material, variants = []}) =>
        material === undefined
          ? []
          : variants.filter(at => names[at]).map(at => [names[at], materialAt(material)])
    );
    return entries?.length ? Object.fromEntries(entries) : undefined;
  };
}
