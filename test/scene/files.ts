// Writes the model files that the tests read.

import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {Document, NodeIO} from '@gltf-transform/core';
import {ALL_EXTENSIONS} from '@gltf-transform/extensions';
import {readModel} from 'lumanari/scene';
import sharp from 'sharp';
import {onTestFinished} from 'vitest';

/** Writes files into a folder that lasts for one test. The result gives the path of a name in it. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'lumanari-'));
  onTestFinished(() => rmSync(folder, {recursive: true, force: true}));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), contents);
  }
  return (name = '') => join(folder, name);
}

/** A model, with its warnings and its surfaces in one list. */
export async function read(source, options = {}) {
  const warnings = [];
  const onStatus = ({message}) => warnings.push(message);
  const model = await readModel(source, {...options, onStatus});
  const surfaces = model.parts.flatMap(part => part.surfaces);
  return {...model, warnings, surfaces, mesh: surfaces[0]?.mesh};
}

export const readText = (text, options?) => read(new Blob([text]), options);

/** A Blob whose stream comes `size` bytes at a time, after a first chunk. */
export function inChunks(bytes, size, firstSize = size) {
  const blob = new Blob([bytes]);
  let at = 0;
  blob.stream = () =>
    new ReadableStream({
      pull(controller) {
        if (at >= bytes.length) return controller.close();
        const end = at + (at === 0 ? firstSize : size);
        controller.enqueue(bytes.subarray(at, end));
        at = end;
      }
    });
  return blob;
}

/** The values of an attribute at each corner of each triangle. */
export function corners(mesh, name = 'positions') {
  const size = (mesh[name].length / mesh.positions.length) * 3;
  return Array.from(mesh.indices, (vertex: number) => [
    ...mesh[name].subarray(vertex * size, (vertex + 1) * size)
  ]);
}

/** Each triangle's normal, as long as its area. */
export function areaVectors(mesh) {
  const points = corners(mesh);
  return Array.from({length: points.length / 3}, (_, triangle) => {
    const [a, b, c] = points.slice(triangle * 3, triangle * 3 + 3);
    const cross = (u, v) => (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    return [cross(1, 2) / 2, cross(2, 0) / 2, cross(0, 1) / 2];
  });
}

export const areaOf = mesh => areaVectors(mesh).reduce((sum, area) => sum + Math.hypot(...area), 0);

export function triangleCountOf({parts}) {
  const counts = parts.flatMap(({surfaces, transforms}) =>
    surfaces.map(({mesh}) => (mesh.indices.length / 3) * (transforms.length / 16))
  );
  return counts.reduce((sum, count) => sum + count, 0);
}

const PLY_TYPES = {
  char: ['Int8', 1],
  uchar: ['Uint8', 1],
  short: ['Int16', 2],
  ushort: ['Uint16', 2],
  int: ['Int32', 4],
  uint: ['Uint32', 4],
  float: ['Float32', 4],
  double: ['Float64', 8]
};

export const PLY_FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

/** Each element is `[properties, rows]`, with properties such as `list uchar int vertex_indices`. */
export function plyFile(format, elements, comments = []) {
  const header = ['ply', `format ${format} 1.0`, ...comments.map(text => `comment ${text}`)];
  const body = [];
  const put = (type, value) => {
    if (format === 'ascii') return body.push(Buffer.from(`${value} `));
    const [name, size] = PLY_TYPES[type];
    const bytes = new Uint8Array(size);
    new DataView(bytes.buffer)[`set${name}`](0, value, format === 'binary_little_endian');
    return body.push(bytes);
  };
  for (const [name, [properties, rows]] of Object.entries<[string[], unknown[]]>(elements)) {
    header.push(`element ${name} ${rows.length}`, ...properties.map(text => `property ${text}`));
    for (const row of rows) {
      for (const [index, property] of properties.entries()) {
        const [type, lengthType, itemType] = property.split(' ');
        put(type === 'list' ? lengthType : type, row[index].length ?? row[index]);
        if (type === 'list') for (const item of row[index]) put(itemType, item);
      }
      if (format === 'ascii') body.push(Buffer.from('\n'));
    }
  }
  return Buffer.concat([Buffer.from(`${header.join('\n')}\nend_header\n`), ...body]);
}

/** A rolling height field of 2 · `side`² triangles. */
export function terrainPly(side) {
  const vertices = Array.from({length: (side + 1) ** 2}, (_, index) => {
    const [x, z] = [(index % (side + 1)) / side, Math.floor(index / (side + 1)) / side];
    return [x, 0.1 * Math.sin(9 * x) * Math.cos(7 * z), z];
  });
  const faces = Array.from({length: side ** 2}, (_, index) => {
    const first = index + Math.floor(index / side);
    return [[first, first + side + 1, first + side + 2, first + 1]];
  });
  return plyFile('binary_little_endian', {
    vertex: [['float x', 'float y', 'float z'], vertices],
    face: [['list uchar int vertex_indices'], faces]
  });
}

export const QUADRANT_COLORS = [
  [200, 40, 40],
  [40, 200, 40],
  [40, 40, 200],
  [200, 200, 40]
];

/** Red and green above, blue and yellow below. */
export function quadrantsPng(side = 64) {
  const texels = Array.from({length: side * side}, (_, texel) => {
    const [x, y] = [texel % side, Math.floor(texel / side)];
    return QUADRANT_COLORS[(y < side / 2 ? 0 : 2) + (x < side / 2 ? 0 : 1)];
  });
  const raw = {width: side, height: side, channels: 3} as const;
  return sharp(Uint8Array.from(texels.flat()), {raw}).png().toBuffer();
}

/** A glTF document with one node, whose mesh is a square from -1 to 1 that faces +z. */
export function squareDocument() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document.createMaterial();
  const primitive = document
    .createPrimitive()
    .setAttribute(
      'POSITION',
      accessor('VEC3', Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0))
    )
    .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3)))
    .setMaterial(material);
  const mesh = document.createMesh('square').addPrimitive(primitive);
  const node = document.createNode().setMesh(mesh);
  const scene = document.createScene().addChild(node);
  const extension = name =>
    document.createExtension(ALL_EXTENSIONS.find(Type => Type.EXTENSION_NAME === name));
  const texture = bytes => document.createTexture().setImage(bytes).setMimeType('image/png');
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
  const glb = () => io.writeBinary(document);
  return {document, accessor, extension, texture, material, primitive, mesh, node, scene, io, glb};
}
