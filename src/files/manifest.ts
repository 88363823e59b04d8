// The body's first block: all that the first picture needs.

import {deflateSync, inflateSync} from 'fflate';
import * as v from 'valibot';
import type {StreamedMesh, TiledImage} from '../clusters/streamed.ts';
import {checkLimit} from './limits.ts';
import {type ClusterModel, checkModel} from './model.ts';

export type MeshEntry = Omit<StreamedMesh, 'readPage'>;
export type ImageEntry = Omit<TiledImage, 'readTile'>;

export interface Manifest {
  meshes: MeshEntry[];
  images: ImageEntry[];
  model: ClusterModel;
}

export function encodeManifest(manifest: Manifest): Uint8Array {
  const text = JSON.stringify(manifest, (_, value) =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value
  );
  checkLimit('bytes of manifest', text.length);
  return deflateSync(new TextEncoder().encode(text));
}

export function decodeManifest(payload: Uint8Array): Manifest {
  const manifest = v.parse(v.any(), JSON.parse(new TextDecoder().decode(inflateSync(payload))));
  for (const mesh of manifest.meshes) mesh.root = Uint32Array.from(mesh.root);
  for (const it of manifest.model.instances) it.transforms = Float64Array.from(it.transforms);
  checkModel(manifest.model, manifest.meshes.length, manifest.images.length);
  return manifest;
}
