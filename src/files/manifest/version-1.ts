// Version 1 has its whole manifest in the first block, which reads as a head and a single chunk.

import {decompress, splitSections} from '../compression.ts';
import {type Chunk, decodePlacements, decodeRoots} from './chunk.ts';
import {countsOf, decodeDescription, VERSION_1} from './description.ts';
import type {Opening} from './manifest.ts';

export function decodeVersion1(payload: Uint8Array): Opening {
  const [text, roots, placements] = splitSections(decompress(payload, 'bytes of manifest'), 2);
  const {meshes, images, materials, surfaces, instances, extras} = decodeDescription(
    VERSION_1,
    text
  );
  const transforms = decodePlacements(
    placements,
    instances.map(({placementCount}) => placementCount)
  );
  const chunk: Chunk = {
    meshes: decodeRoots(roots, [...meshes.entries()]),
    images: [...images.entries()],
    materials: [...materials.entries()],
    surfaces: [...surfaces.entries()],
    instances: instances.map(({surfaces, ...instance}, index) => [
      index,
      {...instance, surfaceCount: surfaces.length}
    ]),
    additions: instances.map(({surfaces, placementCount}, index) => [
      index,
      {
        slots: [...surfaces.keys()],
        surfaces,
        placements: [...Array(placementCount).keys()],
        transforms: transforms[index]
      }
    ])
  };
  return {counts: countsOf(chunk), laterChunkCount: 0, bounds: undefined, extras, chunks: [chunk]};
}
