import type {GLTF} from '@gltf-transform/core';
import {quote} from '../errors.ts';
import type {Warn} from '../model.ts';

/** The extensions that are drawn, or that need nothing drawn. */
const HANDLED = new RegExp(
  `^(KHR|EXT)_(${[
    'draco_mesh_compression|meshopt_compression|mesh_quantization|mesh_gpu_instancing',
    'accessor_float64|lights_punctual|node_visibility|xmp_json_ld',
    'texture_(transform|webp|avif|basisu)',
    'materials_(variants|unlit|emissive_strength|ior|specular|pbrSpecularGlossiness)',
    'materials_(transmission|volume|clearcoat|sheen|iridescence|anisotropy)'
  ].join('|')})$`
);
/** Without these a model keeps its shape, even if it calls them required. */
const DISPENSABLE =
  /^KHR_(materials_|mesh_primitive_restart)|^EXT_(mesh_features|structural_metadata)$/;

export function extensionOf<Fields>(owner: GLTF.IProperty, name: string): Fields | undefined {
  return (owner.extensions?.[name] ?? undefined) as Fields | undefined;
}

export function checkExtensions(json: GLTF.IGLTF, warn: Warn): void {
  const unhandled = (names?: string[]) => (names ?? []).filter(name => !HANDLED.test(name));
  const needed = unhandled(json.extensionsRequired).find(name => !DISPENSABLE.test(name));
  if (needed) throw new Error(`it requires the extension ${quote(needed)}; save it without`);
  for (const name of unhandled(json.extensionsUsed))
    warn(`the extension ${quote(name)} is skipped`);
}
