// The body's first block, and all that the first picture needs: the description, every mesh's root
// page, and the placements.

import {ROOT_PAGE} from '../clusters/format.ts';
import {decodePages, encodePages} from '../clusters/page-codec/index.ts';
import {compress, decompress, encodeLengths, splitSections} from './compression.ts';
import {
  type ImageEntry,
  type MeshEntry,
  parseDescription,
  stringifyDescription
} from './description.ts';
import {checkLimit} from './limits.ts';
import {type ClusterModel, checkModel} from './model.ts';
import {byteLengthOf, concatenate} from './sources/byte-source.ts';

export interface Manifest {
  meshes: {entry: MeshEntry; root: Uint32Array}[];
  images: ImageEntry[];
  model: ClusterModel;
}

const MATRIX_BYTES = 16 * Float64Array.BYTES_PER_ELEMENT;
/** Few enough that the compressor still sees one element's bytes when another repeats them. */
const MATRICES_A_BATCH = 128;

/** In each batch of matrices, puts all first bytes together, then all second bytes; or undoes it. */
function transpose(source: Uint8Array, direction: 'toPlanes' | 'toMatrices'): Uint8Array {
  const target = new Uint8Array(source.length);
  for (let start = 0; start < source.length; start += MATRICES_A_BATCH * MATRIX_BYTES) {
    const count = Math.min(MATRICES_A_BATCH, (source.length - start) / MATRIX_BYTES);
    const [rows, columns] =
      direction === 'toPlanes' ? [count, MATRIX_BYTES] : [MATRIX_BYTES, count];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        target[start + column * rows + row] = source[start + row * columns + column];
      }
    }
  }
  return target;
}

function placeOf({pageCount}: MeshEntry) {
  return {page: ROOT_PAGE, pageCount};
}

export function encodeManifest({meshes, images, model}: Manifest): Uint8Array {
  const {materials, surfaces, extras} = model;
  const matrices = model.instances.map(({transforms}) => {
    const doubles = transforms instanceof Float64Array ? transforms : Float64Array.from(transforms);
    return new Uint8Array(doubles.buffer, doubles.byteOffset, doubles.byteLength);
  });
  checkLimit('bytes of manifest', byteLengthOf(matrices));
  const instances = model.instances.map(({name, surfaces, transforms, parameters}) => {
    return {name, surfaces, placementCount: transforms.length / 16, parameters};
  });
  const entries = meshes.map(({entry}) => entry);
  const text = new TextEncoder().encode(
    stringifyDescription({meshes: entries, images, materials, surfaces, instances, extras})
  );
  const roots = encodePages(
    meshes.map(({entry, root}) => ({words: root, dependencies: [], ...placeOf(entry)}))
  );
  const placements = transpose(concatenate(matrices), 'toPlanes');
  const lengths = encodeLengths(text.length, byteLengthOf(roots));
  return compress([lengths, text, ...roots, placements], 'bytes of manifest');
}

export function decodeManifest(payload: Uint8Array): Manifest {
  const [text, rootBytes, placements] = splitSections(decompress(payload, 'bytes of manifest'), 2);
  const {meshes, images, ...described} = parseDescription(new TextDecoder().decode(text));
  const roots = decodePages(rootBytes, meshes.map(placeOf));

  const total = described.instances.reduce((sum, {placementCount}) => sum + placementCount, 0);
  if (placements.length !== total * MATRIX_BYTES) throw new Error('Its placements do not add up.');
  const matrices = new Float64Array(transpose(placements, 'toMatrices').buffer);
  let end = 0;
  const instances = described.instances.map(({placementCount, ...instance}) => {
    const start = end;
    end += 16 * placementCount;
    return {...instance, transforms: matrices.subarray(start, end)};
  });
  const model = {...described, instances};
  checkModel(model, meshes.length, images.length);
  return {meshes: meshes.map((entry, index) => ({entry, root: roots[index].words})), images, model};
}
