import {ClusterFileError} from './errors.ts';

const LIMITS = {
  parts: 100_000,
  'pages and tiles': 2 ** 31 - 1,
  'texels along the side of an image': 262_144,
  'objects of one kind': 2 ** 22,
  'placements of one instance': 2 ** 24,
  /** In one block, before compression. */
  'bytes of manifest': 500_000_000,
  'bytes in a page or tile': 2 ** 20
};

export type Limit = keyof typeof LIMITS;

export function checkLimit(what: Limit, count: number): void {
  if (count <= LIMITS[what]) return;
  throw new ClusterFileError(
    'limit',
    `A .clusters file holds at most ${LIMITS[what]} ${what}, not ${count}.`
  );
}
