import {mkdir, writeFile} from 'node:fs/promises';
import {dirname} from 'node:path';
import {encode} from 'fast-png';
import type {MappedChannel} from 'lumanari';

export type Picture = MappedChannel<'color'>;

export async function writePng(path: string, picture: Picture): Promise<void> {
  await mkdir(dirname(path), {recursive: true});
  await writeFile(path, encode(picture));
}
