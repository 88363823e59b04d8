// Tiles as files, which machines that share a picture write into one folder. Each is a line of
// JSON, and then its pixels in zlib's format, whose checksum catches a bad copy.

import {createReadStream} from 'node:fs';
import {readdir, readFile} from 'node:fs/promises';
import {join} from 'node:path';
import {buffer} from 'node:stream/consumers';
import {isDeepStrictEqual, promisify} from 'node:util';
import {deflate, inflate} from 'node:zlib';
import * as v from 'valibot';
import {replaceFiles} from '#platform/byte-files';
import type {StillTile} from './spool.ts';

const VERSION = 1;
const LONGEST_HEADER = 1024;
const MOST_LISTED = 10;
/** Each waits for a turn of the event loop. */
const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;
const PIXEL_BYTES = {color: 4, radiance: 16};

const whole = (least: number) => v.pipe(v.number(), v.safeInteger(), v.minValue(least));
const size = {width: whole(1), height: whole(1)};
const headerFormat = v.object({
  lumanariTile: v.literal(VERSION),
  /** `job` is the same for all that render the same picture. */
  picture: v.object({...size, channel: v.picklist(['color', 'radiance']), job: v.string()}),
  tile: v.object({...size, x: whole(0), y: whole(0), index: whole(0), count: whole(1)})
});

type Header = v.InferOutput<typeof headerFormat>;

function pathOf(folder: string, index: number): string {
  return join(folder, `${String(index).padStart(5, '0')}.tile`);
}

/** Returns the file's path. */
export async function saveTile(folder: string, picture: Header['picture'], tile: StillTile) {
  const {x, y, width, height, index, count, data} = tile;
  const header: Header = {
    lumanariTile: VERSION,
    picture,
    tile: {x, y, width, height, index, count}
  };
  const parts = [
    `${JSON.stringify(header)}\n`,
    await promisify(deflate)(data, {level: 1, chunkSize: CHUNK_BYTES})
  ];
  const file = new Blob(parts as BlobPart[]);
  const path = pathOf(folder, index);
  await replaceFiles(path, async sink =>
    file.stream().pipeTo(await sink({index: 0, suffix: '', byteLength: file.size}))
  );
  return path;
}

async function readHeader(path: string): Promise<Header> {
  const head = await buffer(createReadStream(path, {end: LONGEST_HEADER}));
  try {
    return v.parse(headerFormat, JSON.parse(head.toString('utf8', 0, head.indexOf(NEWLINE))));
  } catch (cause) {
    throw new Error(`${path} is no tile that this release of lumanari reads.`, {cause});
  }
}

async function readTile(path: string, {picture, tile}: Header): Promise<StillTile> {
  const file = await readFile(path);
  const maxOutputLength = tile.width * tile.height * PIXEL_BYTES[picture.channel];
  const packed = file.subarray(file.indexOf(NEWLINE) + 1);
  const data = await promisify(inflate)(packed, {maxOutputLength, chunkSize: CHUNK_BYTES}).catch(
    () => undefined
  );
  if (data?.length !== maxOutputLength) throw new Error(`${path} is damaged; render it again.`);
  return {...tile, data};
}

/** Whether tiles follow each other in rows, with no gap, as those of one grid do. */
function coverPicture(headers: Header[]): boolean {
  const {width, height} = headers[0].picture;
  let [x, y, rowHeight] = [0, 0, 0];
  for (const {tile} of headers) {
    if (x === 0) rowHeight = tile.height;
    if (tile.x !== x || tile.y !== y || tile.height !== rowHeight) return false;
    x += tile.width;
    if (x === width) [x, y] = [0, y + rowHeight];
  }
  return x === 0 && y === height;
}

/** Checks that a folder has all the tiles of one picture. */
export async function openTiles(folder: string) {
  const names = await readdir(folder).catch(cause => {
    throw new Error(`${folder} is no folder of tiles.`, {cause});
  });
  const indices = names
    .filter(name => /^\d{5,}\.tile$/.test(name))
    .map(name => Number.parseInt(name, 10));
  if (indices.length === 0) throw new Error(`${folder} has no tiles.`);
  const headers: Header[] = [];
  for (const index of indices.sort((one, other) => one - other)) {
    const header = await readHeader(pathOf(folder, index));
    const [first = header] = headers;
    if (
      !isDeepStrictEqual([header.picture, header.tile.count], [first.picture, first.tile.count])
    ) {
      const [one, other] = [indices[0], index].map(at => pathOf(folder, at));
      throw new Error(`${one} and ${other} are of different pictures, options or tile sizes.`);
    }
    headers.push(header);
  }
  const [{picture, tile}] = headers;
  const present = new Set(indices);
  const missing = [];
  for (let index = 0; index < tile.count && missing.length <= MOST_LISTED; index++) {
    if (!present.has(index)) missing.push(missing.length < MOST_LISTED ? index : 'more');
  }
  if (missing.length > 0) {
    throw new Error(
      `${folder} has ${indices.length} of ${tile.count} tiles; it lacks ${missing.join(', ')}.`
    );
  }
  if (!coverPicture(headers)) throw new Error(`The tiles in ${folder} are of different sizes.`);
  const read = (index: number) => readTile(pathOf(folder, index), headers[index]);
  return {picture, count: tile.count, read};
}
