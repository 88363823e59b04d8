// Reads STL as a stream. Stored normals are often zero or wrong, so facets are shaded by their corners.

import type {Input} from '../input/byte-reader.ts';
import type {ModelFile} from '../input/model-file.ts';
import {type Model, type ModelMesh, modelOfSurfaces, plainMaterial, type Warn} from '../model.ts';
import {readBinaryFacets} from './binary.ts';
import {readTextFacets} from './text.ts';

function stlReader(readFacets: (input: Input, warn: Warn) => Promise<ModelMesh>) {
  return async (input: Input, {name}: ModelFile, warn: Warn): Promise<Model> => {
    const mesh = await readFacets(input, warn);
    const isEmpty = mesh.indices.length === 0;
    if (isEmpty) warn('it has no facets');
    return modelOfSurfaces(name, isEmpty ? [] : [{mesh, material: plainMaterial(mesh)}]);
  };
}

export const readTextStl = stlReader(readTextFacets);
export const readBinaryStl = stlReader(readBinaryFacets);
