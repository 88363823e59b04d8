import {extname} from 'node:path';
import {raceSignal} from 'race-signal';
import type {Sharp} from 'sharp';
import {writeExr} from './exr.ts';
import {type Spool, type StillChannel, spoolBytes} from './spool.ts';

export type Encoder = (spool: Spool, path: string, signal?: AbortSignal) => Promise<unknown>;

export interface StillFormat {
  name: string;
  extensions: string[];
  channel: StillChannel;
  longestSide: number;
  /** Called before rendering, so that a missing package costs no work. */
  loadEncoder(): Promise<Encoder>;
}

const LOSSY = {quality: 92};
/** Where a format allows more, this is as far as common readers go. */
const LONGEST_SIDE = 1_000_000;
/** Half of what a plain TIFF's offsets reach, since compression can enlarge a picture. */
const PLAIN_TIFF_BYTES = 2 ** 31;

function bySharp(choose: (image: Sharp, spool: Spool) => Sharp) {
  const loadEncoder = async (): Promise<Encoder> => {
    const {default: sharp} = await import('sharp');
    // Its cache would keep the spool open.
    sharp.cache(false);
    return (spool, path, signal) =>
      raceSignal(choose(sharp(spool.path, {limitInputPixels: false}), spool).toFile(path), signal);
  };
  return {channel: 'color', loadEncoder} as const;
}

const FORMATS: StillFormat[] = [
  {name: 'PNG', extensions: ['.png'], longestSide: LONGEST_SIDE, ...bySharp(image => image.png())},
  {
    name: 'EXR',
    extensions: ['.exr'],
    longestSide: LONGEST_SIDE,
    channel: 'radiance',
    loadEncoder: async () => writeExr
  },
  {
    name: 'JPEG',
    extensions: ['.jpg', '.jpeg'],
    longestSide: 65_500,
    ...bySharp(image => image.jpeg(LOSSY))
  },
  {
    name: 'WebP',
    extensions: ['.webp'],
    longestSide: 16_383,
    ...bySharp(image => image.webp(LOSSY))
  },
  {
    name: 'AVIF',
    extensions: ['.avif'],
    longestSide: 16_384,
    ...bySharp(image => image.avif(LOSSY))
  },
  {
    name: 'TIFF',
    extensions: ['.tif', '.tiff'],
    longestSide: LONGEST_SIDE,
    ...bySharp((image, spool) =>
      image.tiff({compression: 'deflate', bigtiff: spoolBytes(spool) > PLAIN_TIFF_BYTES})
    )
  }
];

export const EXTENSIONS = FORMATS.flatMap(({extensions}) => extensions);

export function formatOf(path: string): StillFormat | undefined {
  return FORMATS.find(({extensions}) => extensions.includes(extname(path).toLowerCase()));
}
