// An index to nothing would lose a part of the model without a word, or fail with no clear cause.

import type {GLTF} from '@gltf-transform/core';
import type {Warn} from '../model.ts';

type Owner = Record<string, unknown>;

/** By where an index stands, the list that it counts in. `*` is any key. */
const REQUIRED = {
  'bufferViews.*.buffer': 'buffers',
  'accessors.*.bufferView': 'bufferViews',
  'accessors.*.sparse.*.bufferView': 'bufferViews',
  'meshes.*.primitives.*.attributes.*': 'accessors',
  'meshes.*.primitives.*.indices': 'accessors',
  'meshes.*.primitives.*.targets.*.*': 'accessors',
  'meshes.*.primitives.*.extensions.KHR_draco_mesh_compression.bufferView': 'bufferViews',
  'images.*.bufferView': 'bufferViews',
  'nodes.*.children.*': 'nodes',
  'scenes.*.nodes.*': 'nodes',
  'skins.*.joints.*': 'nodes'
};

/** The model still has a meaning without these. */
const OPTIONAL = {
  scene: 'scenes',
  'nodes.*.mesh': 'meshes',
  'nodes.*.camera': 'cameras',
  'nodes.*.skin': 'skins',
  'nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*': 'accessors',
  'skins.*.inverseBindMatrices': 'accessors',
  'meshes.*.primitives.*.material': 'materials',
  'meshes.*.primitives.*.extensions.KHR_materials_variants.mappings.*.material': 'materials',
  'materials.*.*.index': 'textures',
  'materials.*.pbrMetallicRoughness.*.index': 'textures',
  'materials.*.extensions.*.*.index': 'textures',
  'textures.*.source': 'images',
  'textures.*.extensions.*.source': 'images',
  'textures.*.sampler': 'samplers'
};

const LISTS = [
  ...new Set([...Object.values(REQUIRED), ...Object.values(OPTIONAL)]),
  ...['animations', 'meshes.*.primitives', 'meshes.*.primitives.*.targets']
];

const TEXTS = ['*.*.name', 'extensions.*.*.*.name', 'buffers.*.uri', 'images.*.uri'];

const isOwner = (value: unknown): value is Owner => typeof value === 'object' && value !== null;

/** Calls `use` for each value that matches the pattern, with the keys that lead to it. */
function visit(root: unknown, pattern: string, use: (owner: Owner, path: string[]) => void): void {
  const keys = pattern.split('.');
  const path: (string | number)[] = [];
  const enter = (owner: Owner, key: string | number, depth: number) => {
    if (owner[key] === undefined) return;
    path[depth] = key;
    if (depth + 1 < keys.length) search(owner[key], depth + 1);
    else use(owner, path as string[]);
  };
  const search = (owner: unknown, depth: number) => {
    if (!isOwner(owner)) return;
    if (keys[depth] !== '*') enter(owner, keys[depth], depth);
    else if (Array.isArray(owner))
      for (let at = 0; at < owner.length; at++) enter(owner, at, depth);
    else for (const key in owner) enter(owner, key, depth);
  };
  search(root, 0);
}

/** Refuses lists that are none, and indices past them. Names that are not text are dropped. */
export function checkReferences(json: GLTF.IGLTF, warn: Warn): void {
  for (const pattern of LISTS) {
    visit(json, pattern, (owner, path) => {
      const key = path[path.length - 1];
      const list = owner[key];
      if (list === null) delete owner[key];
      else if (!Array.isArray(list) || !list.every(isOwner)) {
        throw new Error(`${path.join('.')} must be a list of objects`);
      }
    });
  }
  for (const pattern of TEXTS) {
    visit(json, pattern, (owner, path) => {
      const key = path[path.length - 1];
      if (typeof owner[key] === 'number') owner[key] = String(owner[key]);
      else if (typeof owner[key] !== 'string') delete owner[key];
    });
  }
  for (const [pattern, name] of Object.entries({...REQUIRED, ...OPTIONAL})) {
    const list = (json[name as keyof GLTF.IGLTF] ?? []) as unknown[];
    visit(json, pattern, (owner, path) => {
      const key = path[path.length - 1];
      if (isOwner(list[owner[key] as number]) || path.includes('extras')) return;
      const fault = `it must be the index of one of the ${list.length} ${name}`;
      // Some exporters write null for what they leave out.
      const isUnset = owner[key] === null && !pattern.endsWith('*');
      if (pattern in REQUIRED && !isUnset) throw new Error(`${path.join('.')} is wrong: ${fault}`);
      if (!isUnset) warn(`${path.join('.')} is skipped: ${fault}`);
      delete owner[key];
    });
  }
}
