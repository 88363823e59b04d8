// One mesh, or many, in each format.

import {Document, NodeIO, VertexLayout} from '@gltf-transform/core';
import type {SourceMesh} from 'lumanari/clusters';

function lines(count: number, lineOf: (index: number) => string): string {
  return Array.from({length: count}, (_, index) => `${lineOf(index)}\n`).join('');
}

function pointText({positions}: SourceMesh, vertex: number): string {
  return [0, 1, 2].map(axis => positions[vertex * 3 + axis].toFixed(6)).join(' ');
}

const cornersOf = ({indices}: SourceMesh, triangle: number) => [
  ...indices.subarray(triangle * 3, triangle * 3 + 3)
];

function plyHeader({positions, indices}: SourceMesh, format: string): string {
  return `ply\nformat ${format} 1.0\nelement vertex ${positions.length / 3}
${lines(3, axis => `property float ${'xyz'[axis]}`)}element face ${indices.length / 3}
property list uchar int vertex_indices\nend_header\n`;
}

function textPly(mesh: SourceMesh): string {
  const vertices = lines(mesh.positions.length / 3, vertex => pointText(mesh, vertex));
  const faces = lines(mesh.indices.length / 3, face => `3 ${cornersOf(mesh, face).join(' ')}`);
  return plyHeader(mesh, 'ascii') + vertices + faces;
}

function binaryPly(mesh: SourceMesh): Uint8Array {
  const faces = Buffer.alloc((mesh.indices.length / 3) * 13, 3);
  for (const [corner, vertex] of mesh.indices.entries()) {
    faces.writeInt32LE(vertex, Math.floor(corner / 3) + 1 + corner * 4);
  }
  const vertices = Buffer.from(Float32Array.from(mesh.positions).buffer);
  return Buffer.concat([Buffer.from(plyHeader(mesh, 'binary_little_endian')), vertices, faces]);
}

function obj(mesh: SourceMesh): string {
  const faceOf = (face: number) => cornersOf(mesh, face).map(vertex => vertex + 1);
  return (
    lines(mesh.positions.length / 3, vertex => `v ${pointText(mesh, vertex)}`) +
    lines(mesh.indices.length / 3, face => `f ${faceOf(face).join(' ')}`)
  );
}

function textStl(mesh: SourceMesh): string {
  const facets = lines(mesh.indices.length / 3, facet => {
    const loop = cornersOf(mesh, facet).map(vertex => `vertex ${pointText(mesh, vertex)}`);
    return ['facet normal 0 0 1', 'outer loop', ...loop, 'endloop', 'endfacet'].join('\n');
  });
  return `solid mesh\n${facets}endsolid mesh\n`;
}

function binaryStl({positions, indices}: SourceMesh): Uint8Array {
  const file = Buffer.alloc(84 + (indices.length / 3) * 50);
  file.writeUInt32LE(indices.length / 3, 80);
  for (const [corner, vertex] of indices.entries()) {
    const at = 96 + Math.floor(corner / 3) * 50 + (corner % 3) * 12;
    for (const axis of [0, 1, 2]) file.writeFloatLE(positions[vertex * 3 + axis], at + 4 * axis);
  }
  return file;
}

/** A row of nodes, which take turns at `meshCount` copies of a mesh. */
export function glb({positions, indices}: SourceMesh, meshCount = 1, nodeCount = meshCount) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = () => document.createAccessor('', buffer);
  const meshes = Array.from({length: meshCount}, () => {
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor().setType('VEC3').setArray(Float32Array.from(positions)))
      .setIndices(accessor().setArray(indices.slice()));
    return document.createMesh().addPrimitive(primitive);
  });
  const scene = document.createScene();
  for (let at = 0; at < nodeCount; at++) {
    const node = document.createNode(`node ${at}`).setTranslation([at, 0, 0]);
    scene.addChild(node.setMesh(meshes[at % meshCount]));
  }
  return new NodeIO().setVertexLayout(VertexLayout.SEPARATE).writeBinary(document);
}

/** By the name of a file. */
export const WRITERS = {
  'text.ply': textPly,
  'binary.ply': binaryPly,
  'mesh.obj': obj,
  'text.stl': textStl,
  'binary.stl': binaryStl,
  'mesh.glb': (mesh: SourceMesh) => glb(mesh)
};
