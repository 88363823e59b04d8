// The library does not validate. An index to nothing would lose a part of the model without a word,
// or show as a fault in the library's own code.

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
  'textures.*.source': 'images',
  'textures.*.sampler': 'samplers'
};

const LISTS = [
  ...new Set([...Object.values(REQUIRED), ...Object.values(OPTIONAL)]),
  ...['textures', 'animations', 'meshes.*.primitives']
];

const isOwner = (value: unknown): value is Owner => typeof value === 'object' && value !== null;

/** Calls `use` for each value that matches the pattern. */
function visit(
  owner: unknown,
  pattern: string[],
  use: (owner: Owner, key: string, path: string) => void,
  above = ''
): void {
  if (!isOwner(owner)) return;
  const [wanted, ...rest] = pattern;
  for (const key of wanted === '*' ? Object.keys(owner) : [wanted]) {
    if (owner[key] === undefined) continue;
    if (rest.length > 0) visit(owner[key], rest, use, `${above}${key}.`);
    else use(owner, key, above + key);
  }
}

/** Refuses lists that are none, and then indices past them. */
export function checkReferences(json: GLTF.IGLTF, warn: Warn): void {
  for (const pattern of LISTS) {
    visit(json, pattern.split('.'), (owner, key, path) => {
      const list = owner[key];
      if (list === null) delete owner[key];
      else if (!Array.isArray(list) || !list.every(isOwner)) {
        throw new Error(`${path} must be a list of objects`);
      }
    });
  }
  for (const [pattern, name] of Object.entries({...REQUIRED, ...OPTIONAL})) {
    const list = (json[name as keyof GLTF.IGLTF] ?? []) as unknown[];
    visit(json, pattern.split('.'), (owner, key, path) => {
      if (isOwner(list[owner[key] as number])) return;
      const fault = `it must be the index of one of the ${list.length} ${name}`;
      // Some exporters write null for what they leave out.
      const isUnset = owner[key] === null && !pattern.endsWith('*');
      if (pattern in REQUIRED && !isUnset) throw new Error(`${path} is wrong: ${fault}`);
      if (!isUnset) warn(`${path} is skipped: ${fault}`);
      delete owner[key];
    });
  }
}
