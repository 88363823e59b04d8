// Reads STL as a stream. Stored normals are often zero or wrong, so facets are shaded by their corners.

import type {Input} from '../input/byte-reader.ts';
import type {ModelFile} from '../input/model-file.ts';
import {pickVertices, type Vertices, vertexCompactor} from '../meshes/vertices.ts';
import {firstAtPosition} from '../meshes/weld.ts';
import {type Model, type ModelMesh, modelOfSurfaces, plainMaterial, type Warn} from '../model.ts';
import {readBinaryFacets} from './binary.ts';
import {readTextFacets} from './text.ts';

/** The file repeats each vertex for all of its facets. Only their colours can tell them apart. */
function indexed(corners: Vertices): ModelMesh {
  const count = corners.positions.length / 3;
  if (corners.colors) return {...corners, indices: new Uint32Array(count).map((_, at) => at)};
  const indices = firstAtPosition(corners.positions);
  return {...pickVertices(corners, vertexCompactor(count)(indices)), indices};
}

function stlReader(readFacets: (input: Input, warn: Warn) => Promise<Vertices>) {
  return async (input: Input, {name}: ModelFile, warn: Warn): Promise<Model> => {
    const mesh = indexed(await readFacets(input, warn));
    const isEmpty = mesh.indices.length === 0;
    if (isEmpty) warn('it has no facets');
    return modelOfSurfaces(name, isEmpty ? [] : [{mesh, material: plainMaterial(mesh)}]);
  };
}

export const readTextStl = stlReader(readTextFacets);
export const readBinaryStl = stlReader(readBinaryFacets);
