// Draco and meshopt, by their own decoders, which load when a file first needs them.

import type {GLTF} from '@gltf-transform/core';
import type {DecoderModule} from 'draco3dgltf';
import {createDracoDecoder} from '#platform/draco';
import {type Components, type ComponentType, typeOf} from './accessors.ts';
import {extensionOf} from './extensions.ts';

interface MeshoptView extends GLTF.IBufferView {
  count: number;
  byteStride: number;
  mode: string;
  filter?: string;
}

interface DracoPrimitive {
  bufferView: number;
  attributes: Record<string, number>;
}

export function meshoptOf(view: GLTF.IBufferView): MeshoptView | undefined {
  return (
    extensionOf(view, 'EXT_meshopt_compression') ?? extensionOf(view, 'KHR_meshopt_compression')
  );
}

function dracoOf(primitive: GLTF.IMeshPrimitive): DracoPrimitive | undefined {
  return extensionOf(primitive, 'KHR_draco_mesh_compression');
}

export function dracoPrimitives({meshes = []}: GLTF.IGLTF): GLTF.IMeshPrimitive[] {
  return meshes.flatMap(({primitives = []}) => primitives.filter(dracoOf));
}

export async function loadMeshopt() {
  const {MeshoptDecoder} = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  return ({count, byteStride, mode, filter}: MeshoptView, packed: Uint8Array) => {
    const bytes = new Uint8Array(count * byteStride);
    MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, packed, mode, filter);
    return bytes;
  };
}

/** Lends `write` room in the decoder's memory, and copies out what it has put there. */
function copyOut(
  draco: DecoderModule,
  Type: ComponentType['Type'],
  length: number,
  write: (byteLength: number, address: number) => unknown
): Components {
  const byteLength = length * Type.BYTES_PER_ELEMENT;
  const address = draco._malloc(byteLength);
  try {
    if (!write(byteLength, address)) throw new Error('its Draco data lacks an attribute');
    return new Type(draco.HEAPU8.buffer, address, length).slice();
  } finally {
    draco._free(address);
  }
}

function dataTypeOf(draco: DecoderModule, {componentType}: GLTF.IAccessor) {
  const {DT_INT8, DT_UINT8, DT_INT16, DT_UINT16, DT_UINT32, DT_FLOAT32} = draco;
  const integers = {
    5120: DT_INT8,
    5121: DT_UINT8,
    5122: DT_INT16,
    5123: DT_UINT16,
    5125: DT_UINT32
  };
  return integers[componentType as keyof typeof integers] ?? DT_FLOAT32;
}

/** Adds the accessors of a primitive to `decoded`. */
function decodePrimitive(
  draco: DecoderModule,
  {accessors = []}: GLTF.IGLTF,
  primitive: GLTF.IMeshPrimitive,
  packed: Uint8Array,
  decoded: Map<number, Components>
): void {
  const {attributes, indices} = primitive;
  const wanted = Object.entries(dracoOf(primitive)?.attributes ?? {})
    .map(([semantic, id]) => [attributes[semantic], id])
    .filter(([index]) => index !== undefined && !decoded.has(index));
  if (wanted.length === 0 && decoded.has(indices as number)) return;
  const [decoder, buffer, mesh] = [
    new draco.Decoder(),
    new draco.DecoderBuffer(),
    new draco.Mesh()
  ];
  try {
    buffer.Init(new Int8Array(packed.buffer, packed.byteOffset, packed.length), packed.length);
    if (!decoder.DecodeBufferToMesh(buffer, mesh).ok())
      throw new Error('its Draco data is damaged');
    for (const [index, id] of wanted) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      const type = dataTypeOf(draco, accessors[index]);
      const length = mesh.num_points() * attribute.num_components();
      const write = (bytes: number, address: number) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, bytes, address);
      decoded.set(index, copyOut(draco, typeOf(accessors[index]).Type, length, write));
    }
    if (indices === undefined) return;
    const write = (bytes: number, at: number) => decoder.GetTrianglesUInt32Array(mesh, bytes, at);
    decoded.set(indices, copyOut(draco, Uint32Array, mesh.num_faces() * 3, write));
  } finally {
    for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}

/** By index, the accessors that Draco holds. */
export async function decodeDraco(
  json: GLTF.IGLTF,
  viewAt: (index: number) => Uint8Array
): Promise<Map<number, Components>> {
  const decoded = new Map<number, Components>();
  let draco: DecoderModule | undefined;
  for (const primitive of dracoPrimitives(json)) {
    draco ??= (await createDracoDecoder()) as DecoderModule;
    const {bufferView} = dracoOf(primitive) as DracoPrimitive;
    decodePrimitive(draco, json, primitive, viewAt(bufferView), decoded);
  }
  return decoded;
}
